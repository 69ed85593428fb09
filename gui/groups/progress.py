"""Long work on files, with a progress bar and a way to stop it."""

from collections.abc import Callable
from typing import Any, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar

from twinsight.core.jobs.progress import Cancelled, Job
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError
from twinsight.gui.context import Context

Result = TypeVar("Result")

POLL_MS = 100


class JobBar(QProgressBar):
    """It runs one piece of work at a time. Closing the window stops it between two files."""

    busy_changed = Signal()
    progressed = Signal(object)  # Progress

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("Progress")
        self.hide()
        self._context, self._job = context, Job()
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        context.closing.connect(self.stop)

    @property
    def busy(self) -> bool:
        return self._poll.isActive()

    def start(
        self,
        work: Callable[[Library, Job], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], object],
    ) -> None:
        job = self._job = Job()

        def run(library: Library) -> Result:
            try:
                return work(library, job)
            except Cancelled:
                raise TwinsightError("Stopped before the end.") from None

        def finish(then: Callable[[Any], object], outcome: object) -> None:
            self._poll.stop()
            self.hide()
            self.busy_changed.emit()
            then(outcome)

        self._poll.start()
        self.busy_changed.emit()
        self._context.library.read(
            run, lambda result: finish(done, result), lambda message: finish(failed, message)
        )

    def stop(self) -> None:
        self._job.cancel()

    def _show_progress(self) -> None:
        now = self._job.progress
        self.setMaximum(now.total)
        self.setValue(now.done)
        self.show()
        self.progressed.emit(now)
