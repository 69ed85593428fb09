"""The library's files and pairs, streamed in a stable order for the commands that list them."""

import struct
from collections.abc import Iterator
from functools import lru_cache
from itertools import combinations, product
from os import fsdecode
from typing import NamedTuple

from twinsight.core.library import settings
from twinsight.core.library.database import DISTANCE_OR_FARTHEST, Library

# Two contents with up to this many files have every pair of paths listed. With more, the list grows linearly.
_MOST_FILES_IN_FULL = 32
_CONTENTS_REMEMBERED = 100_000


class FileRow(NamedTuple):
    path: str
    kind: str
    width: int
    height: int
    duration: float | None
    dhash: str


class FolderRow(NamedTuple):
    path: str
    files: int
    bytes: int
    offline: int


class PairRow(NamedTuple):
    path_a: str
    path_b: str
    distance: float
    dhash_distance: int | None
    verdict: str | None
    kind: str
    extent: str | None
    relation: str | None


def files(library: Library) -> Iterator[FileRow]:
    """In the order of first sight."""
    for path, kind, width, height, duration, hashes in library.sql.execute(
        "SELECT path, kind, width, height, round(duration, 3), coalesce(dhashes, x'') FROM files"
        " CROSS JOIN contents ON contents.id = files.content_id LEFT JOIN signatures USING (content_id)"
        " ORDER BY files.id"
    ):
        dhash = " ".join(f"{value:016x}" for (value,) in struct.iter_unpack("<Q", hashes))
        yield FileRow(fsdecode(path), kind, width, height, duration, dhash)


def pairs(library: Library, beyond_threshold: bool) -> Iterator[PairRow]:
    """Pairs of paths, closest first."""

    @lru_cache(_CONTENTS_REMEMBERED)
    def paths(content_id: int) -> list[str]:
        rows = library.sql.execute("SELECT path FROM files WHERE content_id = ? ORDER BY id", (content_id,))
        return [fsdecode(path) for (path,) in rows]

    wanted = "TRUE" if beyond_threshold else settings.within_thresholds(library)
    for a, b, *rest in library.sql.execute(
        f"SELECT a, b, round({DISTANCE_OR_FARTHEST}, 2), dhash_distance, verdict, kind, extent, relation"
        " FROM listed_pairs_in_bulk LEFT JOIN labels USING (a, b)"
        f" WHERE {wanted} ORDER BY distance NULLS LAST, a, b"
    ):
        for two in _among(paths(a)) if a == b else _between(paths(a), paths(b)):
            yield PairRow(*two, *rest)


def _among(paths: list[str]) -> Iterator[tuple[str, str]]:
    return combinations(paths, 2) if len(paths) <= _MOST_FILES_IN_FULL else product(paths[:1], paths[1:])


def _between(ones: list[str], others: list[str]) -> Iterator[tuple[str, str]]:
    """In a large group the first files stand for their identical copies, which are listed with them."""
    return (
        product(ones, others)
        if len(ones) + len(others) <= _MOST_FILES_IN_FULL
        else product(ones[:1], others[:1])
    )
