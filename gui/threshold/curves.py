"""Precision, recall and wrong matches against the threshold, on the histogram's axis."""

from collections.abc import Iterable

from PySide6.QtCore import QMargins, QPointF, Qt
from PySide6.QtGui import QPainter, QPaintEvent, QPen

from twinsight.core.tuning import charts
from twinsight.core.tuning.estimates import Curve
from twinsight.core.tuning.false_matches import Forecast
from twinsight.core.tuning.study import Study
from twinsight.gui.theme import GAP, colors
from twinsight.gui.widgets.chart import Chart
from twinsight.gui.widgets.histogram import MARGINS

_MARGINS = QMargins(MARGINS.left(), GAP, MARGINS.right(), MARGINS.bottom())


class Curves(Chart):
    def __init__(self) -> None:
        super().__init__()
        self._study: Study | None = None
        self._threshold = 0.0
        self._curves: dict[str, Curve] = {}
        self.setAccessibleName("Precision and recall against the threshold")
        self.setMinimumHeight(90)

    def show_study(self, study: Study, threshold: float, forecast: Forecast | None = None) -> None:
        curves = study.curves
        if forecast and forecast.found.enough:
            curves["Wrongly matched"] = forecast.wrongly_matched
        if study is not self._study or curves != self._curves:
            self.redraw()
        self._study, self._threshold, self._curves = study, threshold, curves
        self.update()

    def shapes(self) -> Iterable[str]:
        if not (study := self._study) or not self._curves:
            return ()
        return charts.curves(self.axis_within(_MARGINS, study.scale), self._curves, study.survey.complete_to)

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (study := self._study):
            return
        super().paintEvent(event)
        with QPainter(self) as painter:
            if not self._curves:
                painter.setPen(colors().muted)
                middle = Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap
                painter.drawText(self.rect(), middle, study.lacking or "")
                return
            axis, figures = self.axis_within(_MARGINS, study.scale), study.at(self._threshold)
            x = axis.x(self._threshold)
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QPen(colors().accent, 1))
            painter.drawLine(QPointF(x, axis.y(0)), QPointF(x, axis.y(1)))
            painter.setPen(QPen(colors().panel, 1.5))
            for estimate, color in (figures.recall, colors().text), (figures.precision, colors().accent):
                if estimate:
                    painter.setBrush(color)
                    painter.drawEllipse(QPointF(x, axis.y(estimate.value)), 4.5, 4.5)
