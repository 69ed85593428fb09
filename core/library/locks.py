"""Work that only one thread or process at a time may do on a library."""

import sqlite3
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from twinsight.core.library.database import Library
from twinsight.core.model.errors import LibraryError

_TRY_SECONDS = 0.1


@contextmanager
def held(library: Library, name: str, while_waiting: Callable[[], object]) -> Iterator[None]:
    """SQLite's own lock, on an empty file: it works wherever the library does, and dies with its holder."""
    library.require_writable()
    try:
        lock = sqlite3.connect(library.beside(name), timeout=_TRY_SECONDS, isolation_level=None)
    except sqlite3.Error as error:
        raise LibraryError(f"Cannot write to {library.path}: its folder is read-only.") from error
    with closing(lock):
        while True:
            try:
                lock.executescript("PRAGMA journal_mode = OFF; BEGIN EXCLUSIVE")
                break
            except sqlite3.Error as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY:
                    raise LibraryError(f"Cannot lock {library.path}: {error}.") from error
                while_waiting()
        yield
