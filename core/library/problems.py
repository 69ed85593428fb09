"""The files that could not be read, and why."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from twinsight.core.library.database import Library
from twinsight.core.library.files import IN_TREE, tree
from twinsight.core.media.identity import Stamp
from twinsight.core.model.errors import NOT_MEDIA


class Problem(NamedTuple):
    """`path` is text, since it is an address where a download failed."""

    path: str
    reason: str


def save(library: Library, path: Path | str, reason: str, stamp: Stamp | None = None) -> None:
    """With a stamp, scans skip the file until it changes. Without one, every scan tries it again."""
    with library.transaction():
        library.sql.execute(
            "INSERT OR REPLACE INTO problems VALUES (?, ?, ?, ?, ?)",
            (os.fsencode(path), reason.encode(errors="replace").decode(), *(stamp or (None, None, None))),
        )


def clear(library: Library, *paths: Path | str) -> None:
    library.write_in_batches("DELETE FROM problems WHERE path = ?", ((os.fsencode(path),) for path in paths))


def retry(library: Library, paths: Iterable[str]) -> None:
    """Have the next scan of these files read them again."""
    library.write_in_batches(
        "UPDATE problems SET size = NULL WHERE path = ?", ((os.fsencode(path),) for path in paths)
    )


def every(library: Library) -> list[Problem]:
    rows = library.sql.execute(
        "SELECT path, reason FROM problems WHERE reason != ? ORDER BY path", (NOT_MEDIA,)
    )
    return [Problem(os.fsdecode(path), reason) for path, reason in rows]


def reason(library: Library, path: Path) -> str | None:
    row = library.sql.execute("SELECT reason FROM problems WHERE path = ?", (os.fsencode(path),)).fetchone()
    return row[0] if row else None


def count(library: Library) -> int:
    return int(
        library.sql.execute("SELECT count(*) FROM problems WHERE reason != ?", (NOT_MEDIA,)).fetchone()[0]
    )


def stamps(library: Library, root: Path) -> dict[str, Stamp]:
    rows = library.sql.execute(
        f"SELECT path, size, modified_ns, changed_ns FROM problems WHERE {IN_TREE}", tree(root)
    )
    return {os.fsdecode(path): Stamp(*stamp) for path, *stamp in rows}
