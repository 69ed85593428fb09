"""Long work on a library in a process of its own, so that it shares no interpreter lock with a window."""

import multiprocessing
import signal
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from typing import TypeVar

from twinsight.core import log
from twinsight.core.jobs.progress import Cancelled, Job, Progress
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError

Result = TypeVar("Result")
_REPORT_SECONDS = 0.05


def run_apart(library: Library, work: Callable[..., Result], job: Job) -> Result:
    """Wait for `work(library, job=job)`, which is pickled. `job` shows its progress, and cancels it."""
    spawn = multiprocessing.get_context("spawn")
    ours, theirs = spawn.Pipe()
    process = spawn.Process(target=_serve, args=(library.path, work, theirs), name="import")
    with theirs:
        process.start()
    try:
        with ours:
            while isinstance(heard := ours.recv(), Progress):
                job.progress = heard
                job.checkpoint()
    except (EOFError, OSError) as error:
        raise TwinsightError("It stopped unexpectedly. Nothing is lost: try again.") from error
    finally:
        process.join()
    if isinstance(heard, TwinsightError):
        raise heard
    result: Result = heard
    return result


def _serve(path: Path, work: Callable[..., object], caller: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    log.start()
    job, over = Job(), threading.Event()

    def report() -> None:
        try:
            while not over.wait(_REPORT_SECONDS):
                caller.send(job.progress)
        except OSError:  # The caller has cancelled, or died.
            job.cancel()

    reporter = threading.Thread(target=report, daemon=True)
    reporter.start()
    try:
        with Library(path) as library:
            outcome = work(library, job=job)
    except Cancelled:
        return
    except Exception as error:
        outcome = TwinsightError(log.explain(error))
    over.set()
    reporter.join()
    with suppress(OSError):
        caller.send(outcome)
