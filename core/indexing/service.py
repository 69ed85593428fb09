"""The process that indexes behind a window, so that the two share no interpreter lock."""

import os
import signal
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from multiprocessing.connection import Connection
from pathlib import Path
from queue import Empty, SimpleQueue

from twinsight.core import log
from twinsight.core.grouping import originals
from twinsight.core.indexing import derived
from twinsight.core.indexing.hashing import hash_labelled
from twinsight.core.indexing.keeping_up import KeepingUp
from twinsight.core.indexing.messages import Check, Checked, Failed, Report, Request, Scan, Status, Switch
from twinsight.core.indexing.scanning import Scanner
from twinsight.core.jobs.progress import Cancelled, Job, Stage
from twinsight.core.jobs.workers import LocalWorkers, step_back
from twinsight.core.library.database import Library

# Behind the window and its pictures, and ahead of the workers that wait for it.
_NICENESS = 5
_REPORT_SECONDS = 0.05
_IDLE_SECONDS = 0.25
# While verdicts keep coming. Shorter loses fewer to a damaged disk, and copies the library more often.
_BACKUP_REST_SECONDS = 300.0
# After the window has gone: time to stop the workers and finish a small backup. Nothing is lost if it is not.
_FAREWELL_SECONDS = 3.0


class Service:
    """Scanning, upkeep and checks each have a thread, so that a long or paused scan holds up nothing."""

    def __init__(self, path: Path, window: Connection) -> None:
        self._path = path
        self._window = window
        self._job = Job()
        self._hashing = Job()
        self._over = threading.Event()
        self._scans: SimpleQueue[list[Path]] = SimpleQueue()
        self._checks: SimpleQueue[Check | None] = SimpleQueue()
        self._reports: SimpleQueue[Report] = SimpleQueue()

    def run(self) -> None:
        """Serve until the window closes its end, or dies."""
        signal.signal(signal.SIGINT, signal.SIG_IGN)
        step_back(_NICENESS)
        log.start()
        loops = self._scan, self._check, partial(self._follow, self._keep), partial(self._follow, self._hash)
        threads = [threading.Thread(target=self._guarded, args=(loop,), daemon=True) for loop in loops]
        for thread in threads:
            thread.start()
        with suppress(EOFError, OSError):
            self._converse()
        self._over.set()
        self._job.cancel()
        self._hashing.cancel()
        self._checks.put(None)
        end = time.monotonic() + _FAREWELL_SECONDS
        for thread in threads:
            thread.join(max(end - time.monotonic(), 0))
        if any(thread.is_alive() for thread in threads):
            os._exit(0)

    def _converse(self) -> None:
        told = Status()
        while True:
            if self._window.poll(_REPORT_SECONDS):
                self._obey(self._window.recv())
            while not self._reports.empty():
                self._window.send(self._reports.get())
            if (status := Status(self._job.progress, self._job.paused, self._job.revision)) != told:
                self._window.send(told := status)

    def _obey(self, request: Request) -> None:
        match request:
            case Scan(paths):
                self._scans.put(paths)
            case Check():
                self._checks.put(request)
            case Switch.PAUSE:
                self._job.pause()
            case Switch.RESUME:
                self._job.resume()
            case Switch.CANCEL:
                with suppress(Empty):
                    while True:
                        self._scans.get_nowait()
                self._job.cancel()

    def _guarded(self, work: Callable[[], object]) -> bool:
        """Whether the work got to its end. If not, the window hears why."""
        try:
            work()
        except Cancelled:
            return False
        except Exception as error:
            self._reports.put(Failed(log.explain(error)))
            return False
        return True

    def _scan(self) -> None:
        with Library(self._path) as library, LocalWorkers() as workers:
            keeping_up = KeepingUp(library, Scanner(library, workers, self._job))
            asked: list[Path] | None = None
            going = True

            def step() -> None:
                with library.explaining(), workers:
                    keeping_up.step(asked or ())

            with closing(keeping_up):
                while not (self._over.is_set() or library.read_only):
                    # After a cancel or an error, nothing is scanned until a person asks again.
                    if going or asked is not None:
                        going = self._guarded(step)
                    asked = self._next_scan()

    def _next_scan(self) -> list[Path] | None:
        try:
            return self._scans.get(timeout=_IDLE_SECONDS)
        except Empty:
            return None
        finally:
            self._job.reset()

    def _follow(self, react: Callable[[Library], None]) -> None:
        """React whenever another connection has written, and once more at the end."""
        with Library(self._path) as library, library.unsynced():
            seen, over = None, library.read_only
            while not over:
                over = self._over.wait(_IDLE_SECONDS)
                if seen != (seen := library.outside_changes) or over:
                    self._guarded(partial(library.explaining()(react), library))

    def _keep(self, library: Library) -> None:
        if self._job.progress.stage is Stage.IDLE:
            derived.refresh(library)
        else:
            originals.refresh(library)  # The scan rescores at its end, when the templates are complete.
        library.back_up(0 if self._over.is_set() else _BACKUP_REST_SECONDS)

    def _hash(self, library: Library) -> None:
        hash_labelled(library, self._hashing)

    def _check(self) -> None:
        with ExitStack() as opened:
            checker = None
            while asked := self._checks.get():
                from twinsight.core.indexing.checking import Checker

                try:
                    checker = checker or opened.enter_context(Checker(self._path, isolated=True))
                    self._reports.put(Checked(asked.path, checker.check(asked.path)))
                except Exception as error:
                    self._reports.put(Checked(asked.path, log.explain(error)))
