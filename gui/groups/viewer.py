"""Any two files in Review's compare views, where videos play."""

from functools import partial

from PySide6.QtCore import QMargins, Qt
from PySide6.QtWidgets import QDialog, QWidget

from twinsight.core.jobs.progress import Cancelled, Job
from twinsight.core.jobs.workers import LocalWorkers
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import Pair, Verdict
from twinsight.core.review import any_two
from twinsight.core.review.cards import Card
from twinsight.core.review.standing import Standing
from twinsight.gui.commands import COMPARING
from twinsight.gui.context import Context
from twinsight.gui.groups.details import File
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.widgets.controls import STRETCH, button, column, frame, label, row


class Viewer(QDialog):
    """While it is open it holds Review's comparison, and takes its keys."""

    def __init__(self, context: Context, parent: QWidget, one: File, other: File) -> None:
        super().__init__(parent.window())
        self.setWindowTitle("Compare")
        self._context = context
        self._files = [(file.content_id, file.lies_at or file.path) for file in (one, other)]
        close = button("Close", self.reject)
        close.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        close.setAutoDefault(False)
        hint = label(
            "1 to 4 change the view, Z zooms, Space plays, and I lists what the files hold.", "muted"
        )
        bottom = row(hint, STRETCH, close)
        bottom.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        context.comparison.show_card(None)
        self.setLayout(layout := column(context.comparison, frame("bottom", bottom), gap=0))
        layout.setStretch(0, 1)
        context.comparison.hide()  # Its words are still those of the pair before.
        self.addActions([context.actions[command] for command in COMPARING])
        context.actions.borrow(COMPARING)
        self.resize(context.window.size().shrunkBy(QMargins(MARGIN, MARGIN, MARGIN, MARGIN)))
        self.setFocus()
        self._job = Job()
        context.closing.connect(self._job.cancel)
        self.finished.connect(self._give_back)
        context.library.read(partial(any_two.stored, files=self._files), self._show)

    def _show(self, card: Card) -> None:
        if self._job.cancelled:
            return
        pair = card.pair
        given = pair.label.verdict if pair.label else Verdict.DUPLICATE if pair.identical else None
        self._context.comparison.show()
        self._context.comparison.show_card(card, Standing[given.name] if given else Standing.WAITING)
        if pair.distance is None:
            self._context.library.read(partial(self._compare, pair), self._show, self._failed)

    def _compare(self, pair: Pair, library: Library) -> Card:
        with LocalWorkers(1) as workers:
            try:
                return any_two.compared(library, pair, workers, self._job)
            except Cancelled:
                raise TwinsightError("Stopped before the end.") from None

    def _failed(self, message: str) -> None:
        if not self._job.cancelled:
            self._context.warn(f"The two cannot be compared. {message}")

    def _give_back(self) -> None:
        self._job.cancel()
        self._context.comparison.show_card(None)
        self._context.comparison.setParent(self._context.window)
        self._context.actions.borrow(frozenset())
        self.deleteLater()
