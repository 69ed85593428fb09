"""Erasing what a library knew of a removed folder, except for what people's work refers to."""

import json
import os
from collections.abc import Sequence
from pathlib import Path

from twinsight.core.library import backups, settings
from twinsight.core.library.database import WANTED, Library
from twinsight.core.library.files import IN_TREE, tree

# A content stays while one of these tables refers to it. Its rows in any other table go with it.
_HOLDING = ("files", "label_history", "journal", "listings", "listing_photos", "listing_images")
# Rows that name a file or a folder, and are of no use without it.
_BY_PATH = ("keepers", "overrides", "mounts", "left_out")
_BATCH = 1000
_ROUNDS = "forgotten.rounds"


def orphans(library: Library, folder: Path) -> dict[int, tuple[str, str | None]]:
    """The fingerprint and digest of each content that was last seen in this folder, and has no file."""
    rows = library.sql.execute(
        "SELECT id, fingerprint, digest FROM (SELECT *, last_path AS path FROM contents) known"
        f" WHERE {IN_TREE} AND NOT EXISTS (SELECT 1 FROM files WHERE content_id = known.id)",
        tree(folder),
    )
    return {content_id: (fingerprint, digest) for content_id, fingerprint, digest in rows}


def forget(library: Library, folder: Path, ids: Sequence[int], inner: Sequence[Path]) -> None:
    """Drop these of its `orphans`, and its names. The folders `inner` to it remain in the library."""
    references = library.sql.execute(
        'SELECT t.name, k."from" FROM sqlite_schema t, pragma_foreign_key_list(t.name) k'
        " WHERE t.type = 'table' AND k.\"table\" = 'contents'"
    ).fetchall()
    free = " AND ".join(
        f"NOT EXISTS (SELECT 1 FROM {table} held WHERE held.{column} = wanted.value)"
        for table, column in references
        if table in _HOLDING
    )
    for start in range(0, len(ids), _BATCH):
        batch = (json.dumps(ids[start : start + _BATCH]),)
        with library.transaction():
            # Findings hold captions and places, so they go for the contents that stay too.
            library.sql.execute(f"DELETE FROM findings WHERE a IN {WANTED} OR b IN {WANTED}", batch)
            query = f"SELECT json_group_array(value) FROM json_each(?) wanted WHERE {free}"
            gone = library.sql.execute(query, batch).fetchone()
            for table, column in (*references, ("stale", "content_id"), ("contents", "id")):
                if table not in _HOLDING:
                    library.sql.execute(f"DELETE FROM {table} WHERE {column} IN {WANTED}", gone)
            settings.write(library, _ROUNDS, rounds(library) + 1)
    kept = tuple(tree(other)["first"] for other in inner)
    with library.transaction():
        for table in _BY_PATH:
            rows = library.sql.execute(f"SELECT path FROM {table} WHERE {IN_TREE}", tree(folder)).fetchall()
            doomed = (row for row in rows if not os.path.join(row[0], b"").startswith(kept))
            library.sql.executemany(f"DELETE FROM {table} WHERE path = ?", doomed)
        library.sql.execute(
            "UPDATE contents SET last_path = (SELECT min(path) FROM files WHERE content_id = contents.id)"
            f" WHERE {IN_TREE.replace('path', 'last_path')}"
            " AND EXISTS (SELECT 1 FROM files WHERE content_id = contents.id)",
            tree(folder),
        )
        # Or else the next import of listings would index these photos again.
        library.sql.execute(
            f"UPDATE listing_images SET place = x'' WHERE {IN_TREE.replace('path', 'place')}"
            " AND NOT EXISTS (SELECT 1 FROM files WHERE path = place)",
            tree(folder),
        )


def rounds(library: Library) -> int:
    """Rises whenever contents are deleted, which outdates any search index."""
    return settings.read(library, _ROUNDS, 0)


def scrub(library: Library) -> None:
    """Deleted rows linger in unused parts of the file, in its write-ahead log, and in its backups."""
    with library.explaining("write to"):
        library.sql.executescript("VACUUM; PRAGMA wal_checkpoint(TRUNCATE)")
        backups.start_afresh(library.sql, library.path)
