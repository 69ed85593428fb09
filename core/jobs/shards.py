"""Files that never change, shared out among a Dask cluster's workers, and tasks that run where they are.

A worker keeps its copies in its scratch folder until it ends, so a later scan sends only what is new. The
tasks go straight to the workers, since in Dask's queue they would wait for the decoding.
"""

import asyncio
import logging
import pickle
import secrets
from collections import Counter
from collections.abc import Callable, Collection, Mapping
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import Any

from twinsight.core.model.files import private_opener

_SENT_AT_ONCE = 8 << 20
# Workers that are sent a copy at the same time, each with one block in memory, and that are asked at once.
_SENDING, _ASKING = 4, 64
# A worker that takes longer is taken for lost, until the scan's next connection.
_SECONDS = 120
# So is one whose copies have failed this often, or else they would be sent again for every task.
_MOST_FAULTS = 3


class Shards:
    def __init__(self, client: Any) -> None:
        self._client = client
        self._pool = ThreadPoolExecutor(_ASKING)
        self._holders: dict[Path, str] = {}
        self._shared: tuple[set[Path], set[str]] = set(), set()
        self._faults = Counter[str]()

    def run(self, tasks: Mapping[Path, Callable[[Path], Any]]) -> dict[Path, Any]:
        """A task that fails, or whose worker is lost, has no result. Its file is sent anew for the next."""
        workers = {worker for worker in self._client.nthreads() if self._faults[worker] < _MOST_FAULTS}
        if self._shared != (set(tasks), workers) or self._holders.keys() != tasks.keys():
            self._share(tasks.keys(), workers)
            self._shared = set(tasks), workers
        asked: dict[str, dict[str, Callable[[Path], Any]]] = {}
        for path, worker in self._holders.items():
            asked.setdefault(worker, {})[path.name] = tasks[path]
        results: dict[str, Any] = {}
        for answer in self._pool.map(lambda each: self._ask(each, partial(_run, asked[each])), asked):
            results |= answer or {}
        self._faults.update({worker for path, worker in self._holders.items() if path.name not in results})
        self._holders = {path: worker for path, worker in self._holders.items() if path.name in results}
        return {path: results[path.name] for path in self._holders}

    def close(self) -> None:
        self._pool.shutdown(wait=False, cancel_futures=True)

    def _share(self, paths: Collection[Path], workers: set[str]) -> None:
        """Each worker keeps what it has, up to its share. The rest goes to those that have the fewest."""
        self._holders, free = {}, {path.name: path for path in sorted(paths)}
        wholes, counts = {name.partition("-")[0] for name in free}, dict[str, int]()
        for number, worker in enumerate(sorted(workers)):
            # So that shares differ by at most one file.
            room = (len(paths) + len(workers) - 1 - number) // len(workers)
            if (kept := self._ask(worker, partial(_keep, wholes, list(free), room))) is not None:
                self._holders |= {free.pop(name): worker for name in kept}
                counts[worker] = len(kept)
        wanted = {}
        for path in free.values() if counts else ():
            wanted[path] = min(counts, key=counts.__getitem__)
            counts[wanted[path]] += 1
        with ThreadPoolExecutor(_SENDING) as senders:
            sent = list(senders.map(self._send, wanted, wanted.values()))
        self._holders |= {path: wanted[path] for path, whole in zip(wanted, sent, strict=True) if whole}

    def _send(self, path: Path, worker: str) -> bool:
        unfinished = f"{path.name}.{secrets.token_hex(4)}"
        with suppress(OSError), path.open("rb") as file:
            while block := file.read(_SENT_AT_ONCE):
                if not self._ask(worker, partial(_append, unfinished, block)):
                    return False
            return bool(self._ask(worker, partial(_finish, unfinished, path.name)))
        return False

    def _ask(self, worker: str, work: Callable[[Path], Any]) -> Any:
        """What `work` gives for that worker's folder, or None if it fails."""
        if self._faults[worker] >= _MOST_FAULTS:
            return None
        try:
            message = pickle.dumps(work)
            return self._client.run(_in_folder, message, workers=[worker], callback_timeout=_SECONDS)[worker]
        except Exception as error:
            logging.getLogger(__name__).warning("The Dask worker at %s gets no shards: %r", worker, error)
            self._faults[worker] = _MOST_FAULTS
            return None


async def _in_folder(work: bytes, dask_worker: Any) -> Any:
    """On a thread, so that the worker goes on answering its scheduler."""
    folder = Path(dask_worker.local_directory, "twinsight")
    folder.mkdir(exist_ok=True, mode=0o700)
    return await asyncio.to_thread(lambda: pickle.loads(work)(folder))


def _keep(wholes: set[str], wanted: list[str], room: int, folder: Path) -> list[str]:
    """Keep up to so many of the wanted copies, and delete all others of these wholes."""
    kept = [name for name in wanted if (folder / name).exists()][:room]
    for path in folder.iterdir():
        if path.name.partition("-")[0] in wholes and path.name not in kept:
            path.unlink(missing_ok=True)
    return kept


def _append(name: str, block: bytes, folder: Path) -> int:
    with open(folder / name, "ab", opener=private_opener) as file:
        return file.write(block)


def _finish(unfinished: str, name: str, folder: Path) -> bool:
    (folder / unfinished).replace(folder / name)
    return True


def _run(tasks: Mapping[str, Callable[[Path], Any]], folder: Path) -> dict[str, Any]:
    results = {}
    for name, task in tasks.items():
        try:
            results[name] = task(folder / name)
        except Exception:  # The caller does it again on the original, and then sees any error of its own.
            (folder / name).unlink(missing_ok=True)
    return results
