"""Small questions about contents: their kinds, and whether they have files."""

import json
from collections.abc import Iterable

from twinsight.core.library.database import WANTED, Library
from twinsight.core.model.files import Kind


def kinds(library: Library, ids: Iterable[int]) -> dict[int, Kind]:
    rows = library.sql.execute(
        f"SELECT id, kind FROM contents WHERE id IN {WANTED}", (json.dumps(list(ids)),)
    )
    return {content_id: Kind(kind) for content_id, kind in rows}


def without_files(library: Library, ids: Iterable[int]) -> set[int]:
    rows = library.sql.execute(
        "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT content_id FROM files)",
        (json.dumps(list(ids)),),
    )
    return {content_id for (content_id,) in rows}


def with_files(library: Library) -> set[int]:
    return {content_id for (content_id,) in library.sql.execute("SELECT content_id FROM files")}


def latest_file(library: Library, kind: Kind) -> int:
    """The id of the last file of this kind to be added, or 0."""
    row = library.sql.execute(
        "SELECT files.id FROM files CROSS JOIN contents ON contents.id = content_id WHERE kind = ?"
        " ORDER BY files.id DESC LIMIT 1",
        (kind.value,),
    ).fetchone()
    return int(row[0]) if row else 0


def holds(library: Library, kind: Kind) -> bool:
    return bool(
        library.sql.execute("SELECT 1 FROM contents WHERE kind = ? LIMIT 1", (kind.value,)).fetchone()
    )


def commonest_kind(library: Library) -> Kind:
    """Videos or photos, whichever have more pairs."""
    query = "SELECT count(*) FROM listed_pairs WHERE kind = ?"
    return max(Kind.VIDEO, Kind.PHOTO, key=lambda kind: library.sql.execute(query, (kind.value,)).fetchone())
