"""Labels and matches as the edges of a graph of contents, for working out groups and originals."""

import json
import os
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from twinsight.core.library import settings
from twinsight.core.library.database import WANTED, Library
from twinsight.core.media.companions import belong_together
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey, Relation, Threshold

_LINKS = (
    "SELECT l.a, l.b, l.verdict, p.extent, a.kind, b.kind, a.duration, b.duration, p.distance"
    " FROM labels l JOIN contents a ON a.id = l.a JOIN contents b ON b.id = l.b"
    " LEFT JOIN pairs p ON p.a = l.a AND p.b = l.b"
)


class Link(NamedTuple):
    """A verdict, with the facts that tell a whole copy from a part. `extent` is None without an alignment."""

    a: int
    b: int
    verdict: str
    extent: str | None
    a_kind: str
    b_kind: str
    a_duration: float | None
    b_duration: float | None
    distance: float | None = None


def every(library: Library) -> list[Link]:
    return list(map(Link._make, library.sql.execute(_LINKS)))


def touching(library: Library, ids: Iterable[int]) -> list[Link]:
    query = f"{_LINKS} WHERE l.a IN {WANTED} OR l.b IN {WANTED}"
    return list(map(Link._make, library.sql.execute(query, (json.dumps(list(ids)),))))


def matches(library: Library, ids: Iterable[int]) -> list[Link]:
    """These contents' pairs within the threshold that nobody has decided, as if they were confirmed."""
    rows = library.sql.execute(
        "SELECT a, b, 'duplicate', extent, one.kind, other.kind, one.duration, other.duration, distance FROM"
        " (SELECT a, b, extent, distance FROM listed_pairs LEFT JOIN labels USING (a, b)"
        f" WHERE (a IN {WANTED} OR b IN {WANTED})"
        f" AND {settings.within_thresholds(library)} AND coalesce(verdict, 'unsure') = 'unsure')"
        " JOIN contents one ON one.id = a JOIN contents other ON other.id = b",
        (json.dumps(list(ids)),),
    )
    return list(map(Link._make, rows))


def candidates(library: Library, ids: Iterable[int]) -> list[PairKey]:
    """The candidate pairs with one of these contents on either side."""
    query = " UNION ".join(f"SELECT a, b FROM listed_pairs WHERE {end} IN {WANTED}" for end in "ab")
    return list(map(PairKey._make, library.sql.execute(query, (json.dumps(list(ids)),))))


def within(library: Library, ids: Iterable[int]) -> list[PairKey]:
    """The candidate pairs with these contents on both sides: whole copies first, and the closest first."""
    query = (
        f"SELECT a, b FROM listed_pairs WHERE a IN {WANTED} AND +b IN {WANTED}"
        " ORDER BY extent IS NOT 'whole', distance NULLS LAST, a, b"
    )
    return list(map(PairKey._make, library.sql.execute(query, (json.dumps(list(ids)),))))


def relations(library: Library, ids: Iterable[int]) -> dict[PairKey, Relation]:
    """Those of the compared pairs with these contents on both sides."""
    query = (
        f"SELECT a, b, relation FROM listed_pairs WHERE a IN {WANTED} AND +b IN {WANTED} AND relation NOTNULL"
    )
    rows = library.sql.execute(query, (json.dumps(list(ids)),))
    return {PairKey(a, b): Relation(relation) for a, b, relation in rows}


def related(library: Library, relation: Relation) -> list[Link]:
    """The pairs of files with this relation, the closest first. The verdict is empty until there is one.

    As in the review queue, listings' photos and the forms of one shot are left out.
    """
    rows = library.sql.execute(
        "SELECT a, b, coalesce(verdict, ''), extent, one.kind, other.kind, one.duration, other.duration,"
        " distance FROM (SELECT a, b, extent, distance FROM listed_pairs_in_bulk WHERE relation = ?"
        " AND EXISTS (SELECT 1 FROM files x, files y"
        " WHERE x.content_id = a AND y.content_id = b AND x.id != y.id)"
        " AND NOT (a IN (SELECT photo FROM listing_photos) AND b IN (SELECT photo FROM listing_photos))"
        f" AND {not_companions(library)}) LEFT JOIN labels USING (a, b)"
        " JOIN contents one ON one.id = a JOIN contents other ON other.id = b ORDER BY distance, a, b",
        (relation.value,),
    )
    return list(map(Link._make, rows))


def unlabelled(library: Library, kind: Kind, threshold: Threshold, limit: int) -> list[PairKey]:
    """Whole copies within the threshold that nobody has labelled, the closest first."""
    rows = library.sql.execute(
        f"SELECT a, b FROM listed_pairs p WHERE kind = ? AND {threshold.measure} <= ? AND a != b"
        " AND extent = 'whole' AND NOT EXISTS (SELECT 1 FROM labels l WHERE l.a = p.a AND l.b = p.b)"
        f" AND {not_companions(library)} ORDER BY {threshold.measure} LIMIT ?",
        (kind.value, threshold.value, limit),
    )
    return list(map(PairKey._make, rows))


class Holding(NamedTuple):
    """A file in plain values, since there may be millions."""

    content_id: int
    size: int
    path: str
    kind: str
    taken: str | None


def holdings(library: Library, ids: Iterable[int] | None = None) -> Iterator[Holding]:
    """The files of these contents, or else all in order of path."""
    rows = library.sql.execute(
        "SELECT content_id, files.size, path, kind, taken FROM files"
        " JOIN contents ON contents.id = content_id"
        + (" ORDER BY path" if ids is None else f" WHERE content_id IN {WANTED}"),
        [] if ids is None else [json.dumps(list(ids))],
    )
    return (Holding(n, size, os.fsdecode(path), kind, taken) for n, size, path, kind, taken in rows)


def with_twins(library: Library) -> list[int]:
    """The contents that several files hold."""
    query = "SELECT content_id FROM files GROUP BY content_id HAVING count(*) > 1"
    return [content_id for (content_id,) in library.sql.execute(query)]


def not_companions(library: Library) -> str:
    """SQL for a row of `pairs` whose files are not forms of one shot, such as a RAW and its JPEG."""
    library.sql.create_function(
        "belong_together", 2, lambda *paths: belong_together(*map(os.fsdecode, paths))
    )
    # Companions' names differ in their length or their ending, which spares most pairs the call.
    return (
        "(a = b OR NOT EXISTS (SELECT 1 FROM files one, files other"
        " WHERE one.content_id = a AND other.content_id = b"
        " AND (length(one.path) != length(other.path) OR substr(one.path, -3) != substr(other.path, -3))"
        " AND belong_together(one.path, other.path)))"
    )


def unlabelled_variants(library: Library) -> list[PairKey]:
    """Look-alikes beyond the threshold that nobody has labelled, the closest first."""
    rows = library.sql.execute(
        "SELECT a, b FROM listed_pairs LEFT JOIN labels USING (a, b) WHERE relation = 'variant'"
        f" AND verdict IS NULL AND NOT {settings.within_thresholds(library)} ORDER BY distance, a, b"
    )
    return list(map(PairKey._make, rows))


def sizes(library: Library, ids: Iterable[int]) -> dict[int, tuple[int, int]]:
    """The number of files and the size of each of these contents that has a file."""
    query = f"SELECT content_id, count(*), size FROM files WHERE content_id IN {WANTED} GROUP BY content_id"
    return {n: (count, size) for n, count, size in library.sql.execute(query, (json.dumps(list(ids)),))}
