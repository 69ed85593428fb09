"""Small image filters and statistics, for aligning and measuring."""

import cv2
import numpy as np

from twinsight.core.media.frames import Pixels


def blur(picture: Pixels, sigma: float) -> Pixels:
    side = 2 * int(2.2 * sigma + 0.8) + 1
    return cv2.GaussianBlur(picture, (side, side), sigma)


def band(picture: Pixels, fine: float = 0.8) -> Pixels:
    """What varies over a few pixels: neither noise nor lighting."""
    smooth = blur(picture.astype(np.float32), fine)
    detail: Pixels = smooth - blur(smooth, 2.5 * fine)
    return detail


def local_mean(picture: Pixels, side: int = 7) -> Pixels:
    return cv2.blur(picture, (side, side))


def levelled(picture: Pixels) -> Pixels:
    """Structure at one strength everywhere, so that a bright logo outweighs no faint landscape."""
    detail = band(picture)
    energy = local_mean(detail * detail)
    floor = 0.05 * float(energy.mean()) + 0.05
    level: Pixels = detail / np.sqrt(np.maximum(energy, 0) + floor)
    return level


def grey(picture: Pixels) -> Pixels:
    return cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY) if picture.ndim == 3 else picture


def apart(a: Pixels, b: Pixels) -> Pixels:
    """At each pixel, the mean difference of the channels."""
    difference = cv2.absdiff(a, b)
    return cv2.transform(difference, np.full((1, 3), 1 / 3)) if difference.ndim == 3 else difference


def middle(values: Pixels) -> float:
    """The median, at a fifth of the cost of NumPy's on arrays this small."""
    return float(np.partition(values, values.size // 2, axis=None)[values.size // 2])


def quantiles(values: Pixels, levels: dict[str, float]) -> dict[str, float]:
    """By name. All are 0 where there are no values."""
    ordered = np.sort(values, axis=None) if values.size else np.zeros(1)
    return {name: float(ordered[round(level * (len(ordered) - 1))]) for name, level in levels.items()}


def prefixed(prefix: str, measurements: dict[str, float]) -> dict[str, float]:
    return {f"{prefix}_{name}": value for name, value in measurements.items()}


def box(width: float, height: float) -> Pixels:
    """A structuring element with a middle pixel."""
    return np.ones((round(height) | 1, round(width) | 1), np.uint8)
