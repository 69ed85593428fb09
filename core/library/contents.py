"""Contents, with the paths that hold them."""

import json
import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import fields
from operator import attrgetter
from pathlib import Path

from twinsight.core.library.database import WANTED, Library
from twinsight.core.model.files import Content, Facts, Kind

_NAMES = [field.name for field in fields(Facts)]
_FACTS, _values = ", ".join(_NAMES), attrgetter(*_NAMES)


def to_path(stored: bytes) -> Path:
    return Path(os.fsdecode(stored))


def add(library: Library, path: Path, size: int, fingerprint: str, digest: str | None, facts: Facts) -> int:
    values = (fingerprint, digest, size, os.fsencode(path), *_values(facts))
    with library.transaction():
        (content_id,) = library.sql.execute(
            f"INSERT INTO contents (fingerprint, digest, size, last_path, {_FACTS})"
            f" VALUES ({', '.join('?' * len(values))}) RETURNING id",
            values,
        ).fetchone()
    return int(content_id)


def add_file(
    library: Library,
    content_id: int,
    path: Path,
    size: int,
    modified_ns: int,
    changed_ns: int = 0,
    inode: int = 0,
) -> None:
    """Say that a path holds this content, and no longer whatever it held."""
    with library.transaction():
        remove_file(library, path)
        library.sql.execute(
            "INSERT INTO files (path, content_id, size, modified_ns, changed_ns, inode)"
            " VALUES (?, ?, ?, ?, ?, ?)",
            (os.fsencode(path), content_id, size, modified_ns, changed_ns, inode),
        )


def remove_file(library: Library, path: Path) -> None:
    """Forget a path. Its content keeps its signature and labels."""
    with library.transaction():
        library.sql.execute("DELETE FROM files WHERE path = ?", (os.fsencode(path),))


def set_digest(library: Library, content_id: int, digest: str) -> None:
    with library.transaction():
        library.sql.execute("UPDATE contents SET digest = ? WHERE id = ?", (digest, content_id))


def set_facts(library: Library, content_id: int, facts: Facts) -> None:
    values = _values(facts)
    with library.transaction():
        library.sql.execute(
            f"UPDATE contents SET ({_FACTS}) = ({', '.join('?' * len(values))}) WHERE id = ?",
            (*values, content_id),
        )


def any_of_size(library: Library, size: int) -> bool:
    return library.sql.execute("SELECT 1 FROM contents WHERE size = ?", (size,)).fetchone() is not None


def digests_by_fingerprint(library: Library, fingerprint: str) -> dict[int, str | None]:
    """The contents with this fingerprint, and the digest of each that has been hashed in full."""
    return dict(library.sql.execute("SELECT id, digest FROM contents WHERE fingerprint = ?", (fingerprint,)))


def kind_of(library: Library, content_id: int) -> Kind:
    return Kind(library.sql.execute("SELECT kind FROM contents WHERE id = ?", (content_id,)).fetchone()[0])


def labelled_without_digest(library: Library) -> list[int]:
    rows = library.sql.execute(
        "SELECT id FROM contents WHERE id IN (SELECT a FROM labels UNION SELECT b FROM labels)"
        " AND digest IS NULL AND EXISTS (SELECT 1 FROM files WHERE content_id = contents.id AND NOT offline)"
    )
    return [content_id for (content_id,) in rows]


def load(library: Library, ids: Iterable[int]) -> dict[int, Content]:
    wanted = (json.dumps(list(ids)),)
    paths: dict[int, list[Path]] = defaultdict(list)
    for content_id, path in library.sql.execute(
        f"SELECT content_id, path FROM files WHERE content_id IN {WANTED} ORDER BY offline, id",
        wanted,
    ):
        paths[content_id].append(to_path(path))
    found = {}
    for content_id, fingerprint, digest, size, last_path, *row in library.sql.execute(
        f"SELECT id, fingerprint, digest, size, last_path, {_FACTS} FROM contents WHERE id IN {WANTED}",
        wanted,
    ):
        kind, width, height, codec, duration, rate, sound, damaged, *rest = row
        facts = Facts(Kind(kind), width, height, codec, duration, rate, bool(sound), bool(damaged), *rest)
        held = tuple(paths[content_id])
        path = held[0] if held else to_path(last_path)
        found[content_id] = Content(content_id, fingerprint, digest, size, facts, path, held)
    return found
