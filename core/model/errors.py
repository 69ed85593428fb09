"""Errors of the input or the environment, as opposed to bugs. Their text is shown to people as it is."""

from pathlib import Path

# The reason of a file that only has the name of a medium. Scans remember it, and Problems leaves it out.
NOT_MEDIA = "It is source code, not a video."


class TwinsightError(Exception):
    """Something that a person can mend, with a message that names the cause."""


class UnreadableError(TwinsightError):
    """A media file cannot be read. The message is its reason under Problems."""


class LibraryError(TwinsightError):
    """The library cannot be opened or written."""


class DamagedLibraryError(LibraryError):
    """The library file is damaged. `recovery.recover` mends that."""

    def __init__(self, path: Path) -> None:
        super().__init__(
            f"{path} is damaged. To restore it from its latest backup, keeping the damaged file,"
            " start Twinsight on it again or run `twinsight recover`."
        )
        self.path = path
