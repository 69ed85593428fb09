"""Both videos' timelines, each at its own scale, with the stretches that they share joined up."""

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from twinsight.core.model.timing import Timing, clock
from twinsight.gui.theme import SMALL_PIXELS, colors, font

HEIGHT = 36
TRACK_HEIGHT = 6
NAME_WIDTH = 20
CLOCK_WIDTH = 104
# A short clip in a long film still shows, at the price of looking longer than it is.
NARROWEST = 3


class Timeline(QWidget):
    scrubbed = Signal(float)  # a position

    def __init__(self) -> None:
        super().__init__()
        self._timing: Timing | None = None
        self._position = 0.0
        self._scrubbing = 0
        self.setAccessibleName("Timelines")
        self.setFixedHeight(HEIGHT)
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setCursor(Qt.CursorShape.PointingHandCursor)

    def show_position(self, timing: Timing, position: float) -> None:
        self._timing, self._position = timing, position
        self.update()

    def track(self, side: int) -> QRectF:
        middle = HEIGHT / 2 if len(self._sides()) < 2 else HEIGHT * (1 + 2 * side) / 4
        return QRectF(
            NAME_WIDTH, middle - TRACK_HEIGHT / 2, self.width() - NAME_WIDTH - CLOCK_WIDTH, TRACK_HEIGHT
        )

    def mousePressEvent(self, event: QMouseEvent) -> None:
        y = event.position().y()
        self._scrubbing = min(
            self._sides(), key=lambda side: abs(self.track(side).center().y() - y), default=0
        )
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        side, track = self._scrubbing, self.track(self._scrubbing)
        if self._timing and (duration := self._timing.durations[side]):
            share = min(max((event.position().x() - track.left()) / track.width(), 0.0), 1.0)
            self.scrubbed.emit(self._timing.position(side, share * duration))

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (timing := self._timing):
            return
        theme, sides = colors(), self._sides()
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(Qt.PenStyle.NoPen)
            painter.setBrush(theme.line)
            for side in sides:
                painter.drawRoundedRect(self.track(side), 3, 3)
            for segment in timing.segments:
                parts = [self._part(side, *segment[2 * side : 2 * side + 2]) for side in sides]
                if len(parts) == 2:
                    a, b = (part.adjusted(0, 3, 0, -3) for part in parts)
                    painter.setBrush(theme.accent_soft)
                    painter.drawPolygon([a.bottomLeft(), a.bottomRight(), b.topRight(), b.topLeft()])
                painter.setBrush(theme.accent)
                for part in parts:
                    painter.drawRoundedRect(part, 3, 3)
            painter.setFont(font(SMALL_PIXELS))
            for side in sides:
                duration, y = timing.durations[side] or 0.0, self.track(side).center().y()
                time = min(max(timing.time(side, self._position), 0.0), duration)
                painter.setPen(theme.window)
                painter.setBrush(theme.text)
                painter.drawRoundedRect(
                    QRectF(
                        QPointF(self._x(side, time) - 2.5, y - 8), QPointF(self._x(side, time) + 2.5, y + 8)
                    ),
                    2,
                    2,
                )
                line, middle = QRectF(4, y - 9, self.width() - 4, 18), Qt.AlignmentFlag.AlignVCenter
                painter.setPen(theme.muted)
                painter.drawText(line, middle, "AB"[side])
                painter.drawText(
                    line, middle | Qt.AlignmentFlag.AlignRight, f"{clock(time, 2)} / {clock(duration)}"
                )

    def _sides(self) -> list[int]:
        return [side for side in (0, 1) if self._timing and self._timing.durations[side]]

    def _x(self, side: int, time: float) -> float:
        duration = self._timing.durations[side] if self._timing else None
        return self.track(side).left() + self.track(side).width() * min(max(time / (duration or 1), 0.0), 1.0)

    def _part(self, side: int, start: float, end: float) -> QRectF:
        left = self._x(side, start)
        return QRectF(left, self.track(side).top(), max(self._x(side, end) - left, NARROWEST), TRACK_HEIGHT)
