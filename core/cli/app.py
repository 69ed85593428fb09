"""The command line: which commands there are, and how an error ends one."""

import sys
from collections.abc import Callable, Sequence

import typer

from twinsight.core.cli import check, exchange, listings, recover, scan, tables, threshold
from twinsight.core.cli.output import say
from twinsight.core.model.errors import TwinsightError

Command = Callable[..., None]

# A command is a function named after it, whose docstring is its help. Its module is imported for
# `--help` too, so it imports anything heavy inside the function.
COMMANDS: list[Command] = [
    scan.scan,
    scan.folders,
    tables.pairs,
    tables.files,
    tables.problems,
    check.check,
    recover.recover,
    threshold.threshold,
    exchange.export,
    exchange.import_labels,
    listings.listings,
]

_HELP = """Find, review and label duplicate videos and photos.

`twinsight [FOLDER...]` opens the window, and indexes the folders behind it.
"""


def build(*more: Command) -> typer.Typer:
    # Plain help and tracebacks: typer's rich ones would double the time of `--help`.
    app = typer.Typer(
        help=_HELP,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    app.callback()(lambda: None)
    for command in (*more, *COMMANDS):
        app.command(_name(command))(command)
    return app


def main(arguments: Sequence[str] | None = None, windows: Sequence[Command] = ()) -> None:
    """Run a command line, and exit with its status.

    `windows` are the commands that need a display. The first of them runs when none is named.
    """
    words = list(sys.argv[1:] if arguments is None else arguments)
    known = {"-h", "--help", *map(_name, (*windows, *COMMANDS))}
    if windows and not known.intersection(words[:1]):
        words.insert(0, _name(windows[0]))
    try:
        build(*windows)(words, prog_name="twinsight")
    except (TwinsightError, OSError) as error:
        _fail(str(error))
    except Exception as error:
        from twinsight.core import log

        log.start()
        _fail(log.unexpected(error))


def _fail(message: str) -> None:
    say(f"twinsight: {message}")
    sys.exit(1)


def _name(command: Command) -> str:
    return command.__name__.strip("_").replace("_", "-")
