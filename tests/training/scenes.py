"""Look-alikes of a photo: another shot of it, something else in it, or one thing in another colour."""

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from tests.training.edits import image_of, noise
from tests.training.lettering import colour


def figure(size, rng, share, at=None):
    """A soft mask of an irregular figure, which is about `share` of the picture's side across."""
    mask, side = np.zeros(size[::-1], np.uint8), share * min(size)
    x, y = np.multiply(at or (rng.uniform(0.15, 0.85), rng.uniform(0.25, 0.8)), size)
    tall = rng.uniform(0.6, 1.8)
    for _ in range(rng.randint(4, 8)):
        centre = x + rng.gauss(0, side / 5) / tall, y + rng.gauss(0, side / 5) * tall
        cv2.ellipse(
            mask,
            (centre, (side * rng.uniform(0.15, 0.7), side * rng.uniform(0.3, 0.7)), rng.uniform(0, 180)),
            255,
            -1,
        )
    return Image.fromarray(cv2.GaussianBlur(mask, (0, 0), rng.uniform(0.7, 2.5)))


def with_subject(photo, other, rng, share, at=None):
    """A part of the `other` photo stands in the picture."""
    small = ImageOps.contain(other, (rng.randint(120, 500),) * 2)
    tiled = cv2.copyMakeBorder(np.asarray(small), 0, photo.height, 0, photo.width, cv2.BORDER_REFLECT)
    return Image.composite(
        Image.fromarray(tiled[: photo.height, : photo.width]), photo, figure(photo.size, rng, share, at)
    )


def another_shot(photo, rng):
    """The camera has moved, so near things have moved against far ones."""
    (width, height), reach = photo.size, rng.uniform(0.006, 0.025) * max(photo.size)
    depth = cv2.resize(noise(rng, (rng.randint(3, 7),) * 2), photo.size, interpolation=cv2.INTER_CUBIC)
    depth = np.tanh(depth * rng.choice([1, 4]))
    x, y = np.meshgrid(np.arange(width, dtype=np.float32), np.arange(height, dtype=np.float32))
    way, zoom = rng.uniform(0, 6.3), rng.uniform(0.85, 0.95)
    maps = [
        (grid * zoom + side * (1 - zoom) * rng.random() + depth * reach * float(along)).astype(np.float32)
        for grid, side, along in ((x, width, np.cos(way)), (y, height, np.sin(way)))
    ]
    moved = cv2.remap(np.asarray(photo), *maps, cv2.INTER_CUBIC, borderMode=cv2.BORDER_REFLECT)
    return image_of(moved * np.float32(rng.uniform(0.92, 1.08)) + noise(rng, (height, width, 1)) * 2)


def one_thing(photo, rng):
    """A soft mask of what has the colour of one spot, near that spot. None unless that is a fair part."""
    small = cv2.blur(cv2.cvtColor(np.asarray(photo), cv2.COLOR_RGB2YCrCb), (3, 3)).astype(np.float32)
    for _ in range(6):
        x, y = (int(side * rng.uniform(0.3, 0.7)) for side in photo.size)
        apart = cv2.transform(np.abs(small - small[y, x]), np.array([[0.2, 1, 1]]))
        mask = np.clip((rng.uniform(18, 35) - apart) / 6, 0, 1)
        if 0.03 < mask.mean() < 0.45 and 20 < small[y, x, 0] < 235:
            return Image.fromarray((255 * mask).astype(np.uint8))
    return None


def recoloured(photo, mask, rng):
    light, red, blue = cv2.split(cv2.cvtColor(np.asarray(photo), cv2.COLOR_RGB2YCrCb).astype(np.float32))
    usual = np.array([cv2.mean(channel, np.asarray(mask))[0] for channel in (light, red, blue)])
    paint = usual
    while np.abs(paint - usual) @ [0.6, 1, 1] < 35:
        vivid = rng.choice([0, 25, 50, 70])
        paint = np.array(
            [rng.choice([usual[0], rng.uniform(30, 220)]), *(128 + rng.uniform(-vivid, vivid) for _ in "rb")]
        )
    light = (light - usual[0]) * rng.uniform(0.7, 1.3) + paint[0]
    new = image_of(np.dstack([light, np.full_like(red, paint[1]), np.full_like(blue, paint[2])]))
    return Image.composite(Image.fromarray(cv2.cvtColor(np.asarray(new), cv2.COLOR_YCrCb2RGB)), photo, mask)


def on_plain_ground(photo, other, rng, ground):
    """As in a shop, or the night sky."""
    return with_subject(
        Image.new("RGB", photo.size, ground), other, rng, rng.choice([0.2, 0.5, 0.8, 1]), (0.5, 0.5)
    )


def level(size, rng):
    """Blocks and clouds on a plain sky, as in a platform game."""
    width, height = size
    image = Image.new("RGB", size, colour(rng))
    draw, paints = ImageDraw.Draw(image), [colour(rng) for _ in range(3)]
    for left in range(0, width, 16):
        draw.rectangle((left, height - 24, left + 14, height), paints[0], "black")
    for _ in range(14):
        left, top = rng.randrange(width - 40), rng.randrange(height - 60)
        shape = rng.choice([draw.rectangle, draw.ellipse])
        shape((left, top, left + rng.randint(12, 40), top + rng.randint(12, 36)), rng.choice(paints), "black")
    return image
