"""The command line: which commands there are, and how an error ends one."""

import signal
import sys
from collections.abc import Sequence
from typing import Any

import click

from twinsight.core.cleanup.trash import Trash
from twinsight.core.cli import (
    cache,
    check,
    cleanup,
    curate,
    exchange,
    listings,
    recover,
    reviewing,
    scan,
    tables,
    threshold,
)
from twinsight.core.cli.output import say
from twinsight.core.model.errors import TwinsightError

# A command's module is imported for `--help` too, so it imports anything heavy inside its function.
COMMANDS = [
    scan.scan,
    scan.folders,
    tables.pairs,
    tables.files,
    tables.problems,
    check.check,
    curate.summary,
    curate.confirm,
    curate.overlap,
    curate.prefer,
    cleanup.cleanup,
    curate.merge,
    cleanup.restore,
    recover.recover,
    cache.cache,
    threshold.threshold,
    exchange.export,
    exchange.import_labels,
    reviewing.negatives,
    reviewing.agreement,
    reviewing.disagreements,
    listings.listings,
]

_ASKING_HELP = ["-h", "--help"]
_HELP = """Find, review and label duplicate videos and photos.

`twinsight [FOLDER...]` opens the window, and indexes the folders behind it.
"""


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        """In the order of use, not of the alphabet."""
        return list(self.commands)

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except KeyboardInterrupt:
            ctx.exit(128 + signal.SIGINT)


def main(trash: Trash, arguments: Sequence[str] | None = None, windows: Sequence[click.Command] = ()) -> None:
    """Run a command line, and exit with its status.

    `windows` are the commands that need a display. The first of them runs when none is named.
    """
    words = list(sys.argv[1:] if arguments is None else arguments)
    commands = _Commands(commands=[*windows, *COMMANDS], help=_HELP)
    if windows and not {*_ASKING_HELP, *commands.commands}.intersection(words[:1]):
        words.insert(0, next(iter(commands.commands)))
    try:
        commands(words, prog_name="twinsight", help_option_names=_ASKING_HELP, obj=trash)
    except (TwinsightError, OSError) as error:
        _fail(str(error))
    except Exception as error:
        from twinsight.core import log

        log.start()
        _fail(log.unexpected(error))


def _fail(message: str) -> None:
    say(f"twinsight: {message}")
    sys.exit(1)
