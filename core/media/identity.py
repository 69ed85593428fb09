"""What a file is known by: its stamp, a fingerprint of sampled bytes, and a digest of all of them."""

import os
import sys
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple, Self

import xxhash

from twinsight.core.media.source import Readable, reading
from twinsight.core.model.errors import UnreadableError

if sys.platform == "win32":
    from twinsight.core.media.windows import changed_ns

# Read at the start, middle and end of a file: more tells more files apart, and costs more on a share.
_SAMPLE_BYTES = 64 * 1024
_CHUNK_BYTES = 256 * 1024
_SQL_INTEGER = 2**63 - 1


class Stamp(NamedTuple):
    """What the file system says of a file. `changed_ns` reveals an edit that kept the date."""

    size: int
    modified_ns: int
    changed_ns: int

    @classmethod
    def of(cls, path: Path | str, status: os.stat_result | None = None) -> Self:
        status = status or os.stat(path)
        changed = status.st_ctime_ns
        if sys.platform == "win32":
            changed = changed_ns(path) or changed
        return cls(status.st_size, status.st_mtime_ns & _SQL_INTEGER, changed & _SQL_INTEGER)

    def same_date(self, other: "Stamp") -> bool:
        """True after a rename, a move or a change of permissions, which leave the bytes alone."""
        return self[:2] == other[:2]


def stamp_at(path: Path) -> Stamp | None:
    try:
        return Stamp.of(path)
    except OSError:
        return None


def inode_of(status: os.stat_result) -> int:
    return status.st_ino & _SQL_INTEGER


def on_disk(path: Path | str) -> tuple[int, int] | str:
    """What all names of one file or folder share. WebDAV and some SSH drives give every file inode 0."""
    status = os.stat(path)
    return (status.st_dev, status.st_ino) if status.st_ino else os.path.normcase(os.path.realpath(path))


def is_same_file(one: Path, other: Path) -> bool:
    return on_disk(one) == on_disk(other)


def fingerprint(path: Readable) -> str:
    with reading(path) as source:
        size = source.seek(0, os.SEEK_END)
        hasher = xxhash.xxh3_128(size.to_bytes(8))
        last = max(size - _SAMPLE_BYTES, 0)
        for offset in sorted({0, last // 2, last}):
            source.seek(offset)
            hasher.update(source.read(_SAMPLE_BYTES))
    return hasher.hexdigest()


def digest(path: Readable, between_chunks: Callable[[], object] = lambda: None) -> str:
    """Hash every byte. `between_chunks` may wait, or raise to give up."""
    hasher = xxhash.xxh3_128()
    with reading(path) as source:
        while chunk := source.read(_CHUNK_BYTES):
            hasher.update(chunk)
            between_chunks()
    return hasher.hexdigest()


def check_unchanged(path: Path, known_fingerprint: str, known_digest: str | None = None) -> None:
    """Raise unless the file still holds the content that was indexed, to which its labels belong."""
    if not os.path.lexists(path):
        raise UnreadableError("It was moved or deleted, or its drive is unplugged.")
    if fingerprint(path) != known_fingerprint or (known_digest and digest(path) != known_digest):
        raise UnreadableError("It has changed since it was indexed.")
