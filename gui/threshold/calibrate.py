"""Calibrate: one question at a time, until more labels would no longer move the threshold."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QProgressBar, QStackedLayout, QWidget

from twinsight.core.model.pairs import Pair, Verdict
from twinsight.core.review.queue import Selection
from twinsight.core.tuning.calibration import F1_TOLERANCE
from twinsight.core.tuning.study import Study
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.theme import GAP
from twinsight.gui.threshold.nearby import show_pair
from twinsight.gui.widgets.controls import STRETCH, button, column, icon_button, label, row
from twinsight.gui.widgets.empty import EmptyState
from twinsight.gui.widgets.thumbnail import Thumbnail
from twinsight.gui.widgets.verdict_button import verdict_button

_COMMANDS = {
    Verdict.DUPLICATE: Command.CALIBRATE_DUPLICATE,
    Verdict.DISTINCT: Command.CALIBRATE_DISTINCT,
    Verdict.UNSURE: Command.CALIBRATE_UNSURE,
}
# Where in two videos' shared part the three rows of frames are taken.
_SHARES = (0.5, 0.15, 0.85)


class Calibrate(QWidget):
    """The distances are not shown, since they would sway the answer."""

    accepted = Signal(float)
    closed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._study: Study | None = None
        self._next: Pair | None = None
        self._active = self._going_on = False
        self.pair: Pair | None = None
        self._frames = [(Thumbnail(context.pictures), Thumbnail(context.pictures)) for _ in _SHARES]
        self._bar = QProgressBar(maximum=100, textVisible=False)
        self._bar.setAccessibleName("How sure the threshold is")
        self.status = label(role="muted", wrap=True)
        self._answers = [
            verdict_button(verdict, context.actions.bind(command, partial(self._answer, verdict)))
            for verdict, command in _COMMANDS.items()
        ]
        self.use = button("Use it", self._accept, primary=True)
        self.more = button("Label more", self._go_on)
        self.result = EmptyState("done", "", "", self.use, self.more)

        middle, early, late = (row(*pair, gap=GAP // 2) for pair in self._frames)
        look = icon_button("review", "See this pair in Review", self._open)
        pictures = column(early, middle, late, gap=GAP // 2)
        asking = QWidget()
        asking.setLayout(layout := column(pictures, row(*self._answers, look)))
        layout.setStretch(0, 1)
        self._pages = QStackedLayout()
        self._pages.addWidget(asking)
        self._pages.addWidget(self.result)
        heading = row(
            label("Is one a copy of the other?", "strong"),
            STRETCH,
            icon_button("cross", "Stop calibrating", self.closed.emit),
        )
        self.setLayout(column(heading, self._pages, self._bar, self.status))
        self._ask(None)

    def set_active(self, active: bool) -> None:
        self._active, self._going_on = active, False
        self._ask(None)
        self.status.setText("Choosing the pair that teaches most…")
        self._pages.setCurrentIndex(0)

    def show_study(self, study: Study, question: Pair | None) -> None:
        if not self._active:
            return
        self._study, self._next = study, question
        at = study.at(study.best)
        labels = wording.count(study.labels, "label")
        self._bar.setValue(0 if study.lacking else round(100 * study.confidence))
        self.status.setText(
            f"{labels}. Figures appear once there are a few more."
            if study.lacking
            else f"From {labels}, the best threshold is {study.best:g}, with a precision of {at.precision}. "
            f"The chance that it is within {F1_TOLERANCE} of the best F1 is {study.confidence:.0%}."
        )
        done = question is None or (study.settled and not self._going_on)
        self._pages.setCurrentIndex(int(done))
        self._ask(None if done else question)
        if done:
            self.use.setText(f"Use {study.best:g}")
            self.use.setVisible(not study.lacking)
            self.more.setVisible(question is not None)
            why = "More labels are unlikely to move it." if question else "No pair is left to ask about."
            self.result.say(
                "done",
                "You can stop" if study.lacking else f"You can stop: the threshold is {study.best:g}",
                why,
            )

    def _ask(self, pair: Pair | None) -> None:
        self.pair = pair
        for command, made in zip(_COMMANDS.values(), self._answers, strict=True):
            self._context.actions.enable(command, pair is not None)
            made.setEnabled(self._active)
        if pair:
            moving = bool(pair.a.facts.duration and pair.b.facts.duration)
            for n, (thumbnails, share) in enumerate(zip(self._frames, _SHARES, strict=True)):
                show_pair(thumbnails, pair, share)
                for thumbnail in thumbnails:
                    thumbnail.setVisible(moving or n == 0)

    def _answer(self, verdict: Verdict) -> None:
        if pair := self.pair:
            self._ask(None)

            def failed(message: str) -> None:
                self._context.warn(message)
                self._ask(pair)

            self._context.library.give([pair.key], verdict, failed=failed)

    def _go_on(self) -> None:
        self._going_on = True
        if self._study:
            self.show_study(self._study, self._next)

    def _accept(self) -> None:
        if self._study:
            self.accepted.emit(self._study.best)

    def _open(self) -> None:
        if self.pair:
            self._context.review(Selection("Calibrate", (self.pair.key,)))
