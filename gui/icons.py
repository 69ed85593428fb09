"""The icons of resources/icons, sharp at any size and in the colours of the current look."""

from functools import cache, lru_cache
from importlib.resources import files

from PySide6.QtCore import QRect, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QIcon, QIconEngine, QPainter, QPixmap
from PySide6.QtSvg import QSvgRenderer

from twinsight.gui.theme import colors


@cache
def icon(name: str, color: str = "text") -> QIcon:
    """`color` names one of the theme's colours. On a checked button the icon takes the accent."""
    return QIcon(_Engine(name, color))


def paint_icon(painter: QPainter, name: str, rect: QRect | QRectF, color: QColor) -> None:
    _renderer(name, color.name()).render(painter, QRectF(rect))


@lru_cache(maxsize=256)
def _renderer(name: str, color: str) -> QSvgRenderer:
    drawing = (files("twinsight.resources") / "icons" / f"{name}.svg").read_bytes()
    return QSvgRenderer(drawing.replace(b"currentColor", color.encode()))


class _Engine(QIconEngine):
    def __init__(self, name: str, color: str) -> None:
        super().__init__()
        self._name, self._color = name, color

    def clone(self) -> QIconEngine:
        return _Engine(self._name, self._color)

    def paint(self, painter: QPainter, rect: QRect, mode: QIcon.Mode, state: QIcon.State) -> None:
        color = "accent" if state == QIcon.State.On and self._color in ("text", "muted") else self._color
        color = "faint" if mode == QIcon.Mode.Disabled else color
        paint_icon(painter, self._name, rect, getattr(colors(), color))

    def pixmap(self, size: QSize, mode: QIcon.Mode, state: QIcon.State) -> QPixmap:
        pixmap = QPixmap(size)
        pixmap.fill(Qt.GlobalColor.transparent)
        with QPainter(pixmap) as painter:
            self.paint(painter, pixmap.rect(), mode, state)
        return pixmap
