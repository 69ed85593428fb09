"""Starting Qt, which aborts the process where a person needs to be told what to install."""

import os
import re
import signal
import subprocess
import sys
from contextlib import suppress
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
        from PySide6.QtCore import QLoggingCategory, QtMsgType, qInstallMessageHandler
        from PySide6.QtWidgets import QApplication
    except ImportError as error:
        raise TwinsightError(_why_no_window(str(error))) from error

    heard: list[str] = []

    def explain_instead_of_aborting(kind: QtMsgType, _: object, text: str) -> None:
        heard.append(text)
        if kind == QtMsgType.QtFatalMsg:
            print(f"twinsight: {_why_no_window(heard[0])}", file=sys.stderr, flush=True)
            os._exit(1)

    qInstallMessageHandler(explain_instead_of_aborting)
    app = QApplication(["twinsight"])
    qInstallMessageHandler(None)
    QLoggingCategory.setFilterRules("qt.multimedia.*=false")  # It lists the sound systems that it tried.
    app.setApplicationName("Twinsight")
    app.setDesktopFileName("twinsight")
    sys.setswitchinterval(SWITCH_SECONDS)
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    return app


def advice(linker_listing: str) -> str | None:
    """What to install, given what `ldd` says of a library. None if nothing is missing."""
    missing = sorted(set(re.findall(r"(lib\S+)\.so\.(\d+) => not found", linker_listing)))
    if not missing:
        return None
    packages = " ".join(dict.fromkeys(_debian_package(*each) for each in missing))
    provides = " ".join(f"'{name}.so.{version}()(64bit)'" for name, version in missing)
    return (
        "The window needs system libraries that are missing. Install them, and try again.\n"
        f"  Debian, Ubuntu:  sudo apt install {packages}\n"
        f"  Fedora:          sudo dnf install {provides}"
    )


def _debian_package(name: str, version: str) -> str:
    """Debian's rule for naming a library's package, and its one exception among Qt's needs."""
    if name in ("libglib-2.0", "libgthread-2.0"):
        return "libglib2.0-0"
    return f"{name.lower()}{'-' if name[-1].isdigit() else ''}{version}"


def _why_no_window(complaint: str) -> str:
    if sys.platform == "linux":
        if not (
            os.environ.get("DISPLAY")
            or os.environ.get("WAYLAND_DISPLAY")
            or os.environ.get("QT_QPA_PLATFORM")
        ):
            return "There is no display to open the window on. The other commands need none."
        import PySide6

        # The X11 plugin needs all that the rest of Qt does, and `ldd` names every missing library at once.
        plugin = Path(PySide6.__file__).parent / "Qt/plugins/platforms/libqxcb.so"
        with suppress(OSError):
            if found := advice(subprocess.run(["ldd", plugin], capture_output=True, text=True).stdout):
                return found
    return f"The window cannot be opened: {complaint}"
