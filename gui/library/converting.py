"""What is shown while a library of an earlier version is converted."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer, Signal
from PySide6.QtWidgets import QDialog, QProgressBar

from twinsight.core.library.database import CONVERTING
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Threshold
from twinsight.gui.open_library import read_thresholds
from twinsight.gui.theme import MARGIN
from twinsight.gui.widgets.controls import column
from twinsight.gui.widgets.empty import EmptyState

# A small library is converted within this time, and no dialog flashes up for it.
DELAY_MS = 300


class ConversionNotice(QDialog):
    """It shows itself if `read`, called on another thread, has a long conversion to do."""

    _began, _ended = Signal(), Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setWindowTitle("Converting the library — Twinsight")
        self.words = EmptyState("library", "Converting the library…", CONVERTING)
        self.setLayout(column(self.words, QProgressBar(maximum=0, textVisible=False), margin=MARGIN))
        self.resize(540, 280)
        self._delay = QTimer(self, singleShot=True, interval=DELAY_MS)
        self._delay.timeout.connect(self.show)
        self._began.connect(self._delay.start)
        self._ended.connect(self._end)

    def read(self, path: Path) -> dict[Kind, Threshold]:
        try:
            return read_thresholds(path, self._began.emit)
        finally:
            self._ended.emit()

    def wait_for(self, path: Path) -> dict[Kind, Threshold]:
        """`read`, for the window's thread while there is no window yet."""
        loop = QEventLoop()
        self._ended.connect(loop.quit, Qt.ConnectionType.QueuedConnection)
        with ThreadPoolExecutor(1) as thread:
            reading = thread.submit(self.read, path)
            loop.exec()
        return reading.result()

    def _end(self) -> None:
        self._delay.stop()
        self.hide()

    def reject(self) -> None:
        """A conversion is one transaction, and cannot be left halfway."""
