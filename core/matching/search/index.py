"""Multi-index hashing (Norouzi et al., 2012) of all views and dHashes of a library, over its segments.

Two codes within `4 * (probe_radius + 1) - 1` bits differ by at most `probe_radius` in one of their four
chunks, so probing that far around every chunk finds them all. No result depends on how the entries are
divided among segments, or on where those are searched.

Not faiss or usearch. On a million codes in memory, faiss's IndexBinaryMultiHash took 4 to 11 times as long to
search as tables like these, and usearch's graph, which is approximate, 11 s to build for a tenth as many.
"""

from collections.abc import Sequence
from functools import cache, partial
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from twinsight.core.jobs.workers import Workers
from twinsight.core.matching.search.segment import (
    CHUNK_BITS,
    TABLES,
    FileSegment,
    MemorySegment,
    Segment,
    chunks,
)
from twinsight.core.model.arrays import Array

# A segment in memory is merged into the previous one at this share of its size. Less is slower to add to.
_MERGE_SHARE = 1 / 8
# One with fewer entries is always merged. Each segment costs a search as much as merging these does.
_SMALLEST = 4096
# Entries read at once: more are quicker, until they no longer fit the processor's cache.
_READ_AT_ONCE = 1 << 15
# A hit is one number, which sorts by query and then by distance: 9 bits of the query's position, 7 of the
# distance, and the entry's id, piece and turn.
_QUERIES_AT_ONCE, _QUERY_SHIFT, _DISTANCE_SHIFT = 512, 55, 48


class Reach(NamedTuple):
    """How far a search goes. Each code gets the closest `most` entries within `radius` that its probes meet.

    A bucket is crowded when it has `depth` entries more than `crowding` times the mean. Only a sample of
    that size is read, so that a crowd of look-alikes costs no more however large it grows.
    """

    radius: int
    probe_radius: int
    most: int
    depth: int
    crowding: int


class Hits(NamedTuple):
    """Each row is a query's position, its distance to an entry, and that entry. By query, closest first."""

    queries: Array
    distances: Array
    ids: Array
    pieces: Array
    turns: Array

    def where(self, chosen: Array) -> "Hits":
        return Hits(*(column[chosen] for column in self))


class _Reads(NamedTuple):
    """The runs of one segment's entries that are to be compared, each with a query."""

    queries: Array
    first: Array
    counts: Array


class SearchIndex:
    """The `saved` segments hold the earliest entries. `workers` may take over the search of large ones."""

    def __init__(self, saved: Sequence[FileSegment] = (), workers: Workers | None = None) -> None:
        self._saved, self._workers = saved, workers
        self._added: list[MemorySegment] = []

    @property
    def size(self) -> int:
        """In codes, as is `unsaved`."""
        return self.unsaved + sum(segment.size for segment in self._saved) // TABLES

    @property
    def unsaved(self) -> int:
        return sum(segment.size for segment in self._added) // TABLES

    def add(self, spaces: Sequence[Array]) -> None:
        """Takes what `entries.of` gives."""
        while self._added and self._added[-1].size < max(
            _SMALLEST, TABLES * sum(map(len, spaces)) / _MERGE_SHARE
        ):
            spaces = [np.concatenate(both) for both in zip(self._added.pop().spaces, spaces, strict=True)]
        self._added.append(MemorySegment(spaces))

    def near(self, codes: Array, spaces: Array, reach: Reach) -> Hits:
        hits, queries = [np.zeros(0, np.uint64)], [np.zeros(0, np.int64)]
        for start in range(0, len(codes) if self.size else 0, _QUERIES_AT_ONCE):
            batch = slice(start, start + _QUERIES_AT_ONCE)
            hits.append(self._search(np.ascontiguousarray(codes[batch]), spaces[batch], reach))
            queries.append(start + (hits[-1] >> _QUERY_SHIFT).astype(np.int64))
        packed = np.concatenate(hits).view(np.int64)
        entry = packed >> 16 & 0xFFFFFFFF, packed >> 8 & 0xFF, packed & 0xFF
        return Hits(np.concatenate(queries), packed >> _DISTANCE_SHIFT & 0x7F, *entry)

    def _search(self, codes: Array, spaces: Array, reach: Reach) -> Array:
        segments: list[Segment] = [*self._saved, *self._added]
        reads = dict(zip(segments, _plan(segments, codes, spaces, reach), strict=True))
        large = {
            segment.path: partial(_scan_file, segment.size, reads[segment], codes, reach)
            for segment in self._saved
            if not segment.is_mapped
        }
        done = self._workers.on_shards(large) if self._workers and large else {}
        left = (each for each in segments if not (isinstance(each, FileSegment) and each.path in done))
        found = [*done.values(), *(hits for each in left for hits in _scan(each, reads[each], codes, reach))]
        return _closest(found, reach.most)


def _plan(segments: Sequence[Segment], codes: Array, spaces: Array, reach: Reach) -> list[_Reads]:
    tables: Array = spaces[:, None].astype(np.int32) * TABLES + np.arange(TABLES, dtype=np.int32)
    around = flips(CHUNK_BITS, reach.probe_radius)
    buckets = ((tables << CHUNK_BITS | chunks(codes))[:, :, None] ^ around).ravel()
    probes = len(buckets) // len(codes)
    first, counts = map(np.array, zip(*(segment.locate(buckets) for segment in segments), strict=True))
    mean = sum(segment.size for segment in segments) / TABLES / (1 << CHUNK_BITS)
    limit = reach.depth + int(reach.crowding * mean)
    totals = counts.sum(0, dtype=np.int32)
    if len(crowded := (totals > limit).nonzero()[0]):
        # The sample is one run of the bucket as a whole. The query's code says where, so that it favours
        # neither early files nor late ones.
        spare = (totals[crowded] - limit + 1).astype(np.uint64)
        mixed = codes[crowded // probes] * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)
        held = counts[:, crowded]
        start = (mixed % spare).astype(np.int64) - (held.cumsum(0) - held)
        skipped = np.clip(start, 0, held)
        first[:, crowded] += skipped
        counts[:, crowded] = np.clip(start + limit, 0, held) - skipped
    filled = [each.nonzero()[0] for each in counts > 0]
    return [
        _Reads((chosen // probes).astype(np.uint16), first[number].take(chosen), counts[number].take(chosen))
        for number, chosen in enumerate(filled)
    ]


def _scan(segment: Segment, reads: _Reads, codes: Array, reach: Reach) -> list[Array]:
    if not len(reads.counts):
        return []
    ends, found = reads.counts.cumsum(), []
    cuts = ends.searchsorted(np.arange(_READ_AT_ONCE, ends[-1], _READ_AT_ONCE))
    for low, high in pairwise([0, *cuts.tolist(), len(ends)]):
        if low < high:
            queries, first, counts = (column[low:high] for column in reads)
            words = segment.read(first, counts)
            differences = codes.take(queries).repeat(counts)
            differences ^= words[:, 0]
            distances = np.bitwise_count(differences)
            if not len(close := (distances <= reach.radius).nonzero()[0]):
                continue
            asked = queries.take(counts.cumsum().searchsorted(close, "right"))
            found.append(
                asked.astype(np.uint64) << _QUERY_SHIFT
                | distances.take(close).astype(np.uint64) << _DISTANCE_SHIFT
                | words[close, 1] >> 16
            )
    return found


def _scan_file(size: int, reads: _Reads, codes: Array, reach: Reach, path: Path) -> Array:
    """What a worker does with its copy of a segment."""
    return _closest(_scan(FileSegment(path, size), reads, codes, reach), reach.most)


def _closest(found: Sequence[Array], most: int) -> Array:
    if not found:
        return np.zeros(0, np.uint64)
    hits = np.sort(np.concatenate(found))
    hits = np.append(hits[:1], hits[1:][hits[1:] != hits[:-1]])
    queries = hits >> _QUERY_SHIFT
    return np.append(hits[:most], hits[most:][queries[most:] != queries[:-most]])


@cache
def flips(bits: int, most: int) -> Array:
    """All keys of so many bits that have at most so many set."""
    return np.flatnonzero(np.bitwise_count(np.arange(1 << bits, dtype=np.int32)) <= most).astype(np.int32)
