"""A histogram of distances, with a threshold to drag."""

from collections.abc import Iterable

from PySide6.QtCore import QMargins, QPointF, QRectF, QSize, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter, QPaintEvent, QPen

from twinsight.core.library.distribution import Counts, Distribution
from twinsight.core.tuning import charts
from twinsight.core.tuning.charts import LABEL_HEIGHT, LABEL_WIDTH, Axis
from twinsight.gui.theme import RADIUS, SMALL_PIXELS, colors, font
from twinsight.gui.widgets.chart import Chart

MARGINS = QMargins(LABEL_WIDTH, 24, 14, LABEL_HEIGHT)
COMPACT_MARGINS = QMargins(6, 2, 12, LABEL_HEIGHT - 3)
# Pixels either side of the threshold that still grab it, and that a click may slip before it selects a range.
GRAB = 10
_KEY_STEPS = {Qt.Key.Key_Left: -1, Qt.Key.Key_Right: 1, Qt.Key.Key_PageDown: -10, Qt.Key.Key_PageUp: 10}


class Histogram(Chart):
    """A compact one has only bars and threshold. In a full one, a drag elsewhere selects a range."""

    moved = Signal(float)  # at every step that a person makes
    range_selected = Signal(object)  # (low, high), both included, or None

    def __init__(self, compact: bool = False) -> None:
        super().__init__()
        self._compact = compact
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
        self.setMinimumSize(QSize(160, 48) if compact else QSize(320, 110))
        if compact:
            self.setFixedHeight(48)

    def sizeHint(self) -> QSize:
        return QSize(360, 48) if self._compact else QSize(640, 200)

    def show_distribution(
        self, distribution: Distribution, random_pairs: Counts | None = None, complete_to: float | None = None
    ) -> None:
        """`random_pairs` counts random pairs at each step. Past `complete_to`, pairs may be missing."""
        if self._distribution and self._distribution.scale != distribution.scale:
            self._select(None)
        if distribution is not self._distribution:
            self._distribution, self._random_pairs, self._complete_to = (
                distribution,
                random_pairs,
                complete_to,
            )
            self.redraw()

    def set_threshold(self, value: float) -> None:
        self.threshold = value
        self.setAccessibleDescription(f"{value:g}")
        self.update()

    @property
    def axis(self) -> Axis | None:
        margins = COMPACT_MARGINS if self._compact else MARGINS
        return self.axis_within(margins, self._distribution.scale) if self._distribution else None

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

    def shapes(self) -> Iterable[str]:
        if not (axis := self.axis) or not (counted := self._distribution):
            return ()
        return charts.histogram(axis, counted, self._random_pairs, self._complete_to, not self._compact)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (axis := self.axis):
            return
        with QPainter(self) as painter:
            painter.fillRect(self._between(axis, None, self.threshold), colors().accent_soft)
        super().paintEvent(event)
        with QPainter(self) as painter:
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

    def _between(self, axis: Axis, low: float | None, high: float) -> QRectF:
        left = axis.left if low is None else axis.x(low)
        return QRectF(QPointF(left, axis.top), QPointF(axis.x(high), axis.y(0)))

    def _paint_threshold(self, painter: QPainter, axis: Axis) -> None:
        x, theme = axis.x(self.threshold), colors()
        painter.setPen(QPen(theme.accent, 2))
        painter.drawLine(QPointF(x, axis.top - 2), QPointF(x, axis.y(0)))
        painter.setPen(QPen(theme.text, 1.5) if self.hasFocus() else Qt.PenStyle.NoPen)
        painter.setBrush(theme.accent)
        if self._compact:
            painter.drawRoundedRect(QRectF(x - 4, axis.top - 1, 8, 14), 3, 3)
            return
        handle = QRectF(min(x - LABEL_WIDTH / 2, self.width() - LABEL_WIDTH - 1), 2, LABEL_WIDTH, 20)
        painter.drawRoundedRect(handle, RADIUS, RADIUS)
        painter.setFont(font(SMALL_PIXELS, bold=True))
        painter.setPen(theme.on_accent)
        painter.drawText(handle, Qt.AlignmentFlag.AlignCenter, f"{self.threshold:g}")
