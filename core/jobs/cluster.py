"""Workers on a Dask cluster whose machines see the same files under the same paths."""

import logging
import multiprocessing
import os
import pickle
import threading
import time
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import Future
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import distributed

from twinsight.core.jobs.shards import Shards
from twinsight.core.jobs.workers import LocalWorkers, Workers
from twinsight.core.model.errors import TwinsightError

_CONNECT_SECONDS = 10
_FIRST_WORKER_SECONDS = 60
# How often the cluster's size is asked for, so that machines that join get work.
_RECOUNT_SECONDS = 5.0

_this_thread = threading.local()


class _Outcome(NamedTuple):
    """A task's own error travels as a value, so that Dask's errors can only be about the cluster."""

    result: Any = None
    error: Exception | None = None


class ClusterWorkers(Workers):
    """Dask runs a lost worker's tasks again elsewhere. No worker touches the library."""

    crashes = (*LocalWorkers.crashes, distributed.KilledWorker)

    def __init__(self, address: str, folders: Sequence[Path]) -> None:
        self._address = address
        self._folders = [str(folder) for folder in folders]
        self._client: Any = None
        self._shards: Shards | None = None
        self._counted = 0.0
        logging.getLogger("distributed").setLevel(logging.CRITICAL)

    def start(self) -> None:
        if self._client:
            return
        try:
            self._client = distributed.Client(self._address, timeout=_CONNECT_SECONDS, set_as_default=False)
            self._client.wait_for_workers(1, timeout=_FIRST_WORKER_SECONDS)
        except (OSError, ValueError, RuntimeError) as error:
            self.close()
            raise TwinsightError(f"Cannot use the Dask scheduler at {self._address}: {error}") from error
        self._require_same_files()

    def submit(self, task: Callable[[], Any], seconds: float) -> Future[Any]:
        self.start()
        future: Future[Any] = Future()
        try:
            if time.monotonic() - self._counted > _RECOUNT_SECONDS:
                self.count, self._counted = max(sum(self._client.nthreads().values()), 1), time.monotonic()
            remote = self._client.submit(_run_here, pickle.dumps(task), seconds, pure=False)
        except Exception as error:
            raise self._lost(error) from error
        remote.add_done_callback(partial(self._pass_on, future))
        return future

    def on_shards(self, tasks: Mapping[Path, Callable[[Path], Any]]) -> dict[Path, Any]:
        self.start()
        self._shards = self._shards or Shards(self._client)
        try:
            return self._shards.run(tasks)
        except Exception as error:
            raise self._lost(error) from error

    def close(self) -> None:
        if self._shards:
            self._shards.close()
            self._shards = None
        if self._client:
            self._client.close()
            self._client = None

    def _require_same_files(self) -> None:
        for folder in filter(os.path.exists, self._folders):
            for worker, seen in self._client.run(os.path.exists, folder, on_error="ignore").items():
                if not seen:
                    raise TwinsightError(f"The Dask worker at {worker} does not see {folder}.")

    def _pass_on(self, future: Future[Any], remote: Any) -> None:
        try:
            outcome = remote.result()
        except distributed.KilledWorker as error:
            outcome = _Outcome(error=error)
        except (
            BaseException
        ) as error:  # A cancelled Dask future raises asyncio's error, which is no Exception.
            outcome = _Outcome(error=self._lost(error))
        if outcome.error:
            future.set_exception(outcome.error)
        else:
            future.set_result(outcome.result)

    def _lost(self, error: BaseException) -> TwinsightError:
        return TwinsightError(f"The Dask cluster at {self._address} failed: {error!r}. Scan again to go on.")


def _run_here(task: bytes, seconds: float) -> _Outcome:
    """Each thread of a Dask worker decodes in a process of its own, with the limits of a local scan."""
    if not hasattr(_this_thread, "workers"):
        # Dask's workers are daemons, which may not have children. Ours end with their parent.
        multiprocessing.current_process().daemon = False
        _this_thread.workers = LocalWorkers(1)
    try:
        return _Outcome(_this_thread.workers.submit(pickle.loads(task), seconds).result())
    except Exception as error:
        return _Outcome(error=error)
