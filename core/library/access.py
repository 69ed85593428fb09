"""Who may read a library. A new one is its owner's alone, and what lies beside it follows its permissions."""

import os
import stat
from contextlib import suppress
from pathlib import Path

PRIVATE = 0o600


def mode_of(path: Path) -> int:
    return stat.S_IMODE(path.stat().st_mode)


def create(path: Path) -> None:
    """Make an empty file, or raise FileExistsError. SQLite would let everyone read it."""
    os.close(os.open(os.path.realpath(path), os.O_CREAT | os.O_EXCL | os.O_WRONLY, PRIVATE))


def follow(library: Path, *paths: Path) -> None:
    """Give files and folders the library's permissions, as far as they exist and their drive has any."""
    for path in paths:
        with suppress(OSError):
            mode = mode_of(library) | PRIVATE
            path.chmod(mode | (mode & 0o444) >> 2 if path.is_dir() else mode)


def make_private(library: Path) -> None:
    """Unless others may write to it, which only someone who meant to share it would have allowed."""
    with suppress(OSError):
        if not mode_of(library) & 0o022:
            library.chmod(PRIVATE)
    real = Path(os.path.realpath(library))
    beside = (Path(f"{real}{ending}") for ending in ("-wal", "-shm", "-backups", ".photos"))
    follow(library, *beside, *Path(f"{real}-backups").glob("*.sqlite"))
