"""Options that commands share."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

import click

from twinsight.core.cli.output import say
from twinsight.core.model.reviewers import reviewer_name

if TYPE_CHECKING:
    from twinsight.core.api.session import Session

PATH = click.Path(path_type=Path)
# For a command that has its own words for a path that cannot be read.
ANY_PATH = click.Path(path_type=Path, readable=False)

library_option = click.option(
    "--library", type=PATH, metavar="FILE", help="The library. Default: the one in your data folder."
)
reviewer_option = click.option(
    "--reviewer",
    metavar="NAME",
    callback=lambda _context, _option, name: None if name is None else reviewer_name(name),
    help="In whose name verdicts are recorded. Default: your user name.",
)
encoding_option = click.option(
    "--encoding",
    default="utf-8",
    metavar="NAME",
    help="The encoding of a text file without a byte-order mark. Default: utf-8.",
)


class OneOf(click.Choice[StrEnum]):
    """A member of an enum, by its value."""

    def normalize_choice(self, choice: object, ctx: click.Context | None) -> str:
        return str(choice)


def open_library(path: Path | None, create: bool = False) -> "Session":
    from twinsight.core import log
    from twinsight.core.api.session import Session
    from twinsight.core.library.database import CONVERTING, Library, locate

    log.start()
    return Session(Library(locate(path, create), lambda: say(CONVERTING)), click.get_current_context().obj)
