"""A dialog that runs one long job on the library, shows its progress, and cancels it when closed."""

from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QDialog, QLayout, QProgressBar, QWidget

from twinsight.core.jobs.progress import Cancelled, Job
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError
from twinsight.gui.context import Context
from twinsight.gui.theme import MARGIN
from twinsight.gui.widgets.controls import STRETCH, button, column, label, row

Result = TypeVar("Result")
POLL_MS = 100


class JobDialog(QDialog):
    def __init__(self, context: Context, title: str, verb: str, go: Callable[[], object]) -> None:
        super().__init__(context.window)
        self.setWindowTitle(title)
        self.context = context
        self.job = Job()
        self.problem = label(role="warning", wrap=True)
        self.problem.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self.go = button(verb, go, primary=True)
        self.go.setDefault(True)
        self.leave = button("Cancel", self.reject)
        self.leave.setAutoDefault(False)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress")
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self.show_progress)
        context.closing.connect(self.reject)

    def lay_out(self, *parts: QWidget | QLayout | None) -> None:
        buttons = row(STRETCH, self.leave, self.go)
        self.setLayout(column(*parts, self.problem, self._bar, buttons, gap=12, margin=MARGIN))
        self.problem.hide()
        self._bar.hide()

    def run(
        self, work: Callable[[Library], Result], done: Callable[[Result], object], slot: object = None
    ) -> None:
        """`work` may watch `job`. Neither its result nor its failure is shown once the dialog is closed."""

        def cancellable(library: Library) -> Result:
            try:
                return work(library)
            except Cancelled:
                raise TwinsightError("Cancelled.") from None

        def finished(result: Result) -> None:
            self._set_busy(False)
            if not self.job.cancelled:
                done(result)

        self._set_busy(True)
        self.context.library.read(cancellable, finished, self.fail, slot)

    def fail(self, message: str) -> None:
        self._set_busy(False)
        self.problem.setText(message)
        self.problem.show()

    def show_progress(self) -> None:
        progress = self.job.progress
        self._bar.setMaximum(progress.total)
        self._bar.setValue(progress.done)

    def done(self, result: int) -> None:
        self.job.cancel()
        super().done(result)

    def _set_busy(self, busy: bool) -> None:
        self.problem.hide()
        self.go.setEnabled(not busy)
        self._bar.setVisible(busy)
        self.show_progress()
        if busy:
            self._poll.start()
        else:
            self._poll.stop()
