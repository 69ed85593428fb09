"""Long work on files, with a progress bar and a way to stop it."""

from collections.abc import Callable
from threading import Event
from typing import Any, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QProgressBar

from twinsight.core.cleanup.planning import Report
from twinsight.core.cleanup.restoring import StoppedError
from twinsight.core.library.database import Library
from twinsight.gui.context import Context

Result = TypeVar("Result")

POLL_MS = 100


class Errand(QProgressBar):
    """It runs one piece of work at a time. Closing the window stops it between two files."""

    busy_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.setAccessibleName("Progress")
        self.hide()
        self._context, self._stop = context, Event()
        self._progress = 0, 0
        self._poll = QTimer(self, interval=POLL_MS)
        self._poll.timeout.connect(self._show_progress)
        context.closing.connect(self.stop)

    @property
    def busy(self) -> bool:
        return self._poll.isActive()

    def start(
        self,
        work: Callable[[Library, Report], Result],
        done: Callable[[Result], object],
        failed: Callable[[str], object],
    ) -> None:
        def finish(then: Callable[[Any], object], outcome: object) -> None:
            self._poll.stop()
            self.hide()
            self.busy_changed.emit()
            then(outcome)

        self._stop.clear()
        self._progress = 0, 0
        self._poll.start()
        self.busy_changed.emit()
        self._context.library.read(
            lambda library: work(library, self._report),
            lambda result: finish(done, result),
            lambda message: finish(failed, message),
        )

    def stop(self) -> None:
        self._stop.set()

    def _report(self, done: int, total: int) -> None:
        self._progress = done, total
        if self._stop.is_set():
            raise StoppedError("Stopped before the end.")

    def _show_progress(self) -> None:
        done, total = self._progress
        self.setMaximum(total)
        self.setValue(done)
        self.show()
