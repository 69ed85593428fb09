"""Running tasks on workers: results in order, with time limits, and a second try after a crash."""

import logging
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from contextlib import suppress
from dataclasses import dataclass
from queue import Empty, SimpleQueue
from typing import Any, Generic, NamedTuple, TypeVar

from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.workers import Workers
from twinsight.core.model.errors import TwinsightError, UnreadableError

Item = TypeVar("Item")
Result = TypeVar("Result")

# A file gets this long, and longer as if it were read whole from a slow share. Less would refuse
# large files on a busy machine; more lets one that hangs hold up the rest.
BASE_SECONDS = 120.0
_SLOW_BYTES_A_SECOND = 10e6
# Tasks handed out for each worker: enough that none is idle, few enough to pause soon.
_QUEUED_FOR_EACH = 3
# Results held in memory while an earlier task is slow.
_MOST_AHEAD = 512
# While the workers are busy, results are passed on in bursts this far apart. Handling them one after the
# other costs less, from warm processor caches, and shows them a little later.
_BURST_SECONDS = 0.25
_POLL_SECONDS = 0.05
# So long between two polls means that the machine slept, or the process was suspended.
_ASLEEP_SECONDS = 10.0


@dataclass(frozen=True, slots=True)
class Task(Generic[Result]):
    """`run` is pickled. `size` is how many bytes it may have to read, which sets its time limit."""

    run: Callable[[], Result]
    size: int = 0

    @property
    def seconds(self) -> float:
        return BASE_SECONDS + self.size / _SLOW_BYTES_A_SECOND


def run_in_order(
    workers: Workers, tasks: Iterable[Task[Result]], job: Job
) -> Iterator[Result | UnreadableError]:
    """Each task's result, or the reason why it failed. One that crashes or hangs its worker fails alone."""
    for _, future in Runner(workers, job).in_order(tasks, lambda task: task):
        try:
            yield future.result()
        except UnreadableError as error:
            yield error


class _Attempt(NamedTuple):
    task: Task[Any]
    outcome: Future[Any]
    started: float
    crashed_before: bool = False


class Runner:
    """Use it from one thread. Its futures end only within its own calls, and fail with UnreadableError."""

    def __init__(self, workers: Workers, job: Job) -> None:
        self._workers = workers
        self._job = job
        self._running = 0
        self._polled = self._woke = time.time()
        self._ended: SimpleQueue[tuple[_Attempt, Future[Any]]] = SimpleQueue()

    @property
    def capacity(self) -> int:
        return _QUEUED_FOR_EACH * self._workers.count

    @property
    def has_room(self) -> bool:
        return self._running < self.capacity

    def submit(self, task: Task[Result] | None) -> Future[Any]:
        """No task gives a result of None."""
        outcome: Future[Any] = Future()
        if task:
            self._start(_Attempt(task, outcome, time.time()))
        else:
            outcome.set_result(None)
        return outcome

    def result(self, task: Task[Result]) -> Result:
        """Run one task and wait for it."""
        outcome: Future[Result] = self.submit(task)
        while not outcome.done():
            self.poll()
        return outcome.result()

    def in_order(
        self,
        items: Iterable[Item],
        task_for: Callable[[Item], Task[Any] | None],
        meanwhile: Callable[[bool], object] = lambda _: None,
    ) -> Iterator[tuple[Item, Future[Any]]]:
        """Each item with the ended future of its task, in the items' order, while later tasks run ahead.

        `meanwhile` is called often and may submit other tasks. It is told whether no item could be started.
        """
        upcoming = iter(items)
        ahead: deque[tuple[Item, Future[Any]]] = deque()
        item, began, next_burst = next(upcoming, None), time.monotonic(), 0.0
        while item is not None or ahead:
            self.poll(wait=False)
            held_up = True
            if item is not None and self.has_room and len(ahead) < _MOST_AHEAD:
                ahead.append((item, self.submit(task_for(item))))
                item, held_up = next(upcoming, None), False
            meanwhile(held_up)
            if item is None or self.has_room or time.monotonic() >= next_burst:
                if ahead and ahead[0][1].done():
                    yield ahead.popleft()
                    continue
                now = time.monotonic()
                next_burst = now + min(_BURST_SECONDS, (now - began) / 10)  # The first results come at once.
            if held_up:
                self.poll()

    def poll(self, wait: bool = True) -> None:
        """Heed the job, and end the future of one task that has ended. It waits only a moment for one."""
        self._job.checkpoint()
        ended = None
        with suppress(Empty):
            ended = self._ended.get(wait, _POLL_SECONDS)
        before, self._polled = self._polled, time.time()
        if self._polled - before > _ASLEEP_SECONDS:
            self._woke = self._polled
        if ended is None:
            return
        attempt, future = ended
        self._running -= 1
        if (error := future.exception()) is None:
            attempt.outcome.set_result(future.result())
        elif isinstance(error, self._workers.crashes) and not attempt.crashed_before:
            # The worker may have been killed from outside, through no fault of this file.
            self._start(attempt._replace(crashed_before=True))
        elif isinstance(error, TimeoutError) and attempt.started < self._woke:
            self._start(attempt._replace(started=time.time()))
        else:
            attempt.outcome.set_exception(self._explain(error, attempt.task))

    def _start(self, attempt: _Attempt) -> None:
        self._running += 1
        future = self._workers.submit(attempt.task.run, attempt.task.seconds)
        future.add_done_callback(lambda ended: self._ended.put((attempt, ended)))

    def _explain(self, error: BaseException, task: Task[Any]) -> UnreadableError:
        if isinstance(error, UnreadableError):
            return error
        # These two are no fault of the file, so they end the whole job.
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
        logging.getLogger(__name__).error("A worker failed on %.500r", task.run, exc_info=error)
        return UnreadableError(f"It could not be read: {type(error).__name__}: {error}")
