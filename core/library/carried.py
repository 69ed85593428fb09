"""The metadata that clean-ups carried over to their keepers, and the sidecars that they wrote it in."""

import json
import os
from pathlib import Path

from twinsight.core.library.contents import to_path
from twinsight.core.library.database import Library
from twinsight.core.model.metadata import Metadata, Tag


def add(library: Library, entry_id: int, sidecar: Path, tags: Metadata) -> None:
    with library.transaction():
        library.sql.execute(
            "INSERT INTO carried_metadata VALUES (?, ?, ?)",
            (entry_id, os.fsencode(sidecar), json.dumps(tags)),
        )


def sidecar_of(library: Library, entry_id: int) -> Path | None:
    row = library.sql.execute(
        "SELECT sidecar FROM carried_metadata WHERE entry_id = ?", (entry_id,)
    ).fetchone()
    return to_path(row[0]) if row else None


def in_sidecar(library: Library, sidecar: Path, without_entry: int = 0) -> Metadata:
    """What the spares that are still away left in it, the earliest first."""
    rows = library.sql.execute(
        "SELECT tags FROM carried_metadata JOIN journal ON id = entry_id"
        " WHERE sidecar = ? AND id != ? AND state NOT IN ('restored', 'cancelled') ORDER BY id",
        (os.fsencode(sidecar), without_entry),
    )
    return tuple(Tag(*tag) for (tags,) in rows for tag in json.loads(tags))


def note_written(library: Library, sidecar: Path, digest: str) -> None:
    with library.transaction():
        library.sql.execute(
            "INSERT OR IGNORE INTO written_sidecars VALUES (?, ?)", (os.fsencode(sidecar), digest)
        )


def copy_written(library: Library, sidecar: Path, place: Path) -> None:
    """Every version of a sidecar is ours at this place too."""
    with library.transaction():
        library.sql.execute(
            "INSERT OR IGNORE INTO written_sidecars SELECT ?, digest FROM written_sidecars WHERE sidecar = ?",
            (os.fsencode(place), os.fsencode(sidecar)),
        )


def move(library: Library, sidecar: Path, place: Path) -> None:
    with library.transaction():
        library.sql.execute(
            "UPDATE carried_metadata SET sidecar = ? WHERE sidecar = ?",
            (os.fsencode(place), os.fsencode(sidecar)),
        )


def was_written(library: Library, sidecar: Path, digest: str) -> bool:
    query = "SELECT 1 FROM written_sidecars WHERE sidecar = ? AND digest = ?"
    return library.sql.execute(query, (os.fsencode(sidecar), digest)).fetchone() is not None
