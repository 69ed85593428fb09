"""Worker processes on this machine. They import this module first, so it imports nothing heavy."""

import gc
import multiprocessing
import multiprocessing.connection
import os
import signal
import sys
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from concurrent.futures import Future
from concurrent.futures.process import BrokenProcessPool
from importlib import import_module
from pathlib import Path
from typing import Any, Self

import pebble

from twinsight.core.jobs.pool import Pool

# Room for two copies of the largest picture that is accepted. More would let one file stall a laptop.
MEMORY_LIMIT = 4 * 1024**3
_KEPT_BLOCK = 31 * 1024**2
_NICENESS = 10
_PRELOADED = "twinsight.core.signature.signing"
_BELOW_NORMAL_PRIORITY_CLASS = 0x4000
_THREAD_COUNTS = (
    "OMP_NUM_THREADS",
    "OPENBLAS_NUM_THREADS",
    "VECLIB_MAXIMUM_THREADS",
    "OPENCV_FOR_THREADS_NUM",
)


class Workers(ABC):
    """Somewhere to run tasks. A future fails with TimeoutError past its time, or with one of `crashes`."""

    count = 1
    crashes: tuple[type[Exception], ...] = ()

    @abstractmethod
    def start(self) -> None:
        """Get ready, since tasks are about to come."""

    @abstractmethod
    def submit(self, task: Callable[[], Any], seconds: float) -> Future[Any]: ...

    @abstractmethod
    def close(self) -> None:
        """Drop the tasks and let the workers go. They can be started again."""

    def on_shards(self, tasks: Mapping[Path, Callable[[Path], Any]]) -> dict[Path, Any]:
        """Run each task on another machine, with its copy of a file that never changes, and wait for them.

        The files are all the shards of one whole, whose name begins theirs, up to a dash.
        Tasks without a result are left to the caller: all of them, where there is only this machine.
        """
        return {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()


class InlineWorkers(Workers):
    """The calling thread itself: nothing to start, and no limit on time or memory."""

    def start(self) -> None:
        pass

    def submit(self, task: Callable[[], Any], seconds: float) -> Future[Any]:
        future: Future[Any] = Future()
        try:
            future.set_result(task())
        except Exception as error:
            future.set_exception(error)
        return future

    def close(self) -> None:
        pass


class LocalWorkers(Workers):
    """One process of low priority for each core, started when first needed."""

    crashes = (pebble.ProcessExpired, BrokenProcessPool)

    def __init__(self, count: int | None = None, niceness: int = _NICENESS) -> None:
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.count = count or cores or 1
        self._niceness = niceness
        self._pool: Pool | None = None

    def start(self) -> None:
        self._running()

    def submit(self, task: Callable[[], Any], seconds: float) -> Future[Any]:
        return self._running().schedule(task, timeout=seconds)

    def close(self) -> None:
        if self._pool:
            self._pool.stop()  # type: ignore[no-untyped-call]
            self._pool.join()
            self._pool = None

    def _running(self) -> Pool:
        # Asking starts a new pool. One stops being active when a worker is killed between tasks.
        while not (self._pool and self._pool.active):
            self.close()
            self._pool = Pool(self.count, _prepare, [self._niceness])
        return self._pool


def lower_priority(niceness: int) -> None:
    """Let this process yield to the window, and to whatever else the user is doing."""
    if sys.platform == "win32":
        import ctypes

        ctypes.windll.kernel32.SetPriorityClass(ctypes.c_void_p(-1), _BELOW_NORMAL_PRIORITY_CLASS)
    else:
        os.nice(niceness)


def _prepare(niceness: int) -> None:
    os.environ.update(dict.fromkeys(_THREAD_COUNTS, "1"))
    # pebble's own handler would wait for a decoder that hangs.
    signal.signal(signal.SIGTERM, signal.SIG_DFL)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    lower_priority(niceness)
    if sys.platform == "linux":
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_DATA)
        if soft == resource.RLIM_INFINITY or soft > MEMORY_LIMIT:
            resource.setrlimit(resource.RLIMIT_DATA, (MEMORY_LIMIT, hard))
    # glibc then keeps freed blocks up to this size, instead of having fresh pages cleared for each picture.
    bytes(_KEPT_BLOCK)
    # While the scan is still listing files. What the imports make stays, so no collection need look at it.
    gc.disable()
    import_module(_PRELOADED)
    gc.freeze()
    gc.enable()


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        multiprocessing.connection.wait([parent.sentinel])
        os._exit(1)
