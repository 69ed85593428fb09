"""The page of folders: those that overlap, both sides of a pair, and what is only in each."""

from collections.abc import Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QWidget

from twinsight.core.grouping.overlap import Copies, Overlap, Side
from twinsight.core.grouping.trees import Trees
from twinsight.core.library.database import Library
from twinsight.core.library.links import Holding
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.details import Details, File
from twinsight.gui.groups.finder import Finder
from twinsight.gui.groups.merge import MergePreview
from twinsight.gui.groups.page import Page
from twinsight.gui.groups.views import CardGrid
from twinsight.gui.review.filters import Choice
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import ElidedLabel, button, column, row

_NOTHING = "folder", "No folders yet", "Folders that hold copies of each other's files are listed here."
_SHOWS = {(True, True): "Only here first", (True, False): "Only here", (False, True): "Also elsewhere"}


class Entry(NamedTuple):
    """An overlap with its folders' short names. A `top` one is of a whole tree against all the rest."""

    overlap: Overlap
    name: str
    other_name: str
    top: bool

    @property
    def id(self) -> tuple[str, str | None]:
        return self.overlap[:2]


class _SidePanel(QWidget):
    """One folder's files."""

    def __init__(self, context: Context, details: Details) -> None:
        super().__init__()
        self._context, self._details = context, details
        self._files: list[tuple[Holding, Holding | None]] = []
        self._elsewhere = ""
        self.folders: tuple[str, str | None] = "", None
        self.name, self.counts = ElidedLabel(role="strong"), ElidedLabel(role="muted")
        self.grid = CardGrid("Files of the folder", details, self._tile)
        self.merge_button = button("Move what is only here into…", self.merge, "merge")
        self.merge_button.setToolTip(context.actions[Command.MERGE].toolTip())
        header = row(column(self.name, self.counts, gap=0), self.merge_button, margin=GAP * 3 // 4)
        header.setStretch(0, 1)
        self.setLayout(column(header, self.grid, gap=0))

    def show_side(
        self,
        folders: tuple[str, str | None],
        names: tuple[str, str],
        side: Side,
        files: list[tuple[Holding, Holding | None]],
    ) -> None:
        same, self.folders, self._files = folders == self.folders, folders, files
        self._elsewhere = f"Also in {names[1]}" if folders[1] else "Also elsewhere"
        self.grid.fills = folders[1] is None  # Two sides need tiles of one size.
        self.name.setText(names[0])
        where = "in both" if folders[1] else "also elsewhere"
        self.counts.setText(f"{len(side.own):,} only here · {len(side.shared):,} {where}")
        self.grid.fill(len(files), self.grid.at if same else 0)
        if not same:
            self.grid.scrollToTop()

    def chosen(self) -> list[File]:
        """The selected files, and the copy of a single one."""
        chosen = [self._files[at] for at in self.grid.selected[:2]]
        files = chosen[0] if len(chosen) == 1 else [file for file, _ in chosen]
        return [File(file.content_id, Path(file.path)) for file in files if file]

    def merge(self) -> None:
        folder, other = self.folders
        MergePreview(self._context, self._details, Path(folder), Path(other) if other else None).open()

    def _tile(self, place: int) -> Card:
        file, copy = self._files[place]
        status = Status(self._elsewhere, "groups") if copy else Status("Only here", "star", "accent")
        return self._details.card(
            File(file.content_id, Path(file.path), copy.content_id if copy else None), status
        )


class FoldersPage(Page[Entry, Entry]):
    def __init__(self, context: Context, details: Details) -> None:
        finder = Finder[Entry](
            lambda entry: f"{entry.name}\n{entry.other_name}",
            {
                "The main ones": lambda entry: entry.top or entry.overlap.other,
                "Overlaps": lambda entry: entry.overlap.other,
                "Wholly elsewhere": lambda entry: (
                    not entry.overlap.other and entry.overlap.shared == entry.overlap.files
                ),
                "Every folder": lambda entry: not entry.overlap.other,
            },
            {
                "Most space": lambda entry: (not entry.top, -entry.overlap.shared_bytes),
                "Most alike": lambda entry: -entry.overlap.shared / entry.overlap.files,
                "By name": lambda entry: entry.name.casefold(),
            },
            stacked=True,
        )
        super().__init__(context, details, "Folders", _NOTHING, finder)
        self._copies: Copies | None = None
        self.heading = ElidedLabel(role="heading")
        self.shows = Choice("Which files", _SHOWS)
        self.shows.setMinimumWidth(150)
        self.sides = _SidePanel(context, details), _SidePanel(context, details)
        self._active = self.sides[0]
        header = row(self.heading, self.shows, margin=GAP * 3 // 4)
        header.setStretch(0, 1)
        both = row(*self.sides, gap=GAP)
        for n, side in enumerate(self.sides):
            both.setStretch(n, 1)
            side.grid.pressed.connect(partial(self._activate, side))
            side.grid.moved.connect(partial(self._activate_if_focused, side))
            side.grid.opened.connect(self.compare)
        self.lay_out(column(header, both, gap=0))
        self.list.stepped.connect(lambda by, extend: self.grid.step(by, extend))
        self.shows.currentIndexChanged.connect(lambda: self.show_item(self.current))
        for changed in (
            context.library.labels_changed,
            context.library.files_changed,
            context.library.pairs_changed,
        ):
            changed.connect(self.reload)

    @property
    def grid(self) -> CardGrid:
        return self._active.grid

    def read_keys(self, library: Library) -> tuple[list[Entry], str]:
        self._copies, trees = Copies(library), Trees(library)
        (pairs, singles), tops = self._copies.overlaps(), set(map(str, trees.tops))
        entries = [
            Entry(
                each,
                wording.shown(trees.name(each.folder)),
                wording.shown(trees.name(each.other)) if each.other else "",
                not each.other and each.folder in tops,
            )
            for each in (*pairs, *singles)
        ]
        return entries, f"{wording.count(len(singles), 'folder')} · {wording.count(len(pairs), 'overlap')}"

    def read_items(self, library: Library, keys: Sequence[Entry]) -> list[Entry]:
        return list(keys)

    def card(self, item: Entry) -> Card:
        _, other, files, shared, size, shared_size = item.overlap
        if other:
            line = f"{shared:,} of {wording.count(files, 'file')} · {wording.size(shared_size)}"
            return Card(
                item.name, (line,), Status(f"also in {item.other_name}", "groups"), share=shared / files
            )
        line = f"{wording.count(files, 'file')} · {wording.size(size)}"
        status = Status(f"{files - shared:,} only here" if shared else "All only here", "folder")
        return Card(item.name, (line,), status, badge="tree" * item.top, share=shared / files)

    def show_item(self, item: Entry | None) -> None:
        if not item or not (copies := self._copies):
            return
        folder, other, files, shared, *_ = item.overlap
        where = f"in {item.other_name}" if other else "elsewhere"
        verb = "is" if shared == 1 else "are"
        counted = wording.count(files, "file")
        self.heading.setText(
            f"{item.name}: {shared:,} of {counted} {verb} also {where}"
            if shared
            else f"{item.name}: {counted}, with no copy elsewhere"
        )
        own, common = self.shows.value
        views = [((folder, other), (item.name, item.other_name))]
        views += [((other, folder), (item.other_name, item.name))] if other else []

        def read(_: Library) -> list[tuple[Side, list[tuple[Holding, Holding | None]]]]:
            sides = [copies.side(*folders) for folders, _ in views]
            return [
                (s, [*((file, None) for file in s.own if own), *(s.shared if common else ())]) for s in sides
            ]

        def show(found: list[tuple[Side, list[tuple[Holding, Holding | None]]]]) -> None:
            self.sides[1].setVisible(len(views) > 1)
            if views[0][0] != self.sides[0].folders:
                self._activate(self.sides[0])
            for panel, view, side in zip(self.sides, views, found, strict=False):
                panel.show_side(*view, *side)
            self._activate(self._active)

        self.context.library.read(read, show, slot=self.sides)

    def merge(self) -> None:
        """Of the list's current folder, unless the curator is among the other side's files."""
        if self.list.at >= 0:
            entry = self.keys[self.list.at].overlap
            folder, other = self._active.folders if self._active.grid.hasFocus() else entry[:2]
            MergePreview(self.context, self.details, Path(folder), Path(other) if other else None).open()

    def chosen(self) -> list[File]:
        """With Ctrl, one file of each side can be chosen."""
        each = [side.chosen() for side in self.sides if side.isVisible() and side.grid.selected]
        return [files[0] for files in each] if len(each) == 2 else self._active.chosen()

    def _activate(self, side: _SidePanel, *_: object) -> None:
        self._active = side
        if not QGuiApplication.keyboardModifiers() & Qt.KeyboardModifier.ControlModifier:
            self.sides[side is self.sides[0]].grid.clearSelection()

    def _activate_if_focused(self, side: _SidePanel) -> None:
        if side.grid.hasFocus():
            self._activate(side)
