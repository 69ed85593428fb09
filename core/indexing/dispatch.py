"""Keeping the workers busy with reading and comparing, until nothing is left of either."""

import time
from functools import partial

from twinsight.core.grouping import originals
from twinsight.core.indexing.comparing import Comparisons, Results
from twinsight.core.indexing.line import Line
from twinsight.core.indexing.pairing import Pairing
from twinsight.core.indexing.tasks import Task, Tasks
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.library import files
from twinsight.core.library.database import Library
from twinsight.core.model.errors import UnreadableError

# While files wait to be read, one task in this many may be a comparison. Fewer would show pairs
# sooner, and decode more for candidates that a later file would have settled.
_ONE_COMPARISON_IN = 4
# Comparisons are watched for a hang as if they read this much.
_COMPARISON_BYTES = 2 * 10**9
# Seconds. More often keeps `duplicate_of` fresher for readers, and works the same files out more times.
_REFRESH_EVERY, _REFRESH_FOR = 2.0, 0.1
# Seconds. Files taken in one after the other cost less, from warm processor caches, and show a little later.
_BURST_EVERY = 0.25


class Dispatch:
    def __init__(self, library: Library, job: Job, tasks: Tasks, pairing: Pairing) -> None:
        self._library = library
        self._job = job
        self._tasks = tasks
        self._pairing = pairing
        self._comparing = 0
        self._changes = library.changes
        self._refreshed = self._next_burst = time.monotonic()

    def read(self, line: Line, total: int) -> None:
        """Take every file in. Comparisons may still be running afterwards."""
        tasks = self._tasks
        self._job.begin(Stage.READING, total)
        while not line.empty:
            self._report(line.served)
            # One of each in turn, so that neither the workers nor the library wait for a backlog.
            if not any([tasks.poll(), tasks.has_room and self._start_one(line), self._serve(line)]):
                tasks.wait()

    def compare(self) -> None:
        tasks, pairing, done = self._tasks, self._pairing, 0
        self._job.begin(Stage.COMPARING, pairing.pending)
        while True:
            before = pairing.pending
            self._report(done, done + before)
            if not (tasks.has_room and self._start_comparing()):
                if not tasks.running:
                    break
                tasks.wait()
            done += max(before - pairing.pending, 0)
        pairing.finish()
        self._report(done)

    def _serve(self, line: Line) -> bool:
        """While the workers have their fill, files get their turns in bursts."""
        if time.monotonic() < self._next_burst and not self._tasks.has_room:
            return False
        if not (served := line.serve()):
            self._next_burst = time.monotonic() + _BURST_EVERY
        return served

    def _start_one(self, line: Line) -> bool:
        share = max(self._tasks.capacity // _ONE_COMPARISON_IN, 1)
        return (
            (self._comparing < share and self._start_comparing()) or line.admit() or self._start_comparing()
        )

    def _start_comparing(self) -> bool:
        if (task := self._pairing.next_task(self._tasks.capacity)) is None:
            return False
        self._comparing += 1
        self._tasks.start(
            Task(task, _COMPARISON_BYTES), partial(self._accept, task), partial(self._fail, task)
        )
        return True

    def _accept(self, task: Comparisons, results: Results) -> None:
        """A content may have lost its file meanwhile, to an edit in place or a clean-up."""
        self._comparing -= 1
        held = files.first_of(self._library, {content_id for key in results for content_id in key}).keys()
        self._pairing.accept(task, {key: found for key, found in results.items() if held >= set(key)})

    def _fail(self, task: Comparisons, error: UnreadableError) -> None:
        self._comparing -= 1
        self._pairing.fail(task, str(error))

    def _report(self, done: int, total: int | None = None) -> None:
        """Tell the job how far the scan is, and heed it."""
        if self._changes != self._library.changes:
            self._changes = self._library.changes
            self._job.note_change()
        if time.monotonic() - self._refreshed > _REFRESH_EVERY:
            originals.refresh(self._library, _REFRESH_FOR)
            self._refreshed = time.monotonic()
        self._job.advance(done, total)
