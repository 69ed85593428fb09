"""A window's end of its indexing process. No call waits."""

import atexit
import multiprocessing
import threading
from collections.abc import Callable
from contextlib import suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue

from twinsight.core.indexing.messages import Failed, Report, Request, Status

_POLL_SECONDS = 0.02


class Background:
    """The first request starts the process, which scans the library's folders and then watches them.

    `hear` is called on another thread, at most about twenty times a second.
    """

    def __init__(self, path: Path, hear: Callable[[Report], object]) -> None:
        self._path = path
        self._hear = hear
        self._requests: SimpleQueue[Request | None] = SimpleQueue()
        self._closed = False
        self._thread = threading.Thread(target=self._run, name="indexing", daemon=True)
        self._thread.start()
        atexit.register(self.close)  # Python waits for the process when it exits.

    def ask(self, request: Request) -> None:
        self._requests.put(request)

    def close(self) -> None:
        """The process ends by itself soon after."""
        self._closed = True
        self._requests.put(None)

    def _run(self) -> None:
        spawn = multiprocessing.get_context("spawn")
        while (first := self._requests.get()) and not self._closed:
            ours, theirs = spawn.Pipe()
            process = spawn.Process(target=_serve, args=(self._path, theirs), name="indexing")
            with theirs:
                process.start()
            with ours, suppress(EOFError, OSError):
                ours.send(first)
                self._converse(ours)
            process.join()
            if self._closed:
                return
            self._hear(Status())
            self._hear(Failed("Indexing stopped unexpectedly. Nothing is lost: Rescan goes on from there."))

    def _converse(self, service: Connection) -> None:
        while not self._closed:
            while not self._requests.empty() and (request := self._requests.get()):
                service.send(request)
            if service.poll(_POLL_SECONDS) and not self._closed:
                self._hear(service.recv())


def _serve(path: Path, window: Connection) -> None:
    from twinsight.core.indexing.service import Service

    Service(path, window).run()
