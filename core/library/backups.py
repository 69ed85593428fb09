"""Whole copies of a library, in a folder beside it: one before each migration, and a rotation."""

import os
import sqlite3
import time
import zlib
from contextlib import closing
from datetime import UTC, datetime
from pathlib import Path
from tempfile import TemporaryDirectory

from twinsight.core.library import access
from twinsight.core.model.errors import LibraryError

# The rotation keeps this many latest copies, and the last one of as many days before those.
_KEPT = 3
# The pause between two backups grows with the library, which keeps the disk free for other work.
_BYTES_FOR_EACH_SECOND_OF_REST = 1e6
# Rows that change with people's work: counts of labels, keepers, clean-ups and listings, and their choices.
_PEOPLES_WORK = """
    SELECT name, seq FROM sqlite_sequence WHERE name NOT IN ('contents', 'files')
    UNION SELECT 'listings', count(*) FROM listings GROUP BY NULL
    UNION SELECT 'preferred', count(*) FROM preferred_folders GROUP BY NULL
    UNION SELECT 'protected', path FROM protected_folders
    UNION SELECT name, value FROM settings WHERE name GLOB '*.measure' OR name GLOB '*distance'
    ORDER BY 1, 2
"""
_ABANDONED_SECONDS = 24 * 3600


def beside(library: Path, name: str) -> Path:
    """A file that belongs to a library, named as SQLite names its own."""
    return Path(f"{os.path.realpath(library)}-{name}")


def every(library: Path) -> list[Path]:
    """Newest first."""
    folder = beside(library, "backups")
    return sorted(folder.glob("*.sqlite"), reverse=True) if os.path.isdir(folder) else []


def is_sound(connection: sqlite3.Connection) -> bool:
    return connection.execute("PRAGMA integrity_check(1)").fetchall() == [("ok",)]


def before_migration(connection: sqlite3.Connection, library: Path, version: int) -> None:
    _copy(connection, library, f"version-{version}")


def rotate(connection: sqlite3.Connection, library: Path, rest_seconds: float) -> None:
    work = connection.execute(_PEOPLES_WORK).fetchall()
    name, earlier = _name(work), _rotation(library)
    rest = max(rest_seconds, library.stat().st_size // _BYTES_FOR_EACH_SECOND_OF_REST)
    if not work or (earlier and (earlier[0].stem.endswith(name) or _age(earlier[0]) < rest)):
        return
    _copy(connection, library, name)
    older = _rotation(library)[_KEPT:]
    last_of_day = {copy.name.partition("T")[0]: copy for copy in reversed(older)}
    for copy in set(older).difference(sorted(last_of_day.values())[-_KEPT:]):
        copy.unlink(missing_ok=True)


def start_afresh(connection: sqlite3.Connection, library: Path) -> None:
    """Replace all copies by a new one, once that is whole and checked."""
    if earlier := every(library):
        _copy(connection, library, _name(connection.execute(_PEOPLES_WORK).fetchall()))
        for copy in earlier:
            copy.unlink(missing_ok=True)


def _name(work: object) -> str:
    return f"work-{zlib.crc32(repr(work).encode()):08x}"


def _rotation(library: Path) -> list[Path]:
    return [copy for copy in every(library) if "-work-" in copy.name]


def _age(path: Path) -> float:
    return abs(time.time() - path.stat().st_mtime)


def _copy(connection: sqlite3.Connection, library: Path, name: str) -> None:
    """The copy gets its name only once it is whole and checked, so damage never pushes out a good one."""
    folder = beside(library, "backups")
    try:
        folder.mkdir(exist_ok=True)
        access.follow(library, folder)
        for abandoned in folder.glob("*/unfinished*"):
            if _age(abandoned) > _ABANDONED_SECONDS:
                abandoned.unlink()
        with TemporaryDirectory(dir=folder) as scratch:
            unfinished = Path(scratch, "unfinished")
            with closing(sqlite3.connect(unfinished)) as copy:
                connection.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
                if not is_sound(copy):
                    error = sqlite3.DatabaseError("the library fails its integrity check")
                    error.sqlite_errorcode = sqlite3.SQLITE_CORRUPT
                    raise error
            access.follow(library, unfinished)
            unfinished.replace(folder / f"{datetime.now(UTC):%Y-%m-%dT%H%M%S.%fZ}-{name}.sqlite")
    except OSError as error:
        raise LibraryError(f"Cannot back up {library} in {folder}: {error.strerror}.") from error
