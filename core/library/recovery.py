"""Replacing a damaged library by its latest backup, with whatever later work can still be read."""

import re
import sqlite3
from contextlib import closing, suppress
from dataclasses import dataclass
from datetime import datetime
from pathlib import Path

from twinsight.core.library import access, backups
from twinsight.core.library.database import Library, uri
from twinsight.core.model.errors import DamagedLibraryError, LibraryError


def _take(table: str, condition: str = "TRUE", clash: str = "REPLACE", columns: str = "") -> str:
    """`<table>` stands for the columns that both files have, as the damaged one may be older."""
    source = f"SELECT {columns or f'<{table}>'} FROM damaged.{table} NOT INDEXED WHERE {condition}"
    return f"INSERT OR {clash} INTO main.{table} {'' if columns else f'(<{table}>)'} {source}"


_KNOWN = "<= (SELECT max(id) FROM main.contents)"
# What cannot be computed again. Each part is rescued whole or not at all. Labels need their contents, and a
# scan does not sign a content that it knows, so contents bring their signatures, marked as not yet searched.
_RESCUED = (
    (
        _take("contents", clash="IGNORE"),
        _take("signatures", clash="IGNORE", columns="content_id, version, 0, dhashes, phash, picture"),
        _take("signature_views", clash="IGNORE"),
        _take("video_signatures", clash="IGNORE"),
    ),
    (_take("listings", f"content_id {_KNOWN}"), _take("listing_photos", f"max(listing, photo) {_KNOWN}")),
    (
        "DELETE FROM main.listing_images",
        _take("listing_images", f"max(listing, coalesce(photo, 0)) {_KNOWN}"),
    ),
    (
        _take("steps"),
        _take("label_history", f"b {_KNOWN} ORDER BY id", "IGNORE"),
    ),
    (_take("splits", f"content_id {_KNOWN}", "IGNORE"),),
    (_take("keepers", f"content_id {_KNOWN}"),),
    (_take("overrides", f"max(content_id, keeper_id) {_KNOWN}"),),
    (_take("cleanups"), _take("journal", f"max(coalesce(content_id, 0), coalesce(keeper_id, 0)) {_KNOWN}")),
    (_take("carried_metadata", "entry_id IN (SELECT id FROM main.journal)"), _take("written_sidecars")),
    (_take("emptied_folders", "cleanup_id IN (SELECT id FROM main.cleanups)"), _take("made_folders")),
    (_take("emptied_litter"),),
    (_take("settings", "name NOT GLOB '*.searched_*' AND name NOT GLOB '*.originals_follow'"),),
    *((_take(table),) for table in ("protected_folders", "preferred_folders", "folders", "exclusions")),
)


@dataclass(frozen=True, slots=True)
class Recovered:
    """`backed_up` is None if there was no sound backup. `rescued` counts later changes of labels."""

    kept: Path
    backed_up: datetime | None
    rescued: int

    def describe(self) -> str:
        if self.backed_up is None:
            start = f"There was no backup. {self.rescued:,} changes of labels could still be read."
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
        if not backup:
            mended.unlink(missing_ok=True)
        rescued = _rescue(mended, path)
        for part in ("wal", "shm", "journal"):
            with suppress(FileNotFoundError):
                backups.beside(path, part).rename(backups.beside(kept, part))
        access.follow(path, mended)
        path.rename(kept)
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
    access.create(target)
    with closing(sqlite3.connect(backup)) as source, closing(sqlite3.connect(target)) as copy:
        try:
            source.backup(copy)
            return bool(copy.execute("PRAGMA user_version").fetchone()[0]) and backups.is_sound(copy)
        except sqlite3.OperationalError:
            raise
        except sqlite3.DatabaseError:
            return False


def _rescue(mended: Path, damaged: Path) -> int:
    """Add what the backup lacks, each part whole or not at all. Returns the number of changes of labels."""
    Library(mended).close()  # Makes it, or migrates a backup of an earlier version.
    with closing(sqlite3.connect(mended, uri=True)) as sql:
        history = "SELECT count(*) FROM main.label_history"
        (before,) = sql.execute(history).fetchone()
        with suppress(sqlite3.DatabaseError):
            sql.execute("ATTACH ? AS damaged", (f"{uri(damaged)}?mode=ro",))
        for part in _RESCUED:
            with suppress(sqlite3.DatabaseError), sql:
                for statement in part:
                    sql.execute(re.sub(r"<(\w+)>", lambda table: _shared_columns(sql, table[1]), statement))
        return int(sql.execute(history).fetchone()[0] - before)


def _shared_columns(sql: sqlite3.Connection, table: str) -> str:
    query = " INTERSECT ".join(
        f"SELECT name FROM pragma_table_info(?1, '{file}')" for file in ("main", "damaged")
    )
    return ", ".join(f'"{name}"' for (name,) in sql.execute(query, (table,)))
