"""Finding contents by what a table says of them."""

import json
import os
from collections.abc import Iterable

from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind


def at_path(library: Library, path: str) -> int | None:
    row = library.sql.execute("SELECT content_id FROM files WHERE path = ?", (os.fsencode(path),)).fetchone()
    return int(row[0]) if row else None


def digests(library: Library, fingerprint: str) -> dict[int, str | None]:
    """The contents with this fingerprint, each with its digest if it has been hashed in full."""
    return dict(library.sql.execute("SELECT id, digest FROM contents WHERE fingerprint = ?", (fingerprint,)))


def kinds(library: Library, ids: Iterable[int]) -> dict[int, Kind]:
    rows = library.sql.execute(
        "SELECT id, kind FROM contents WHERE id IN (SELECT value FROM json_each(?))", (json.dumps(list(ids)),)
    )
    return {content_id: Kind(kind) for content_id, kind in rows}


def without_files(library: Library, ids: Iterable[int]) -> set[int]:
    rows = library.sql.execute(
        "SELECT value FROM json_each(?) WHERE value NOT IN (SELECT content_id FROM files)",
        (json.dumps(list(ids)),),
    )
    return {content_id for (content_id,) in rows}


def holds(library: Library, kind: Kind) -> bool:
    return bool(
        library.sql.execute("SELECT 1 FROM contents WHERE kind = ? LIMIT 1", (kind.value,)).fetchone()
    )


def commonest_kind(library: Library) -> Kind:
    """Videos or photos, whichever have more pairs."""
    query = "SELECT count(*) FROM pairs WHERE kind = ?"
    return max(Kind.VIDEO, Kind.PHOTO, key=lambda kind: library.sql.execute(query, (kind.value,)).fetchone())
