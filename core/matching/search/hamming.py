"""Multi-index hashing of a fixed set of 64-bit codes in memory, for finding all close pairs among them.

It has three chunks where the library's index has four. At a dHash's small radius, their longer keys meet
some thirty times fewer codes by chance, which counts when every code is also a query.
"""

from collections.abc import Iterator

import numpy as np

from twinsight.core.matching.search.index import flips
from twinsight.core.matching.search.segment import runs
from twinsight.core.model.arrays import Array

_WIDTH = 21
_SHIFTS = np.arange(3, dtype=np.uint64) * np.uint64(_WIDTH)
# Past so many bits a chunk, the probes outnumber what they save.
_WIDEST_PROBE = 2
# Probes or comparisons held in memory at once.
_BATCH = 1 << 18


class HammingIndex:
    """A hash table for each chunk, keyed by enough of its low bits that most buckets are empty."""

    def __init__(self, codes: Array) -> None:
        self._codes = codes
        self._bits = min(_WIDTH, len(codes).bit_length() + 2)
        # Chunk by chunk: all at once would take several times the memory.
        self._order = np.empty((len(_SHIFTS), len(codes)), np.int32)
        counts = []
        for order, shift in zip(self._order, _SHIFTS, strict=True):
            keys = self._keys(codes, shift)
            order[:] = np.argsort(keys, kind="stable")
            counts.append(np.bincount(keys, minlength=1 << self._bits))
        self._starts = np.concatenate([[0], *counts]).cumsum().astype(np.int32)

    def near(self, queries: Array, radius: int) -> Array:
        """Two rows: the positions of queries, and of codes within `radius` of them. Some come repeatedly."""
        found = [np.zeros((2, 0), np.int64)]
        for asked, held in self._candidates(queries, radius // len(_SHIFTS)):
            close = np.bitwise_count(queries.take(asked) ^ self._codes.take(held)) <= radius
            where = np.nonzero(close)
            found.append(np.array([np.broadcast_to(side, close.shape)[where] for side in (asked, held)]))
        return np.concatenate(found, axis=1)

    def _keys(self, codes: Array, shifts: Array) -> Array:
        keys: Array = codes >> shifts
        keys &= np.uint64((1 << self._bits) - 1)
        return keys.astype(np.uint16 if self._bits <= 16 else np.uint32)

    def _candidates(self, queries: Array, probe_radius: int) -> Iterator[tuple[Array, Array]]:
        """Positions of queries and codes to compare, as arrays that broadcast together."""
        if probe_radius > _WIDEST_PROBE:
            step = 1 + _BATCH // (1 + len(self._codes))
            for start in range(0, len(queries), step):
                yield np.arange(start, min(start + step, len(queries)))[:, None], np.arange(len(self._codes))
            return
        around = flips(self._bits, probe_radius)
        tables = np.arange(len(_SHIFTS), dtype=np.int32) << self._bits
        probes = len(around) * len(tables)
        step = max(1, _BATCH // probes // (1 + (8 * len(self._codes) >> self._bits)))
        for start in range(0, len(queries), step):
            keys = self._keys(queries[start : start + step, None], _SHIFTS)
            buckets = ((keys + tables)[:, :, None] ^ around).ravel()
            first = self._starts.take(buckets)
            counts = self._starts[1:].take(buckets) - first
            filled = np.flatnonzero(counts)
            first, counts = first.take(filled), counts.take(filled)
            yield np.repeat(start + filled // probes, counts), self._order.take(runs(first, counts))
