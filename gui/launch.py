"""The two commands that open the window. Qt is imported only once one of them runs."""

import gc
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

import click

from twinsight.core.cli.options import PATH, library_option, reviewer_option
from twinsight.core.cli.output import say
from twinsight.core.model.errors import TwinsightError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

    from twinsight.gui.desktop import Desktop


@click.command("open", short_help="Open the window (the default).")
@click.argument("folders", nargs=-1, type=PATH, metavar="[FOLDER]...")
@reviewer_option
@library_option
def open_(folders: Sequence[Path], reviewer: str | None, library: Path | None) -> None:
    """Open the window, and index the folders behind it (the default)."""
    for folder in folders:
        if not folder.is_dir():
            raise TwinsightError(f"{folder} is neither a folder nor a command. See `twinsight --help`.")
    from twinsight.gui.startup import start_qt

    app = start_qt()
    with running(app, library, [folder.absolute() for folder in folders], reviewer):
        app.exec()


@click.command
@library_option
def demo(library: Path | None) -> None:
    """Draw a sample library of clips and photos, and open it."""
    from twinsight.gui import sample
    from twinsight.gui.startup import start_qt

    app = start_qt()
    say("Preparing the sample library…")
    own, folders = sample.prepare()
    with running(app, library or own, folders):
        app.exec()


@contextmanager
def running(
    app: "QApplication", library: Path | None, folders: list[Path], reviewer: str | None = None
) -> Iterator["Desktop"]:
    """The window and its worker processes."""
    gc.disable()
    from twinsight.gui.pictures import Pictures

    pictures = Pictures()
    pictures.warm_up()
    try:
        from twinsight.gui import errors
        from twinsight.gui.desktop import Desktop

        gc.freeze()  # What the imports made stays for good, so no collection need look through it.
        desktop = Desktop(app, pictures, reviewer)
        desktop.start(library, folders)
        errors.install(desktop.warn)
        yield desktop
    finally:
        pictures.close()
