"""Calibrate: one question at a time, until more labels would no longer move the threshold."""

from functools import partial

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import QProgressBar, QStackedWidget, QWidget

from twinsight.core.model.pairs import Pair, PairKey, Verdict
from twinsight.core.review.cards import Card
from twinsight.core.tuning.calibration import F1_TOLERANCE
from twinsight.core.tuning.false_matches import Forecast
from twinsight.core.tuning.study import Study
from twinsight.gui import wording
from twinsight.gui.commands import COMPARING, Command
from twinsight.gui.context import Context
from twinsight.gui.theme import GAP
from twinsight.gui.threshold.curves import Curves
from twinsight.gui.widgets.chart import Legend
from twinsight.gui.widgets.controls import STRETCH, action_button, button, column, frame, label, row
from twinsight.gui.widgets.empty import EmptyState
from twinsight.gui.widgets.verdict_button import verdict_button

SIDE_WIDTH = 264
_VERDICTS = {
    Verdict.DUPLICATE: Command.CALIBRATE_DUPLICATE,
    Verdict.DISTINCT: Command.CALIBRATE_DISTINCT,
    Verdict.UNSURE: Command.CALIBRATE_UNSURE,
}


class Calibrate(QWidget):
    """While it is on screen it holds Review's comparison, without the distances, which would sway the answer.

    From a verdict or an undo until the next question is painted, further keys wait in the key queue.
    """

    accepted = Signal(float)
    closed = Signal()
    undone = Signal(object)  # PairKey, to be asked about again

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._study: Study | None = None
        self._question: Card | None = None
        self._again: PairKey | None = None
        self._going_on = self._holding = self._saving = False
        self.pair: Pair | None = None
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("How sure the threshold is")
        self.status, self._curves = label(role="muted", wrap=True), Curves()
        self.cost = label(wrap=True)
        self._curves.setFixedHeight(150)
        self._answers = [
            verdict_button(
                verdict,
                context.actions.bind(command, partial(context.key_queue.add, partial(self._answer, verdict))),
            )
            for verdict, command in _VERDICTS.items()
        ]
        self.use = button("Use it", self._accept, primary=True)
        self.more = button("Label more", self._go_on)
        self.result = EmptyState("done", "", "", self.use, self.more)
        self._pages = QStackedWidget()
        self._pages.addWidget(self.result)

        stop = button("Stop calibrating", self.closed.emit)
        stop.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        progress = self._bar, self.status, Legend("Precision", "Recall"), self._curves, self.cost
        side = frame(
            "side", column(label("Calibrate", "heading"), *progress, STRETCH, stop, gap=12, margin=12)
        )
        side.setFixedWidth(SIDE_WIDTH)
        history = row(*(action_button(context.actions[c]) for c in (Command.UNDO, Command.REDO)), gap=0)
        bottom = row(
            label("Is one a copy of the other?", "strong"), STRETCH, history, *self._answers, margin=GAP
        )
        self.setLayout(layout := column(row(side, self._pages, gap=0), frame("bottom", bottom), gap=0))
        layout.setStretch(0, 1)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        context.history_moved.connect(self._follow_history)
        context.comparison.stage.painted.connect(lambda: QTimer.singleShot(0, self, self._painted))
        self._ask(None)

    def start(self) -> None:
        self._study, self._question, self._again, self._going_on = None, None, None, False
        self._bar.setValue(0)
        self.status.clear()
        self.cost.clear()

    def showEvent(self, event: QShowEvent) -> None:
        self._pages.addWidget(self._context.comparison)
        self._context.actions.enable(Command.CALIBRATE, False)
        self._context.actions.borrow(COMPARING)
        self._show()

    def hideEvent(self, event: QHideEvent) -> None:
        self._context.actions.borrow(frozenset())
        self._context.actions.enable(Command.CALIBRATE, True)
        self._ask(None)
        if self._holding:
            self._context.key_queue.drop()
            self._release()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.closed.emit()
        super().keyPressEvent(event)

    def show_study(self, study: Study, question: Card | None) -> None:
        self._study, self._question = study, question
        if self.isVisible() and not self._saving:
            self._show()

    def show_forecast(self, forecast: Forecast | None) -> None:
        """The best threshold for this library may be far too loose for a larger one."""
        study, text = self._study, ""
        if study and not study.lacking and forecast and (cost := forecast.at(study.best)):
            share, size = cost.describe_share()[0], forecast.production.size
            text = f"New files that it would wrongly match among {size:,}: {share}"
            text += f" ({cost.basis})." if cost.basis else "."
            if forecast.loosest is not None and forecast.loosest < study.best:
                text += f" For {100 * forecast.production.share:g}%, use {forecast.loosest:g}."
        self.cost.setText(text)

    def _show(self) -> None:
        if not (study := self._study):
            self._say("target", "Choosing the pair that teaches most…", "")
            return
        at, question, labels = study.at(study.best), self._question, wording.count(study.labels, "label")
        self._bar.setValue(0 if study.lacking else round(100 * study.confidence))
        self._curves.show_study(study, study.best)
        self.status.setText(
            f"{labels} so far."
            if study.lacking
            else f"From {labels}, the best threshold is {study.best:g}, with a precision of {at.precision}. "
            f"The chance that it is within {F1_TOLERANCE} of the best F1 is {study.confidence:.0%}."
        )
        if question and (self._going_on or not study.settled or question.pair.key == self._again):
            self._pages.setCurrentWidget(self._context.comparison)
            if not self.pair:  # The same pair again would not be reported as painted.
                self._context.comparison.show_card(None)
            self._context.comparison.show_card(question, blind=True)
            self._ask(question.pair)
        else:
            heading = "You can stop" if study.lacking else f"You can stop: the threshold is {study.best:g}"
            why = "More labels are unlikely to move it." if question else "No pair is left to ask about."
            self._say("done", heading, why)
            self.use.setText(f"Use {study.best:g}")
            self.use.setVisible(not study.lacking)
            self.more.setVisible(question is not None)
            self._release()

    def _say(self, icon: str, heading: str, text: str) -> None:
        self._context.comparison.show_card(None)
        self._pages.setCurrentWidget(self.result)
        self.result.say(icon, heading, text)
        self.use.hide()
        self.more.hide()
        self._ask(None)

    def _ask(self, pair: Pair | None) -> None:
        self.pair = pair
        for command, made in zip(_VERDICTS.values(), self._answers, strict=True):
            self._context.actions.enable(command, pair is not None)
            made.setEnabled(pair is not None)
        if self.isVisible():
            self.setFocus()  # Not left on a button, which Space would press.

    def _answer(self, verdict: Verdict) -> None:
        def saved() -> None:
            self._saving = False

        def failed(message: str) -> None:
            self._saving = False
            self._context.warn(message)
            self._context.key_queue.drop()
            self._show()

        if pair := self.pair:
            self._hold()
            self._saving = True
            self._context.library.give([pair.key], verdict, done=saved, failed=failed)

    def _follow_history(self, keys: list[PairKey]) -> None:
        if self.isVisible():
            self._hold()
            self._again = keys[0]
            self.undone.emit(keys[0])

    def _hold(self) -> None:
        self.pair = None
        if not self._holding:
            self._holding = True
            self._context.key_queue.hold()

    def _painted(self) -> None:
        if self.pair:
            self._release()

    def _release(self) -> None:
        if self._holding:
            self._holding = False
            self._context.key_queue.release()

    def _go_on(self) -> None:
        self._going_on = True
        self._show()

    def _accept(self) -> None:
        if self._study:
            self.accepted.emit(self._study.best)
