"""The axis of distances that the histogram and the curves under it share."""

from dataclasses import dataclass
from functools import cached_property

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QPainter

from twinsight.core.library.distribution import Scale
from twinsight.gui.theme import SMALL_PIXELS, colors, font

# Narrower bars show more of the shape, until they are too thin to tell their verdicts apart.
NARROWEST_BAR = 6
LABEL_HEIGHT = 18
LABEL_WIDTH = 40


@dataclass(frozen=True)
class Axis:
    """A value lies at the right edge of its bar, so all that is left of a threshold is within it."""

    scale: Scale
    plot: QRectF

    @cached_property
    def steps_per_bar(self) -> int:
        last = len(self.scale.values) - 1
        sizes = [size for size in range(1, last + 1) if last % size == 0]
        return next((n for n in sizes if self.plot.width() / (last // n + 1) >= NARROWEST_BAR), last)

    @cached_property
    def bar_width(self) -> float:
        return self.plot.width() / ((len(self.scale.values) - 1) // self.steps_per_bar + 1)

    def x(self, value: float) -> float:
        return self.plot.left() + self.bar_width + value / self.scale.limit * self._span

    def value(self, x: float) -> float:
        """The nearest threshold that can be set."""
        return self.scale.snap((x - self.plot.left() - self.bar_width) / self._span * self.scale.limit)

    @property
    def _span(self) -> float:
        return max(self.plot.width() - self.bar_width, 1.0)

    def paint(self, painter: QPainter) -> None:
        painter.setPen(colors().line)
        painter.drawLine(self.plot.bottomLeft(), self.plot.bottomRight())
        painter.setFont(font(SMALL_PIXELS))
        painter.setPen(colors().muted)
        limit = self.scale.limit
        parts = next((n for n in (10, 8, 5, 4) if limit % n == 0 and self._span / n >= LABEL_WIDTH), 2)
        for value in range(0, limit + 1, limit // parts):
            box = QRectF(0, 0, LABEL_WIDTH, LABEL_HEIGHT)
            box.moveCenter(QPointF(self.x(value), self.plot.bottom() + LABEL_HEIGHT / 2))
            painter.drawText(box, Qt.AlignmentFlag.AlignCenter, str(value))

    def paint_level(self, painter: QPainter, y: float, text: str) -> None:
        """A grid line across the plot, named at its left."""
        painter.setPen(colors().line)
        painter.drawLine(QPointF(self.plot.left(), y), QPointF(self.plot.right(), y))
        painter.setFont(font(SMALL_PIXELS))
        painter.setPen(colors().muted)
        box = QRectF(0, y - LABEL_HEIGHT / 2, self.plot.left() - 6, LABEL_HEIGHT)
        painter.drawText(box, Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter, text)
