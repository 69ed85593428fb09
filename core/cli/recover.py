"""`twinsight recover`."""

from twinsight.core.cli.options import LibraryOption, library_path
from twinsight.core.cli.output import say


def recover(library: LibraryOption = None) -> None:
    """Check the library, and restore its latest backup if it is damaged."""
    from twinsight.core.library import recovery

    path = library_path(library, existing=True)
    say(recovery.recover(path).describe() if recovery.is_damaged(path) else f"{path} is not damaged.")
