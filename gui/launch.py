"""The two commands that open the window. Qt is imported only once one of them runs."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from twinsight.core.cli.options import LibraryOption
from twinsight.core.model.errors import TwinsightError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

Folders = Annotated[list[Path] | None, typer.Argument(metavar="[FOLDER]...", show_default=False)]


def open_(folders: Folders = None, library: LibraryOption = None) -> None:
    """Open the window, and index the folders behind it (the default)."""
    for folder in folders or ():
        if not folder.is_dir():
            raise TwinsightError(f"{folder} is neither a folder nor a command. See `twinsight --help`.")
    from twinsight.gui.startup import start_qt

    _run(start_qt(), library, [folder.absolute() for folder in folders or ()])


def demo(library: LibraryOption = None) -> None:
    """Draw a sample library of clips and photos, and open it."""
    from twinsight.core.demo.sample import prepare
    from twinsight.gui.startup import start_qt

    app = start_qt()
    typer.echo("Preparing the sample library…", err=True)
    sample = prepare()
    _run(app, library or sample.library, [sample.folder])


def _run(app: "QApplication", library: Path | None, folders: list[Path]) -> None:
    from twinsight.gui import errors
    from twinsight.gui.desktop import Desktop
    from twinsight.gui.pictures import Pictures

    pictures = Pictures()
    pictures.warm_up()
    try:
        desktop = Desktop(app, pictures)
        desktop.start(library, folders)
        errors.install(desktop.warn)
        app.exec()
    finally:
        pictures.close()
