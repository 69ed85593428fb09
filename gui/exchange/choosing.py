"""Asking for a file to read or to write."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFileDialog, QWidget


def choose_target(parent: QWidget, title: str, name: str, chosen: Callable[[Path], object]) -> None:
    """`name` is proposed, and its extension is added to a name without one."""
    suffix = Path(name).suffix
    dialog = _dialog(parent, title, chosen)
    dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
    if suffix:
        dialog.setNameFilter(f"{suffix[1:].upper()} (*{suffix})")
        dialog.setDefaultSuffix(suffix)
    dialog.selectFile(name)
    dialog.open()


def choose_table(
    parent: QWidget, title: str, suffixes: Sequence[str], chosen: Callable[[Path], object]
) -> None:
    dialog = _dialog(parent, title, chosen)
    dialog.setFileMode(QFileDialog.FileMode.ExistingFile)
    dialog.setNameFilters([f"Tables ({' '.join(f'*{suffix}' for suffix in suffixes)})", "All files (*)"])
    dialog.open()


def _dialog(parent: QWidget, title: str, chosen: Callable[[Path], object]) -> QFileDialog:
    dialog = QFileDialog(parent, title)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.fileSelected.connect(lambda name: chosen(Path(name)))
    return dialog
