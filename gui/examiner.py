"""Examining the files that are on show: their inventories, and which was made from which."""

from collections.abc import Callable
from contextlib import suppress
from threading import Lock

from twinsight.core.jobs.progress import Cancelled, Job
from twinsight.core.jobs.workers import LocalWorkers, Workers
from twinsight.core.library.database import Library
from twinsight.gui.open_library import OpenLibrary


class Examiner:
    """One worker of its own, so that no picture waits for it. Each request cancels the one before."""

    def __init__(self) -> None:
        self._workers, self._lock, self._job = LocalWorkers(1), Lock(), Job()

    def ask(
        self,
        library: OpenLibrary,
        work: Callable[[Library, Workers, Job], object],
        done: Callable[[], object],
    ) -> None:
        """`done` follows unless it was cancelled. A failure leaves the screen with what it knew."""
        self.cancel()
        job = self._job = Job()

        def run(opened: Library) -> None:
            with self._lock, suppress(Cancelled):
                job.checkpoint()
                work(opened, self._workers, job)

        library.read(run, lambda _: None if job.cancelled else done(), lambda _: None, slot=self)

    def cancel(self) -> None:
        self._job.cancel()

    def close(self) -> None:
        self.cancel()
        with self._lock:
            self._workers.close()
