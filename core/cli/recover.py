"""`twinsight recover`."""

from pathlib import Path

import click

from twinsight.core.cli.options import library_option
from twinsight.core.cli.output import say


@click.command
@library_option
def recover(library: Path | None) -> None:
    """Restore the latest backup if the library is damaged."""
    from twinsight.core.library import database, recovery

    path = database.locate(library)
    say(recovery.recover(path).describe() if recovery.is_damaged(path) else f"{path} is not damaged.")
