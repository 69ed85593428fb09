"""Widening the dHash search whenever a threshold, set anywhere in the window, goes past it."""

from functools import partial

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure
from twinsight.core.review import candidates
from twinsight.gui.context import Context

# A threshold must rest this long first: a search cannot be taken back, and a drag passes many values.
REST_MS = 400


class WiderSearch(QObject):
    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self._context = context
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._search)
        context.library.threshold_changed.connect(self._wait)

    def _wait(self) -> None:
        self._rest.start()

    def _search(self) -> None:
        if QGuiApplication.mouseButtons() & Qt.MouseButton.LeftButton:
            self._wait()
            return
        library = self._context.library
        for kind in (Kind.VIDEO, Kind.PHOTO):
            if (threshold := library.thresholds[kind]).measure is Measure.DHASH:
                library.read(
                    partial(candidates.reach, kind=kind, threshold=threshold),
                    self._searched,
                    slot=(self, kind),
                )

    def _searched(self, widened: bool) -> None:
        if widened:
            self._context.library.pairs_changed.emit()
