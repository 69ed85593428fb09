"""A bounded folder, outside any library, for pixels that are slow to decode again.

Not diskcache: it takes 2 to 5 times as long to read or write (0.68 ms against 0.13 to write 400 kB), and
returns a cut-off entry after a power cut. With a checksum and its errors caught, it would be no shorter.
"""

import os
import random
import shutil
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from platformdirs import user_cache_path
from xxhash import xxh3_64_digest, xxh3_64_hexdigest, xxh3_128_hexdigest

from twinsight.core.model.files import private_opener

LIMIT_BYTES = 2 << 30
_SHARDS = 16
# How often a shard is trimmed while it receives its own size in new entries. Fewer trims mean fewer folder
# listings, but let it grow further past its limit.
_TRIMS_PER_TURNOVER = 16


def root() -> Path:
    return user_cache_path("twinsight", appauthor=False)


def make_folder(folder: Path) -> None:
    """Other users cannot enter it."""
    folder.mkdir(parents=True, exist_ok=True, mode=0o700)


def size() -> int:
    """The bytes of all caches."""
    total = 0
    for entry in _entries(root()):
        with suppress(OSError):
            total += entry.stat().st_size
    return total


def empty() -> None:
    for folder in root().glob("*"):
        shutil.rmtree(folder, ignore_errors=True)


def forget(identities: Iterable[str]) -> None:
    """Delete the entries of these digests or fingerprints, and any whose name has no owner in it."""
    owners = set(map(_owner, identities))
    for entry in (entry for shard in root().glob("*/?") for entry in _entries(shard)):
        owner, dash, _ = entry.name.partition("-")
        if owner in owners or not dash:
            with suppress(OSError):
                os.unlink(entry)


def _entries(folder: Path | str) -> Iterator[os.DirEntry[str]]:
    with suppress(OSError), os.scandir(folder) as listing:
        for entry in listing:
            yield from _entries(entry.path) if entry.is_dir(follow_symlinks=False) else [entry]


def _owner(key: str) -> str:
    return xxh3_64_hexdigest(os.fsencode(key.partition(":")[0]))


@dataclass(frozen=True, slots=True)
class Cache:
    """Safe to share between processes. An entry may vanish at any time, and a failed write is no error.

    A key starts with its content's digest or fingerprint and a colon, so that `forget` finds it.
    """

    folder: Path
    limit: int = LIMIT_BYTES

    @classmethod
    def default(cls, name: str = "frames") -> Self:
        return cls(root() / name)

    def read(self, key: str) -> bytes | None:
        path = self._path(key)
        try:
            os.utime(path)
            with path.open("rb", buffering=0) as entry:
                checksum, data = entry.read(8), entry.read()
        except OSError:
            return None
        # An entry may be half written: just now, or before a power cut.
        return data if checksum == xxh3_64_digest(data) else None

    def write(self, key: str, data: bytes) -> None:
        path = self._path(key)
        with suppress(OSError):
            make_folder(path.parent)
            with open(path, "wb", opener=private_opener) as entry:
                entry.writelines([xxh3_64_digest(data), data])
            if random.random() * self.limit < len(data) * _SHARDS * _TRIMS_PER_TURNOVER:
                self._trim(path.parent)

    def _path(self, key: str) -> Path:
        name = xxh3_128_hexdigest(os.fsencode(key))
        return self.folder / name[0] / f"{_owner(key)}-{name}"

    def _trim(self, shard: Path) -> None:
        """Keep the entries that were used last."""
        room = self.limit // _SHARDS
        for entry in sorted(os.scandir(shard), key=lambda entry: -entry.stat().st_mtime):
            if entry.stat().st_size <= room:
                room -= entry.stat().st_size
            else:
                os.unlink(entry.path)
