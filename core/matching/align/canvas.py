"""The part of the picture that two files share, and drawing either file onto it."""

import math
from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from twinsight.core.matching.align.transforms import matrix, onto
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
        stretch = abs(geometry.xx * geometry.yy - geometry.xy * geometry.yx)
        if not 0.01 < stretch < 100:
            return None
        shared = a.picture & geometry.inverse().rect(b.picture)
        width, height = shared.width * a.width, shared.height * a.height
        if min(width, height) < _LEAST_SIDE:
            return None
        scale = math.sqrt(
            min(width * height, shared.area * stretch * b.width * b.height, most_pixels) / (width * height)
        )
        size = max(_LEAST_SIDE, round(width * scale)), max(_LEAST_SIDE, round(height * scale))
        to_a = onto(shared) @ _from_pixels(*size)
        to_b = matrix(geometry) @ to_a
        inside = np.linalg.inv(onto(b.picture) @ _from_pixels(256, 256)) @ to_b
        valid = cv2.warpAffine(_ONES, inside[:2], size, flags=cv2.INTER_NEAREST | cv2.WARP_INVERSE_MAP)
        return cls(shared, size, to_a, to_b, valid)

    def draw_a(self, frames: Pixels) -> Pixels:
        return self._draw(frames, self.to_a)

    def draw_b(self, frames: Pixels) -> Pixels:
        return self._draw(frames, self.to_b)

    def _draw(self, frames: Pixels, to_frame: Pixels) -> Pixels:
        """A stack of frames.

        Each is halved until it is near the canvas's size, drawn too large and averaged down, so that fine
        detail does not alias.
        """
        (xx, xy, x), (yx, yy, y) = (to_frame[:2] * [[frames.shape[2]], [frames.shape[1]]]).tolist()
        scale, halved = math.sqrt(abs(xx * yy - xy * yx)), 1
        while scale / halved >= _HALVED_FROM and min(frames.shape[1:3]) >= 2 * _LEAST_SIDE:
            frames, halved = _halved(frames), 2 * halved
        over = 2 if scale / halved >= _OVERDRAWN_FROM else 1
        # From the larger drawing's pixels to those of the frames, which are known by their middles.
        back, step = (1 - over) / 2, over * halved
        finer = np.array(
            [
                [a / step, b / step, (a + b) * back / step + c / halved - 0.5]
                for a, b, c in ((xx, xy, x), (yx, yy, y))
            ]
        )
        width, height = (side * over for side in self.size)
        drawn = np.empty((len(frames), height, width, *frames.shape[3:]), np.uint8)
        flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
        for frame, out in zip(frames, drawn, strict=True):
            cv2.warpAffine(frame, finer, (width, height), out, flags, cv2.BORDER_REPLICATE)
        return _halved(drawn) if over == 2 else drawn


def _halved(frames: Pixels) -> Pixels:
    count, height, width = len(frames), frames.shape[1] // 2, frames.shape[2] // 2
    tall = frames[:, : 2 * height, : 2 * width].reshape(-1, 2 * width, *frames.shape[3:])
    small = cv2.resize(tall, (width, count * height), interpolation=cv2.INTER_AREA)
    return small.reshape(count, height, width, *frames.shape[3:])


_ONES = np.ones((256, 256), np.uint8)
