"""The folders that clean-ups and merges removed, and those that merges made."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from twinsight.core.library.contents import to_path
from twinsight.core.library.database import Library


class Emptied(NamedTuple):
    """The table's definition explains the fields."""

    cleanup_id: int
    mode: int
    parent_inode: int
    was_library_folder: bool


class Litter(NamedTuple):
    """A file that a file manager left in a folder."""

    name: str
    mode: int
    attributes: int
    modified_ns: int
    data: bytes


def add(library: Library, folder: Path, how: Emptied, litter: Iterable[Litter]) -> None:
    with library.transaction():
        library.sql.executemany(
            "INSERT OR REPLACE INTO emptied_litter VALUES (?, ?, ?, ?, ?, ?)",
            ((os.fsencode(folder), os.fsencode(name), *rest) for name, *rest in litter),
        )
        library.sql.execute(
            "INSERT OR REPLACE INTO emptied_folders VALUES (?, ?, ?, ?, ?)", (os.fsencode(folder), *how)
        )


def at(library: Library, folder: Path) -> Emptied | None:
    row = library.sql.execute(
        "SELECT * FROM emptied_folders WHERE path = ?", (os.fsencode(folder),)
    ).fetchone()
    return Emptied(*row[1:]) if row else None


def litter_of(library: Library, folder: Path) -> list[Litter]:
    rows = library.sql.execute("SELECT * FROM emptied_litter WHERE folder = ?", (os.fsencode(folder),))
    return [Litter(os.fsdecode(name), *rest) for _, name, *rest in rows]


def by(library: Library, cleanup_id: int) -> list[Path]:
    query = "SELECT path FROM emptied_folders WHERE cleanup_id = ? ORDER BY path"
    return [to_path(path) for (path,) in library.sql.execute(query, (cleanup_id,))]


def forget(library: Library, folder: Path) -> None:
    with library.transaction():
        library.sql.execute("DELETE FROM emptied_litter WHERE folder = ?", (os.fsencode(folder),))
        for table in "emptied_folders", "made_folders":
            library.sql.execute(f"DELETE FROM {table} WHERE path = ?", (os.fsencode(folder),))


def note_made(library: Library, folders: Iterable[Path]) -> None:
    library.write_in_batches(
        "INSERT OR IGNORE INTO made_folders VALUES (?)", ((os.fsencode(folder),) for folder in folders)
    )


def was_made(library: Library, folder: Path) -> bool:
    query = "SELECT 1 FROM made_folders WHERE path = ?"
    return library.sql.execute(query, (os.fsencode(folder),)).fetchone() is not None
