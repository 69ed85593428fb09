"""The library's files and pairs, streamed in a stable order for the commands that list them."""

import json
import os
import struct
from collections.abc import Collection, Iterator
from functools import lru_cache
from itertools import combinations, product
from os import fsdecode, fsencode
from pathlib import Path
from typing import NamedTuple

from twinsight.core.library import folders, settings
from twinsight.core.library.database import DISTANCE_OR_FARTHEST, Library
from twinsight.core.model.errors import NOT_MEDIA, TwinsightError
from twinsight.core.model.files import Kind
from twinsight.core.model.filters import Between
from twinsight.core.model.pairs import Relation

# Two contents with up to this many files have every pair of paths listed. With more, the list grows linearly.
_MOST_FILES_IN_FULL = 32
_CONTENTS_REMEMBERED = 100_000
_UNDER = "(substr(path, 1, length(x'{0}')) = x'{0}')"
_SWAPPED: dict[str | None, str] = {"a_in_b": "b_in_a", "b_in_a": "a_in_b"}


class Located(NamedTuple):
    path: Path
    content_id: int
    kind: str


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


def pairs(
    library: Library,
    beyond_threshold: bool,
    between: Between | None = None,
    relations: Collection[Relation] = (),
    kind: Kind | None = None,
) -> Iterator[PairRow]:
    """Pairs of paths, closest first. With `between`, the first path of each is under the first folder."""

    @lru_cache(_CONTENTS_REMEMBERED)
    def paths(content_id: int, side: int = 0) -> list[str]:
        query = f"SELECT path FROM files WHERE content_id = ? AND {on_side(between, side) if between else 1}"
        return [fsdecode(path) for (path,) in library.sql.execute(f"{query} ORDER BY id", (content_id,))]

    wanted = ["TRUE" if beyond_threshold else settings.within_thresholds(library)]
    wanted += [f"relation IN ({', '.join(repr(one.value) for one in relations)})"] if relations else []
    wanted += [f"kind = '{kind}'"] if kind else []
    for a, b, *rest in library.sql.execute(
        f"SELECT a, b, round({DISTANCE_OR_FARTHEST}, 2), dhash_distance, verdict, kind, extent, relation"
        " FROM listed_pairs LEFT JOIN labels USING (a, b)"
        f" WHERE {' AND '.join(wanted)} ORDER BY distance NULLS LAST, a, b"
    ):
        if not between:
            for two in _among(paths(a)) if a == b else _between(paths(a), paths(b)):
                yield PairRow(*two, *rest)
            continue
        for one, other in dict.fromkeys([(a, b), (b, a)]):
            firsts, seconds = paths(one, 0), paths(other, 1)
            for two in product(
                firsts if len(firsts) + len(seconds) <= _MOST_FILES_IN_FULL else firsts[:1], seconds
            ):
                row = PairRow(*two, *rest)
                yield row if one == a else row._replace(extent=_SWAPPED.get(row.extent, row.extent))


def two_folders(library: Library, first: Path, second: Path) -> Between:
    """Refuses a folder without files: a mistyped name would otherwise pass for a set with no leak."""
    between = Between(folders.real_path(first), folders.real_path(second))
    if between.first == between.second:
        raise TwinsightError(f"{between.first} is named twice. Name two different folders.")
    for side, folder in enumerate(between):
        if not library.sql.execute(f"SELECT 1 FROM files WHERE {on_side(between, side)}").fetchone():
            raise TwinsightError(f"The library has no file under {folder}. Check the name, or scan it first.")
    return between


def on_side(between: Between, side: int) -> str:
    """SQL for a `path` being under one of the two folders, and not under the other if that lies inside."""
    own, other = (_UNDER.format(fsencode(os.path.join(between[n], "")).hex()) for n in (side, 1 - side))
    return f"({own} AND NOT {other})" if between[1 - side].is_relative_to(between[side]) else own


def under(library: Library, between: Between, side: int) -> list[Located]:
    rows = library.sql.execute(
        "SELECT path, content_id, kind FROM files CROSS JOIN contents ON contents.id = content_id"
        f" WHERE {on_side(between, side)} ORDER BY path"
    )
    return [Located(Path(fsdecode(path)), content_id, kind) for path, content_id, kind in rows]


def unreadable(library: Library, between: Between) -> list[Path]:
    """Under the second folder."""
    query = f"SELECT path FROM problems WHERE reason != ? AND {on_side(between, 1)} ORDER BY path"
    return [Path(fsdecode(path)) for (path,) in library.sql.execute(query, (NOT_MEDIA,))]


def not_compared(library: Library, others: list[int]) -> set[int]:
    """The contents that a scan has yet to search for, or to compare with one of these."""
    rows = library.sql.execute(
        "SELECT content_id FROM signatures WHERE searched = 0 UNION SELECT a + b - value"
        " FROM json_each(?) JOIN pairs ON (a = value OR b = value) WHERE state = 'proposed'",
        (json.dumps(others),),
    )
    return {content_id for (content_id,) in rows}


def _among(paths: list[str]) -> Iterator[tuple[str, str]]:
    return combinations(paths, 2) if len(paths) <= _MOST_FILES_IN_FULL else product(paths[:1], paths[1:])


def _between(ones: list[str], others: list[str]) -> Iterator[tuple[str, str]]:
    """In a large group the first files stand for their identical copies, which are listed with them."""
    return (
        product(ones, others)
        if len(ones) + len(others) <= _MOST_FILES_IN_FULL
        else product(ones[:1], others[:1])
    )
