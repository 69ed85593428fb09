"""Options that commands share."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

import click

from twinsight.core.model.errors import LibraryError

if TYPE_CHECKING:
    from twinsight.core.library.database import Library

PATH = click.Path(path_type=Path)
# For a command that has its own words for a path that cannot be read.
ANY_PATH = click.Path(path_type=Path, readable=False)

library_option = click.option(
    "--library", type=PATH, metavar="FILE", help="The library. Default: the one in your data folder."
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


def library_path(path: Path | None, existing: bool = False) -> Path:
    """With `existing`, a mistyped name is an error instead of a new, empty library."""
    from twinsight.core.library.database import default_path

    if existing and path and not os.path.exists(path):
        raise LibraryError(f"There is no library {path}.")
    return path or default_path()


@contextmanager
def open_library(path: Path | None, existing: bool = False) -> Iterator["Library"]:
    """A command that writes leaves the library with nothing to catch up on."""
    from twinsight.core import log
    from twinsight.core.library.database import Library

    log.start()
    with Library(library_path(path, existing)) as library:
        yield library
        if library.changes:
            _catch_up(library)


def _catch_up(library: "Library") -> None:
    from twinsight.core.indexing import derived
    from twinsight.core.indexing.hashing import hash_labelled
    from twinsight.core.jobs.progress import Job

    with library.unsynced():
        derived.refresh(library)
        hash_labelled(library, Job())
    library.back_up()
