"""The library's folders, and the patterns that its scans leave out."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from twinsight.core.library import files, keepers, left_out, locks, problems
from twinsight.core.library.contents import to_path
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError


@dataclass(frozen=True, slots=True)
class Folder:
    path: Path
    files: int
    size: int
    offline: int


def paths(library: Library) -> list[Path]:
    return [to_path(path) for (path,) in library.sql.execute("SELECT path FROM folders ORDER BY path")]


def everything(library: Library) -> list[Path]:
    """The folders, and the files that were added one by one."""
    known = paths(library)
    return known + files.outside(library, known)


def real_path(path: Path) -> Path:
    """The name under which a path is kept. A link to a file keeps its own name, as in a walk."""
    path = path.expanduser()
    if os.path.isfile(path):
        return Path(os.path.realpath(path.parent), path.name)
    return Path(os.path.realpath(path))


def existing(library: Library, folder: Path) -> Path:
    """The real path of a folder that a person named. It must have indexed files, or lie in the library."""
    real = real_path(folder)
    known = os.path.isdir(real) and any(map(real.is_relative_to, paths(library)))
    if os.path.isfile(real) or not (known or count(library, real).files):
        there = os.path.isdir(real)
        raise TwinsightError(
            f"{real} is not in the library. Scan it first." if there else f"There is no folder {real}."
        )
    return real


def add(library: Library, *wanted: Path) -> list[Path]:
    """Make folders part of the library, and return the paths to scan. Single files are only returned."""
    known, found = paths(library), [real_path(path) for path in wanted]
    for path in found:
        if not os.path.exists(path) and not any(map(path.is_relative_to, known)):
            raise TwinsightError(f"There is no folder {path}.")
    new = [path for path in found if os.path.isdir(path) and not any(map(path.is_relative_to, known))]
    library.write_in_batches(
        "INSERT OR IGNORE INTO folders (path) VALUES (?)", ((os.fsencode(path),) for path in new)
    )
    return found


def forget_files(library: Library, folder: Path) -> bool:
    """Drop the files and problems that only this folder covers. False if another folder covers it all."""
    known = paths(library)
    if folder not in known:
        raise TwinsightError(f"{folder} is not one of the library's folders.")
    known.remove(folder)
    if any(map(folder.is_relative_to, known)):
        return False
    kept = tuple(os.path.join(other, "") for other in known)
    files.forget(library, [path for path, _ in files.stamps(library, folder) if not path.startswith(kept)])
    problems.clear(library, *(path for path in problems.stamps(library, folder) if not path.startswith(kept)))
    return True


def unlist(library: Library, folder: Path) -> None:
    with library.transaction():
        library.sql.execute("DELETE FROM folders WHERE path = ?", (os.fsencode(folder),))


def _remove(library: Library, folder: Path) -> None:
    """For a folder that has moved: its contents are kept, for the scan that meets them elsewhere."""
    if forget_files(library, folder := real_path(folder)):
        left_out.save(library, [folder], {})
    unlist(library, folder)


def relocate(library: Library, folder: Path, place: Path) -> None:
    """Say where a folder is now. The next scan finds its files there, and reads only those that differ."""
    place = real_path(place)
    with locks.held(library, "scan", lambda: None), library.transaction():
        add(library, place)
        if place != folder:
            files.move_tree(library, folder, place)
            keepers.carry_folder_rules(library, folder, place)
            _remove(library, folder)


def forget_vacated(library: Library) -> None:
    """Drop the folders that no longer exist, and whose files have all been found elsewhere."""
    for folder in paths(library):
        if not os.path.exists(folder) and not count(library, folder).files:
            _remove(library, folder)


def count(library: Library, folder: Path) -> Folder:
    query = f"SELECT count(*), total(size), total(offline) FROM files WHERE {files.IN_TREE}"
    return Folder(folder, *map(int, library.sql.execute(query, files.tree(folder)).fetchone()))


def total(library: Library) -> tuple[int, int]:
    """The number of files in the library, and their bytes."""
    number, size = library.sql.execute("SELECT count(*), total(size) FROM files").fetchone()
    return number, int(size)


def mounts(library: Library) -> list[Path]:
    return [to_path(path) for (path,) in library.sql.execute("SELECT path FROM mounts")]


def add_mounts(library: Library, found: Iterable[str]) -> None:
    new = set(map(Path, found)).difference(mounts(library))
    library.write_in_batches(
        "INSERT OR IGNORE INTO mounts VALUES (?)", ((os.fsencode(path),) for path in new)
    )


def exclusions(library: Library) -> list[str]:
    return [pattern for (pattern,) in library.sql.execute("SELECT pattern FROM exclusions ORDER BY pattern")]


def exclude(library: Library, pattern: str) -> None:
    """Leave out what matches a shell pattern, from the next scan on."""
    if not pattern.strip("*/ ") or not pattern.isprintable():
        raise TwinsightError(f"{pattern!r} is no pattern to exclude. Try a name such as *.gif or drafts.")
    with library.transaction():
        library.sql.execute("INSERT OR IGNORE INTO exclusions VALUES (?)", (pattern.strip(),))


def include(library: Library, pattern: str) -> None:
    """Take an exclusion back."""
    if pattern not in exclusions(library):
        raise TwinsightError(f"{pattern!r} is not among the library's exclusions.")
    with library.transaction():
        library.sql.execute("DELETE FROM exclusions WHERE pattern = ?", (pattern,))
