"""A large library's search index, kept in the cache folder and mapped into memory instead of being read."""

import os
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path

from xxhash import xxh3_128_hexdigest

from twinsight.core.media.cache import Cache, make_folder
from twinsight.core.model.files import private_opener

# Libraries whose index is kept. One that lost it builds it again.
_KEPT = 4


def load(library: Path) -> object:
    """None if there is none that this release can use."""
    if not _path(library).exists():
        return None
    import joblib

    with suppress(Exception):  # Unpickling a damaged or outdated file can raise anything.
        release, index = joblib.load(_path(library), mmap_mode="c")
        return index if release == version("twinsight") else None
    return None


def save(library: Path, index: object) -> None:
    import joblib

    path = _path(library)
    unfinished = path.with_suffix(f".{os.getpid()}")
    with suppress(OSError):
        make_folder(path.parent)
        try:
            with open(unfinished, "wb", opener=private_opener) as file:
                joblib.dump((version("twinsight"), index), file)
                file.flush()
                os.fsync(file.fileno())
            unfinished.replace(path)
        finally:
            unfinished.unlink(missing_ok=True)
        for old in sorted(path.parent.iterdir(), key=os.path.getmtime)[:-_KEPT]:
            old.unlink()


def forget(library: Path) -> None:
    with suppress(OSError):
        _path(library).unlink()


def _path(library: Path) -> Path:
    return Cache.default("search").folder / xxh3_128_hexdigest(os.fsencode(library))
