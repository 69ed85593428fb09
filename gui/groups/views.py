"""Lists and grids of cards. Cards are made only for what is on show, so their length costs nothing."""

import math
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QHeaderView,
    QListView,
    QStyle,
    QStyledItemDelegate,
    QStyleOptionViewItem,
    QTableView,
)

from twinsight.gui.groups import cards
from twinsight.gui.groups.cards import Card
from twinsight.gui.pictures import Pictures
from twinsight.gui.theme import GAP, colors
from twinsight.gui.widgets.controls import plain_tip

Index = QModelIndex | QPersistentModelIndex
CardsAt = Callable[[int], Sequence[Card]]

NARROWEST_TILE, WIDEST_TILE = 180, 460
_TILE_TEXT = cards.text_height(2) + 2 * GAP
_ROOT = QModelIndex()


class _Model(QAbstractListModel):
    def __init__(self, cards_at: CardsAt) -> None:
        super().__init__()
        self.cards_at, self._length = cards_at, 0

    def reset(self, length: int) -> None:
        if length != self._length:
            self.beginResetModel()
            self._length = length
            self.endResetModel()

    def rowCount(self, parent: Index = _ROOT) -> int:
        return 0 if parent.isValid() else self._length

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> Any:
        if role not in (Qt.ItemDataRole.AccessibleTextRole, Qt.ItemDataRole.ToolTipRole):
            return None
        text = "\n".join(card.spoken for card in self.cards_at(index.row()))
        return plain_tip(text) if role == Qt.ItemDataRole.ToolTipRole else text


class _Delegate(QStyledItemDelegate):
    def __init__(self, paint: Callable[[QPainter, QRect, int, bool], None]) -> None:
        super().__init__()
        self._paint, self.size = paint, QSize()

    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return self.size

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        painter.save()
        self._paint(painter, option.rect, index.row(), bool(option.state & QStyle.StateFlag.State_Selected))
        painter.restore()


class CardList(QTableView):
    """Each row holds one card, or several side by side. A table, as a list view visits every row."""

    moved = Signal()
    stepped = Signal(int)  # -1 or 1, by the left and right keys
    pressed_space = Signal()

    def __init__(self, name: str, pictures: Pictures, cards_at: CardsAt, row_height: int = 76) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._pictures, self._model, self._delegate = pictures, _Model(cards_at), _Delegate(self._paint_row)
        self.setModel(self._model)
        self.setItemDelegate(self._delegate)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.selectionModel().currentChanged.connect(self.moved)
        pictures.loaded.connect(self.refresh)

    @property
    def at(self) -> int:
        """The current row, or -1."""
        return self.currentIndex().row()

    def fill(self, length: int, at: int = 0) -> None:
        scrolled = self.verticalScrollBar().value()
        self._model.reset(length)
        self.verticalScrollBar().setValue(scrolled)
        self.setCurrentIndex(self._model.index(min(max(at, 0), length - 1)))
        self.refresh()

    def refresh(self) -> None:
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Right else -1)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.setCurrentIndex(
                self._model.index(0 if event.key() == Qt.Key.Key_Home else self._model.rowCount() - 1)
            )
        elif event.key() == Qt.Key.Key_Space:
            self.pressed_space.emit()
        else:
            super().keyPressEvent(event)

    def keyboardSearch(self, text: str) -> None:
        """Letters are commands here, and a search would visit every row."""

    def _paint_row(self, painter: QPainter, rect: QRect, row: int, current: bool) -> None:
        painter.fillRect(rect, colors().accent_soft if current else colors().panel)
        if current:
            painter.fillRect(QRect(rect.left(), rect.top(), 3, rect.height()), colors().accent)
        shown = self._model.cards_at(row)
        for place, card in enumerate(shown):
            width = rect.width() // len(shown)
            cell = QRect(rect.left() + place * width, rect.top(), width, rect.height())
            cards.paint_row(painter, cell.adjusted(GAP + GAP // 2, GAP, -GAP, -GAP), card, self._pictures)


class CardGrid(QListView):
    """Tiles as large as lets them all be seen at once."""

    moved = Signal()
    scrolled = Signal()

    def __init__(self, name: str, pictures: Pictures, card_at: Callable[[int], Card]) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self._pictures, self._model = pictures, _Model(lambda place: [card_at(place)])
        self._delegate = _Delegate(self._paint_tile)
        self.setModel(self._model)
        self.setItemDelegate(self._delegate)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().valueChanged.connect(self.scrolled)
        self.verticalScrollBar().rangeChanged.connect(self.scrolled)
        self.setStyleSheet("QListView { background: transparent; }")
        self.selectionModel().currentChanged.connect(self.moved)
        pictures.loaded.connect(self.refresh)
        self._fit()

    @property
    def at(self) -> int:
        return self.currentIndex().row()

    def fill(self, length: int, at: int = 0) -> None:
        self._model.reset(length)
        self._fit()
        self.setCurrentIndex(self._model.index(min(max(at, 0), length - 1)))
        self.refresh()

    @property
    def in_sight(self) -> int:
        """How many tiles, from the first, have their picture wholly above the lower edge."""
        tile = self.gridSize()
        rows = (
            self.verticalScrollBar().value() + self.viewport().height() + _TILE_TEXT - GAP
        ) // tile.height()
        return min(max(rows, 1) * max(self._room // tile.width(), 1), self._model.rowCount())

    @property
    def path(self) -> Path | None:
        """The current tile's file."""
        return self._model.cards_at(self.at)[0].path if self.at >= 0 else None

    def page_down(self) -> None:
        """Bring the first row that is not yet in sight to the top."""
        self.setCurrentIndex(self._model.index(min(self.in_sight, self._model.rowCount() - 1)))
        self.scrollTo(self.currentIndex(), QListView.ScrollHint.PositionAtTop)

    def step(self, by: int) -> None:
        if length := self._model.rowCount():
            self.setCurrentIndex(self._model.index((self.at + by) % length))

    def refresh(self) -> None:
        self.viewport().update()

    def keyboardSearch(self, text: str) -> None:
        """Letters are commands here."""

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()
        super().resizeEvent(event)
        self.scrolled.emit()

    @property
    def _room(self) -> int:
        return max(self.width() - self.verticalScrollBar().sizeHint().width() - 2, 1)

    def _fit(self) -> None:
        room = self._room
        tiles, most = max(self._model.rowCount(), 1), max(room // NARROWEST_TILE, 1)

        def width_in(columns: int) -> int:
            tallest = (self.height() // math.ceil(tiles / columns) - _TILE_TEXT) * 3 // 2
            return min(room // columns, tallest, WIDEST_TILE)

        width = max(max(map(width_in, range(1, most + 1))), room // most)
        self._delegate.size = QSize(width, width * 2 // 3 + _TILE_TEXT)
        self.setGridSize(self._delegate.size)

    def _paint_tile(self, painter: QPainter, rect: QRect, place: int, current: bool) -> None:
        half = GAP * 3 // 4
        (card,) = self._model.cards_at(place)
        cards.paint_tile(painter, rect.adjusted(half, half, -half, -half), card, self._pictures, current)
