"""The files that file managers leave in a folder. They keep no emptied folder from being removed."""

import os
import re
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from twinsight.core.cleanup.moving import Mover
from twinsight.core.library.emptied import Litter

_NAMES = re.compile(
    r"\.DS_Store|\.directory|\.localized|\._.+|desktop\.ini|(?:eh)?thumbs\.db", re.IGNORECASE | re.DOTALL
)
# The library keeps their bytes for a restore. A folder with more than this stays instead.
MOST_BYTES = 16 * 1024**2


def is_litter(name: str) -> bool:
    return bool(_NAMES.fullmatch(name))


def read(folder: Path) -> list[Litter] | None:
    """All that the folder holds, or None if any of it is more than litter."""
    found, size = [], 0
    with os.scandir(folder) as entries:
        for entry in entries:
            if not (is_litter(entry.name) and entry.is_file(follow_symlinks=False)):
                return None
            found.append((entry.name, status := entry.stat()))
            size += status.st_size
    if size > MOST_BYTES:
        return None
    return [
        Litter(
            name,
            stat.S_IMODE(status.st_mode),
            getattr(status, "st_file_attributes", 0),
            status.st_mtime_ns,
            (folder / name).read_bytes(),
        )
        for name, status in found
    ]


def put_back(folder: Path, litter: Iterable[Litter]) -> None:
    """One that has been made anew meanwhile stays. A failure here must not keep a photo from coming back."""
    mover = Mover("litter")
    for file in litter:
        if os.path.lexists(path := folder / file.name):
            continue
        with suppress(OSError):
            mover.tidy(path)
            mover.write(path, file.data)
            os.utime(path, ns=(file.modified_ns, file.modified_ns))
            path.chmod(file.mode)
            if sys.platform == "win32":
                import ctypes

                ctypes.windll.kernel32.SetFileAttributesW(str(path), file.attributes)
