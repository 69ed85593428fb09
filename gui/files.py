"""Handing a file to the rest of the system."""

import sys
from pathlib import Path

from PySide6.QtCore import QProcess, QUrl
from PySide6.QtGui import QDesktopServices, QGuiApplication

from twinsight.gui import wording
from twinsight.gui.context import Context


def open_file(context: Context, path: Path) -> None:
    def hand_over(there: bool) -> None:
        if not there:
            context.warn(f"{wording.shown(path)} is not there.")
        elif not QDesktopServices.openUrl(QUrl.fromEncoded(path.as_uri().encode())):
            context.warn(f"No program on this system opens {wording.shown(path)}.")

    context.library.read(lambda _: path.exists(), hand_over)


def reveal(context: Context, path: Path) -> None:
    if sys.platform == "win32":
        QProcess.startDetached("explorer", ["/select,", str(path)])
    elif sys.platform == "darwin":
        QProcess.startDetached("open", ["-R", str(path)])
    else:
        open_file(context, path.parent)


def copy_path(context: Context, path: Path) -> None:
    QGuiApplication.clipboard().setText(wording.shown(path))
    context.notify("Path copied.")
