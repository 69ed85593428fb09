"""The part of the picture that two files share, and drawing either file onto it."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from twinsight.core.matching.align.transforms import geometry_of, matrix, onto
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry, Rect

# A shared part with a side of fewer pixels than this has nothing to compare.
_LEAST_SIDE = 8
# Frame pixels to one of the canvas. Lower smooths more than the canvas needs; higher passes over pixels.
_OVERDRAWN_FROM, _HALVED_FROM = 1.3, 3.2


def _from_pixels(width: int, height: int) -> Pixels:
    return np.array([[1 / width, 0, 0.5 / width], [0, 1 / height, 0.5 / height], [0, 0, 1]])


@dataclass(frozen=True, slots=True)
class Layout:
    """The size of a file's small frames, and where in them the picture is."""

    width: int
    height: int
    picture: Rect


@dataclass(frozen=True, slots=True, eq=False)
class Canvas:
    """`to_a` and `to_b` map its pixels to shares of each frame.

    `valid` is 0 where a tilt leaves B's picture.
    """

    shared: Rect
    size: tuple[int, int]
    to_a: Pixels
    to_b: Pixels
    valid: Pixels

    @classmethod
    def over(cls, a: Layout, b: Layout, geometry: Geometry, most_pixels: float) -> Self | None:
        """Upright as A is, and no finer than the coarser file. None when they share next to nothing."""
        if not abs(geometry.xx * geometry.yy - geometry.xy * geometry.yx) > 1e-4:
            return None
        shared = a.picture & geometry.inverse().rect(b.picture)
        width, height = shared.width * a.width, shared.height * a.height
        if not min(width, height) >= _LEAST_SIDE:
            return None
        in_b = _stretch(matrix(geometry) @ onto(shared), 0.5, 0.5)
        if not 0.01 < in_b / shared.area < 100:
            return None
        scale = math.sqrt(min(width * height, in_b * b.width * b.height, most_pixels) / (width * height))
        size = max(_LEAST_SIDE, round(width * scale)), max(_LEAST_SIDE, round(height * scale))
        to_a = onto(shared) @ _from_pixels(*size)
        to_b = matrix(geometry) @ to_a
        return cls(shared, size, to_a, to_b, _mask(b.picture, to_b, size))

    def inside(self, in_a: Rect, in_b: Rect) -> Pixels:
        """The mask of what lies in both rectangles, each of its own frame."""
        return cv2.bitwise_and(_mask(in_a, self.to_a, self.size), _mask(in_b, self.to_b, self.size))

    def corrected(self, correction: Pixels) -> Geometry:
        """The geometry once B is moved: `correction` maps each pixel to where B's drawing shows it now."""
        return geometry_of(self.to_b @ correction @ inverse(self.to_a))

    def draw_a(self, frames: Pixels) -> Pixels:
        return self._draw(frames, self.to_a)

    def draw_b(self, frames: Pixels) -> Pixels:
        return self._draw(frames, self.to_b)

    def _draw(self, frames: Pixels, to_frame: Pixels) -> Pixels:
        """A stack of frames.

        Each is halved until it is near the canvas's size, drawn too large and averaged down, so that fine
        detail does not alias.
        """
        to_frame = to_frame * [[frames.shape[2]], [frames.shape[1]], [1]]
        scale, halved = math.sqrt(_stretch(to_frame, self.size[0] / 2, self.size[1] / 2)), 1
        while scale / halved >= _HALVED_FROM and min(frames.shape[1:3]) >= 2 * _LEAST_SIDE:
            frames, halved = _halved(frames), 2 * halved
        over = 2 if scale / halved >= _OVERDRAWN_FROM else 1
        # From the larger drawing's pixels to those of the frames, which are known by their middles.
        back, inward = (1 / over - 1) / 2, 1 / halved
        finer = (
            np.array([[inward, 0, -0.5], [0, inward, -0.5], [0, 0, 1]])
            @ to_frame
            @ np.array([[1 / over, 0, back], [0, 1 / over, back], [0, 0, 1]])
        )
        size = self.size[0] * over, self.size[1] * over
        each = [warp(frame, finer, size, border=cv2.BORDER_REPLICATE) for frame in frames]
        drawn = each[0][None] if len(each) == 1 else np.array(each)
        return _halved(drawn) if over == 2 else drawn


def warp(
    frame: Pixels,
    to_frame: Pixels,
    size: tuple[int, int],
    how: int = cv2.INTER_LINEAR,
    border: int = cv2.BORDER_CONSTANT,
) -> Pixels:
    flags = how | cv2.WARP_INVERSE_MAP
    if to_frame[2, 0] or to_frame[2, 1]:
        return cv2.warpPerspective(frame, to_frame, size, flags=flags, borderMode=border)
    return cv2.warpAffine(frame, to_frame[:2], size, flags=flags, borderMode=border)


def inverse(square: Pixels) -> Pixels:
    """At a fifth of the cost of NumPy's, for a matrix this small."""
    return cv2.invert(square)[1]


def _mask(rect: Rect, to_frame: Pixels, size: tuple[int, int]) -> Pixels:
    return warp(_ONES, inverse(onto(rect) @ _FROM_ONES) @ to_frame, size, cv2.INTER_NEAREST)


def _stretch(homography: Pixels, x: float, y: float) -> float:
    """By how much it enlarges areas at that point."""
    (a, b, c), (d, e, f), (g, h, i) = homography.tolist()
    determinant = a * (e * i - f * h) - b * (d * i - f * g) + c * (d * h - e * g)
    return float(abs(determinant) / (abs(g * x + h * y + i) ** 3 + 1e-12))


def _halved(frames: Pixels) -> Pixels:
    count, height, width = len(frames), frames.shape[1] // 2, frames.shape[2] // 2
    tall = frames[:, : 2 * height, : 2 * width].reshape(-1, 2 * width, *frames.shape[3:])
    small = cv2.resize(tall, (width, count * height), interpolation=cv2.INTER_AREA)
    return small.reshape(count, height, width, *frames.shape[3:])


_ONES, _FROM_ONES = np.ones((256, 256), np.uint8), _from_pixels(256, 256)
