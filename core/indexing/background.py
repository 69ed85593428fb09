"""A window's end of its indexing process."""

import atexit
import threading
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import SimpleQueue

from twinsight.core.indexing.messages import Report, Request
from twinsight.core.jobs.process import Failed, Parent, Status, child

_POLL_SECONDS = 0.02


class Background:
    """The first request starts the process, which scans the library's folders and then watches them.

    No call waits. `hear` is called on another thread, at most about twenty times a second.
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
        while (first := self._requests.get()) and not self._closed:
            with child(partial(_serve, self._path)) as service, suppress(EOFError, OSError):
                service.send(first)
                while not self._closed:
                    while not self._requests.empty() and (request := self._requests.get()):
                        service.send(request)
                    if service.poll(_POLL_SECONDS) and not self._closed:
                        self._hear(service.recv())
            if self._closed:
                return
            self._hear(Status())
            self._hear(Failed("Indexing stopped unexpectedly. Nothing is lost: Rescan goes on from there."))


def _serve(path: Path, window: Parent) -> None:
    from twinsight.core.indexing.service import Service

    Service(path, window).run()
