"""Options that every command shares."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twinsight.core.model.errors import LibraryError

if TYPE_CHECKING:
    from twinsight.core.library.database import Library

LibraryOption = Annotated[
    Path | None,
    typer.Option("--library", metavar="FILE", help="The library. Default: the one in your data folder."),
]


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
    from twinsight.core.indexing.hashing import hash_labelled
    from twinsight.core.indexing.progress import Job
    from twinsight.core.review import originals

    with library.unsynced():
        originals.refresh(library)
        hash_labelled(library, Job())
    library.back_up()
