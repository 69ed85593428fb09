"""A photo or a frame at its full size, with what its format says of how it was compressed."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Self

import cv2
import numpy as np
from PIL import ExifTags, JpegImagePlugin

from twinsight.core.media.frames import Pixels, fit
from twinsight.core.media.photo import read_photo
from twinsight.core.media.source import open_source

# Named numbers about one file of a pair. One that does not apply is left out, and counts as 0.
Measures = dict[str, float]

BLOCK = 8
# Larger photos are shrunk to this, which bounds memory and loses their JPEG grid.
_LONGEST = 10_000
_SMALL = 640
_LOSSLESS = ("PNG", "BMP", "TIFF", "GIF")


@dataclass(frozen=True, slots=True)
class Picture:
    """`luma` is at full size and `small` in colour. A JPEG has `steps`, its quantisation table for luma,
    and `grid` is where its first whole block starts. A frame has `following`, the luma of the next one. All
    are as displayed.
    """

    luma: Pixels
    small: Pixels
    measures: Measures = field(default_factory=dict)
    steps: Pixels | None = None
    grid: tuple[int, int] = (0, 0)
    following: Pixels | None = None

    @classmethod
    def of(
        cls, rgb: Pixels, measures: Measures, steps: Pixels | None = None, grid: tuple[int, int] = (0, 0)
    ) -> Self:
        return cls(cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY), shrunk(rgb, _SMALL), measures, steps, grid)


def shrunk(pixels: Pixels, longest: int) -> Pixels:
    return cv2.resize(pixels, fit(pixels.shape[1], pixels.shape[0], longest), interpolation=cv2.INTER_AREA)


def read_picture(path: Path) -> Picture:
    rgb, facts = read_photo(path, _LONGEST, managed=False)
    if facts.format not in ("JPEG", "MPO") or rgb.shape[:2] != (facts.height, facts.width):
        return Picture.of(rgb, {"lossless": float(facts.format in _LOSSLESS)})
    with open_source(path) as source:
        header = JpegImagePlugin.JpegImageFile(source)
        steps = np.reshape(header.quantization[header.layer[0][3]], (BLOCK, BLOCK)).clip(1).astype(np.float32)
        turn = header.getexif().get(ExifTags.Base.Orientation)
    # Blocks start at the stored top left corner, which the orientation may move to another.
    grid = facts.width % BLOCK * (turn in (2, 3, 6, 7)), facts.height % BLOCK * (turn in (3, 4, 7, 8))
    return Picture.of(rgb, {"jpeg": 1.0}, steps.T if turn in (5, 6, 7, 8) else steps, grid)
