"""An index of 64-bit codes by Hamming distance, which grows without being rebuilt.

Each code is cut into chunks. Two codes within `chunks * (reach + 1) - 1` bits differ by at most `reach`
in some chunk, so probing every chunk's neighbours within `reach` finds them all.
"""

from collections.abc import Iterator
from functools import cache
from itertools import combinations
from typing import NamedTuple

import numpy as np

from twinsight.core.media.frames import Pixels

# A run is merged into the one before it on reaching this share of its size: fewer runs to probe, more to re-
# sort.
_MERGE_SHARE = 1 / 8
# A run this long is not merged again, which bounds the memory and the pause of one merge.
_LARGEST_RUN = 4_000_000
# Below this many codes, comparing with all is quicker than probing.
_SCAN_BELOW = 512
# Probes or comparisons held in memory at once.
_BATCH = 1 << 18


class Hits(NamedTuple):
    """Each row is a query's position, a code's position and their distance."""

    queries: Pixels
    codes: Pixels
    distances: Pixels


class _Run:
    """Codes sorted by the low bits of each chunk: as many bits as leave most buckets empty."""

    def __init__(self, codes: Pixels, shifts: Pixels, width: int) -> None:
        self.codes = codes
        self.bits = min(width, len(codes).bit_length() + 2)
        self._shifts = shifts
        if len(codes) >= _SCAN_BELOW:
            # Chunk by chunk: all at once would take several times the memory of the run itself.
            self._order = np.empty(len(shifts) * len(codes), np.int32)
            counts = []
            for order, shift in zip(self._order.reshape(len(shifts), -1), shifts, strict=True):
                keys = self._keys(codes, shift)
                order[:] = np.argsort(keys, kind="stable")
                counts.append(np.bincount(keys, minlength=1 << self.bits))
            self._starts = np.concatenate([[0], *counts]).cumsum().astype(np.int32)

    def _keys(self, codes: Pixels, shifts: Pixels) -> Pixels:
        keys: Pixels = codes >> shifts
        keys &= np.uint64((1 << self.bits) - 1)
        return keys.astype(np.uint16 if self.bits <= 16 else np.uint32)

    def candidates(self, queries: Pixels, reach: int, deepest: int | None) -> Iterator[tuple[Pixels, Pixels]]:
        """Positions of queries and codes to compare, as arrays that broadcast together."""
        # Past two bits a chunk, the probes outnumber what they save.
        if len(self.codes) < _SCAN_BELOW or reach > 2:
            step = max(1, _BATCH // len(self.codes))
            for start in range(0, len(queries), step):
                yield np.arange(start, min(start + step, len(queries)))[:, None], np.arange(len(self.codes))
            return
        flips = _flips(self.bits, reach)
        tables = np.arange(len(self._shifts), dtype=np.int32) << self.bits
        probes = len(flips) * len(tables)
        step = max(1, _BATCH // probes // (1 + (8 * len(self.codes) >> self.bits)))
        for start in range(0, len(queries), step):
            keys = self._keys(queries[start : start + step, None], self._shifts)
            buckets = ((keys + tables)[:, :, None] ^ flips).ravel()
            first = self._starts.take(buckets)
            counts = self._starts[1:].take(buckets) - first
            filled = np.flatnonzero(counts)
            first, counts = first.take(filled), np.minimum(counts.take(filled), deepest or len(self.codes))
            ends = counts.cumsum()
            within = np.arange(ends[-1] if len(ends) else 0) + np.repeat(first - ends + counts, counts)
            yield np.repeat(start + filled // probes, counts), self._order.take(within)


class HammingIndex:
    """Codes are known by their position, in the order of adding."""

    def __init__(self, chunks: int) -> None:
        self._width = 64 // chunks
        self._shifts = np.arange(chunks, dtype=np.uint64) * np.uint64(self._width)
        self._runs: list[_Run] = []

    def add(self, codes: Pixels) -> None:
        if not len(codes):
            return
        while self._runs and (last := len(self._runs[-1].codes)) < _LARGEST_RUN:
            if last >= _SCAN_BELOW and len(codes) < last * _MERGE_SHARE:
                break
            codes = np.concatenate([self._runs.pop().codes, codes])
        self._runs.append(_Run(np.ascontiguousarray(codes), self._shifts, self._width))

    def exact_to(self, reach: int) -> int:
        return len(self._shifts) * (reach + 1) - 1

    def near(
        self, queries: Pixels, radius: int, reach: int | None = None, deepest: int | None = None
    ) -> Hits:
        """Every code within `radius` of each query, each once.

        A `reach` narrows that to codes that have a chunk within so many bits, which is far quicker past
        `exact_to(reach)`. With `deepest`, only so many of the earliest codes in a crowded bucket are seen.
        """
        reach = radius // len(self._shifts) if reach is None else reach
        found, offset = [np.zeros((3, 0), np.int64)], 0
        for run in self._runs:
            for asked, held in run.candidates(queries, reach, deepest):
                differences = queries.take(asked) ^ run.codes.take(held)
                close = np.nonzero(np.bitwise_count(differences) <= radius)
                if not len(close[0]):
                    continue
                asked, held = (np.broadcast_to(side, differences.shape)[close] for side in (asked, held))
                differences = differences[close]
                rows = np.array([asked, held + offset, np.bitwise_count(differences)])
                if radius > self.exact_to(reach):  # Small runs see further. Keep the result the same in all.
                    chunks = (differences[:, None] >> self._shifts) & np.uint64((1 << self._width) - 1)
                    rows = rows[:, np.bitwise_count(chunks).min(1) <= reach]
                found.append(rows)
            offset += len(run.codes)
        rows = np.concatenate(found, axis=1)
        return Hits(*rows[:, np.unique(rows[0] * offset + rows[1], return_index=True)[1]])


@cache
def _flips(bits: int, reach: int) -> Pixels:
    flipped = (chosen for count in range(reach + 1) for chosen in combinations(range(bits), count))
    return np.array([sum(1 << bit for bit in chosen) for chosen in flipped], np.int32)
