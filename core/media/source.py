"""Opening a file for a decoder, which is never given a name: it could take that for a protocol or a
pattern.
"""

import os
import stat
import sys
from pathlib import Path
from typing import BinaryIO

from twinsight.core.model.errors import UnreadableError


def open_source(path: Path) -> BinaryIO:
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise UnreadableError("It is not a regular file.")
        if not status.st_size:
            raise UnreadableError("The file is empty.")
        # Opened by descriptor, so that it has no name for FFmpeg to guess a format or a folder from.
        return open(_descriptor(path), "rb")
    except OSError as error:
        raise UnreadableError(f"It cannot be opened: {error.strerror}.") from error


def _descriptor(path: Path) -> int:
    """On Windows, a file that is opened the usual way cannot be moved, by a clean-up or by its owner."""
    if sys.platform == "win32":
        import ctypes
        import msvcrt

        create = ctypes.windll.kernel32.CreateFileW
        create.restype = ctypes.c_ssize_t
        reading, share_all, existing = ctypes.c_uint32(0x80000000), 7, 3
        if (handle := create(str(path), reading, share_all, None, existing, 0, None)) == -1:
            raise ctypes.WinError()
        return msvcrt.open_osfhandle(handle, os.O_RDONLY | os.O_NOINHERIT)
    return os.open(path, os.O_RDONLY)
