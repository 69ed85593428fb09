"""One part of the search index: hash tables of 64-bit codes, in memory or in a file that never changes.

Each code is entered in four tables, under each of its 16-bit chunks. An entry holds the whole code and its
owner, so a bucket is one run of bytes, in the order of adding. A file has the entries, then where each bucket
starts, then a checksum of those starts. Every entry has a checksum of its own, so that a search verifies all
that it reads and nothing more.
"""

import mmap
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from io import FileIO
from itertools import accumulate, pairwise
from pathlib import Path
from typing import Self

import numpy as np
from xxhash import xxh3_64_digest

from twinsight.core.model.arrays import Array

ENTRY = np.dtype([("code", "<u8"), ("check", "<u2"), ("turn", "u1"), ("piece", "u1"), ("id", "<u4")])
TABLES, CHUNK_BITS = 4, 16
# Codes that are never compared with each other can go in different spaces, which halves what a search reads.
SPACES = 2
BUCKETS = SPACES * TABLES << CHUNK_BITS
_TRAILER_BYTES = 4 * (BUCKETS + 1) + 8
# What the 16-bit words of an entry add up to. It is odd, so that a run of zeros does not pass.
_CHECK = 0x9E37
# Files up to this size are mapped. Larger ones are read bucket by bucket, which costs two system calls each:
# the system maps far more than a bucket at each touch, so that one search would make most of a file resident.
MAPPED_BYTES = 128 << 20
# A segment in memory with fewer entries is bisected, which is quicker than noting where every bucket starts.
_SEARCHED_BELOW = 1 << 14
_TABLE = np.arange(TABLES, dtype=np.int32)[:, None]
# Entries held in memory while files are merged.
_MERGED_AT_ONCE = 1 << 19


class SegmentError(Exception):
    """A segment's file is damaged, or gone."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self.path = path


def chunks(codes: Array) -> Array:
    return np.ascontiguousarray(codes, "<u8").view("<u2").reshape(-1, TABLES)


def runs(first: Array, counts: Array) -> Array:
    """All positions of these runs, one run after the other."""
    positions: Array = (first - counts.cumsum() + counts).repeat(counts)
    positions += np.arange(len(positions))
    return positions


def as_words(entries: Array) -> Array:
    """Rows of the code and the rest. NumPy copies these many times faster than records."""
    return entries.view("<u8").reshape(-1, 2)


class MemorySegment:
    """`spaces` has the entries of each space, as words."""

    def __init__(self, spaces: Sequence[Array]) -> None:
        self.spaces = spaces
        words = np.concatenate(spaces)
        self.size = TABLES * len(words)
        keys = np.ascontiguousarray(words.view("<u2")[:, :TABLES].T)
        orders, buckets = [], []
        for space, (low, high) in enumerate(pairwise([0, *accumulate(map(len, spaces))])):
            orders.append(np.argsort(keys[:, low:high], kind="stable").astype(np.int32) + low)
            tables = (space * TABLES + _TABLE) << CHUNK_BITS
            buckets.append(tables + keys.take(orders[-1] + _TABLE * len(words)))
        self._entries = words.take(np.concatenate(orders, axis=None), axis=0)
        self._buckets, self._starts = np.concatenate(buckets, axis=None), None
        if self.size < _SEARCHED_BELOW:
            self._has_chunk = np.zeros(1 << CHUNK_BITS, bool)
            self._has_chunk[keys] = True
        else:
            gaps = np.diff(self._buckets, prepend=-1, append=BUCKETS)
            self._starts = np.repeat(np.arange(self.size + 1, dtype=np.int32), gaps)

    def locate(self, buckets: Array) -> tuple[Array, Array]:
        """Where each of these buckets begins, and how many entries it has."""
        if self._starts is not None:
            return _located(self._starts, buckets)
        first, counts = np.zeros((2, len(buckets)), np.int32)
        (likely,) = self._has_chunk.take(buckets.astype(np.uint16)).nonzero()
        wanted = buckets.take(likely)
        first[likely] = begin = self._buckets.searchsorted(wanted)
        counts[likely] = self._buckets.searchsorted(wanted, "right") - begin
        return first, counts

    def read(self, first: Array, counts: Array) -> Array:
        return self._entries.take(runs(first, counts), axis=0)


class FileSegment:
    """It holds no open file, so others may delete it. Reading then raises SegmentError, as damage does."""

    def __init__(self, path: Path, size: int) -> None:
        self.path, self.size = path, size

    @classmethod
    def open(cls, path: Path) -> Self:
        with _reading(path) as file:
            end = file.seek(-_TRAILER_BYTES, 2)
        segment = cls(path, end // ENTRY.itemsize)
        if segment.starts[-1] * np.int64(ENTRY.itemsize) != end:
            raise SegmentError(path)
        return segment

    @cached_property
    def starts(self) -> Array:
        with _reading(self.path) as file:
            file.seek(-_TRAILER_BYTES, 2)
            starts, checksum = file.read(_TRAILER_BYTES - 8), file.read(8)
        if checksum != _checksum(starts, self.path.name):
            raise SegmentError(self.path)
        return np.frombuffer(starts, "<i4")

    def locate(self, buckets: Array) -> tuple[Array, Array]:
        return _located(self.starts, buckets)

    @property
    def is_mapped(self) -> bool:
        return self.size * ENTRY.itemsize <= MAPPED_BYTES

    def read(self, first: Array, counts: Array) -> Array:
        with _reading(self.path) as file:
            # Touching a map past the end of its file would end the process.
            if file.seek(0, 2) != self.size * ENTRY.itemsize + _TRAILER_BYTES:
                raise SegmentError(self.path)
            if self.is_mapped:
                return self._verified(self._map.take(runs(first, counts), axis=0))
            return self.read_from(file, first, counts)

    def read_from(self, file: FileIO, first: Array, counts: Array) -> Array:
        parts, seek, read = [], file.seek, file.read
        offsets, sizes = ((each * np.int64(ENTRY.itemsize)).tolist() for each in (first, counts))
        for offset, size in zip(offsets, sizes, strict=True):
            seek(offset)
            parts.append(read(size))
        data = b"".join(parts)
        if len(data) != sum(sizes):
            raise SegmentError(self.path)
        return self._verified(as_words(np.frombuffer(data, "<u8")))

    @cached_property
    def _map(self) -> Array:
        with FileIO(self.path) as file:
            mapped = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return as_words(np.frombuffer(mapped, "<u8", 2 * self.size))

    def _verified(self, words: Array) -> Array:
        if words.view("<u2").sum(dtype=np.uint16) != len(words) * _CHECK & 0xFFFF:
            raise SegmentError(self.path)
        return words


Segment = MemorySegment | FileSegment


def built(spaces: Sequence[Array], name: str) -> Iterator[Array | bytes]:
    """The parts of a new file of this name, for the entries of each space."""
    for words in spaces:
        halves = words.view("<u2")
        halves[:, 4] += np.uint16(_CHECK) - np.einsum("ij->i", halves)
    counts = []
    for words in spaces:
        for keys in np.ascontiguousarray(words.view("<u2")[:, :TABLES].T):
            counts.append(np.bincount(keys, minlength=1 << CHUNK_BITS))
            yield words.take(np.argsort(keys, kind="stable"), axis=0)
    yield _trailer(np.concatenate([[0], *counts]).cumsum(), name)


def merged(segments: Sequence[FileSegment], name: str) -> Iterator[Array | bytes]:
    """The parts of a file of this name that holds all of these, made a few buckets at a time."""
    starts = np.zeros(BUCKETS + 1, np.int64)
    for segment in segments:
        starts += segment.starts
    cuts = np.unique([0, *np.searchsorted(starts, np.arange(0, starts[-1], _MERGED_AT_ONCE)), BUCKETS])
    for low, high in pairwise(cuts):
        edges, parts = np.array([segment.starts[low : high + 1] for segment in segments], np.int64), []
        sizes = edges[:, -1] - edges[:, 0]
        for number, segment in enumerate(segments):
            with _reading(segment.path) as file:
                parts.append(segment.read_from(file, edges[number, :1], sizes[number : number + 1]))
        first = edges[:, :-1] + (sizes.cumsum() - edges[:, -1])[:, None]
        yield np.concatenate(parts).take(runs(first.T.ravel(), np.diff(edges).T.ravel()), axis=0)
    yield _trailer(starts, name)


def _located(starts: Array, buckets: Array) -> tuple[Array, Array]:
    first = starts.take(buckets)
    return first, starts[1:].take(buckets) - first


def _trailer(starts: Array, name: str) -> bytes:
    data = starts.astype("<i4").tobytes()
    return data + _checksum(data, name)


def _checksum(starts: bytes, name: str) -> bytes:
    return xxh3_64_digest(xxh3_64_digest(starts) + name.encode())


@contextmanager
def _reading(path: Path) -> Iterator[FileIO]:
    try:
        with FileIO(path) as file:
            yield file
    except OSError as error:
        raise SegmentError(path) from error
