"""What is stored about a file's picture."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_hexdigest

from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Rect
from twinsight.core.model.files import Facts

# Stored signatures of another version are computed again.
VERSION = 2

# A view is a 64-bit code for one part of one frame. Its centre and size are shares of the frame.
VIEW = np.dtype(
    [("code", "<u8"), ("time", "<f4"), ("x", "<f2"), ("y", "<f2"), ("w", "<f2"), ("h", "<f2"), ("turn", "u1")]
)
# A view's `turn` also says its kind. Upright views are mirrored or turned by quarters, and have a turn below
# `SKETCH`. From `ORIENTED` on, turns go round in small steps, each plain and then mirrored.
SKETCH, ORIENTED, ANGLES = 8, 16, 96
# How each `turn` maps a view's own axes to the picture's.
TURNS = np.array(
    [np.diag([-1 if t & 1 else 1, -1 if t & 2 else 1])[:, :: -1 if t & 4 else 1] for t in range(SKETCH)]
    + [np.eye(2)] * (ORIENTED - SKETCH)
    + [
        [[np.cos(angle), -flip * np.sin(angle)], [np.sin(angle), flip * np.cos(angle)]]
        for angle in np.arange(ANGLES) * 2 * np.pi / ANGLES
        for flip in (1, -1)
    ],
    np.float32,
)


@dataclass(frozen=True, slots=True, eq=False)
class Signature:
    """`dhashes` has one hash for a photo and eight for a video. `picture` is the real rectangle."""

    dhashes: tuple[int, ...]
    phash: int | None
    picture: Rect
    views: Pixels

    def key(self, identity: str) -> str:
        """The cache key of a content with this digest, or this fingerprint if it was never hashed in full."""
        return f"{identity}:{VERSION}:{xxh3_64_hexdigest(repr(self.dhashes).encode() + self.views.tobytes())}"


class Signed(NamedTuple):
    facts: Facts
    signature: Signature
