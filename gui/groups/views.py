"""Lists and grids of cards. Cards are made only for what is on show, so their length costs nothing."""

import math
from collections.abc import Callable, Sequence
from itertools import groupby, islice, pairwise
from typing import Any

from PySide6.QtCore import (
    QAbstractListModel,
    QItemSelection,
    QItemSelectionModel,
    QModelIndex,
    QRect,
    QSize,
    Qt,
    Signal,
)
from PySide6.QtGui import QKeyEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import (
    QAbstractItemView,
    QHeaderView,
    QListView,
    QTableView,
)

from twinsight.gui.groups import cards
from twinsight.gui.groups.cards import Card
from twinsight.gui.groups.details import Details
from twinsight.gui.groups.painting import CardDelegate, CardsAt, Index
from twinsight.gui.theme import GAP, colors
from twinsight.gui.widgets.controls import plain_tip

PAIR_ROW, _FIRST_SHARE = 96, 0.56
NARROWEST_TILE, _SMALLEST_PICTURE = 200, 150
_TILE_TEXT = cards.text_height(3) + 2 * GAP
# Tiles between two turns of the event loop. Each costs a call into Python.
_LAID_OUT_AT_ONCE = 500
_ENTER = Qt.Key.Key_Return, Qt.Key.Key_Enter
_Flag = QItemSelectionModel.SelectionFlag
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


def _selected_rows(view: QAbstractItemView) -> list[range]:
    """As ranges, since Qt would make an index of every row."""
    selection = view.selectionModel().selection()
    parts = (selection.at(n) for n in range(selection.count()))
    return [range(part.top(), part.bottom() + 1) for part in parts]


class CardList(QTableView):
    """Each row holds one card, or several side by side. A table, as a list view visits every row."""

    moved = Signal()
    selection_changed = Signal()
    stepped = Signal(int, bool)  # -1 or 1, by the left and right keys, and whether Shift was down
    pressed_space = Signal()
    opened = Signal()

    def __init__(
        self, name: str, details: Details, cards_at: CardsAt, row_height: int = 76, several: bool = False
    ) -> None:
        super().__init__(showGrid=False)
        self.setAccessibleName(name)
        self.setTabKeyNavigation(False)
        self._pictures, self._model, self._delegate = (
            details.pictures,
            _Model(cards_at),
            CardDelegate(self, cards_at, self._paint_row),
        )
        self.setModel(self._model)
        self.setItemDelegate(self._delegate)
        modes = QTableView.SelectionMode
        self.setSelectionMode(modes.ExtendedSelection if several else modes.SingleSelection)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.horizontalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(row_height)
        self.horizontalHeader().hide()
        self.verticalHeader().hide()
        self.selectionModel().currentChanged.connect(self.moved)
        self.selectionModel().selectionChanged.connect(self.selection_changed)
        details.loaded.connect(self._delegate.redraw_soon)

    @property
    def at(self) -> int:
        """The current row, or -1."""
        return self.currentIndex().row()

    @property
    def selected(self) -> list[int]:
        """The selected rows, or else the current one."""
        return sorted({row for part in _selected_rows(self) for row in part}) or [self.at] * (self.at >= 0)

    @property
    def selected_count(self) -> int:
        return sum(map(len, _selected_rows(self)))

    def fill(self, length: int, at: int = 0) -> None:
        """The selection stays if the length and the current row do."""
        scrolled = self.verticalScrollBar().value()
        self._model.reset(length)
        self.verticalScrollBar().setValue(scrolled)
        if (at := min(max(at, 0), length - 1)) != self.at:
            self.selectionModel().setCurrentIndex(self._model.index(at), _Flag.ClearAndSelect)
        self.refresh()

    def select(self, rows: Sequence[int]) -> None:
        selection = QItemSelection()
        for _, run in groupby(enumerate(sorted(rows)), lambda numbered: numbered[1] - numbered[0]):
            first, *rest = (row for _, row in run)
            selection.select(self._model.index(first), self._model.index(first + len(rest)))
        self.selectionModel().select(selection, _Flag.ClearAndSelect)

    def refresh(self) -> None:
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        shift = bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier)
        if event.key() in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            self.stepped.emit(1 if event.key() == Qt.Key.Key_Right else -1, shift)
        elif event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End):
            end, at = 0 if event.key() == Qt.Key.Key_Home else self._model.rowCount() - 1, self.at
            self.selectionModel().setCurrentIndex(self._model.index(end), _Flag.ClearAndSelect)
            if shift and at >= 0 and self.selectionMode() is QTableView.SelectionMode.ExtendedSelection:
                self.select(range(min(at, end), max(at, end) + 1))
        elif event.key() == Qt.Key.Key_Space:
            self.pressed_space.emit()
        else:
            if event.key() in _ENTER:
                self.opened.emit()
            super().keyPressEvent(event)

    def keyboardSearch(self, text: str) -> None:
        """Letters are commands here, and a search would visit every row."""

    def _paint_row(
        self, painter: QPainter, rect: QRect, shown: Sequence[Card], selected: bool, current: bool
    ) -> None:
        painter.fillRect(rect, colors().accent_soft if selected else colors().panel)
        if current:
            painter.fillRect(QRect(rect.left(), rect.top(), 3, rect.height()), colors().accent)
        # Of two cards, the first has the reason to give, and so more room.
        edges = 0, round(rect.width() * _FIRST_SHARE) if len(shown) > 1 else rect.width(), rect.width()
        for card, (left, right) in zip(shown, pairwise(edges), strict=False):
            cell = QRect(rect.left() + left, rect.top(), right - left, rect.height())
            cards.paint_row(painter, cell.adjusted(GAP + GAP // 2, GAP, -GAP, -GAP), card, self._pictures)


class CardGrid(QListView):
    """If it `fills`, its tiles take all the room, for as long as they can all be seen at once."""

    moved = Signal()
    selection_changed = Signal()
    scrolled = Signal()
    opened = Signal()

    def __init__(self, name: str, details: Details, card_at: Callable[[int], Card]) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self._pictures, self._model = details.pictures, _Model(lambda place: [card_at(place)])
        self._delegate, self.fills = CardDelegate(self, self._model.cards_at, self._paint_tile), True
        self.setModel(self._model)
        self.setItemDelegate(self._delegate)
        self.setFlow(QListView.Flow.LeftToRight)
        self.setWrapping(True)
        self.setLayoutMode(QListView.LayoutMode.Batched)
        self.setBatchSize(_LAID_OUT_AT_ONCE)
        self.setSelectionMode(QListView.SelectionMode.ExtendedSelection)
        self.setResizeMode(QListView.ResizeMode.Adjust)
        self.setVerticalScrollMode(QListView.ScrollMode.ScrollPerPixel)
        self.verticalScrollBar().valueChanged.connect(self.scrolled)
        self.verticalScrollBar().rangeChanged.connect(self.scrolled)
        self.setStyleSheet("QListView { background: transparent; }")
        self.selectionModel().currentChanged.connect(self.moved)
        self.selectionModel().selectionChanged.connect(self.selection_changed)
        self.doubleClicked.connect(self.opened)
        details.loaded.connect(self._delegate.redraw_soon)
        self._fit()

    @property
    def at(self) -> int:
        return self.currentIndex().row()

    @property
    def selected(self) -> list[int]:
        return sorted({place for part in _selected_rows(self) for place in part})

    @property
    def two(self) -> list[int]:
        """The current tile, and another selected one or else the first, which is the one to compare with."""
        others = (
            place for place in (*self.selected, 0, 1) if place != self.at and place < self._model.rowCount()
        )
        return [self.at, *islice(others, 1)] if self.at >= 0 else []

    def fill(self, length: int, at: int = 0) -> None:
        """The selection stays if the length and the current tile do."""
        self._model.reset(length)
        self._fit()
        if (at := min(max(at, 0), length - 1)) != self.at or not self.selectionModel().hasSelection():
            self.selectionModel().setCurrentIndex(self._model.index(at), _Flag.ClearAndSelect)
        self.refresh()

    @property
    def in_sight(self) -> int:
        """How many tiles, from the first, have their picture wholly above the lower edge."""
        tile = self.gridSize()
        rows = (
            self.verticalScrollBar().value() + self.viewport().height() + _TILE_TEXT - GAP
        ) // tile.height()
        return min(max(rows, 1) * max(self._room // tile.width(), 1), self._model.rowCount())

    def page_down(self) -> None:
        """Bring the first row that is not yet in sight to the top."""
        self.step(min(self.in_sight, self._model.rowCount() - 1) - self.at)
        self.scrollTo(self.currentIndex(), QListView.ScrollHint.PositionAtTop)

    def step(self, by: int, extend: bool = False) -> None:
        if length := self._model.rowCount():
            index = self._model.index((self.at + by) % length)
            self.selectionModel().setCurrentIndex(index, _Flag.Select if extend else _Flag.ClearAndSelect)

    def refresh(self) -> None:
        self.viewport().update()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in _ENTER:
            self.opened.emit()
        else:
            super().keyPressEvent(event)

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
        room, tiles = self._room, max(self._model.rowCount(), 1)
        most = max(room // NARROWEST_TILE, 1)

        def picture_width(tile: QSize) -> int:
            return min(tile.width(), (tile.height() - _TILE_TEXT) * 3 // 2)

        small = QSize(room // most, room // most * 2 // 3 + _TILE_TEXT)
        filling = (
            QSize(room // n, self.height() // math.ceil(tiles / n)) for n in range(1, min(most, tiles) + 1)
        )
        best = max(filling, key=picture_width)
        tile = best if self.fills and picture_width(best) >= _SMALLEST_PICTURE else small
        # A tile that is much taller than wide would be mostly empty ground.
        self._delegate.size = QSize(tile.width(), min(tile.height(), tile.width() * 4 // 3 + _TILE_TEXT))
        if self.gridSize() != self._delegate.size:
            self.setGridSize(self._delegate.size)

    def _paint_tile(
        self, painter: QPainter, rect: QRect, shown: Sequence[Card], selected: bool, _: bool
    ) -> None:
        half = GAP * 3 // 4
        (card,) = shown
        cards.paint_tile(painter, rect.adjusted(half, half, -half, -half), card, self._pictures, selected)
