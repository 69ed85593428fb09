"""Pixels as the decoders hand them over."""

import struct
from typing import Any, NamedTuple

import numpy as np

from twinsight.core.model.errors import UnreadableError

# Bytes, as height x width for grey and height x width x 3 for RGB. OpenCV's annotations name no finer type.
Pixels = np.ndarray[Any, np.dtype[Any]]

# Twice the largest phone picture.
MAX_PIXELS = 400_000_000
# What Pillow's plugins and imagecodecs raise on broken data.
BROKEN = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, LookupError, struct.error)
# Containers round their time stamps to a millisecond.
TIME_SLACK = 1e-3
# When the next frame is further off than this, as in a slide show, the one before it is the picture.
HELD_SECONDS = 0.25


class Frame(NamedTuple):
    """An upright picture with square pixels, and its time in seconds from the video's first frame."""

    time: float
    pixels: Pixels


def check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableError(
            f"At {width}×{height} it is over the limit of {MAX_PIXELS // 10**6} megapixels."
        )


def fit(width: int, height: int, longest: int | None) -> tuple[int, int]:
    """The size of the same shape whose long side is at most `longest`."""
    scale = min(1.0, longest / max(width, height)) if longest else 1.0
    return max(1, round(width * scale)), max(1, round(height * scale))
