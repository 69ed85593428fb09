"""What a curator chose to keep: one copy of a group, everything in a folder, or one folder before another."""

import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from pathlib import Path
from typing import NamedTuple

from twinsight.core.library.contents import to_path
from twinsight.core.library.database import WANTED, Library
from twinsight.core.media.discover import is_offline


def choose(library: Library, content_id: int, path: Path, instead_of: Iterable[int] = ()) -> None:
    with library.transaction():
        library.sql.executemany("DELETE FROM keepers WHERE content_id = ?", ((n,) for n in instead_of))
        library.sql.execute(
            "INSERT OR REPLACE INTO keepers (content_id, path) VALUES (?, ?)", (content_id, os.fsencode(path))
        )


def chosen(library: Library, ids: Iterable[int]) -> dict[int, Path]:
    """Those of these contents that were chosen, the latest choice first, each with the path chosen."""
    rows = library.sql.execute(
        f"SELECT content_id, path FROM keepers WHERE content_id IN {WANTED} ORDER BY id DESC",
        (json.dumps(list(ids)),),
    )
    return {content_id: to_path(path) for content_id, path in rows}


class Override(NamedTuple):
    """The table's definition explains the fields."""

    path: Path
    keeper_id: int
    losses: list[str] | None


def override(
    library: Library, content_id: int, path: Path, keeper_id: int, losses: Sequence[str] | None
) -> None:
    with library.transaction():
        library.sql.execute(
            "INSERT OR REPLACE INTO overrides (content_id, path, keeper_id, losses) VALUES (?, ?, ?, ?)",
            (content_id, os.fsencode(path), keeper_id, None if losses is None else json.dumps(losses)),
        )


def drop_override(library: Library, content_id: int, path: Path, present: Collection[Path]) -> None:
    """Also those of the content's files that have moved, since they follow it."""
    with library.transaction():
        for each in overrides(library, [content_id]).get(content_id, ()):
            if each.path == path or each.path not in present:
                library.sql.execute(
                    "DELETE FROM overrides WHERE content_id = ? AND path = ?",
                    (content_id, os.fsencode(each.path)),
                )


def overrides(library: Library, ids: Iterable[int]) -> dict[int, list[Override]]:
    found = defaultdict(list)
    query = f"SELECT content_id, path, keeper_id, losses FROM overrides WHERE content_id IN {WANTED}"
    for content_id, path, keeper_id, losses in library.sql.execute(query, (json.dumps(list(ids)),)):
        found[content_id].append(Override(to_path(path), keeper_id, losses and json.loads(losses)))
    return found


def protected(library: Library) -> list[Path]:
    return [to_path(path) for (path,) in library.sql.execute("SELECT path FROM protected_folders")]


def protect(library: Library, folder: Path) -> None:
    with library.transaction():
        library.sql.execute(
            "INSERT OR IGNORE INTO protected_folders VALUES (?)", (os.fsencode(folder.absolute()),)
        )


def preferred(library: Library) -> list[Path]:
    """The folders whose copies are kept among equally good ones, the best first."""
    return [
        to_path(path) for (path,) in library.sql.execute("SELECT path FROM preferred_folders ORDER BY id")
    ]


def prefer(library: Library, folders: Iterable[Path]) -> None:
    """Replace the order of preference."""
    with library.transaction():
        library.sql.execute("DELETE FROM preferred_folders")
        library.sql.executemany(
            "INSERT OR IGNORE INTO preferred_folders (path) VALUES (?)",
            ((os.fsencode(folder.absolute()),) for folder in folders),
        )


def carry_folder_rules(library: Library, old: Path, new: Path) -> None:
    """A file or folder has moved. A folder that went with it is protected and preferred there too."""
    for folder in protected(library):
        if place := _moved_to(folder, old, new):
            protect(library, place)
    order = preferred(library)
    if (carried := [_moved_to(folder, old, new) or folder for folder in order]) != order:
        prefer(library, carried)


def _moved_to(folder: Path, old: Path, new: Path) -> Path | None:
    was = Path(os.path.realpath(folder))
    if was.is_relative_to(old):
        return new / was.relative_to(old)
    if not (old.is_relative_to(was) and is_offline(was)):
        return None
    inside = old.relative_to(was).parts
    whole = new.parts[-len(inside) :] == inside
    return new.parents[len(inside) - 1] if whole else new if new.is_dir() else new.parent


def unprotect(library: Library, folder: Path) -> None:
    with library.transaction():
        library.sql.execute("DELETE FROM protected_folders WHERE path = ?", (os.fsencode(folder),))


def revision(library: Library) -> object:
    """A value that changes with every verdict, choice of keeper, override and rule for folders."""
    latest = (
        "SELECT (SELECT max(id) FROM label_history), (SELECT max(id) FROM keepers),"
        " max(id), count(*) FROM overrides"
    )
    return library.sql.execute(latest).fetchone(), protected(library), preferred(library)
