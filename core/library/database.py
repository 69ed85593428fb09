"""Opening a library, and its transactions."""

import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import islice
from pathlib import Path
from typing import Self

from platformdirs import user_data_path

from twinsight.core.library import schema
from twinsight.core.model.errors import LibraryError

# How long a writer waits for another one. Every transaction is far shorter than this.
BUSY_SECONDS = 30
# Larger batches write faster, and keep other writers waiting longer.
_BATCH_ROWS = 1000


def default_path() -> Path:
    return user_data_path("twinsight", appauthor=False) / "library.sqlite"


class Library:
    """One connection to a library file, made if it is new. Each thread opens its own.

    The other modules of this package are functions of a library; only they use `sql`.
    """

    def __init__(self, path: Path) -> None:
        self.path = path.absolute()
        try:
            self.path.parent.mkdir(parents=True, exist_ok=True)
            self.sql = sqlite3.connect(self.path, timeout=BUSY_SECONDS, isolation_level=None)
        except (OSError, sqlite3.Error) as error:
            raise LibraryError(f"Cannot open {self.path}: {error}.") from error
        try:
            self._prepare()
        except BaseException as error:
            self.close()
            if isinstance(error, sqlite3.Error):
                raise LibraryError(f"Cannot open {self.path} as a Twinsight library: {error}.") from error
            raise

    def _prepare(self) -> None:
        application, version, pages = (
            self.sql.execute(f"PRAGMA {name}").fetchone()[0]
            for name in ("application_id", "user_version", "page_count")
        )
        if pages and application != schema.APPLICATION_ID:
            raise LibraryError(f"{self.path} is not a Twinsight library.")
        if version > schema.VERSION:
            raise LibraryError(f"{self.path} was saved by a newer Twinsight. Update Twinsight to open it.")
        if version < schema.VERSION:
            schema.migrate(self.sql, version)
        self.sql.executescript(
            "PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON"
        )

    @property
    def changes(self) -> int:
        """Rises whenever this connection writes."""
        return self.sql.total_changes

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """Write everything inside or nothing. Inside another transaction, join that one."""
        if self.sql.in_transaction:
            yield
            return
        try:
            with self.sql:
                self.sql.execute("BEGIN IMMEDIATE")
                yield
        except sqlite3.OperationalError as error:
            raise LibraryError(f"Cannot write to {self.path}: {error}.") from error

    def write_in_batches(self, statement: str, rows: Iterable[Sequence[object]]) -> int:
        """Run a statement for each row, and count the rows changed. Verdicts get in between batches."""
        remaining, changed = iter(rows), 0
        while batch := list(islice(remaining, _BATCH_ROWS)):
            with self.transaction():
                changed += self.sql.executemany(statement, batch).rowcount
        return changed

    @contextmanager
    def unsynced(self) -> Iterator[None]:
        """For what can be computed again: a power cut may lose the last commits, and damages nothing."""
        self.sql.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self.sql.execute("PRAGMA synchronous = FULL")

    def close(self) -> None:
        self.sql.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
