"""PyInstaller's recipe for dist/twinsight. docs/packaging.md has the command."""

import re
import shutil
import sys
from importlib.resources import files
from pathlib import Path

from PyInstaller.depend.bindepend import get_imports
from PyInstaller.utils.hooks import collect_data_files, collect_submodules, copy_metadata

HERE, WORK = Path(SPECPATH), Path(workpath)
sys.path.append(str(HERE))

import icons
import licences

# What PyInstaller's hooks bring along and the window never loads. Qt plays only sound that we decode, so it
# needs no media back end.
UNUSED_QT = re.compile(
    r"PySide6/.*(Qt6?(Qml|Quick|Pdf|VirtualKeyboard|EglF|MultimediaWidgets|FFmpeg)"
    r"|/translations/|/(lib)?(av(codec|format|util)|sw(scale|resample))"
    r"|plugins/(multimedia|tls|networkinformation|generic|egldevice|wayland-graphics|xcbglintegrations)"
    r"|plugins/imageformats/(?!(lib)?qsvg)|q(eglfs|linuxfb|vnc|vkkhrdisplay|minimal|gtk3|tvirtualkeyboard))"
)
UNUSED_ARROW = re.compile(r"pyarrow/(include|includes|src|tests)/|pyarrow/.*(flight|\.p[xy][dix]$)")
PACKAGES = "twinsight.core", "twinsight.gui", "twinsight.resources"


def used(entries):
    sources = ((entry, Path(entry[1]).as_posix()) for entry in entries)
    return [
        entry for entry, source in sources if not (UNUSED_QT.search(source) or UNUSED_ARROW.search(source))
    ]


def needed(binaries):
    """Drop the system's libraries that only the unused parts of Qt asked for."""
    system = {
        name for name, source, _ in binaries if source.startswith(("/lib", "/usr/lib")) and "/" not in name
    }
    asked = {name for own, source, _ in binaries if own not in system for name, _ in get_imports(source)}
    return [entry for entry in binaries if entry[0] not in system - asked or "python" in entry[0]]


analysis = Analysis(
    [str(HERE / "launch.py")],
    hiddenimports=[module for package in PACKAGES for module in collect_submodules(package)]
    + ["pyarrow.parquet"],
    datas=[data for package in PACKAGES for data in collect_data_files(package)] + copy_metadata("twinsight"),
    excludes=[
        "tkinter",
        "readline",
        "setuptools",
        "pyarrow.flight",
        "pyarrow.substrait",
        "PySide6.QtMultimediaWidgets",
    ],
)
binaries, datas = needed(used(analysis.binaries)), used(analysis.datas)

drawing = Path(str(files("twinsight.resources") / "icons" / "twinsight.svg"))
icon = str(icons.render(drawing, WORK / "twinsight.png", 512))
program = EXE(
    PYZ(analysis.pure),
    analysis.scripts,
    exclude_binaries=True,
    name="twinsight",
    icon=icon if sys.platform != "linux" else None,
    # One program serves the window and the commands, so Windows hides a console that nobody asked for.
    hide_console="hide-early" if sys.platform == "win32" else None,
)
folder = COLLECT(program, binaries, datas, name="twinsight")

app = Path(DISTPATH) / "twinsight"
licences.collect([source for _, source, _ in (*analysis.pure, *binaries) if source], app / "licences")
if sys.platform == "linux":
    for source, place in (
        (HERE / "twinsight.desktop", "applications"),
        (HERE / "org.twinsight.Twinsight.metainfo.xml", "metainfo"),
        (drawing, "icons/hicolor/scalable/apps"),
        (icon, "icons/hicolor/512x512/apps"),
    ):
        (app / "share" / place).mkdir(parents=True)
        shutil.copy(source, app / "share" / place)
