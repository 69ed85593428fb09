"""A histogram of distances, with a threshold to drag."""

import math
from collections.abc import Iterator
from functools import partial

import numpy as np
from PySide6.QtCore import QMargins, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QBrush, QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from twinsight.core.library.distribution import Counts, Distribution, bars
from twinsight.core.model.pairs import Verdict
from twinsight.gui.theme import RADIUS, SMALL_PIXELS, colors, font
from twinsight.gui.verdict_styles import VERDICT_STYLES
from twinsight.gui.widgets.axis import LABEL_HEIGHT, LABEL_WIDTH, Axis
from twinsight.gui.widgets.backdrop import Backdrop

MARGINS = QMargins(LABEL_WIDTH, 24, 14, LABEL_HEIGHT)
COMPACT_MARGINS = QMargins(6, 2, 12, LABEL_HEIGHT - 3)
# Pixels either side of the threshold that still grab it, and that a click may slip before it selects a range.
GRAB = 10
# One label among thousands of pairs still shows, at the price of looking like more than it is.
THINNEST_LAYER = 3
_KEY_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageDown: -10, Qt.Key.Key_PageUp: 10}


def paint_layer(painter: QPainter, rect: QRectF, verdict: Verdict | None) -> None:
    """Fill a part of a bar. Rejected pairs are hatched, so that colour is not their only sign."""
    theme = colors()
    painter.fillRect(rect, getattr(theme, VERDICT_STYLES[verdict].color) if verdict else theme.faint)
    if verdict is Verdict.DISTINCT:
        painter.fillRect(rect, QBrush(theme.panel, Qt.BrushStyle.BDiagPattern))
    elif verdict is Verdict.UNSURE:
        painter.fillRect(rect, QBrush(theme.panel, Qt.BrushStyle.Dense6Pattern))


def random_pairs_pen() -> QPen:
    return QPen(colors().text, 1.3, Qt.PenStyle.DotLine)


class Histogram(QWidget):
    """Bar heights are logarithmic, and each bar is shared out among its verdicts.

    A compact one has only bars and threshold. In a full one, a drag away from the threshold selects a range.
    """

    moved = Signal(float)  # at every step that a person makes
    range_selected = Signal(object)  # (low, high), both included, or None

    def __init__(self, compact: bool = False) -> None:
        super().__init__()
        self._compact = compact
        self._backdrop = Backdrop()
        self._distribution: Distribution | None = None
        self._random_pairs: Counts | None = None
        self._complete_to: float | None = None
        self.threshold = 0.0
        self.selected: tuple[float, float] | None = None
        self._dragging = False
        self._pressed_at: float | None = None
        self.setAccessibleName("Threshold")
        self.setMouseTracking(True)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus if compact else Qt.FocusPolicy.StrongFocus)
        grows = QSizePolicy.Policy.Expanding
        self.setSizePolicy(grows, QSizePolicy.Policy.Fixed if compact else grows)

    def sizeHint(self) -> QSize:
        return QSize(360, 48) if self._compact else QSize(640, 200)

    def minimumSizeHint(self) -> QSize:
        return QSize(160, 48) if self._compact else QSize(320, 130)

    def show_distribution(
        self, distribution: Distribution, random_pairs: Counts | None = None, complete_to: float | None = None
    ) -> None:
        """`random_pairs` counts random pairs at each step. Past `complete_to`, pairs may be missing."""
        if self._distribution and self._distribution.scale != distribution.scale:
            self._select(None)
        self._distribution, self._random_pairs, self._complete_to = distribution, random_pairs, complete_to
        self._backdrop.forget()
        self.update()

    def set_threshold(self, value: float) -> None:
        self.threshold = value
        self.setAccessibleDescription(f"{value:g}")
        self.update()

    @property
    def axis(self) -> Axis | None:
        plot = self.rect().marginsRemoved(COMPACT_MARGINS if self._compact else MARGINS)
        return Axis(self._distribution.scale, QRectF(plot)) if self._distribution else None

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if event.button() is Qt.MouseButton.LeftButton and (axis := self.axis):
            x = event.position().x()
            self._select(None)
            self._dragging, self._pressed_at = self._grabs(axis, x), x
            if self._compact:
                self._move(axis.value(x))

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if axis := self.axis:
            x = event.position().x()
            if self._pressed_at is None:
                shape = Qt.CursorShape
                self.setCursor(shape.SizeHorCursor if self._grabs(axis, x) else shape.CrossCursor)
            elif self._dragging:
                self._move(axis.value(x))
            elif self.selected or abs(x - self._pressed_at) > GRAB:
                self._select((axis.value(min(x, self._pressed_at)), axis.value(max(x, self._pressed_at))))

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._pressed_at is not None and not self.selected and (axis := self.axis):
            self._move(axis.value(event.position().x()))
        self._dragging, self._pressed_at = False, None

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = Qt.Key(event.key())
        if key in _KEY_STEPS and (axis := self.axis):
            fine = event.modifiers() & Qt.KeyboardModifier.ShiftModifier
            self._move(
                axis.scale.snap(self.threshold + _KEY_STEPS[key] * (axis.scale.values[1] if fine else 1))
            )
        elif key is Qt.Key.Key_Escape and self.selected:
            self._select(None)
        else:
            super().keyPressEvent(event)

    def _grabs(self, axis: Axis, x: float) -> bool:
        return self._compact or abs(x - axis.x(self.threshold)) <= GRAB

    def _move(self, value: float) -> None:
        if value != self.threshold:
            self.set_threshold(value)
            self.moved.emit(value)

    def _select(self, selected: tuple[float, float] | None) -> None:
        if selected != self.selected:
            self.selected = selected
            self.range_selected.emit(selected)
            self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (axis := self.axis) or not self._distribution:
            return
        backdrop = self._backdrop.pixmap(self, partial(self._paint_bars, self._distribution, axis))
        with QPainter(self) as painter:
            painter.fillRect(self._between(axis, None, self.threshold), colors().accent_soft)
            painter.drawPixmap(0, 0, backdrop)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            if self.selected:
                tint = QColor(colors().accent)
                tint.setAlpha(50)
                painter.setPen(QPen(colors().accent, 1, Qt.PenStyle.DashLine))
                painter.setBrush(tint)
                painter.drawRect(
                    self._between(axis, self.selected[0] - axis.scale.values[1], self.selected[1])
                )
            self._paint_threshold(painter, axis)

    def _paint_bars(self, distribution: Distribution, axis: Axis, painter: QPainter) -> None:
        plot, top = axis.plot, max(int(bars(distribution.total, axis.steps_per_bar).max()), 10)
        if not self._compact:
            for power in range(int(math.log10(top)) + 1):
                name = f"{10 ** (power % 3)}{('', 'k', 'M', 'G')[power // 3]}"
                axis.paint_level(painter, plot.bottom() - _height(10**power, top) * plot.height(), name)
        for rect, verdict in _layers(distribution, axis, top):
            paint_layer(painter, rect, verdict)
        axis.paint(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        self._paint_incomplete(painter, axis)
        self._paint_random_pairs(painter, axis)

    def _between(self, axis: Axis, low: float | None, high: float) -> QRectF:
        left = axis.plot.left() if low is None else axis.x(low)
        return QRectF(QPointF(left, axis.plot.top()), QPointF(axis.x(high), axis.plot.bottom()))

    def _paint_incomplete(self, painter: QPainter, axis: Axis) -> None:
        if self._complete_to is None or self._complete_to >= axis.scale.limit:
            return
        beyond = self._between(axis, self._complete_to, axis.scale.limit)
        veil = QColor(colors().panel)
        veil.setAlpha(130)
        painter.fillRect(beyond, veil)
        painter.setPen(QPen(colors().muted, 1, Qt.PenStyle.DashLine))
        painter.drawLine(beyond.topLeft(), beyond.bottomLeft())

    def _paint_random_pairs(self, painter: QPainter, axis: Axis) -> None:
        if self._random_pairs is None or not self._random_pairs.any():
            return
        counts, plot = bars(self._random_pairs, axis.steps_per_bar), axis.plot
        heights = counts / counts.max() * plot.height()
        painter.setPen(random_pairs_pen())
        painter.drawPolyline(
            [
                QPointF(plot.left() + (n + 0.5) * axis.bar_width, plot.bottom() - height)
                for n, height in enumerate(heights.tolist())
            ]
        )

    def _paint_threshold(self, painter: QPainter, axis: Axis) -> None:
        x, plot, theme = axis.x(self.threshold), axis.plot, colors()
        painter.setPen(QPen(theme.accent, 2))
        painter.drawLine(QPointF(x, plot.top() - 2), QPointF(x, plot.bottom()))
        painter.setPen(QPen(theme.text, 1.5) if self.hasFocus() else Qt.PenStyle.NoPen)
        painter.setBrush(theme.accent)
        if self._compact:
            painter.drawRoundedRect(QRectF(x - 4, plot.top() - 1, 8, 14), 3, 3)
            return
        handle = QRectF(min(x - LABEL_WIDTH / 2, self.width() - LABEL_WIDTH - 1), 2, LABEL_WIDTH, 20)
        painter.drawRoundedRect(handle, RADIUS, RADIUS)
        painter.setFont(font(SMALL_PIXELS, bold=True))
        painter.setPen(theme.on_accent)
        painter.drawText(handle, Qt.AlignmentFlag.AlignCenter, f"{self.threshold:g}")


def _height(count: int, top: int) -> float:
    return math.log1p(count) / math.log1p(top)


def _layers(distribution: Distribution, axis: Axis, top: int) -> Iterator[tuple[QRectF, Verdict | None]]:
    verdicts, plot = (None, *Verdict), axis.plot
    counts = [distribution.labelled[verdict] if verdict else distribution.total for verdict in verdicts]
    table = np.column_stack([bars(column, axis.steps_per_bar) for column in counts])
    for n, (total, *labelled) in enumerate(table.tolist()):
        if total:
            left, right = (round(plot.left() + edge * axis.bar_width) for edge in (n, n + 1))
            height, base = round(_height(total, top) * plot.height()), plot.bottom()
            yield QRectF(left, base - height, right - left - 1, height), None
            for verdict, count in zip(Verdict, labelled, strict=True):
                if count:
                    layer = max(height * count / total, THINNEST_LAYER)
                    base -= layer
                    yield QRectF(left, base, right - left - 1, layer), verdict
