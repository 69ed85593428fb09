"""Pairs that are listed before the matcher has compared them."""

import json
from collections.abc import Iterable

from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey


def unknown(library: Library, keys: Iterable[PairKey]) -> list[PairKey]:
    """Those of these pairs that are no candidates."""
    rows = library.sql.execute(
        "SELECT json_extract(value, '$[0]') AS one, json_extract(value, '$[1]') AS other FROM json_each(?)"
        " WHERE NOT EXISTS (SELECT 1 FROM pairs WHERE a = one AND b = other)",
        (json.dumps(list(keys)),),
    )
    return list(map(PairKey._make, rows))


def save(library: Library, kind: Kind, rows: Iterable[tuple[int, int, int | None]]) -> None:
    """Each row is two content ids and their dHash distance. A pair that is there already stays as it is."""
    with library.transaction():
        library.sql.executemany(
            "INSERT OR IGNORE INTO pairs (kind, a, b, dhash_distance, distance, matcher_version)"
            " VALUES (?, ?, ?, ?, 100, 0)",
            ((kind.value, *row) for row in rows),
        )


def with_files(library: Library) -> set[int]:
    return {content_id for (content_id,) in library.sql.execute("SELECT content_id FROM files")}


def state(library: Library, kind: Kind) -> str:
    """Text that changes whenever a file of this kind is added."""
    row = library.sql.execute(
        "SELECT files.id FROM files CROSS JOIN contents ON contents.id = content_id WHERE kind = ?"
        " ORDER BY files.id DESC LIMIT 1",
        (kind.value,),
    ).fetchone()
    return str(row[0] if row else 0)
