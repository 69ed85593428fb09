"""The files that scans passed over, counted by folder and extension."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path

from twinsight.core.library.database import Library
from twinsight.core.library.files import IN_TREE, tree


def save(library: Library, roots: Iterable[Path], counts: Mapping[tuple[str, str], int]) -> None:
    """Replace what was counted under these roots. A scan that finds the same writes nothing."""
    query = f"SELECT path, extension, files FROM left_out WHERE {IN_TREE}"
    before = {row for root in roots for row in library.sql.execute(query, tree(root))}
    now = {(os.fsencode(folder), extension, count) for (folder, extension), count in counts.items()}
    library.write_in_batches("DELETE FROM left_out WHERE (path, extension, files) = (?, ?, ?)", before - now)
    library.write_in_batches("INSERT OR REPLACE INTO left_out VALUES (?, ?, ?)", now - before)


def by_extension(library: Library) -> dict[str, int]:
    return dict(library.sql.execute("SELECT extension, sum(files) FROM left_out GROUP BY extension"))
