"""The list of pairs."""

import math

import numpy as np
from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, QRect, QRectF, Qt
from PySide6.QtGui import QFocusEvent, QKeyEvent, QPainter, QPen
from PySide6.QtWidgets import QHeaderView, QStyle, QStyledItemDelegate, QStyleOptionViewItem, QTableView

from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, PairKey
from twinsight.core.model.reviewers import Agreement
from twinsight.core.review.queue import Order
from twinsight.core.review.standing import Codes, Standing
from twinsight.gui.context import Context
from twinsight.gui.icons import paint_icon
from twinsight.gui.review.model import Index, QueueModel
from twinsight.gui.theme import GAP, RADIUS, SMALL_PIXELS, colors, font
from twinsight.gui.verdict_styles import VERDICT_STYLES
from twinsight.gui.widgets.thumbnail import paint_thumbnail

ROW_HEIGHT = 60
THUMBNAIL_WIDTH = 68
# Rows kept in sight below the current one, so that the curator sees what is coming.
ROWS_AHEAD = 3
_KINDS = list(Kind)
_Align = Qt.AlignmentFlag


class Rows(QTableView):
    """A table of one column, because Qt's list lays out every row and its table does not."""

    def __init__(self, context: Context, model: QueueModel) -> None:
        super().__init__(showGrid=False)
        self.setTabKeyNavigation(False)
        self._model = model
        self._top: tuple[PairKey, int] | None = None
        self.setAccessibleName("Queue of pairs")
        self.setModel(model)
        self.setItemDelegate(_Row(self, context, model))
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setVerticalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.horizontalHeader().setStretchLastSection(True)
        self.horizontalHeader().hide()
        self.verticalHeader().setSectionResizeMode(QHeaderView.ResizeMode.Fixed)
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.verticalHeader().hide()
        model.modelAboutToBeReset.connect(self._note_place)
        model.changed.connect(self.viewport().update)
        context.pictures.loaded.connect(self.viewport().update)

    def go(self, row: int | None, scroll: bool = True) -> None:
        if row is None:
            self.selectionModel().clear()
            return
        self.setAutoScroll(False)
        self.selectionModel().setCurrentIndex(
            self._model.index(row), QItemSelectionModel.SelectionFlag.ClearAndSelect
        )
        self.setAutoScroll(True)
        if scroll:
            self.scrollTo(self._model.index(min(row + ROWS_AHEAD, len(self._model.queue) - 1)))
            self.scrollTo(self._model.index(max(row - 1, 0)))

    def extend(self, by: int) -> None:
        """Move the current end of the selection by a row."""
        row, flags = self.currentIndex().row(), QItemSelectionModel.SelectionFlag
        if row < 0 or not (to := self._model.index(row + by)).isValid():
            return
        selection = self.selectionModel()
        shrinks = selection.isSelected(to)
        selection.select(
            self._model.index(row) if shrinks else to, flags.Deselect if shrinks else flags.Select
        )
        selection.setCurrentIndex(to, flags.NoUpdate)

    def select_waiting(self) -> None:
        waiting = self._model.queue.standings == Standing.WAITING.value
        selection = QItemSelection()
        for first, end in (
            np.flatnonzero(np.diff(waiting, prepend=False, append=False)).reshape(-1, 2).tolist()
        ):
            selection.select(self._model.index(first), self._model.index(end - 1))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def selected_beyond(self) -> int:
        within = self._model.queue.within
        return sum(
            len(part) - int(np.count_nonzero(within[part.start : part.stop])) for part in self._selected()
        )

    def keep_place(self) -> bool:
        """After the queue was replaced, put back what was in sight. False if that has gone."""
        row = self._model.queue.row_of(self._top[0]) if self._top else None
        if self._top and row is not None:
            self.updateGeometries()
            self.verticalScrollBar().setValue(row * ROW_HEIGHT - self._top[1])
        return row is not None

    def selected_count(self) -> int:
        return sum(map(len, self._selected()))

    def selected_codes(self) -> Codes:
        codes = self._model.queue.codes
        return np.concatenate([codes[:0], *(codes[part.start : part.stop] for part in self._selected())])

    def focusInEvent(self, event: QFocusEvent) -> None:
        """Qt would go to the first row, and put a reviewed pair back on show."""

    def keyboardSearch(self, search: str) -> None:
        """Letters are verdicts here. Qt would look through a million rows for one."""

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() in (Qt.Key.Key_Home, Qt.Key.Key_End) and not event.modifiers() and self._model.queue:
            self.go(0 if event.key() == Qt.Key.Key_Home else len(self._model.queue) - 1)
        else:
            super().keyPressEvent(event)

    def _selected(self) -> list[range]:
        selection = self.selectionModel().selection()
        parts = (selection.at(n) for n in range(selection.count()))
        return [range(part.top(), part.bottom() + 1) for part in parts]

    def _note_place(self) -> None:
        row = self.currentIndex().row()
        if not 0 <= self.rowViewportPosition(row) < self.viewport().height():
            row = self.rowAt(0)
        self._top = (self._model.queue.key(row), self.rowViewportPosition(row)) if row >= 0 else None


class _Row(QStyledItemDelegate):
    def __init__(self, view: Rows, context: Context, model: QueueModel) -> None:
        super().__init__(view)
        self._context, self._model = context, model

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        queue, row, theme = self._model.queue, index.row(), colors()
        box = option.rect.adjusted(GAP - 2, 2, -2, -2)
        painter.save()
        painter.fillRect(option.rect, theme.panel)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        if option.state & QStyle.StateFlag.State_Selected:
            painter.setPen(
                QPen(theme.accent, 1) if queue.key(row) == self._model.current else Qt.PenStyle.NoPen
            )
            painter.setBrush(theme.accent_soft)
            painter.drawRoundedRect(QRectF(box).adjusted(0.5, 0.5, -0.5, -0.5), RADIUS, RADIUS)
        inner = box.adjusted(5, 5, -GAP, -5)
        if card := self._model.card(queue.key(row)):
            painter.setOpacity(0.5 if queue.standing(row) else 1)
            for side, content in enumerate((card.pair.a, card.pair.b)):
                left = inner.left() + side * (THUMBNAIL_WIDTH + 3)
                rect = QRect(left, inner.top(), THUMBNAIL_WIDTH, inner.height())
                at = card.times[side]
                paint_thumbnail(painter, rect, self._context.pictures, content, card.pair.paths[side], at)
            painter.setOpacity(1)
        self._paint_words(painter, inner.adjusted(2 * THUMBNAIL_WIDTH + GAP + 4, 0, 0, 0), row)
        if (
            row
            and queue.within[row - 1]
            and not queue.within[row]
            and self._model.order is not Order.LEAST_CERTAIN
        ):
            _paint_divider(painter, option.rect)
        painter.restore()

    def _paint_words(self, painter: QPainter, rect: QRect, row: int) -> None:
        queue, theme = self._model.queue, colors()
        kind, stands, key = _KINDS[queue.kinds[row]], queue.standing(row), queue.key(row)
        bits = queue.dhash_distances[row]
        by_dhash = self._context.library.thresholds[kind].measure is Measure.DHASH and not math.isnan(bits)
        top, bottom = rect.adjusted(0, 4, 0, -rect.height() // 2), rect.adjusted(0, rect.height() // 2, 0, -4)
        painter.setFont(font(bold=bool(queue.within[row])))
        painter.setPen(theme.text if queue.within[row] and not stands else theme.muted)
        distance = "–" if math.isnan(queue.distances[row]) else f"{queue.distances[row]:.1f}"
        painter.drawText(top, _Align.AlignVCenter, f"{bits:.0f} bits" if by_dhash else distance)
        painter.setFont(font(SMALL_PIXELS))
        painter.setPen(theme.muted)
        card = self._model.card(key)
        plain = (card and card.pair.relation) or kind.value
        disputed = card and card.opinions.agreement is Agreement.DISPUTED
        word = "disputed" if disputed else "inferred" if stands.inferred else stands.verdict or plain
        painter.drawText(bottom, _Align.AlignVCenter, word)
        if stands.verdict and not disputed:
            mark = VERDICT_STYLES[stands.verdict]
            color = theme.muted if stands.inferred else getattr(theme, mark.color)
            paint_icon(painter, mark.icon, QRect(rect.right() - 15, top.center().y() - 8, 18, 18), color)


def _paint_divider(painter: QPainter, rect: QRect) -> None:
    painter.setPen(QPen(colors().accent, 1, Qt.PenStyle.DashLine))
    painter.drawLine(rect.topLeft() + QPoint(GAP, 1), rect.topRight() + QPoint(0, 1))
    painter.setFont(font(SMALL_PIXELS - 2, bold=True))
    tag = QRectF(0, rect.top(), painter.fontMetrics().horizontalAdvance("Beyond the threshold") + 12, 13)
    tag.moveLeft(rect.left() + 11)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(colors().accent)
    painter.drawRoundedRect(tag, 3, 3)
    painter.setPen(colors().on_accent)
    painter.drawText(tag, _Align.AlignCenter, "Beyond the threshold")
