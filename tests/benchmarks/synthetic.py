"""Any number of unrelated photos: overlapping shaded leaves of all sizes, which have a photo's statistics."""

from concurrent.futures import ProcessPoolExecutor
from functools import partial

import cv2
import numpy as np

SIZE = (640, 480)
LEAVES = 250


def leaves(seed):
    rng = np.random.default_rng(seed)
    picture = cv2.resize(rng.integers(40, 220, (3, 3, 3), np.uint8), SIZE, interpolation=cv2.INTER_CUBIC)
    radii = np.sort(6 / rng.random(LEAVES) ** 0.65).clip(max=150)[::-1]
    places, shapes = rng.random((LEAVES, 2)) * SIZE, rng.uniform(0.8, 3, (LEAVES, 2)) * radii[:, None]
    colours = (rng.uniform(20, 230, (LEAVES, 1)) + rng.normal(0, 25, (LEAVES, 3))).clip(0, 255)
    covered = picture.copy()
    for place, shape, colour in zip(places.tolist(), shapes.tolist(), colours.tolist(), strict=True):
        cv2.ellipse(covered, (place, shape, place[0] * 77), colour, -1)
    return cv2.blur(cv2.addWeighted(covered, 0.7, picture, 0.3, 0), (2, 2))


def write(folder, number):
    """Every twentieth is a smaller copy of the one before it."""
    is_copy = number % 20 == 19
    picture = (
        cv2.resize(leaves(number - 1), (480, 360), interpolation=cv2.INTER_AREA)
        if is_copy
        else leaves(number)
    )
    path = folder / f"{number // 1000:03}" / f"{number:06}.jpg"
    path.parent.mkdir(parents=True, exist_ok=True)
    cv2.imwrite(str(path), picture, [cv2.IMWRITE_JPEG_QUALITY, 85])


def write_photos(folder, count):
    """A thousand to a folder."""
    with ProcessPoolExecutor() as pool:
        for _ in pool.map(partial(write, folder), range(count), chunksize=200):
            pass
