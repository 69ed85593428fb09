"""The two published hashes of a grey picture, and the distance between two files' dHashes."""

from collections.abc import Sequence

import numpy as np
from PIL import Image

from twinsight.core.media.frames import Pixels
from twinsight.core.signature.cosines import cosines

VIDEO_SLOTS = 8
# A hash with fewer bits set than this says nothing: it is a blank card.
INFORMATIVE_BITS = 10


def dhash(grey: Pixels) -> int:
    grid = _shrink(grey, 9, 8)
    return _pack(grid[:, :-1] > grid[:, 1:])


def phash(grey: Pixels) -> int:
    basis = cosines(8, 32)
    # Rounded, so that terms which are zero in a symmetric picture are not left to floating-point noise.
    terms = np.round(basis @ _shrink(grey, 32, 32) @ basis.T, 6)
    return _pack(terms > np.sort(terms, axis=None)[terms.size // 2 - 1])  # Above their median.


def slot_times(duration: float) -> list[float]:
    """When a video's signature frames are."""
    return [float(share) * duration for share in np.linspace(0.05, 0.95, VIDEO_SLOTS)]


def informative(hashed: int) -> bool:
    return hashed.bit_count() >= INFORMATIVE_BITS


def slot_distances(a: Sequence[int], b: Sequence[int]) -> list[int | None]:
    """The Hamming distance of each slot, or None where either hash says nothing."""
    if len(a) != len(b):
        return []
    return [
        (x ^ y).bit_count() if informative(x) and informative(y) else None for x, y in zip(a, b, strict=True)
    ]


def dhash_distances(a: Pixels, b: Pixels) -> Pixels:
    """For rows of hashes: the sum over informative slots, scaled to all slots and rounded up.

    NaN if there is none.
    """
    common = (np.bitwise_count(a) >= INFORMATIVE_BITS) & (np.bitwise_count(b) >= INFORMATIVE_BITS)
    bits = (np.bitwise_count(a ^ b) * common).sum(-1, dtype=np.float64)
    slots = common.sum(-1)
    distances: Pixels = np.ceil(bits * a.shape[-1] / np.where(slots, slots, np.nan))
    return distances


def dhash_distance(a: Sequence[int], b: Sequence[int]) -> int | None:
    """None for a photo against a video, and where no slot is informative in both."""
    if len(a) != len(b):
        return None
    distance = float(dhash_distances(np.array(a, np.uint64), np.array(b, np.uint64)))
    return None if np.isnan(distance) else int(distance)


def _shrink(grey: Pixels, width: int, height: int) -> Pixels:
    return np.asarray(Image.fromarray(grey).resize((width, height), Image.Resampling.LANCZOS))


def _pack(bits: Pixels) -> int:
    return int.from_bytes(np.packbits(bits).tobytes())
