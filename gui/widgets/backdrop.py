"""The part of a plot that a drag does not change."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QWidget

from twinsight.gui.theme import colors


class Backdrop:
    """Painted once for each size and look, until it is told to `forget`."""

    def __init__(self) -> None:
        self._drawn: tuple[object, QPixmap] | None = None

    def forget(self) -> None:
        self._drawn = None

    def pixmap(self, widget: QWidget, paint: Callable[[QPainter], None]) -> QPixmap:
        state = widget.size(), widget.devicePixelRatioF(), colors()
        if not self._drawn or self._drawn[0] != state:
            pixmap = QPixmap(widget.size() * widget.devicePixelRatioF())
            pixmap.setDevicePixelRatio(widget.devicePixelRatioF())
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                paint(painter)
            self._drawn = state, pixmap
        return self._drawn[1]
