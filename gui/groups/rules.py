"""The dialog in which folders are ranked and protected."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QDialog
from shiboken6 import isValid

from twinsight.core.grouping.trees import Trees
from twinsight.core.library import folders, keepers
from twinsight.core.library.database import Library
from twinsight.gui import wording
from twinsight.gui.actions import key_name
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.details import Details
from twinsight.gui.groups.views import CardList
from twinsight.gui.theme import MARGIN
from twinsight.gui.widgets.choosing import choose_folder
from twinsight.gui.widgets.controls import STRETCH, button, column, frame, label, retitle, row

_NOTE = (
    "Of copies that are equally good, the one in the folder that you rank highest is kept. A better copy is"
    " kept wherever it lies. Nothing is ever moved out of a protected folder, and it wins such ties too."
)


class _Folder(NamedTuple):
    path: Path
    name: str
    about: str
    rank: int | None
    protected: bool


def _read(library: Library, added: list[Path]) -> list[_Folder]:
    trees, protected, found = Trees(library), keepers.protected(library), []
    largest = sorted(trees.tops, key=lambda tree: -folders.count(library, tree).files)
    for path in dict.fromkeys([*trees.preferred, *largest, *protected, *added]):
        held = folders.count(library, path)
        about = f"{wording.count(held.files, 'file')} · {wording.size(held.size)}"
        rank = trees.preferred.index(path) if path in trees.preferred else None
        found.append(_Folder(path, wording.shown(trees.name(path)), about, rank, path in protected))
    return found


class FolderRules(QDialog):
    def __init__(self, context: Context, details: Details) -> None:
        super().__init__(context.window)
        self.setWindowTitle("Rank and protect folders")
        self._context, self._folders, self._added = context, list[_Folder](), list[Path]()
        self.list = CardList("Folders", details, self._cards_at)
        self.up = button("Rank higher", partial(self._rank, -1), "star")
        self.down = button("Rank lower", partial(self._rank, 1))
        self.protect = button("Protect", self._protect, "lock")
        add = button("Another folder…", lambda: choose_folder(self, "Choose a folder", self.add), "plus")
        done = button("Done", self.accept, primary=True)
        for made, key in (self.up, "Ctrl+Up"), (self.down, "Ctrl+Down"), (self.protect, "P"):
            QShortcut(QKeySequence(key), self, made.click)
            made.setToolTip(key_name(key))
        for made in self.up, self.down, self.protect, add:
            made.setAutoDefault(False)
        done.setDefault(True)
        words = column(label(self.windowTitle(), "heading"), label(_NOTE, "muted", True), gap=2)
        middle = row(
            frame("card", column(self.list, margin=4)),
            column(self.up, self.down, self.protect, STRETCH),
            gap=12,
        )
        middle.setStretch(0, 1)
        self.setLayout(column(words, middle, row(add, STRETCH, done), gap=12, margin=MARGIN))
        self.resize(660, 500)
        self.list.moved.connect(self._allow)
        self.list.setFocus()
        self.finished.connect(self.deleteLater)
        self.finished.connect(lambda: context.library.files_changed.emit())
        self._change(lambda _: None, None)

    def add(self, folder: Path) -> None:
        self._added.append(folder := folders.real_path(folder))
        self._change(lambda _: None, folder)

    def _rank(self, by: int) -> None:
        """An unranked folder joins the order at its end, and the last one leaves it."""
        path = self._folders[self.list.at].path

        def reorder(library: Library) -> None:
            order = keepers.preferred(library)
            at = order.index(path) + by if path in order else len(order) + (by > 0)
            others = [other for other in order if other != path]
            keepers.prefer(
                library, others if at > len(others) else [*others[: max(at, 0)], path, *others[max(at, 0) :]]
            )

        self._change(reorder, path)

    def _protect(self) -> None:
        folder = self._folders[self.list.at]
        self._change(
            partial(keepers.unprotect if folder.protected else keepers.protect, folder=folder.path),
            folder.path,
        )

    def _change(self, write: Callable[[Library], None], current: Path | None) -> None:
        added = list(self._added)

        def work(library: Library) -> list[_Folder]:
            write(library)
            return _read(library, added)

        def show(found: list[_Folder]) -> None:
            if isValid(self):
                self._folders = found
                self.list.fill(
                    len(found), next((n for n, each in enumerate(found) if each.path == current), 0)
                )
                self._allow()

        self._context.library.write(work, show)

    def _allow(self) -> None:
        folder = self._folders[self.list.at] if 0 <= self.list.at < len(self._folders) else None
        self.up.setEnabled(folder is not None and folder.rank != 0)
        self.down.setEnabled(folder is not None and folder.rank is not None)
        self.protect.setEnabled(folder is not None)
        retitle(self.protect, " Unprotect" if folder and folder.protected else " Protect")
        self.list.setFocus()

    def _cards_at(self, at: int) -> list[Card]:
        folder = self._folders[at]
        status = (
            Status("Not ranked") if folder.rank is None else Status(f"Rank {folder.rank + 1}", "star", "good")
        )
        return [Card(folder.name, (folder.about,), status, badge="protected" * folder.protected)]
