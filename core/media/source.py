"""Opening a file for a decoder, which is never given a name: it could take that for a protocol or a
pattern.
"""

import io
import os
import stat
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

from twinsight.core.model.errors import UnreadableError


@dataclass(frozen=True, slots=True)
class Loaded:
    """A file's bytes, for several readers. Many shares would send them again each time it is opened."""

    name: str
    data: bytes = field(repr=False)


Readable = Path | Loaded


def load(path: Path) -> Loaded:
    with reading(path) as source:
        return Loaded(path.name, source.read())


@contextmanager
def reading(path: Readable) -> Iterator[BinaryIO]:
    """For plain reads, where an OSError is the disk's and no decoder's."""
    try:
        with open_source(path) as source:
            yield source
    except OSError as error:
        raise UnreadableError(f"It cannot be read: {error.strerror}.") from error


def open_source(path: Readable) -> BinaryIO:
    if isinstance(path, Loaded):
        return io.BytesIO(path.data)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("It is not a regular file.")
        if not status.st_size:
            raise UnreadableError("The file is empty.")
        # Opened by descriptor, so that it has no name for FFmpeg to guess a format or a folder from.
        if sys.platform == "win32":
            from twinsight.core.media.windows import open_shared

            return open(open_shared(path), "rb")
        return open(os.open(path, os.O_RDONLY), "rb")
    except OSError as error:
        raise UnreadableError(f"It cannot be opened: {error.strerror}.") from error
