"""Options that every command shares."""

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


def open_library(path: Path | None, existing: bool = False) -> "Library":
    """With `existing`, a mistyped name is an error instead of a new, empty library."""
    from twinsight.core.library.database import Library, default_path

    if existing and path and not path.exists():
        raise LibraryError(f"There is no library {path}.")
    return Library(path or default_path())
