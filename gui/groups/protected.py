"""The dialog of protected folders."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QDialog, QListWidget

from twinsight.core.library import keepers
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.theme import MARGIN
from twinsight.gui.widgets.choosing import choose_folder
from twinsight.gui.widgets.controls import STRETCH, button, column, frame, label, row


class ProtectedFolders(QDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context.window)
        self.setWindowTitle("Protected folders")
        self._library = context.library
        self._folders: list[Path] = []
        self.list = QListWidget()
        self.list.setAccessibleName("Protected folders")
        self.list.setSpacing(3)
        self.remove_button = button("Stop protecting", self._remove, "minus")
        add, done = (
            button("Protect a folder…", self._choose, "plus"),
            button("Done", self.accept, primary=True),
        )
        done.setDefault(True)
        note = label(
            "A clean-up never moves a file that lies in one of these folders, or below it.", "muted", True
        )
        words = column(label("Protected folders", "heading"), note, gap=2)
        buttons = row(add, self.remove_button, STRETCH, done)
        self.setLayout(
            column(words, frame("card", column(self.list, margin=4)), buttons, gap=12, margin=MARGIN)
        )
        self.resize(600, 360)
        self._load()

    def protect(self, folder: Path) -> None:
        self._library.write(partial(keepers.protect, folder=folder), self._changed)

    def _remove(self) -> None:
        self._library.write(
            partial(keepers.unprotect, folder=self._folders[self.list.currentRow()]), self._changed
        )

    def _changed(self, _: None) -> None:
        self._library.files_changed.emit()
        self._load()

    def _load(self) -> None:
        self.remove_button.setEnabled(False)
        self._library.read(keepers.protected, self._show)

    def _show(self, folders: list[Path]) -> None:
        self._folders = folders
        self.list.clear()
        self.list.addItems([wording.shown(folder) for folder in folders])
        self.list.setCurrentRow(0)
        self.remove_button.setEnabled(bool(folders))

    def _choose(self) -> None:
        choose_folder(self, "Protect a folder", self.protect)
