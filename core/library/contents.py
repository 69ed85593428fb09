"""Contents, with the paths that hold them."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import astuple, fields
from pathlib import Path

from twinsight.core.library.database import Library
from twinsight.core.model.files import Content, Facts, Kind

_FACTS = ", ".join(field.name for field in fields(Facts))


def to_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


def add(library: Library, path: Path, size: int, fingerprint: str, digest: str | None, facts: Facts) -> int:
    values = (fingerprint, digest, size, os.fsencode(path), *astuple(facts))
    with library.transaction():
        (content_id,) = library.sql.execute(
            f"INSERT INTO contents (fingerprint, digest, size, last_path, {_FACTS})"
            f" VALUES ({', '.join('?' * len(values))}) RETURNING id",
            values,
        ).fetchone()
    return int(content_id)


def add_file(library: Library, content_id: int, path: Path, size: int, modified_ns: int) -> None:
    with library.transaction():
        library.sql.execute(
            "INSERT OR REPLACE INTO files (path, content_id, size, modified_ns) VALUES (?, ?, ?, ?)",
            (os.fsencode(path), content_id, size, modified_ns),
        )


def load(library: Library, ids: Iterable[int]) -> dict[int, Content]:
    wanted = (json.dumps(list(ids)),)
    paths: dict[int, list[Path]] = defaultdict(list)
    for content_id, path in library.sql.execute(
        "SELECT content_id, path FROM files WHERE content_id IN (SELECT value FROM json_each(?)) ORDER BY id",
        wanted,
    ):
        paths[content_id].append(to_path(path))
    found = {}
    for content_id, fingerprint, digest, size, last_path, *row in library.sql.execute(
        f"SELECT id, fingerprint, digest, size, last_path, {_FACTS} FROM contents"
        " WHERE id IN (SELECT value FROM json_each(?))",
        wanted,
    ):
        kind, width, height, codec, duration, rate, sound, damaged, camera, taken = row
        facts = Facts(
            Kind(kind), width, height, codec, duration, rate, bool(sound), bool(damaged), camera, taken
        )
        held = tuple(paths[content_id])
        path = held[0] if held else to_path(last_path)
        found[content_id] = Content(content_id, fingerprint, digest, size, facts, path, held)
    return found
