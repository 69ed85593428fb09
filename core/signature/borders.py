"""Uniform borders, which are cut before hashing."""

import numpy as np

from twinsight.core.media.frames import Pixels

# How far a border's pixels may stray from its colour: enough for compression noise.
_NOISE = 8
# A border ends in a step across this share of the line. A sky that merely fades into detail is picture.
_STEP_SHARE = 0.25
# Borders that leave less than this share of a side are a small subject on a plain ground.
_LEAST_KEPT = 0.2


def without_borders(frames: Pixels) -> tuple[slice, slice]:
    """The rows and columns inside the borders that all these grey frames share."""
    low, high = frames.min(0).astype(np.int16), frames.max(0).astype(np.int16)
    rows = _kept(low, high)
    columns = _kept(low[rows].T, high[rows].T)
    if rows == slice(0, len(low)):
        return rows, columns
    return _kept(low[:, columns], high[:, columns]), columns


def _kept(low: Pixels, high: Pixels) -> slice:
    start, stop = _depth(low, high), len(low) - _depth(low[::-1], high[::-1])
    return slice(start, stop) if stop - start >= _LEAST_KEPT * len(low) else slice(0, len(low))


def _depth(low: Pixels, high: Pixels) -> int:
    if high[0].max() - low[0].min() > 2 * _NOISE:
        return 0
    colour = int(np.median(high[0]))
    strays = (np.maximum(high - colour, colour - low) > _NOISE).mean(1)
    depth = int(np.argmax(strays > 0.02))
    # Compression rings a little way into the border.
    near = strays[depth : depth + 3]
    return depth + int(np.argmax(near >= near.max() / 2)) if near.max() >= _STEP_SHARE else 0
