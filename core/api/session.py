"""Opening a library from Python."""

from twinsight.core.api.base import AnyPath
from twinsight.core.api.exchange import Exchange
from twinsight.core.api.labelling import Labelling
from twinsight.core.api.scanning import Scanning
from twinsight.core.api.tables import Tables
from twinsight.core.api.thresholds import Thresholds
from twinsight.core.library.database import Library, locate


class Session(Scanning, Tables, Labelling, Thresholds, Exchange):
    """An open library. Use it from one thread, and close it, or use it in a `with` statement.

    Another thread may read `job.progress`, and call `job.pause`, `job.resume` or `job.cancel`.
    """


def open(path: AnyPath | None = None, create: bool = False) -> Session:
    """Open a library, or with no path the default one. Without `create`, a missing file is a LibraryError."""
    return Session(Library(locate(path, create)))
