"""Sketches: codes that tell a plain copy from a crowd of pictures that are nearly the same.

The views of a thousand screenshots of one form are all alike. A sketch is a universally quantised random
projection (Boufounos): each bit is the parity of one projection, counted in steps. So a re-encoded or resized
copy has nearly the same code, and a picture with a few other words has an unrelated one.
"""

from functools import cache
from hashlib import shake_128

import cv2
import numpy as np

from twinsight.core.media.frames import Pixels
from twinsight.core.signature.signature import SKETCH, VIEW

_SIDE = 48
# In grey levels. The small step tells one changed word, and the large one survives harsher compression.
_STEPS = np.array([[3.0], [9.0]])
# A picture that varies by less than this many grey levels is blank.
_LEAST_CONTRAST = 1.0


def sketches_of(grey: Pixels) -> Pixels:
    """As views of the whole frame."""
    small = cv2.resize(grey.astype(np.float32), (_SIDE, _SIDE), interpolation=cv2.INTER_AREA)
    small = cv2.GaussianBlur(small, (3, 3), 0)
    projections = (_directions() @ (small - small.mean()).ravel()).reshape(len(_STEPS), 64)
    views = np.zeros(len(_STEPS), VIEW)
    views["code"] = np.packbits(projections // _STEPS % 2 == 1, axis=1).view("<u8")[:, 0]
    views[["x", "y", "w", "h", "turn"]] = 0.5, 0.5, 1, 1, SKETCH
    return views if small.std() >= _LEAST_CONTRAST else views[:0]


@cache
def _directions() -> Pixels:
    """Random unit vectors. They come from a hash, because NumPy's random streams may change."""
    data = shake_128(b"sketch").digest(len(_STEPS) * 8 * _SIDE**2)
    bits = np.unpackbits(np.frombuffer(data, np.uint8)).reshape(-1, _SIDE**2)
    return (2 * bits.astype(np.float32) - 1) / _SIDE
