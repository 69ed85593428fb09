"""Replacing a damaged library by its latest backup, with whatever later verdicts can still be read."""

import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from twinsight.core.library import backups
from twinsight.core.library.database import Library
from twinsight.core.model.errors import DamagedLibraryError, LibraryError


@dataclass(frozen=True, slots=True)
class Recovered:
    """`backed_up` is None if there was no sound backup. `rescued` counts later changes of labels."""

    kept: Path
    backed_up: datetime | None
    rescued: int

    def describe(self) -> str:
        if self.backed_up is None:
            start = "There was no backup, so the library starts empty."
        else:
            start = f"Restored the backup of {self.backed_up:%Y-%m-%d %H:%M}"
            start += f", and {self.rescued:,} later changes of labels." if self.rescued else "."
        return f"{start} The damaged file is kept as {self.kept}."


def is_damaged(path: Path) -> bool:
    """Reads the whole file."""
    try:
        with Library(path) as library:
            return not backups.is_sound(library.sql)
    except DamagedLibraryError:
        return True


def recover(path: Path) -> Recovered:
    if not is_damaged(path):
        raise LibraryError(f"{path} is not damaged, and was left as it is.")
    path = path.resolve()
    kept = path.with_stem(f"{path.stem}-damaged-{datetime.now():%Y-%m-%dT%H%M%S}")
    mended = backups.beside(path, "mended")
    try:
        backup = next((backup for backup in backups.every(path) if _copy_if_sound(backup, mended)), None)
        rescued = _rescue_labels(mended, path) if backup else 0
        for part in ("wal", "shm", "journal"):
            with suppress(FileNotFoundError):
                backups.beside(path, part).rename(backups.beside(kept, part))
        path.rename(kept)
        if backup:
            mended.rename(path)
        backups.beside(path, "suspect").unlink(missing_ok=True)
    except (OSError, sqlite3.OperationalError) as error:
        raise LibraryError(f"Cannot restore {path}: {error}.") from error
    finally:
        with suppress(OSError):
            mended.unlink()
    return Recovered(kept, datetime.fromtimestamp(backup.stat().st_mtime) if backup else None, rescued)


def _copy_if_sound(backup: Path, target: Path) -> bool:
    target.unlink(missing_ok=True)
    with closing(sqlite3.connect(backup)) as source, closing(sqlite3.connect(target)) as copy:
        try:
            source.backup(copy)
            return bool(copy.execute("PRAGMA user_version").fetchone()[0]) and backups.is_sound(copy)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:
            return False


def _rescue_labels(mended: Path, damaged: Path) -> int:
    """Append the history that the backup lacks, for the contents that it knows. All of it, or none."""
    with closing(sqlite3.connect(mended, uri=True)) as sql, suppress(sqlite3.DatabaseError), sql:
        sql.execute("ATTACH ? AS damaged", (f"{damaged.as_uri()}?mode=ro",))
        sql.execute("INSERT OR REPLACE INTO main.steps SELECT * FROM damaged.steps NOT INDEXED")
        return sql.execute(
            "INSERT INTO main.label_history SELECT * FROM damaged.label_history NOT INDEXED"
            " WHERE id > (SELECT coalesce(max(id), 0) FROM main.label_history)"
            " AND b <= (SELECT max(id) FROM main.contents) ORDER BY id"
        ).rowcount
    return 0
