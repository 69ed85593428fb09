"""One scan at a time for each library, across threads and processes."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from twinsight.core.library.database import Library
from twinsight.core.model.errors import LibraryError

_TRY_SECONDS = 0.1


@contextmanager
def scan_lock(library: Library, while_waiting: Callable[[], object]) -> Iterator[None]:
    """SQLite's own lock, on an empty file: it works wherever the library does, and dies with its holder."""
    try:
        lock = sqlite3.connect(f"{library.path.resolve()}-scan", timeout=_TRY_SECONDS, isolation_level=None)
    except sqlite3.Error as error:
        raise LibraryError(f"Cannot scan into {library.path}: its folder cannot be written to.") from error
    with closing(lock):
        while True:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
                break
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise LibraryError(f"Cannot scan into {library.path}: {error}.") from error
                while_waiting()
        yield
