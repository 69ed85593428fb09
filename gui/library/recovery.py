"""The offer to restore a damaged library."""

from concurrent.futures import Future, ThreadPoolExecutor
from pathlib import Path

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDialog, QWidget

from twinsight.core.library.recovery import Recovered, recover
from twinsight.core.model.errors import TwinsightError
from twinsight.gui import wording
from twinsight.gui.theme import MARGIN
from twinsight.gui.widgets.controls import button, column
from twinsight.gui.widgets.empty import EmptyState


class RestoreOffer(QDialog):
    """Accepted once the library can be opened again."""

    _ended = Signal(object)

    def __init__(self, path: Path, parent: QWidget | None = None) -> None:
        super().__init__(parent)
        self._path = path
        self.setWindowTitle("Damaged library — Twinsight")
        self.restore = button("Restore the latest backup", self._restore, primary=True)
        self._leave = button("Not now", self.reject)
        self.go_on = button("Open it", self.accept, primary=True)
        self.words = EmptyState(
            "warning",
            "This library is damaged",
            f"{wording.shown(path)} can be restored from its latest backup, with the later work that can"
            " still be read. The damaged file is kept beside it, and your media is not touched.",
            self.restore,
            self._leave,
            self.go_on,
        )
        self.setLayout(column(self.words, margin=MARGIN))
        self.go_on.hide()
        self.resize(540, 340)
        self._ended.connect(self._end, Qt.ConnectionType.QueuedConnection)

    def _restore(self) -> None:
        self.restore.setEnabled(False)
        self._leave.setEnabled(False)
        self.words.heading.setText("Restoring…")
        thread = ThreadPoolExecutor(1)
        thread.submit(recover, self._path).add_done_callback(self._ended.emit)
        thread.shutdown(wait=False)

    def _end(self, outcome: "Future[Recovered]") -> None:
        self._leave.setEnabled(True)
        try:
            message = outcome.result().describe()
        except TwinsightError as error:
            self.words.say("warning", "The library could not be restored", wording.shown(str(error)))
        else:
            self.words.say("done", "The library is restored", wording.shown(message))
            self._leave.hide()
            self.go_on.show()
            self.go_on.setFocus()
        self.restore.hide()
