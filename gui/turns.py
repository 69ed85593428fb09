"""Key presses that come faster than the window can act on them."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

# How long a press may wait for its turn. By then it is more likely a second try than meant for the next pair.
PATIENCE_MS = 2000


class Turns(QObject):
    """Verdicts, moves and undos happen in the order pressed, each once the one before is on disk.

    A verdict also waits until its pair has been painted.
    """

    dropped = Signal(int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[tuple[Callable[[], object], bool]] = deque()
        self._held = self._running = False
        self.seen = False
        self._patience = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._patience.timeout.connect(self.drop)

    @property
    def idle(self) -> bool:
        return not self._waiting and not self._held

    def take(self, act: Callable[[], object], needs_sight: bool = False) -> None:
        self._waiting.append((act, needs_sight))
        self._run()

    def hold(self) -> None:
        """Let nothing else happen until `release`."""
        self._held = True

    def release(self) -> None:
        self._held = False
        self._run()

    def fail(self) -> None:
        """Release, without the presses that counted on success."""
        self.drop()
        self.release()

    def see(self) -> None:
        """The pair is on show, or there is none, in which case verdicts do nothing."""
        self.seen = True
        self._run()

    def drop(self) -> None:
        self._patience.stop()
        if count := len(self._waiting):
            self._waiting.clear()
            self.dropped.emit(count)

    def _run(self) -> None:
        if self._running:
            return
        self._running = True
        try:
            while self._waiting and not self._held and (self.seen or not self._waiting[0][1]):
                self._patience.stop()
                self._waiting.popleft()[0]()
        finally:
            self._running = False
        if self._waiting and not self._patience.isActive():
            self._patience.start()
