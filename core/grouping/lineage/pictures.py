"""A photo or a frame at its full size, with what its format says of how it was compressed."""

import math
import warnings
from dataclasses import dataclass, replace

import cv2
import numpy as np
from PIL import ExifTags, JpegImagePlugin

from twinsight.core.media.frames import Pixels, fit
from twinsight.core.media.photo import exif_of, read_photo
from twinsight.core.media.source import open_source
from twinsight.core.model.files import Content

# Named numbers about one file of a pair. One that does not apply is left out, and counts as 0.
Measures = dict[str, float]

BLOCK = 8
# Larger photos are shrunk, which loses their JPEG grid. These are OpenCV's limit, and what memory allows.
_LONGEST, _MOST_PIXELS = 32_000, 110_000_000
SMALL = 640
_LOSSLESS = ("PNG", "BMP", "TIFF", "GIF", "PPM", "TGA")


@dataclass(frozen=True, slots=True)
class Picture:
    """`luma` is at full size and `small` in colour. A JPEG has `steps`, its quantisation table for luma,
    and `grid` is where its first whole block starts. A frame has `following`, the luma of the next one. All
    are as displayed.
    """

    luma: Pixels
    small: Pixels
    measures: Measures
    steps: Pixels | None = None
    grid: tuple[int, int] = (0, 0)
    following: Pixels | None = None


def shrunk(pixels: Pixels, longest: int) -> Pixels:
    return cv2.resize(pixels, fit(pixels.shape[1], pixels.shape[0], longest), interpolation=cv2.INTER_AREA)


def read_picture(content: Content) -> Picture:
    size = content.facts.width, content.facts.height
    longest = min(_LONGEST, int(max(size) * math.sqrt(_MOST_PIXELS / math.prod(size))))
    rgb, facts = read_photo(content.path, longest, managed=False)
    picture = Picture(
        cv2.cvtColor(rgb, cv2.COLOR_RGB2GRAY),
        shrunk(rgb, SMALL),
        {"lossless": float(facts.format in _LOSSLESS)},
    )
    if facts.format not in ("JPEG", "MPO") or longest < max(size):
        return picture
    with open_source(content.path) as source, warnings.catch_warnings(action="ignore"):
        header = JpegImagePlugin.JpegImageFile(source)
        turn = exif_of(header).get(ExifTags.Base.Orientation)
    # A progressive JPEG may define its table after the header.
    if not (table := header.quantization.get(header.layer[0][3])):
        return picture
    steps = np.reshape(table, (BLOCK, BLOCK)).clip(1).astype(np.float32)
    # Blocks start at the stored top left corner, which the orientation may move to another.
    grid = facts.width % BLOCK * (turn in (2, 3, 6, 7)), facts.height % BLOCK * (turn in (3, 4, 7, 8))
    return replace(
        picture, measures={"jpeg": 1.0}, steps=steps.T if turn in (5, 6, 7, 8) else steps, grid=grid
    )
