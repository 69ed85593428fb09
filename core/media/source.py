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
        if sys.platform == "win32":
            from twinsight.core.media.windows import open_shared

            return open(open_shared(path), "rb")
        return open(os.open(path, os.O_RDONLY), "rb")
    except OSError as error:
        raise UnreadableError(f"It cannot be opened: {error.strerror}.") from error
