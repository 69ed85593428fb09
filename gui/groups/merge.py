"""The preview of a merge, and the merge itself."""

import os
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple

from PySide6.QtWidgets import QCheckBox, QComboBox

from twinsight.core.cleanup import merging
from twinsight.core.cleanup.merging import Merge, Move
from twinsight.core.cleanup.restoring import Outcome
from twinsight.core.grouping.trees import Trees
from twinsight.core.jobs.progress import Job
from twinsight.core.library import folders
from twinsight.core.library.database import Library
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.details import Details, File
from twinsight.gui.groups.finder import NEEDS_A_LOOK, Finder
from twinsight.gui.groups.sheet import Counted, Sheet
from twinsight.gui.theme import GAP
from twinsight.gui.trash import SystemTrash
from twinsight.gui.widgets.choosing import choose_folder
from twinsight.gui.widgets.controls import STRETCH, button, label, row

_INTO, _GO, _STAY = "To move, into", "To move, by reason", "To stay, by reason"


class _Row(NamedTuple):
    """The folders have their short names. `top` is the subfolder of the destination that it goes into."""

    move: Move
    folder: str
    destination: str
    top: str
    unit: list[str]

    @property
    def needs_look(self) -> bool:
        return self.move.reason == merging.TAKEN if self.move.target else self.move.reason != merging.COPIED


def _rows(library: Library, merge: Merge, moves: Iterable[Move]) -> list[_Row]:
    trees, units, found = Trees(library), defaultdict(list), []
    name, into = cache(trees.name), str(merge.into)
    for move in moves:
        destination = top = ""
        if move.target:
            units[move.unit].append(move.path)
            destination = os.path.dirname(move.target)
            top = os.path.join(into, destination[len(into) + 1 :].partition(os.sep)[0]).rstrip(os.sep)
        found.append(
            _Row(move, name(os.path.dirname(move.path)), name(destination), name(top), units[move.unit])
        )
    return found


def _destinations(library: Library, source: Path, first: Path | None) -> dict[Path, str]:
    """The best ranked tree first, and then the largest."""
    trees = Trees(library)
    largest = sorted(trees.tops, key=lambda tree: -folders.count(library, tree).files)
    offered = [*([first] if first else []), *trees.preferred, *largest]
    return {each: trees.name(each) for each in offered if not each.is_relative_to(source) and each.is_dir()}


class MergePreview(Sheet[_Row]):
    sections = _INTO, _GO, _STAY

    def __init__(self, context: Context, details: Details, source: Path, into: Path | None) -> None:
        finder = Finder[_Row](
            lambda each: each.move.path,
            {
                "All files": None,
                NEEDS_A_LOOK: lambda each: each.needs_look,
                "To move": lambda each: each.move.target,
                "To stay": lambda each: not each.move.target,
            },
            {
                "Exceptions first": lambda each: (not each.needs_look, not each.move.target),
                "Largest first": lambda each: -each.move.size,
                "By path": lambda each: each.move.path,
            },
        )
        super().__init__(context, details, "Merge", "merge", finder)
        self._source, self._destinations = source, list[Path]()
        self._merge: Merge | None = None
        self.into = QComboBox(placeholderText="Choose a folder")
        self.into.setAccessibleName("The folder to move the files into")
        self.into.setMinimumWidth(220)
        self.into.setMaximumWidth(360)
        self._choose = button("Another…", lambda: choose_folder(self, "Move the files into", self.set_folder))
        self.everything = QCheckBox("Also move files with a copy elsewhere, and other kinds of file")
        self.lay_out(
            row(label("Into"), self.into, self._choose, self.everything, STRETCH, gap=GAP + GAP // 2)
        )
        self.into.currentIndexChanged.connect(lambda: self._plan())
        self.everything.toggled.connect(lambda: self._plan())
        self.finished.connect(self._forget_plan)
        self.heading.setText(f"Move what is only in {wording.shown(source.name or source)}")
        self.progress.start(lambda library, _: _destinations(library, source, into), self._offer, self.failed)

    def set_folder(self, folder: Path) -> None:
        self._destinations.append(folder)
        self.into.addItem(wording.shown(folder))
        self.into.setCurrentIndex(len(self._destinations) - 1)

    def count(self, row: _Row, left_out: bool) -> Counted:
        move = row.move
        if left_out or not move.target:
            return Counted(
                False, move.size, ((_STAY, "Left out by you" if left_out else move.reason),), row.needs_look
            )
        return Counted(True, move.size, ((_INTO, row.top), (_GO, move.reason)), row.needs_look)

    def path_of(self, row: _Row) -> str:
        return row.move.path

    def unit_of(self, row: _Row) -> Iterable[str]:
        return row.unit

    def files_of(self, row: _Row) -> list[File]:
        move, copy = row.move, row.move.copy
        own = (
            [File(move.content_id, Path(move.path), copy.content_id if copy else None)]
            if move.content_id
            else []
        )
        return [*own, File(copy.content_id, Path(copy.path))] if copy else own

    def cards(self, row: _Row) -> list[Card]:
        move, files, out = row.move, self.files_of(row), row.move.path in self.left_out
        if out or not move.target:
            status = Status(
                wording.shown(f"Stays. {'Left out by you' if out else move.reason}"),
                "lock",
                "doubt" if row.needs_look and not out else "muted",
            )
        else:
            status = Status(
                f"Moves. {move.reason}", *(("warning", "doubt") if row.needs_look else ("merge", "muted"))
            )
        name = wording.shown(os.path.basename(move.path))
        first = (
            self.details.card(files[0], status, out)
            if files
            else Card(name, (wording.shown(row.folder),), status, framed=True)
        )
        if move.target and not out:
            return [first, Card(wording.shown(row.destination), (name,), Status("Its new place", "folder"))]
        return [
            first,
            self.details.card(files[1], Status("Its copy", "groups"))
            if move.copy
            else Card("", (), Status("")),
        ]

    def sum_up(self, moving: int, size: int, staying: int, to_look_at: int) -> None:
        source, into = wording.shown(self._source.name or self._source), self.into.currentText()
        files = f"{wording.count(moving, 'file')} ({wording.size(size)})"
        self.heading.setText(
            f"{files} to move from {source} into {into}" if moving else f"Nothing to move from {source}"
        )
        stay = f"{staying:,} to stay. " * bool(staying)
        self.note.setText(
            f"{stay}Files keep their names and subfolders. Nothing is overwritten, and History undoes it."
        )

    def refresh(self) -> None:
        super().refresh()
        for control in self.into, self._choose, self.everything:
            control.setEnabled(self.free)
        self.go.setEnabled(self.go.isEnabled() and self._merge is not None)

    def run(self) -> None:
        merge, left_out, into = self._merge, set(self.left_out), self.into.currentText()
        assert merge

        def work(library: Library, job: Job) -> tuple[str, Outcome, list[_Row]]:
            out = {move.unit for move in merge.moves if move.path in left_out}
            chosen = replace(merge, moves=[move for move in merge.moves if move.unit not in out])
            outcome = merging.run(library, chosen, SystemTrash(), job)
            why = {str(path): reason for path, reason in outcome.left.items()}
            left = (
                move._replace(target=None, reason=why[move.path]) for move in merge.moves if move.path in why
            )
            return (
                f"Moved {wording.count(len(outcome.done), 'file')} into {into}.",
                outcome,
                _rows(library, merge, left),
            )

        self.running = True
        self.heading.setText("Moving…")
        self.progress.start(work, lambda found: self.ran(*found), self.failed)

    def _forget_plan(self) -> None:
        self._merge = None

    def _offer(self, destinations: dict[Path, str]) -> None:
        self._destinations = list(destinations)
        self.into.addItems([wording.shown(name) for name in destinations.values()])
        self.note.setText("Choose the folder to move it into.")
        if self.leaving:
            self.reject()
        elif destinations:
            self.into.setCurrentIndex(0)

    def _plan(self) -> None:
        source, into, everything = (
            self._source,
            self._destinations[self.into.currentIndex()],
            self.everything.isChecked(),
        )

        def work(library: Library, job: Job) -> tuple[Merge, list[_Row]]:
            merge = merging.plan(library, source, into, job, everything)
            return merge, _rows(library, merge, merge.moves)

        def planned(found: tuple[Merge, list[_Row]]) -> None:
            self._merge = found[0]
            self.list.setFocus()
            self.reject() if self.leaving else self.show_rows(found[1])

        def refused(message: str) -> None:
            """Another folder may do."""
            self.reject() if self.leaving else self.note.setText(wording.shown(message))

        self._merge = None
        self.progress.start(work, planned, refused)
