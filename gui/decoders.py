"""Worker processes that decode for the window, so that no file can stall or crash it."""

import logging
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from functools import partial
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtGui import QImage

from twinsight.core.jobs.workers import LocalWorkers
from twinsight.core.media.requests import ScreenImage
from twinsight.core.model.errors import TwinsightError

Result = TypeVar("Result")

DECODE_SECONDS = 60
# Below the window, which must stay fluid, and above a scan, which can wait for the pair on show.
NICENESS = 5


def to_image(image: ScreenImage) -> QImage:
    """The image keeps the bytes alive, and does not copy them."""
    return QImage(image.pixels, image.width, image.height, QImage.Format.Format_RGB32)


class Decoders(QObject):
    """Calls `done(result)` or `failed(reason)` on the window's thread. Tasks start in order."""

    _arrived = Signal(object)

    def __init__(self, count: int) -> None:
        super().__init__()
        self._workers = LocalWorkers(count, NICENESS)
        # The first task starts the processes, which takes too long for the window's thread.
        self._sender = ThreadPoolExecutor(1, "decoder requests")
        self._closed = False
        self._arrived.connect(self._deliver, Qt.ConnectionType.QueuedConnection)

    def start(self) -> None:
        """Start the processes now, so that the first task does not wait for them."""
        self._sender.submit(self._workers.start)

    def run(
        self,
        task: Callable[[], Result],
        done: Callable[[Result], object] | None = None,
        failed: Callable[[str], object] | None = None,
    ) -> None:
        def send() -> None:
            self._workers.submit(task, DECODE_SECONDS).add_done_callback(partial(self._receive, done, failed))

        if not self._closed:
            self._sender.submit(send)

    def close(self) -> None:
        self._closed = True
        self._sender.shutdown(cancel_futures=True)
        self._workers.close()

    def _receive(self, done: object, failed: object, future: Future[Any]) -> None:
        try:
            answer = done, future.result()
        except TwinsightError as error:
            answer = failed, str(error)
        except (*self._workers.crashes, TimeoutError):
            answer = failed, "It crashes or hangs the decoder."
        except Exception:
            logging.getLogger(__name__).exception("A decoder failed")
            answer = failed, "It cannot be decoded."
        if not self._closed:
            self._arrived.emit(answer)

    def _deliver(self, answer: tuple[Callable[[Any], object] | None, object]) -> None:
        call, value = answer
        if call:
            call(value)
