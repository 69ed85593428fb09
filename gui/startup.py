"""Starting Qt, which aborts the process where a person needs to be told what to install."""

import ctypes
import os
import re
import signal
import sys
from pathlib import Path
from typing import TYPE_CHECKING

from twinsight.core.model.errors import TwinsightError

if TYPE_CHECKING:
    from PySide6.QtWidgets import QApplication

# How long a background thread may keep Python's lock from the window's thread, which takes it many times
# a frame. Python's own 5 ms adds up to visible stalls.
SWITCH_SECONDS = 0.0005


def start_qt() -> "QApplication":
    try:
        from PySide6.QtCore import QLibraryInfo, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise TwinsightError(missing_library(str(error))) from error

    heard: list[str] = []

    def explain_instead_of_aborting(kind: QtMsgType, _: object, text: str) -> None:
        heard.append(text)
        if kind == QtMsgType.QtFatalMsg:
            plugins = Path(QLibraryInfo.path(QLibraryInfo.LibraryPath.PluginsPath))
            print(f"twinsight: {_why_no_window(plugins, heard[0])}", file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(explain_instead_of_aborting)
    app = QApplication(["twinsight"])
    qInstallMessageHandler(None)
    app.setApplicationName("Twinsight")
    app.setDesktopFileName("twinsight")
    sys.setswitchinterval(SWITCH_SECONDS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return app


def missing_library(loader_error: str) -> str:
    """Turn the dynamic loader's complaint into the package to install."""
    found = re.search(r"(lib[\w+.-]+?)\.so\.(\d+): cannot open", loader_error)
    if not found:
        return f"Qt cannot be loaded: {loader_error}"
    name, version = found.groups()
    # Debian's rule for naming a library's package, and its one exception among Qt's needs.
    package = f"{name.lower()}{'-' if name[-1].isdigit() else ''}{version}"
    package = "libglib2.0-0" if name.endswith("-2.0") else package
    return (
        f"The window needs the system library {name}.so.{version}, which is missing.\n"
        f"  Debian, Ubuntu:  sudo apt install {package}\n"
        f"  Fedora:          sudo dnf install '{name}.so.{version}()(64bit)'"
    )


def _why_no_window(plugins: Path, first_complaint: str) -> str:
    if sys.platform != "linux":
        return f"The window cannot be opened: {first_complaint}"
    display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
    if not display:
        return "There is no display to open the window on. The commands under `twinsight --help` need none."
    try:
        ctypes.CDLL(str(plugins / "platforms" / "libqxcb.so"))
    except OSError as error:
        return missing_library(str(error))
    return f"The window cannot be opened on display {display}: {first_complaint}"
