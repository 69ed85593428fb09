"""Exact search by `dhash_distance`.

That distance is the mean over informative slots, scaled up. So a pair within a radius has an informative
slot within that radius divided by the number of slots, and indexing each slot by itself loses nothing.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from twinsight.core.matching.search.growable_array import GrowableArray
from twinsight.core.matching.search.hamming import HammingIndex
from twinsight.core.model.arrays import Array
from twinsight.core.model.files import Kind
from twinsight.core.signature.hashes import INFORMATIVE_BITS, VIDEO_SLOTS, dhash_distances

# A scan finds every pair up to these distances. The search costs the same as for the default thresholds.
COMPLETE_TO = {Kind.VIDEO: 47, Kind.PHOTO: 5}
# One index holds all slots. XOR with a slot's mask keeps distances within it, and parts it from the others.
_SLOT_MASKS = np.arange(VIDEO_SLOTS, dtype=np.uint64) * np.uint64(0x9E3779B97F4A7C15)
# Signatures looked up at once: more are quicker, until their hits no longer fit the processor's cache.
_QUERY_BLOCK = 8192


class Near(NamedTuple):
    """Each row is a query's position, a content id and their `dhash_distance`."""

    queries: Array
    ids: Array
    distances: Array


class DhashIndex:
    """Hashes are given as unsigned rows: one column for photos, eight for videos."""

    def __init__(self, kind: Kind) -> None:
        self._slots = VIDEO_SLOTS if kind is Kind.VIDEO else 1
        self._index = HammingIndex(chunks=3)
        self._ids = GrowableArray(np.int64)
        self._hashes = GrowableArray(np.uint64, self._slots)
        self._owners = GrowableArray(np.int32)

    def add(self, ids: Array, hashes: Array) -> None:
        rows, codes = self._codes(hashes)
        self._index.add(codes)
        self._owners.extend(rows + len(self._ids.rows))
        self._ids.extend(ids)
        self._hashes.extend(hashes)

    def near(
        self, hashes: Array, radius: int, keep: int | None = None, bucket_limit: int | None = None
    ) -> Near:
        """All within `radius`, plus any up to `keep` that the same probes happen to find."""
        rows, codes = self._codes(hashes)
        slot_radius = radius // self._slots
        keep = max(radius, keep or 0)
        hits = self._index.near(codes, keep // self._slots, slot_radius // 3, bucket_limit)
        if not len(hits.codes):
            return Near(*hits)
        count = len(self._ids.rows)
        asked, held = np.divmod(np.unique(rows[hits.queries] * count + self._owners.rows[hits.codes]), count)
        distances = dhash_distances(hashes[asked], self._hashes.rows[held])
        close = distances <= keep
        return Near(asked[close], self._ids.rows[held[close]], distances[close].astype(np.int64))

    def _codes(self, hashes: Array) -> tuple[Array, Array]:
        rows, slots = np.nonzero(np.bitwise_count(hashes) >= INFORMATIVE_BITS)
        return rows, hashes[rows, slots] ^ _SLOT_MASKS[slots]


def pairs_within(kind: Kind, ids: Array, hashes: Array, radius: int) -> Iterator[Array]:
    """Every pair within `radius`, once, in blocks of rows: the lower id, the higher id, their distance."""
    index = DhashIndex(kind)
    index.add(ids, hashes)
    # A wide radius meets a large share of all pairs on the way, so fewer are looked up at once.
    block = _QUERY_BLOCK if radius <= COMPLETE_TO[kind] else max(1, (1 << 22) // max(1, hashes.size))
    for start in range(0, len(ids), block):
        near = index.near(hashes[start : start + block], radius)
        rows = np.column_stack([ids[start + near.queries], near.ids, near.distances])
        yield rows[rows[:, 0] < rows[:, 1]]
