"""The copies that a curator chose to keep."""

import json
import os
from collections.abc import Iterable
from pathlib import Path

from twinsight.core.library.contents import to_path
from twinsight.core.library.database import Library


def choose(library: Library, content_id: int, path: Path, instead_of: Iterable[int] = ()) -> None:
    with library.transaction():
        library.sql.executemany("DELETE FROM keepers WHERE content_id = ?", ((n,) for n in instead_of))
        library.sql.execute(
            "INSERT OR REPLACE INTO keepers (content_id, path) VALUES (?, ?)", (content_id, os.fsencode(path))
        )


def chosen(library: Library, ids: Iterable[int]) -> dict[int, Path]:
    """Those of these contents that were chosen, the latest choice first, each with the path chosen."""
    rows = library.sql.execute(
        "SELECT content_id, path FROM keepers"
        " WHERE content_id IN (SELECT value FROM json_each(?)) ORDER BY id DESC",
        (json.dumps(list(ids)),),
    )
    return {content_id: to_path(path) for content_id, path in rows}
