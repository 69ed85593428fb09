"""Opening a library, and its transactions."""

import os
import sqlite3
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, contextmanager, suppress
from itertools import islice
from pathlib import Path, PurePath
from typing import Any, Self, TypeVar
from urllib.parse import quote

from platformdirs import user_data_path

from twinsight.core.library import access, backups, schema
from twinsight.core.model.errors import DamagedLibraryError, LibraryError

Result = TypeVar("Result")

# How long a writer waits for another one. Every transaction is far shorter than this.
BUSY_SECONDS = 30
_RETRY_SECONDS = 0.02
# The ids in a statement's first parameter, a JSON array, which unlike `?, ?, …` may be of any length.
WANTED = "(SELECT value FROM json_each(?1))"
# For lists and counts that need a number: a pair that waits to be compared goes with the farthest.
DISTANCE_OR_FARTHEST = "coalesce(distance, 100.0)"
# Larger batches write faster, and keep other writers waiting longer.
_BATCH_ROWS = 1000
CONVERTING = (
    "The library is from an earlier Twinsight, and is being converted."
    " That takes about 20 seconds for a million pairs."
)
_CAUSES = {
    sqlite3.SQLITE_BUSY: "another program is keeping it locked",
    sqlite3.SQLITE_CANTOPEN: "it is not a file, or its folder is out of your reach",
    sqlite3.SQLITE_FULL: "the disk is full",
    sqlite3.SQLITE_IOERR: "its disk is full, failing or unplugged",
    sqlite3.SQLITE_PERM: "you have no permission",
    sqlite3.SQLITE_READONLY: "it is read-only, or was moved while open",
}


def locate(path: str | os.PathLike[str] | None, create: bool = False) -> Path:
    """The library that a person means. Without `create`, a mistyped name is an error, not a new library."""
    if path is None:
        return default_path()
    found = Path(path).expanduser()
    if not create and not os.path.exists(found):
        raise LibraryError(f"There is no library {found}.")
    return found


def default_path() -> Path:
    return user_data_path("twinsight", appauthor=False) / "library.sqlite"


def uri(path: PurePath) -> str:
    """As SQLite takes it. A Windows share's server must be part of the path, and not the URI's host."""
    return "file://" + quote(
        os.fsencode(f"/{path.as_posix()}" if path.drive[1:] == ":" else path.as_posix()), "/:"
    )


def call_with(path: Path, work: Callable[..., Result], **options: object) -> Result:
    """Open a library for one call. Unlike an open library, its path can be sent to another process."""
    with Library(path) as library:
        return work(library, **options)


class Library:
    """One connection to a library file, made if it is new. Each thread opens its own.

    The other modules of this package are functions of a library; only they use `sql`. `converting` is called
    before a library of an earlier version is migrated, which can take long.
    """

    def __init__(self, path: Path, converting: Callable[[], object] = lambda: None) -> None:
        if sqlite3.sqlite_version_info < schema.OLDEST_SQLITE:
            raise LibraryError(
                f"Twinsight needs SQLite {'.'.join(map(str, schema.OLDEST_SQLITE))} or later, and this Python"
                f" has {sqlite3.sqlite_version}. Use a newer Python, such as one from `uv python install`."
            )
        self.path = path.absolute()
        self.reviewer: str | None = None  # Whose verdicts this connection records. None is the system's user.
        self.read_only = os.path.exists(path) and not all(
            os.access(needed, os.W_OK) for needed in (path, self.path.resolve().parent)
        )
        with self.explaining("open"):
            self._refuse_a_stub()
            with suppress(OSError):  # It exists, or else connecting fails next and says why.
                self.path.parent.mkdir(parents=True, exist_ok=True)
                access.create(self.path)
            self.sql = sqlite3.connect(self._address(), timeout=BUSY_SECONDS, isolation_level=None, uri=True)
            try:
                self._prepare(converting)
            except BaseException:
                self.close()
                raise

    def beside(self, name: str) -> Path:
        return backups.beside(self.path, name)

    def _refuse_a_stub(self) -> None:
        """SQLite would take a file of no or one byte for a new database, and write over it."""
        if os.path.isfile(self.path) and (size := self.path.stat().st_size) <= 1:
            if backups.every(self.path):
                raise self._damaged()
            if size:
                raise LibraryError(f"{self.path} is not a Twinsight library.")

    def _address(self) -> str:
        # A reader of a WAL database makes two files beside it, unless told that nobody writes.
        options = "?mode=ro" if os.path.exists(self.beside("wal")) else "?immutable=1"
        return uri(self.path) + (options if self.read_only else "")

    def _pragma(self, name: str) -> Any:
        return self.sql.execute(f"PRAGMA {name}").fetchone()[0]

    def _prepare(self, converting: Callable[[], object]) -> None:
        application, version, pages = self.sql.execute(
            "SELECT * FROM pragma_application_id, pragma_user_version, pragma_page_count"
        ).fetchone()
        if pages and application != schema.APPLICATION_ID:
            raise LibraryError(f"{self.path} is not a Twinsight library.")
        if version > schema.VERSION:
            raise LibraryError(f"{self.path} was saved by a newer Twinsight. Update Twinsight to open it.")
        if self.beside("suspect").exists():
            if not backups.is_sound(self.sql):
                raise self._damaged()
            self.beside("suspect").unlink(missing_ok=True)
        if version < schema.VERSION:
            if version:
                converting()
            self._migrate(version)
        if not self.read_only:
            self._use_wal()
        self.sql.executescript("PRAGMA synchronous = FULL; PRAGMA fullfsync = ON; PRAGMA foreign_keys = ON")

    def _use_wal(self) -> None:
        """SQLite does not wait for this lock by itself, when two connections make the switch at once."""
        end = time.monotonic() + BUSY_SECONDS
        while True:
            try:
                self._pragma("journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > end:
                    raise
            time.sleep(_RETRY_SECONDS)

    def _migrate(self, version: int) -> None:
        if self.read_only:
            # An old library that cannot be written is viewed through a temporary copy.
            with closing(self.sql) as original:
                self.sql = sqlite3.connect("", isolation_level=None)
                original.backup(self.sql)
        elif version:
            if version == 1:  # That format's libraries were made readable by everyone.
                access.make_private(self.path)
            backups.before_migration(self.sql, self.path, version)
        try:
            schema.migrate(self.sql, version)
        except sqlite3.OperationalError:
            self.sql.rollback()
            if self._pragma("user_version") != schema.VERSION:  # Unless another process came first.
                raise

    def require_writable(self) -> None:
        if self.read_only:
            raise LibraryError(f"Cannot write to {self.path}: the file or its folder is read-only.")

    @contextmanager
    def explaining(self, doing: str = "read") -> Iterator[None]:
        """Turn SQLite's errors of the environment into messages. Those that are bugs pass as they are."""
        try:
            yield
        except sqlite3.Error as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB and not backups.every(self.path):
                raise LibraryError(f"{self.path} is not a Twinsight library.") from error
            if code in (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB):
                raise self._damaged() from error
            if code in _CAUSES:
                raise LibraryError(f"Cannot {doing} {self.path}: {_CAUSES[code]}.") from error
            raise

    def _damaged(self) -> DamagedLibraryError:
        # Damage may lie where opening does not look, so the next opening is told to check everything.
        with suppress(OSError):
            self.beside("suspect").touch()
        return DamagedLibraryError(self.path)

    def back_up(self, rest_seconds: float = 0) -> None:
        """Add a copy to the rotation, if people's work has changed and the last copy is old enough."""
        if not self.read_only:
            with self.explaining("back up"):
                backups.rotate(self.sql, self.path, rest_seconds)

    @property
    def outside_changes(self) -> int:
        """Differs after another connection has written."""
        return int(self._pragma("data_version"))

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
        self.require_writable()
        with self.explaining("write to"), self.sql:
            self.sql.execute("BEGIN IMMEDIATE")
            yield

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Every read inside sees the library as the first one did, whatever others write meanwhile."""
        self.sql.execute("SAVEPOINT snapshot")
        try:
            yield
        finally:
            self.sql.execute("RELEASE snapshot")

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
        before = self._pragma("synchronous")
        self.sql.execute("PRAGMA synchronous = NORMAL")
        try:
            yield
        finally:
            self.sql.execute(f"PRAGMA synchronous = {before}")

    def close(self) -> None:
        self.sql.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, _: object, error: BaseException | None, __: object) -> None:
        self.close()
        if isinstance(error, sqlite3.Error):
            with self.explaining():
                raise error
