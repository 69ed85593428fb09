"""What the previews of a clean-up and a merge share: totals, a list to search, and the run."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from itertools import chain
from typing import Generic, NamedTuple, TypeVar

from PySide6.QtCore import QMargins, QSize, Qt
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import (
    QDialog,
    QHeaderView,
    QLayout,
    QPushButton,
    QTreeWidget,
    QTreeWidgetItem,
    QWidget,
)
from shiboken6 import isValid

from twinsight.core.cleanup.restoring import Outcome
from twinsight.core.jobs.progress import Progress
from twinsight.core.library.database import Library
from twinsight.gui import garbage, wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card
from twinsight.gui.groups.details import Details, File
from twinsight.gui.groups.finder import Finder
from twinsight.gui.groups.progress import JobBar
from twinsight.gui.groups.viewer import Viewer
from twinsight.gui.groups.views import PAIR_ROW, CardList
from twinsight.gui.theme import MARGIN, SMALL_PIXELS, colors, font
from twinsight.gui.widgets.controls import ElidedLabel, button, column, frame, label, plain_tip, retitle, row

Row = TypeVar("Row")
Heading = tuple[str, str]  # A section of the totals, and a line of it.

TOTALS_WIDTH = 360
# Lines in a section of the totals. The search reaches the folders beyond them.
_MOST_LINES = 30
_ALL: Heading = "", "Everything"


class Counted(NamedTuple):
    """How a row counts: whether it moves, its bytes, and the lines of the totals that it is in."""

    moves: bool
    size: int
    headings: tuple[Heading, ...]
    needs_look: bool


@dataclass(frozen=True, slots=True)
class _View(Generic[Row]):
    rows: list[Row]
    at: int
    files: Counter[Heading]
    sizes: Counter[Heading]
    moving: int
    size: int
    to_look_at: int


class Sheet(QDialog, Generic[Row]):
    """`rows` are all of the plan's, and `shown` those in the list. `left_out` holds paths."""

    sections: tuple[str, ...]

    def __init__(
        self, context: Context, details: Details, title: str, icon: str, finder: Finder[Row]
    ) -> None:
        super().__init__(context.window)
        self.setWindowTitle(title)
        self.context, self.details, self.finder = context, details, finder
        self.rows: list[Row] = []
        self.shown: list[Row] = []
        self._listed: list[Row] = []  # The rows that `shown` was made from.
        self.left_out: set[str] = set()
        self.moving, self.leaving, self.over = 0, False, False
        self.running = False
        self._chosen, self._counting, self._counted = _ALL, 0, 0
        self._then: Callable[[], object] | None = None
        self._headings: dict[int, Heading] = {}
        self.heading, self.note = (
            label(role="heading"),
            ElidedLabel(role="muted", cut=Qt.TextElideMode.ElideRight),
        )
        self.totals = QTreeWidget(columnCount=3)
        self.totals.setHeaderHidden(True)
        self.totals.setIndentation(0)
        self.totals.setAccessibleName("Totals. Choose one to list its files")
        self.totals.header().setStretchLastSection(False)
        self.totals.header().setSectionResizeMode(QHeaderView.ResizeMode.ResizeToContents)
        self.totals.header().setSectionResizeMode(0, QHeaderView.ResizeMode.Stretch)
        self.list = CardList(title, details, lambda at: self.cards(self.shown[at]), PAIR_ROW, several=True)
        self.why, self.progress = label(wrap=True), JobBar(context)
        self.compare_button, self.out_button = (
            button("Compare", self._compare),
            button("Leave out", self._leave_out),
        )
        self.go, self.cancel = button(title, self.run, icon, primary=True), button("Cancel", self.reject)
        for command, run in (Command.COMPARE, self._compare), (Command.FIND, finder.start_search):
            QShortcut(QKeySequence(command.value.keys[0]), self, run)
        self.compare_button.setToolTip(context.actions[Command.COMPARE].toolTip())
        self.out_button.setToolTip("Leave out, or take in again (Space)")
        self.resize(context.window.size().shrunkBy(QMargins(MARGIN, MARGIN, MARGIN, MARGIN)))

        self.totals.currentItemChanged.connect(self._choose_total)
        finder.changed.connect(self.recount)
        finder.finished.connect(self.list.setFocus)
        self.list.moved.connect(self.refresh)
        self.list.pressed_space.connect(self._leave_out)
        self.list.doubleClicked.connect(self._compare)
        self.progress.progressed.connect(self._show_progress)
        self.progress.busy_changed.connect(self.refresh)
        self.finished.connect(self._close)
        self.finished.connect(lambda: context.library.files_changed.emit())

    def lay_out(self, options: QLayout, *choices: QWidget) -> None:
        """`choices` act on the selected rows."""
        totals = frame("card", column(self.totals, margin=4))
        totals.setFixedWidth(TOTALS_WIDTH)
        why = row(self.why, *choices, self.compare_button, self.out_button)
        why.setStretch(0, 1)
        listing = column(self.finder, frame("card", column(self.list, margin=4)), why)
        listing.setStretch(1, 1)
        bottom = row(options, self.cancel, self.go)
        bottom.setStretch(0, 1)
        words = column(self.heading, self.note, gap=2)
        self.setLayout(
            layout := column(
                words, row(totals, listing, gap=12), self.progress, bottom, gap=12, margin=MARGIN
            )
        )
        layout.setStretch(1, 1)
        for each in self.findChildren(QPushButton):
            each.setAutoDefault(False)
        self.go.setDefault(True)
        self.list.setFocus()

    # What a preview of each kind provides. `count` and `path_of` also run in the background.

    def count(self, row: Row, left_out: bool) -> Counted:
        raise NotImplementedError

    def path_of(self, row: Row) -> str:
        raise NotImplementedError

    def unit_of(self, row: Row) -> Iterable[str]:
        """The paths that are left out with it, or none if it does not move."""
        raise NotImplementedError

    def cards(self, row: Row) -> list[Card]:
        raise NotImplementedError

    def files_of(self, row: Row) -> list[File]:
        raise NotImplementedError

    def sum_up(self, moving: int, size: int, staying: int, to_look_at: int) -> None:
        raise NotImplementedError

    def run(self) -> None:
        raise NotImplementedError

    @property
    def free(self) -> bool:
        return not (self.progress.busy or self.over or self._then)

    @property
    def selected(self) -> list[Row]:
        return [self.shown[at] for at in self.list.selected]

    def reject(self) -> None:
        """While files are moving, stop first, and close once the last one has come to rest."""
        self.leaving = True
        if self.progress.busy:
            self.progress.stop()
        else:
            super().reject()

    def show_rows(self, rows: list[Row], then: Callable[[], object] | None = None) -> None:
        """`then` follows once they are on show, so that more planning does not slow that."""
        self.rows, self._then = rows, then
        self.recount()

    def recount(self) -> None:
        current = self.path_of(self.shown[self.list.at]) if self.list.at >= 0 else None
        work = partial(
            self._view, self.rows, self.finder.narrowing(), set(self.left_out), self._chosen, current
        )
        self._counting += 1
        self.context.library.read(work, partial(self._show, self._counting), slot=Sheet)
        self.refresh()

    def refresh(self) -> None:
        current = self.shown[self.list.at] if 0 <= self.list.at < len(self.shown) else None
        self.go.setEnabled(self.free and self.moving > 0 and self._counted == self._counting)
        self.why.setText(f"{self.cards(current)[0].status.text}." if current else "")
        self.compare_button.setEnabled(current is not None and len(self.files_of(current)) > 1)
        self.out_button.setEnabled(not self.running and current is not None and any(self.unit_of(current)))
        retitle(
            self.out_button, "Take in" if current and self.path_of(current) in self.left_out else "Leave out"
        )
        self.cancel.setText("Stop" if self.progress.busy else "Close" if self.over else "Cancel")

    def ran(self, moved: str, outcome: Outcome, left: list[Row]) -> None:
        """Close, unless files failed the last check. Those are then listed."""
        self.context.library.pairs_changed.emit()
        moved = moved if outcome.done else "Nothing was moved."
        moved += f" Removed {wording.count(outcome.folders, 'empty folder')}." * bool(outcome.folders)
        if outcome.stopped and not self.leaving:
            self.context.warn(f"{moved} {outcome.stopped}" if outcome.done else outcome.stopped)
        elif left and not self.leaving:
            self.over, self.left_out, self._chosen = True, set(), _ALL
            self.heading.setText(moved)
            self.note.setText(f"{wording.count(len(left), 'file')} did not pass the last check, and stayed.")
            self.finder.clear()
            self.show_rows(left)
            return
        else:
            self.context.notify(f"{moved} History undoes it." if outcome.done else moved)
        self.accept()

    def failed(self, message: str) -> None:
        if not self.leaving:
            self.context.warn(message)
        self.reject()

    def _view(
        self,
        rows: list[Row],
        narrow: Callable[[Iterable[Row]], list[Row]],
        left_out: set[str],
        chosen: Heading,
        current: str | None,
        _: Library,
    ) -> _View[Row]:
        files, sizes, listed = Counter[Heading](), Counter[Heading](), []
        moving = size = to_look_at = 0
        for each in rows:
            counted = self.count(each, bool(left_out) and self.path_of(each) in left_out)
            moving, size = moving + counted.moves, size + counted.moves * counted.size
            to_look_at += counted.needs_look
            for heading in (_ALL, *counted.headings):
                files[heading] += 1
                sizes[heading] += counted.size
            # A row that was just left out stays in the list, so that it can be taken in again.
            if (
                chosen == _ALL
                or chosen in counted.headings
                or (left_out and chosen in self.count(each, False).headings)
            ):
                listed.append(each)
        listed = narrow(listed)
        at = next((n for n, each in enumerate(listed) if self.path_of(each) == current), -1) if current else 0
        return _View(listed, at, files, sizes, moving, size, to_look_at)

    def _show(self, number: int, view: _View[Row]) -> None:
        if not isValid(self) or number != self._counting:
            return
        self._counted, self.moving = number, view.moving
        if len(view.rows) != len(self.shown) or view.at != self.list.at:
            self.list.fill(0)
        if self._listed is not self.rows:
            garbage.release(self.context.library, self._listed)
        self.shown, self._listed = view.rows, self.rows
        self.list.fill(len(view.rows), max(view.at, 0))
        self._show_totals(view)
        then, self._then = self._then, None
        if then:
            then()
        if not self.running:
            self.sum_up(view.moving, view.size, view.files[_ALL] - view.moving, view.to_look_at)
        self.refresh()

    def _show_totals(self, view: _View[Row]) -> None:
        def add(heading: Heading) -> None:
            words = [wording.shown(heading[1]), f"{view.files[heading]:,}", wording.size(view.sizes[heading])]
            item = QTreeWidgetItem(self.totals, words)
            item.setToolTip(0, plain_tip(words[0]))
            item.setForeground(2, colors().muted)
            for place in 1, 2:
                item.setTextAlignment(place, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
            self._headings[self.totals.topLevelItemCount() - 1] = heading
            if heading == self._chosen:
                self.totals.setCurrentItem(item)

        self._headings = {}
        self.totals.blockSignals(True)
        self.totals.clear()
        add(_ALL)
        for section in self.sections:
            if lines := [heading for heading, _ in view.files.most_common() if heading[0] == section]:
                title = QTreeWidgetItem(self.totals, [section.upper()])
                title.setFlags(Qt.ItemFlag.ItemIsEnabled)
                title.setFont(0, font(SMALL_PIXELS, bold=True))
                title.setForeground(0, colors().muted)
                title.setSizeHint(0, QSize(0, 36))
                title.setTextAlignment(0, Qt.AlignmentFlag.AlignBottom)
                for heading in lines[:_MOST_LINES]:
                    add(heading)
        self.totals.blockSignals(False)

    def _choose_total(self, item: QTreeWidgetItem | None) -> None:
        if item and (heading := self._headings.get(self.totals.indexOfTopLevelItem(item))):
            self._chosen = heading
            self.recount()

    def _close(self) -> None:
        self.list.fill(0)
        garbage.release(self.context.library, chain(self.rows, self._listed))
        self.rows, self.shown, self._listed = [], [], []
        self._counting += 1
        self.deleteLater()

    def _show_progress(self, now: Progress) -> None:
        self.note.setText(", ".join(filter(None, (now.describe(), now.describe_pace()))))

    def _leave_out(self) -> None:
        if self.out_button.isEnabled():
            paths = {path for each in self.selected for path in self.unit_of(each)}
            self.left_out = self.left_out - paths if paths <= self.left_out else self.left_out | paths
            self.list.refresh()
            self.recount()

    def _compare(self) -> None:
        """Two selected rows' files, or else the current one's."""
        rows = [self.shown[at] for at in self.list.selected[:2]]
        files = [file for each in rows for file in self.files_of(each)[: 2 // len(rows)]]
        if len(files) == 2:
            Viewer(self.context, self, *files).open()
