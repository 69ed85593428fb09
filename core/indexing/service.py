"""The process that indexes behind a window, so that the two share no interpreter lock."""

import os
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue

from twinsight.core import log
from twinsight.core.grouping import originals
from twinsight.core.indexing import derived
from twinsight.core.indexing.hashing import hash_labelled
from twinsight.core.indexing.messages import Check, Checked, Scan
from twinsight.core.indexing.scanning import Scanner
from twinsight.core.indexing.watching import Watcher
from twinsight.core.jobs.process import Parent, Switch
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.jobs.workers import LocalWorkers, lower_priority
from twinsight.core.library.database import Library

# Behind the window and its pictures, and ahead of the workers that wait for it.
_NICENESS = 5
_IDLE_SECONDS = 0.25
# While verdicts keep coming. Shorter loses fewer to a damaged disk, and copies the library more often.
_BACKUP_REST_SECONDS = 300.0
# After the window has gone: time to stop the workers and finish a small backup. Nothing is lost if it is not.
_EXIT_SECONDS = 3.0


class Service:
    """Scanning, upkeep and checks each have a thread, so that a long or paused scan holds up nothing."""

    def __init__(self, path: Path, window: Parent) -> None:
        self._path = path
        self._window = window
        self._job = window.job
        self._hashing = Job()
        self._over = threading.Event()
        self._scans: SimpleQueue[list[Path]] = SimpleQueue()
        self._checks: SimpleQueue[Check | None] = SimpleQueue()

    def run(self) -> None:
        """Serve until the window closes its end, or dies."""
        lower_priority(_NICENESS)
        loops = (
            self._scan,
            self._check,
            partial(self._after_writes, self._refresh_and_back_up),
            partial(self._after_writes, self._hash),
        )
        threads = [threading.Thread(target=self._window.attempt, args=(loop,), daemon=True) for loop in loops]
        for thread in threads:
            thread.start()
        self._window.relay(self._take)
        self._over.set()
        self._job.cancel()
        self._hashing.cancel()
        self._checks.put(None)
        end = time.monotonic() + _EXIT_SECONDS
        for thread in threads:
            thread.join(max(end - time.monotonic(), 0))
        if any(thread.is_alive() for thread in threads):
            os._exit(0)

    def _take(self, request: object) -> None:
        match request:
            case Scan(paths):
                self._scans.put(paths)
            case Check():
                self._checks.put(request)
            case Switch.CANCEL:
                with suppress(Empty):
                    while True:
                        self._scans.get_nowait()

    def _scan(self) -> None:
        with Library(self._path) as library, LocalWorkers() as workers:
            watcher = Watcher(library, Scanner(library, workers, self._job))
            asked: list[Path] | None = None
            going = True

            def step() -> None:
                with library.explaining(), workers:
                    watcher.step(asked or ())

            with closing(watcher):
                while not (self._over.is_set() or library.read_only):
                    # After a cancel or an error, nothing is scanned until a person asks again.
                    if going or asked is not None:
                        going = self._window.attempt(step)
                    asked = self._next_scan()

    def _next_scan(self) -> list[Path] | None:
        try:
            return self._scans.get(timeout=_IDLE_SECONDS)
        except Empty:
            return None
        finally:
            self._job.reset()

    def _after_writes(self, react: Callable[[Library], None]) -> None:
        """React whenever another connection has written, and once more at the end."""
        with Library(self._path) as library, library.unsynced():
            seen, over = None, library.read_only
            while not over:
                over = self._over.wait(_IDLE_SECONDS)
                if seen != (seen := library.outside_changes) or over:
                    self._window.attempt(partial(library.explaining()(react), library))

    def _refresh_and_back_up(self, library: Library) -> None:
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
                    self._window.send(Checked(asked.path, checker.check(asked.path)))
                except Exception as error:
                    self._window.send(Checked(asked.path, log.explain(error)))
