"""The clean-up journal: what was moved where, written down before it happens."""

import os
from dataclasses import dataclass, replace
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import Any

from twinsight.core.library import labels
from twinsight.core.library.contents import to_path
from twinsight.core.library.database import Library

_COLUMNS = (
    "cleanup_id, unit, state, origin, size, digest, content_id, keeper_id, keeper, linked, place, target"
)


class State(StrEnum):
    MOVING = "moving"
    MOVED = "moved"
    RESTORING = "restoring"
    RESTORED = "restored"
    CANCELLED = "cancelled"


@dataclass(frozen=True, slots=True)
class Entry:
    """One file of a clean-up. The table's definition explains the fields."""

    cleanup_id: int
    unit: int
    state: State
    origin: Path
    size: int
    digest: str
    content_id: int | None
    keeper_id: int | None
    keeper: Path
    linked: bool
    place: Path | None = None
    target: Path | None = None
    id: int = 0

    @property
    def merged(self) -> bool:
        return self.keeper == self.place


@dataclass(frozen=True, slots=True)
class Cleanup:
    """`away` counts those of its files that have not been restored, and `size` their bytes.

    A merge has a `source`, and `folder` is the one that it was merged into.
    """

    id: int
    time: datetime
    folder: Path | None
    source: Path | None
    files: int
    away: int
    size: int


def begin(library: Library, folder: Path | None, source: Path | None = None) -> int:
    with library.transaction():
        (cleanup_id,) = library.sql.execute(
            "INSERT INTO cleanups (time, folder, source) VALUES (?, ?, ?) RETURNING id",
            (labels.now().isoformat(), _stored(folder), _stored(source)),
        ).fetchone()
    return int(cleanup_id)


def add(library: Library, entry: Entry) -> Entry:
    values = [_stored(getattr(entry, column)) for column in _COLUMNS.split(", ")]
    with library.transaction():
        (entry_id,) = library.sql.execute(
            f"INSERT INTO journal ({_COLUMNS}) VALUES ({', '.join('?' * len(values))}) RETURNING id", values
        ).fetchone()
    return replace(entry, id=entry_id)


def update(library: Library, entry: Entry, **changes: Any) -> Entry:
    with library.transaction():
        library.sql.execute(
            f"UPDATE journal SET {', '.join(f'{column} = ?' for column in changes)} WHERE id = ?",
            (*map(_stored, changes.values()), entry.id),
        )
    return replace(entry, **changes)


def entries(library: Library, cleanup_id: int) -> list[Entry]:
    return _select(library, "cleanup_id = ? AND state != 'cancelled'", cleanup_id)


def unfinished(library: Library) -> list[Entry]:
    return _select(library, "state IN ('moving', 'restoring')")


def folder_of(library: Library, cleanup_id: int) -> Path | None:
    folder: Path | None = _read(
        library.sql.execute("SELECT folder FROM cleanups WHERE id = ?", (cleanup_id,)).fetchone()[0]
    )
    return folder


def former_paths(library: Library, keeper_id: int) -> list[Path]:
    """Where the spares of this content lay that are away now."""
    return [entry.origin for entry in _select(library, "keeper_id = ? AND state = 'moved'", keeper_id)]


def merged(library: Library) -> dict[Path, Path]:
    """Where merges have put the keepers of spares that are away."""
    rows = library.sql.execute(
        "SELECT origin, place FROM journal WHERE keeper = place AND state = 'moved'"
        " AND content_id IN (SELECT keeper_id FROM journal WHERE state = 'moved')"
    )
    return {to_path(origin): to_path(place) for origin, place in rows}


def claims(library: Library, place: Path) -> bool:
    """Whether some file that is still away is known to lie at this place."""
    return bool(_select(library, "state IN ('moved', 'restoring') AND place = ?", os.fsencode(place)))


def history(library: Library) -> list[Cleanup]:
    """The clean-ups that moved anything, the latest first."""
    rows = library.sql.execute(
        "SELECT c.id, time, folder, source, count(*), sum(state != 'restored'),"
        " sum((state != 'restored') * size)"
        " FROM cleanups c JOIN journal ON cleanup_id = c.id WHERE state != 'cancelled'"
        " GROUP BY c.id ORDER BY c.id DESC"
    )
    return [
        Cleanup(cleanup_id, datetime.fromisoformat(time), _read(folder), _read(source), *counts)
        for cleanup_id, time, folder, source, *counts in rows
    ]


def _select(library: Library, condition: str, *values: object) -> list[Entry]:
    rows = library.sql.execute(f"SELECT {_COLUMNS}, id FROM journal WHERE {condition} ORDER BY id", values)
    return [Entry(cleanup, unit, State(state), *map(_read, rest)) for cleanup, unit, state, *rest in rows]


def _stored(value: object) -> object:
    return os.fsencode(value) if isinstance(value, Path) else value


def _read(value: Any) -> Any:
    return to_path(value) if isinstance(value, bytes) else value
