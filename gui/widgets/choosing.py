"""Asking for files and folders, without making the window wait for the answer."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget

Chosen = Callable[[Path], object]

_LIBRARIES = ["Twinsight libraries (*.sqlite)", "All files (*)"]


def choose_folder(parent: QWidget, title: str, chosen: Chosen, start: Path | None = None) -> None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.Directory, chosen, start)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly)
    dialog.open()


def choose_files(parent: QWidget, title: str, chosen: Callable[[list[Path]], object]) -> None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFiles)
    dialog.filesSelected.connect(lambda names: chosen(list(map(Path, names))))
    dialog.open()


def choose_table(parent: QWidget, title: str, suffixes: Sequence[str], chosen: Chosen) -> None:
    dialog = _dialog(parent, title, QFileDialog.FileMode.ExistingFile, chosen)
    dialog.setNameFilters([f"Tables ({' '.join(f'*{suffix}' for suffix in suffixes)})", "All files (*)"])
    dialog.open()


def choose_target(parent: QWidget, title: str, name: str, chosen: Chosen) -> None:
    """`name` is proposed, and its extension is added to a name without one."""
    dialog = _dialog(parent, title, QFileDialog.FileMode.AnyFile, chosen)
    if suffix := Path(name).suffix:
        dialog.setNameFilter(f"{suffix[1:].upper()} (*{suffix})")
        dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.open()


def choose_library(parent: QWidget, new: bool, chosen: Chosen, start: Path) -> None:
    mode = QFileDialog.FileMode.AnyFile if new else QFileDialog.FileMode.ExistingFile
    dialog = _dialog(parent, "New library" if new else "Open library", mode, chosen, start)
    dialog.setNameFilters(_LIBRARIES)
    if new:
        dialog.setOption(QFileDialog.Option.DontConfirmOverwrite)  # A library is never replaced.
        dialog.setDefaultSuffix("sqlite")
    dialog.open()


def _dialog(
    parent: QWidget,
    title: str,
    mode: QFileDialog.FileMode,
    chosen: Chosen | None = None,
    start: Path | None = None,
) -> QFileDialog:
    dialog = QFileDialog(parent, title, str(start or ""))
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setFileMode(mode)
    dialog.resize(820, 520)  # For Qt's own dialog, on a system that offers none.
    if mode is QFileDialog.FileMode.AnyFile:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if chosen:
        dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog
