"""Key presses that come faster than the window can act on them."""

from collections import deque
from collections.abc import Callable

from PySide6.QtCore import QObject, QTimer, Signal

# A press that has waited this long is dropped: it is probably a repeat, and not meant for the next pair.
PATIENCE_MS = 2000


class KeyQueue(QObject):
    """Verdicts, moves and undos happen in the order pressed, each once the one before is on disk.

    A verdict also waits until its pair has been painted.
    """

    dropped = Signal(int)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._waiting: deque[tuple[Callable[[], object], bool]] = deque()
        self._held, self._running = 0, False
        self.pair_shown = False
        self._timeout = QTimer(self, singleShot=True, interval=PATIENCE_MS)
        self._timeout.timeout.connect(self.drop)

    @property
    def idle(self) -> bool:
        return not self._waiting and not self._held

    def add(self, act: Callable[[], object], needs_pair: bool = False) -> None:
        self._waiting.append((act, needs_pair))
        self._run()

    def hold(self) -> None:
        """Let nothing else happen until each `hold` has had its `release`."""
        self._held += 1

    def release(self) -> None:
        self._held -= 1
        self._run()

    def fail(self) -> None:
        """Release after a failed write, and drop the presses that were waiting for it."""
        self.drop()
        self.release()

    def mark_shown(self) -> None:
        """The pair is on show, or there is none, in which case verdicts do nothing."""
        self.pair_shown = True
        self._run()

    def drop(self) -> None:
        self._timeout.stop()
        if count := len(self._waiting):
            self._waiting.clear()
            self.dropped.emit(count)

    def _run(self) -> None:
        if self._running:
            return
        self._running = True
        try:
            while self._waiting and not self._held and (self.pair_shown or not self._waiting[0][1]):
                self._timeout.stop()
                self._waiting.popleft()[0]()
        finally:
            self._running = False
        if self._waiting and not self._timeout.isActive():
            self._timeout.start()
