"""Running tasks on workers, and hearing how each went on the scan's own thread."""

import logging
import time
from collections.abc import Callable
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from twinsight.core.jobs.workers import Workers
from twinsight.core.model.errors import TwinsightError, UnreadableError

# A file gets this long, and longer as if it were read whole from a slow share. Less would refuse
# large files on a busy machine; more lets one that hangs hold up the rest.
BASE_SECONDS = 120.0
_SLOW_BYTES_A_SECOND = 10e6
# Tasks handed out for each worker: enough that none waits for the scan, few enough to pause soon.
_QUEUED_FOR_EACH = 3
_LOOK_UP_SECONDS = 0.05
# So long between two looks means that the machine slept, or the scan was suspended.
_ASLEEP_SECONDS = 10.0

_log = logging.getLogger(__name__)


class Task(NamedTuple):
    """`run` is pickled. `size` is how many bytes it may have to read."""

    run: Callable[[], Any]
    size: int = 0

    @property
    def seconds(self) -> float:
        return BASE_SECONDS + self.size / _SLOW_BYTES_A_SECOND


class _Started(NamedTuple):
    task: Task
    succeeded: Callable[[Any], None]
    failed: Callable[[UnreadableError], None]
    time: float
    second_try: bool = False


class Tasks:
    def __init__(self, workers: Workers) -> None:
        self.running = 0
        self._workers = workers
        self._looked = self._woke = time.time()
        self._ended: SimpleQueue[tuple[_Started, Future[Any]]] = SimpleQueue()

    @property
    def capacity(self) -> int:
        return _QUEUED_FOR_EACH * self._workers.count

    @property
    def has_room(self) -> bool:
        return self.running < self.capacity

    def start(
        self, task: Task, succeeded: Callable[[Any], None], failed: Callable[[UnreadableError], None]
    ) -> None:
        self._submit(_Started(task, succeeded, failed, time.time()))

    def result(self, task: Task) -> Any:
        """Run one task and wait for it."""
        outcome: Future[Any] = Future()
        self.start(task, outcome.set_result, outcome.set_exception)
        while not outcome.done():
            self.wait()
        return outcome.result()

    def poll(self) -> bool:
        """Call back for a task that has ended, if one has."""
        if ready := not self._ended.empty():
            self.wait()
        return ready

    def wait(self) -> None:
        """Call back for the next task to end. Returns soon even if none does, so that a cancel is seen."""
        ended = None
        with suppress(Empty):
            ended = self._ended.get(timeout=_LOOK_UP_SECONDS)
        looked, self._looked = self._looked, time.time()
        if self._looked - looked > _ASLEEP_SECONDS:
            self._woke = self._looked
        if ended is None:
            return
        started, future = ended
        self.running -= 1
        if (error := future.exception()) is None:
            started.succeeded(future.result())
        elif isinstance(error, self._workers.crashes) and not started.second_try:
            # The worker may have been killed from outside, through no fault of this file.
            self._submit(started._replace(second_try=True))
        elif isinstance(error, TimeoutError) and started.time < self._woke:
            self._submit(started._replace(time=time.time()))
        else:
            started.failed(self._explain(error, started.task))

    def _submit(self, started: _Started) -> None:
        self.running += 1
        future = self._workers.submit(started.task.run, started.task.seconds)
        future.add_done_callback(lambda ended: self._ended.put((started, ended)))

    def _explain(self, error: BaseException, task: Task) -> UnreadableError:
        if isinstance(error, UnreadableError):
            return error
        # These two are no fault of a file's, and end the scan.
        if isinstance(error, TwinsightError):
            raise error
        if isinstance(error, BrokenProcessPool):
            raise TwinsightError("The worker processes keep dying. Is the machine out of memory?") from error
        if isinstance(error, self._workers.crashes):
            return UnreadableError("It crashed its decoder, twice. It is probably damaged.")
        if isinstance(error, TimeoutError):
            return UnreadableError(f"Reading it took longer than its limit of {task.seconds:.0f} seconds.")
        if isinstance(error, MemoryError):
            return UnreadableError("Reading it takes more memory than one file may have.")
        _log.error("A worker failed on %.500r", task.run, exc_info=error)
        return UnreadableError(f"It could not be read: {type(error).__name__}: {error}")
