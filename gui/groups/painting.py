"""Painting a view's cards a few at a time, so that a window full of them never holds up a key."""

import time
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from PySide6.QtCore import QEvent, QModelIndex, QObject, QPersistentModelIndex, QPoint, QRect, QSize, QTimer
from PySide6.QtGui import QPainter, QPixmap
from PySide6.QtWidgets import QAbstractItemView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from twinsight.gui.groups.cards import Card
from twinsight.gui.theme import colors

Index = QModelIndex | QPersistentModelIndex
CardsAt = Callable[[int], Sequence[Card]]

# What one frame may spend on drawing cards anew. The rest follow in the next.
_FRAME_SECONDS = 0.014
# Pictures and details that arrive within this time are drawn together.
_GATHER_MS = 40
_SPARE_DRAWINGS = 40


@dataclass(slots=True)
class _Drawing:
    """It is not `fresh` once a picture has arrived, which may be its own."""

    of: object
    pixmap: QPixmap
    fresh: bool = True


class CardDelegate(QStyledItemDelegate):
    """`draw` is given a painter, the cell, its cards, whether it is selected and whether it is current."""

    def __init__(
        self,
        view: QAbstractItemView,
        cards_at: CardsAt,
        draw: Callable[[QPainter, QRect, Sequence[Card], bool, bool], None],
    ) -> None:
        super().__init__(view)
        self.size, self._view, self._cards_at, self._draw = QSize(), view, cards_at, draw
        self._drawings: dict[int, _Drawing] = {}
        self._spent = 0.0
        self._next_frame = QTimer(self, singleShot=True, interval=1)
        self._next_frame.timeout.connect(view.viewport().update)
        self._gather = QTimer(self, singleShot=True, interval=_GATHER_MS)
        self._gather.timeout.connect(self._outdate)
        view.viewport().installEventFilter(self)

    def redraw_soon(self) -> None:
        if not self._gather.isActive():
            self._gather.start()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Paint:
            self._spent = 0.0
            if len(self._drawings) > _SPARE_DRAWINGS:
                self._forget_those_out_of_sight()
        return False

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        row, rect, ratio = index.row(), option.rect, self._view.devicePixelRatioF()
        shown = self._cards_at(row)
        marks = bool(option.state & QStyle.StateFlag.State_Selected), row == self._view.currentIndex().row()
        looks, drawing = (rect.size(), ratio, colors(), shown), self._drawings.get(row)
        if not (drawing and drawing.fresh and drawing.of == (looks, marks)):
            if self._spent < _FRAME_SECONDS or marks[1]:
                start, pixmap = time.perf_counter(), QPixmap(rect.size() * ratio)
                pixmap.setDevicePixelRatio(ratio)
                pixmap.fill(colors().window)
                with QPainter(pixmap) as own:
                    self._draw(own, QRect(QPoint(), rect.size()), shown, *marks)
                drawing = self._drawings[row] = _Drawing((looks, marks), pixmap)
                self._spent += time.perf_counter() - start
            else:
                self._next_frame.start()
        if drawing and drawing.pixmap.size() == rect.size() * ratio:
            painter.drawPixmap(rect, drawing.pixmap)

    def _outdate(self) -> None:
        """Not before the last cards have had their turn."""
        if self._next_frame.isActive():
            self._gather.start()
            return
        for drawing in self._drawings.values():
            drawing.fresh = False
        self._view.viewport().update()

    def _forget_those_out_of_sight(self) -> None:
        model, sight = self._view.model(), self._view.viewport().rect()
        self._drawings = {
            row: drawing
            for row, drawing in self._drawings.items()
            if self._view.visualRect(model.index(row, 0)).intersects(sight)
        }
