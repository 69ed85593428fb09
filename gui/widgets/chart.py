"""Showing the charts of core/tuning/charts.py."""

from collections.abc import Iterable
from string import Template

from PySide6.QtCore import QMargins, QRectF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QSizePolicy, QWidget

from twinsight.core.library.distribution import Scale
from twinsight.core.tuning import charts
from twinsight.core.tuning.charts import Axis
from twinsight.gui.theme import colors


class Chart(QWidget):
    """`shapes` are rendered once for each size and look, so that a drag repaints only what lies over them."""

    def __init__(self) -> None:
        super().__init__()
        self._rendered: tuple[object, QPixmap] | None = None
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def shapes(self) -> Iterable[str]:
        raise NotImplementedError

    def redraw(self) -> None:
        self._rendered = None
        self.update()

    def axis_within(self, margins: QMargins, scale: Scale) -> Axis:
        plot = self.rect().marginsRemoved(margins)
        return Axis(scale, plot.left(), plot.top(), plot.width(), plot.height())

    def paintEvent(self, event: QPaintEvent) -> None:
        state = self.size(), self.devicePixelRatioF(), colors()
        if not self._rendered or self._rendered[0] != state:
            pixmap = QPixmap(self.size() * self.devicePixelRatioF())
            pixmap.setDevicePixelRatio(self.devicePixelRatioF())
            pixmap.fill(Qt.GlobalColor.transparent)
            text = charts.svg(self.width(), self.height(), self.shapes(), self.fontInfo().family())
            text = Template(text).substitute({name: color.name() for name, color in vars(colors()).items()})
            with QPainter(pixmap) as painter:
                QSvgRenderer(text.encode()).render(painter, QRectF(self.rect()))
            self._rendered = state, pixmap
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, self._rendered[1])


class Legend(Chart):
    def __init__(self, *names: str) -> None:
        super().__init__()
        self.names = names
        self.setFixedHeight(14)

    def shapes(self) -> Iterable[str]:
        return charts.legend(self.names, self.width(), self.height() / 2)
