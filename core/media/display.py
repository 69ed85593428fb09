"""From a video's stored pixels to the displayed ones: pixel shape, rotation and high dynamic range."""

from dataclasses import dataclass
from typing import Self

import av
import numpy as np

from twinsight.core.media.colour import HIGH_RANGE, tone_mapped
from twinsight.core.media.frames import Pixels, fit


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
            pixels = tone_mapped(pixels, self.transfer)
        if self.transposed:
            pixels = pixels.swapaxes(0, 1)
        return np.ascontiguousarray(pixels[:: -1 if self.flip_y else 1, :: -1 if self.flip_x else 1])
