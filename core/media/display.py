"""From a video's stored pixels to the displayed ones: pixel shape, rotation and high dynamic range."""

from dataclasses import dataclass
from functools import cache
from typing import Self

import av
import cv2
import numpy as np

from twinsight.core.media.frames import Pixels, fit

# The transfer characteristics of ITU-T H.273 that have a high dynamic range.
HIGH_RANGE = _PQ, _HLG = 16, 18
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
# The matrix is meant for linear light. On coded values, this share of it restores about the same saturation.
_GAMUT = 0.6 * _BT2020_TO_BT709 + 0.4 * np.eye(3)


@dataclass(frozen=True, slots=True)
class Display:
    """`width` and `height` are the stored frame's, with square pixels and before any turn."""

    width: int
    height: int
    transposed: bool
    flip_x: bool
    flip_y: bool
    transfer: int

    @classmethod
    def of(cls, frame: av.VideoFrame, pixel_shape: float) -> Self:
        side = frame.side_data.get("DISPLAYMATRIX")
        a, b, _, c, d = np.frombuffer(bytes(side), np.int32)[:5].tolist() if side else (1, 0, 0, 0, 1)
        transposed = abs(b) > abs(a)
        x, y = (c, b) if transposed else (a, d)
        return cls(
            max(1, round(frame.width * pixel_shape)), frame.height, transposed, x < 0, y < 0, frame.color_trc
        )

    @property
    def size(self) -> tuple[int, int]:
        return (self.height, self.width) if self.transposed else (self.width, self.height)

    @property
    def high_range(self) -> bool:
        return self.transfer in HIGH_RANGE

    def stored_size(self, longest: int | None) -> tuple[int, int]:
        """What to scale a stored frame to, before `show`."""
        return fit(self.width, self.height, longest)

    def show(self, pixels: Pixels) -> Pixels:
        if self.high_range:
            pixels = cv2.LUT(pixels, _tone_curve(self.transfer))
            if pixels.ndim == 3:
                pixels = cv2.transform(pixels, _GAMUT)
        if self.transposed:
            pixels = pixels.swapaxes(0, 1)
        return np.ascontiguousarray(pixels[:: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1])


@cache
def _tone_curve(transfer: int) -> Pixels:
    """From BT.2100's coded values to an ordinary screen's, with highlights rolled off."""
    code = np.linspace(0, 1, 256)
    if transfer == _PQ:
        root = code ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (
            1 / 0.1593017578125
        )
    else:
        scene = np.where(
            code <= 0.5, code**2 / 3, (np.exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )
        nits = 1000 * scene**1.2
    return np.round(255 * np.tanh(nits / 160) ** (1 / 2.4)).astype(np.uint8)
