"""What each file of the pair on show holds, and which is the better copy. It is found when the pair rests."""

from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer
from PySide6.QtWidgets import QDialog

from twinsight.core.grouping import examining, holdings, ranking
from twinsight.core.grouping.holdings import Holdings
from twinsight.core.grouping.ranking import Best
from twinsight.core.library import findings
from twinsight.core.library.database import Library
from twinsight.core.media.companions import Companions
from twinsight.core.model.pairs import Pair
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.review.facts import FileFacts
from twinsight.gui.theme import MARGIN
from twinsight.gui.widgets.controls import STRETCH, button, column, frame, label, row
from twinsight.gui.widgets.holdings import HoldingsTable

# A run of quick verdicts leaves the cores to the next pair's pictures.
_REST_MS = 150


class _Found(NamedTuple):
    best: Best | None
    holdings: list[Holdings]
    complete: bool


def _read(library: Library, pair: Pair, companions: Companions) -> _Found:
    found = findings.load(library, pair.key)
    held = [
        holdings.of_file(path, found.inventories.get(side.id), companions)
        for side, path in zip(pair.sides, pair.paths, strict=True)
    ]
    complete = not examining.questions_on(pair, found)
    return _Found(ranking.better(pair, found) if complete else None, held, complete)


class PairInventory(QObject):
    def __init__(self, context: Context, facts: list[FileFacts]) -> None:
        super().__init__(facts[0])
        self._context, self._facts, self._companions = context, facts, Companions()
        self._pair: Pair | None = None
        self._found = _Found(None, [{}, {}], False)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._examine)

    def show_pair(self, pair: Pair) -> None:
        if not self._pair or (self._pair.key, self._pair.paths) != (pair.key, pair.paths):
            self._found = _Found(None, [{}, {}], False)
        self._pair = pair
        self._paint()
        self._load(examine=True)

    def open_sheet(self) -> None:
        if not self._pair:
            return
        sheet, table = QDialog(self._context.window), HoldingsTable()
        sheet.setWindowTitle(Command.INVENTORY.value.text)
        table.show_files(["A", "B"], *self._found.holdings)
        note = "What differs comes first." if table.rowCount() else "Neither holds anything but its picture."
        words = column(label(Command.INVENTORY.value.text, "heading"), label(note, "muted"), gap=2)
        close = button("Close", sheet.accept, primary=True)
        sheet.setLayout(
            column(words, frame("card", column(table, margin=4)), row(STRETCH, close), gap=12, margin=MARGIN)
        )
        sheet.resize(820, 480)
        sheet.finished.connect(sheet.deleteLater)
        sheet.open()

    def _load(self, examine: bool) -> None:
        def loaded(pair: Pair, found: _Found) -> None:
            if pair is self._pair:
                self._found = found
                self._paint()
                if examine and not found.complete:
                    self._rest.start()

        if pair := self._pair:
            work = partial(_read, pair=pair, companions=self._companions)
            self._context.library.read(work, partial(loaded, pair), slot=self)

    def _examine(self) -> None:
        if (pair := self._pair) and self._facts[0].isVisible():
            self._context.pictures.examiner.ask(
                self._context.library,
                lambda library, workers, job: examining.answer(
                    library, examining.questions_on(pair, findings.load(library, pair.key)), workers, job
                ),
                partial(self._load, examine=False),
            )

    def _paint(self) -> None:
        assert self._pair
        for facts in self._facts:
            facts.show_pair(self._pair, self._found.best, self._found.holdings)
