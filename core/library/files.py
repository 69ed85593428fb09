"""The paths that scans have seen, each with the stamp that it had."""

import json
import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path

from twinsight.core.library.contents import to_path
from twinsight.core.library.database import Library
from twinsight.core.media.identity import Stamp

# A condition on `path` that uses its index, for the parameters that `tree` gives.
IN_TREE = "(path = :root OR (path >= :first AND path < :past))"


def tree(root: Path) -> dict[str, bytes]:
    """Parameters that select a path and everything below it."""
    first = os.fsencode(os.path.join(root, ""))
    return {"root": os.fsencode(root), "first": first, "past": first[:-1] + bytes([first[-1] + 1])}


@dataclass(frozen=True, slots=True)
class File:
    id: int
    path: Path
    content_id: int
    offline: bool
    stamp: Stamp
    duplicate_of: int | None


def _select(library: Library, condition: str, *values: object) -> list[File]:
    rows = library.sql.execute(
        "SELECT id, path, content_id, offline, duplicate_of, size, modified_ns, changed_ns"
        f" FROM files WHERE {condition}",
        values,
    )
    return [
        File(id_, to_path(path), content_id, bool(offline), Stamp(*stamp), original)
        for id_, path, content_id, offline, original, *stamp in rows
    ]


def at(library: Library, path: Path) -> File | None:
    return next(iter(_select(library, "path = ?", os.fsencode(path))), None)


def by_id(library: Library, file_id: int) -> File:
    return _select(library, "id = ?", file_id)[0]


def set_original(library: Library, content_id: int, original: int | None) -> bool:
    """Make a file the `duplicate_of` of all other files of a content, and say whether that changed any."""
    changed = library.sql.execute(
        "UPDATE files SET duplicate_of = nullif(?1, id)"
        " WHERE content_id = ?2 AND duplicate_of IS NOT nullif(?1, id)",
        (original, content_id),
    )
    return changed.rowcount > 0


def by_inode(library: Library, inode: int, size: int) -> list[File]:
    """Known files that may be this one. Inodes repeat between drives and over time, so check each."""
    return _select(library, "inode = ? AND size = ?", inode, size) if inode else []


def holding(library: Library, content_id: int, most: int) -> list[File]:
    """A few files of a content: the earliest offline ones, then the earliest of all."""
    lost = _select(library, "content_id = ? AND offline ORDER BY id LIMIT ?", content_id, most)
    first = _select(library, "content_id = ? ORDER BY id LIMIT ?", content_id, most)
    return list(dict.fromkeys(lost + first))


def move(library: Library, file: File, path: Path, stamp: Stamp, inode: int) -> None:
    """Say where a file is now, and with what stamp. It keeps its place in the order of first sight."""
    with library.transaction():
        library.sql.execute("DELETE FROM files WHERE path = ? AND id != ?", (os.fsencode(path), file.id))
        library.sql.execute(
            "UPDATE files SET (path, size, modified_ns, changed_ns, inode, offline) = (?, ?, ?, ?, ?, 0)"
            " WHERE id = ?",
            (os.fsencode(path), *stamp, inode, file.id),
        )


def move_tree(library: Library, root: Path, place: Path) -> None:
    """Give the files under one root the same names under another, except where one is known already."""
    library.sql.execute(
        "UPDATE OR IGNORE files SET path = CAST(:place || substr(path, length(:first) + 1) AS BLOB)"
        f" WHERE {IN_TREE}",
        {**tree(root), "place": tree(place)["first"]},
    )


def stamps(library: Library, root: Path) -> Iterator[tuple[str, tuple[int, ...]]]:
    """Each file under a root with its stamp, as plain values, since there may be millions."""
    rows = library.sql.execute(
        f"SELECT path, size, modified_ns, changed_ns FROM files WHERE {IN_TREE}", tree(root)
    )
    return ((os.fsdecode(row[0]), row[1:]) for row in rows)


def subfolders(library: Library, root: Path) -> list[Path]:
    """Those right below a folder that have files, at any depth. The index skips from one to the next."""
    found, (start, past) = [], (tree(root)[end] for end in ("first", "past"))
    query = (
        "SELECT path FROM files WHERE path >= ?1 AND path < ?2 AND instr(substr(path, ?3), ?4)"
        " ORDER BY path LIMIT 1"
    )
    depth, separator = len(start) + 1, os.fsencode(os.sep)
    while row := library.sql.execute(query, (start, past, depth, separator)).fetchone():
        found.append(root / to_path(row[0]).relative_to(root).parts[0])
        start = tree(found[-1])["past"]
    return found


def offline_under(library: Library, root: Path) -> set[str]:
    query = f"SELECT path FROM files INDEXED BY files_offline WHERE offline AND {IN_TREE}"
    return {os.fsdecode(path) for (path,) in library.sql.execute(query, tree(root))}


def set_offline(library: Library, paths: Iterable[str], offline: bool) -> None:
    _for_each(library, f"UPDATE files SET offline = {offline:d} WHERE path = ?", paths)


def forget(library: Library, paths: Iterable[str]) -> None:
    _for_each(library, "DELETE FROM files WHERE path = ?", paths)


def forget_offline(library: Library, paths: Iterable[str]) -> int:
    """Forget those of these paths whose file has not turned up since they were marked, and count them."""
    return _for_each(library, "DELETE FROM files WHERE path = ? AND offline", paths)


def _for_each(library: Library, statement: str, paths: Iterable[str]) -> int:
    return library.write_in_batches(statement, ((os.fsencode(path),) for path in paths))


def outside(library: Library, roots: Iterable[Path]) -> list[Path]:
    """The files under none of these roots."""
    starts = tuple(tree(root)["first"] for root in roots)
    return [
        to_path(path)
        for (path,) in library.sql.execute("SELECT path FROM files")
        if not path.startswith(starts)
    ]


def first_of(library: Library, ids: Iterable[int]) -> dict[int, int]:
    """The earliest file of each of these contents that has one."""
    rows = library.sql.execute(
        "SELECT value, (SELECT min(id) FROM files WHERE content_id = value) FROM json_each(?)",
        (json.dumps(list(ids)),),
    )
    return {content_id: file_id for content_id, file_id in rows if file_id}
