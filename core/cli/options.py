"""Options that every command shares."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

if TYPE_CHECKING:
    from twinsight.core.library.database import Library

LibraryOption = Annotated[
    Path | None,
    typer.Option("--library", metavar="FILE", help="The library. Default: the one in your data folder."),
]


def open_library(path: Path | None) -> "Library":
    from twinsight.core.library.database import Library, default_path

    return Library(path or default_path())
