"""What a screen is given: the open library, and ways to reach the rest of the window."""

from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QSettings, Signal
from PySide6.QtWidgets import QHBoxLayout, QWidget

from twinsight.core.review.queue import Selection
from twinsight.gui import wording
from twinsight.gui.actions import Actions
from twinsight.gui.key_queue import KeyQueue
from twinsight.gui.open_library import OpenLibrary
from twinsight.gui.pictures import Pictures

if TYPE_CHECKING:
    from twinsight.gui.review.comparison import Comparison


class Context(QObject):
    """`top_bar` is the right end of the top bar. `settings` outlive the window and its library."""

    comparison: "Comparison"  # Review makes it, and Calibrate takes it while that is on screen.

    folders_added = Signal(object)  # list[Path], from the dialog, a drop or the command line
    files_dropped = Signal(object)  # list[Path]
    scanning_changed = Signal(bool)
    tab_requested = Signal(object)  # Tab
    review_requested = Signal(object)  # Selection
    history_moved = Signal(object)  # list[PairKey], the pairs of an undo or redo
    message = Signal(str, bool)  # text, whether it is a warning
    closing = Signal()  # before the library closes, so writes are still taken

    def __init__(
        self, window: QWidget, library: OpenLibrary, pictures: Pictures, settings: QSettings
    ) -> None:
        super().__init__(window)
        self.window = window
        self.library = library
        self.pictures = pictures
        self.settings = settings
        self.actions = Actions(window)
        self.key_queue = KeyQueue(self)
        self.key_queue.dropped.connect(self._report_dropped)
        self.top_bar = QHBoxLayout()
        self.closing.connect(lambda: pictures.examiner.cancel())

    def notify(self, text: str) -> None:
        """Say something that needs no answer. It fades by itself."""
        self.message.emit(text, False)

    def warn(self, text: str) -> None:
        """Say that something failed. It stays until it is dismissed."""
        self.message.emit(text, True)

    def set_reviewer(self, name: str | None) -> None:
        """Record verdicts in this name, which the title shows. None is the system's user."""
        self.library.reviewer = name
        parts = wording.shown(self.library.path.stem), name, "Twinsight"
        self.window.setWindowTitle(" — ".join(filter(None, parts)))

    def review(self, selection: Selection) -> None:
        """Go to Review, narrowed to these pairs."""
        self.review_requested.emit(selection)

    def _report_dropped(self, count: int) -> None:
        presses = wording.count(count, "key press was", "key presses were")
        self.notify(f"{presses} not used, since the next pair was not on show yet.")
