"""Long work in a child process, so that it shares no interpreter lock with a window.

The protocol of the pipe: the parent sends a Switch for the child's job, or a request of its own. The child
sends its job's Status whenever that changes, Failed after an error, or a report of its own. The parent ends
the work by closing its end, or by dying.
"""

import signal
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from enum import Enum, auto
from functools import partial
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any, NamedTuple, TypeVar

from twinsight.core import log
from twinsight.core.jobs.progress import Cancelled, Job, Progress
from twinsight.core.jobs.spawning import SPAWN
from twinsight.core.model.errors import TwinsightError

Result = TypeVar("Result")
_POLL_SECONDS = 0.05


class Switch(Enum):
    PAUSE = auto()
    RESUME = auto()
    CANCEL = auto()


class Status(NamedTuple):
    """A copy of a job's state."""

    progress: Progress = Progress()
    paused: bool = False
    revision: int = 0


class Failed(NamedTuple):
    message: str


class Parent:
    """The child's end of the pipe."""

    def __init__(self, pipe: Connection) -> None:
        self.job = Job()
        self._pipe = pipe
        self._reports: SimpleQueue[object] = SimpleQueue()

    def send(self, report: object) -> None:
        """From any thread."""
        self._reports.put(report)

    def attempt(self, work: Callable[[], object]) -> bool:
        """Whether the work got to its end. After an error, the parent is told why not."""
        try:
            work()
        except Cancelled:
            return False
        except Exception as error:
            self.send(Failed(log.explain(error)))
            return False
        return True

    def relay(self, on_request: Callable[[object], object] = lambda _: None) -> None:
        """Pass messages both ways until the parent has gone, then cancel the job."""
        job, told = self.job, Status()
        switches = {Switch.PAUSE: job.pause, Switch.RESUME: job.resume, Switch.CANCEL: job.cancel}
        with suppress(EOFError, OSError):
            while True:
                if self._pipe.poll(_POLL_SECONDS):
                    on_request(request := self._pipe.recv())
                    if isinstance(request, Switch):
                        switches[request]()
                while not self._reports.empty():
                    self._pipe.send(self._reports.get())
                if (status := Status(job.progress, job.paused, job.revision)) != told:
                    self._pipe.send(told := status)
        job.cancel()


@contextmanager
def child(serve: Callable[[Parent], object]) -> Iterator[Connection]:
    """Start a process that calls `serve`, which is pickled. Leaving closes the pipe and waits for its end."""
    ours, theirs = SPAWN.Pipe()
    process = SPAWN.Process(target=_main, args=(serve, theirs))
    with theirs:
        process.start()
    try:
        with ours:
            yield ours
    finally:
        process.join()


def run_in_process(work: Callable[..., Result], job: Job) -> Result:
    """Wait for `work(job=...)` in a child. `job` shows its progress, and cancels it."""
    try:
        with child(partial(_serve_once, work)) as pipe:
            while True:
                job.checkpoint()
                heard: Any = pipe.recv() if pipe.poll(_POLL_SECONDS) else Status(job.progress)
                if isinstance(heard, Failed):
                    raise TwinsightError(heard.message)
                if not isinstance(heard, Status):
                    result: Result = heard
                    return result
                job.progress = heard.progress
    except (EOFError, OSError) as error:
        raise TwinsightError("It stopped unexpectedly. Nothing is lost: try again.") from error


def _main(serve: Callable[[Parent], object], pipe: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log.start()
    serve(Parent(pipe))


def _serve_once(work: Callable[..., object], parent: Parent) -> None:
    threading.Thread(target=parent.attempt, args=[lambda: parent.send(work(job=parent.job))]).start()
    parent.relay()
