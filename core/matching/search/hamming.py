"""Multi-index hashing (Norouzi et al., 2012) of 64-bit codes, which grows without being rebuilt.

Each code is cut into chunks. Two codes within `chunks * (probe_radius + 1) - 1` bits differ by at most
`probe_radius` in some chunk, so probing that far around every chunk finds them all.

Not faiss or usearch. On a million codes, faiss's IndexBinaryMultiHash gives the same answers but takes 4 to
11 times as long to search, 4 to 5 times as long to build, and twice the memory. usearch's graph is
approximate, and took 11 s to build for a tenth as many codes, against 0.1 s here for all.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from twinsight.core.model.arrays import Array

# A segment is merged into the previous one at this share of its size. Less is slower to add to.
_MERGE_SHARE = 1 / 8
# A segment this long is not merged again, which bounds the memory and the pause of one merge.
_LARGEST_SEGMENT = 4_000_000
# Below this many codes, comparing with all is quicker than probing.
_SCAN_BELOW = 512
# Probes or comparisons held in memory at once.
_BATCH = 1 << 18


class Hits(NamedTuple):
    """Each row is a query's position, a code's position and their distance."""

    queries: Array
    codes: Array
    distances: Array


class _Segment:
    """A hash table for each chunk, keyed by enough of its low bits that most buckets are empty."""

    def __init__(self, codes: Array, shifts: Array, width: int) -> None:
        self.codes = codes
        self.bits = min(width, len(codes).bit_length() + 2)
        self._shifts = shifts
        if len(codes) >= _SCAN_BELOW:
            # Chunk by chunk: all at once would take several times the memory of the segment.
            self._order = np.empty(len(shifts) * len(codes), np.int32)
            counts = []
            for order, shift in zip(self._order.reshape(len(shifts), -1), shifts, strict=True):
                keys = self._keys(codes, shift)
                order[:] = np.argsort(keys, kind="stable")
                counts.append(np.bincount(keys, minlength=1 << self.bits))
            self._starts = np.concatenate([[0], *counts]).cumsum().astype(np.int32)

    def _keys(self, codes: Array, shifts: Array) -> Array:
        keys: Array = codes >> shifts
        keys &= np.uint64((1 << self.bits) - 1)
        return keys.astype(np.uint16 if self.bits <= 16 else np.uint32)

    def candidates(
        self, queries: Array, probe_radius: int, bucket_limit: int | None
    ) -> Iterator[tuple[Array, Array]]:
        """Positions of queries and codes to compare, as arrays that broadcast together."""
        # Past two bits a chunk, the probes outnumber what they save.
        if len(self.codes) < _SCAN_BELOW or probe_radius > 2:
            step = max(1, _BATCH // len(self.codes))
            for start in range(0, len(queries), step):
                yield np.arange(start, min(start + step, len(queries)))[:, None], np.arange(len(self.codes))
            return
        flips = _flips(self.bits, probe_radius)
        tables = np.arange(len(self._shifts), dtype=np.int32) << self.bits
        probes = len(flips) * len(tables)
        step = max(1, _BATCH // probes // (1 + (8 * len(self.codes) >> self.bits)))
        for start in range(0, len(queries), step):
            keys = self._keys(queries[start : start + step, None], self._shifts)
            buckets = ((keys + tables)[:, :, None] ^ flips).ravel()
            first = self._starts.take(buckets)
            counts = self._starts[1:].take(buckets) - first
            filled = np.flatnonzero(counts)
            first, counts = (
                first.take(filled),
                np.minimum(counts.take(filled), bucket_limit or len(self.codes)),
            )
            ends = counts.cumsum()
            within = np.arange(ends[-1] if len(ends) else 0) + np.repeat(first - ends + counts, counts)
            yield np.repeat(start + filled // probes, counts), self._order.take(within)


class HammingIndex:
    """Codes are known by their position, in the order of adding."""

    def __init__(self, chunks: int) -> None:
        self._width = 64 // chunks
        self._shifts = np.arange(chunks, dtype=np.uint64) * np.uint64(self._width)
        self._segments: list[_Segment] = []

    def add(self, codes: Array) -> None:
        if not len(codes):
            return
        while self._segments and (last := len(self._segments[-1].codes)) < _LARGEST_SEGMENT:
            if last >= _SCAN_BELOW and len(codes) < last * _MERGE_SHARE:
                break
            codes = np.concatenate([self._segments.pop().codes, codes])
        self._segments.append(_Segment(np.ascontiguousarray(codes), self._shifts, self._width))

    def exact_to(self, probe_radius: int) -> int:
        return len(self._shifts) * (probe_radius + 1) - 1

    def near(
        self, queries: Array, radius: int, probe_radius: int | None = None, bucket_limit: int | None = None
    ) -> Hits:
        """Every code within `radius` of each query, each once.

        A `probe_radius` narrows that to codes with a chunk within so many bits, which is far quicker past
        `exact_to(probe_radius)`. Of a crowded bucket, only the earliest `bucket_limit` codes are seen.
        """
        probe_radius = radius // len(self._shifts) if probe_radius is None else probe_radius
        found, offset = [np.zeros((3, 0), np.int64)], 0
        for segment in self._segments:
            for asked, held in segment.candidates(queries, probe_radius, bucket_limit):
                differences = queries.take(asked) ^ segment.codes.take(held)
                close = np.nonzero(np.bitwise_count(differences) <= radius)
                if not len(close[0]):
                    continue
                asked, held = (np.broadcast_to(side, differences.shape)[close] for side in (asked, held))
                differences = differences[close]
                rows = np.array([asked, held + offset, np.bitwise_count(differences)])
                if radius > self.exact_to(
                    probe_radius
                ):  # A scan finds more than probing does: drop the extra.
                    chunks = (differences[:, None] >> self._shifts) & np.uint64((1 << self._width) - 1)
                    rows = rows[:, np.bitwise_count(chunks).min(1) <= probe_radius]
                found.append(rows)
            offset += len(segment.codes)
        rows = np.concatenate(found, axis=1)
        return Hits(*rows[:, np.unique(rows[0] * offset + rows[1], return_index=True)[1]])


@cache
def _flips(bits: int, probe_radius: int) -> Array:
    flipped = (chosen for count in range(probe_radius + 1) for chosen in combinations(range(bits), count))
    return np.array([sum(1 << bit for bit in chosen) for chosen in flipped], np.int32)
