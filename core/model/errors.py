"""Errors of the input or the environment, as opposed to bugs. Their text is shown to people as it is."""


class TwinsightError(Exception):
    """Something that a person can mend, with a message that names the cause."""


class UnreadableError(TwinsightError):
    """A media file cannot be read. The message is its reason under Problems."""


class LibraryError(TwinsightError):
    """The library cannot be opened or written."""


class DamagedLibraryError(LibraryError):
    """The library file is damaged. `recovery.recover` mends that."""
