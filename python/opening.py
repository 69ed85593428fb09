"""Opening a library from Python."""

from twinsight.core.api.base import AnyPath
from twinsight.core.api.session import Session
from twinsight.core.library.database import Library, locate
from twinsight.gui.trash import SystemTrash


def open(path: AnyPath | None = None, create: bool = False) -> Session:
    """Open a library, or with no path the default one. Without `create`, a missing file is a LibraryError."""
    return Session(Library(locate(path, create)), SystemTrash())
