"""Precision and recall against the threshold, on the histogram's axis."""

from functools import partial

import numpy as np
from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QSizePolicy, QWidget

from twinsight.core.tuning.estimates import Curve
from twinsight.core.tuning.strata import Shares
from twinsight.core.tuning.study import Study
from twinsight.gui.theme import GAP, colors, font
from twinsight.gui.widgets.axis import Axis
from twinsight.gui.widgets.backdrop import Backdrop
from twinsight.gui.widgets.histogram import MARGINS

BAND_ALPHA = 45


def precision_pen() -> QPen:
    return QPen(colors().accent, 2)


def recall_pen() -> QPen:
    return QPen(colors().text, 1.6, Qt.PenStyle.DashLine)


class Curves(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self._study: Study | None = None
        self._threshold = 0.0
        self._backdrop = Backdrop()
        self.setAccessibleName("Precision and recall against the threshold")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)

    def sizeHint(self) -> QSize:
        return QSize(640, 140)

    def minimumSizeHint(self) -> QSize:
        return QSize(320, 90)

    def show_study(self, study: Study, threshold: float) -> None:
        if study is not self._study:
            self._backdrop.forget()
        self._study, self._threshold = study, threshold
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not (study := self._study):
            return
        plot = QRectF(self.rect().marginsRemoved(MARGINS))
        plot.setTop(GAP)
        axis = Axis(study.scale, plot)
        backdrop = self._backdrop.pixmap(self, partial(self._draw, study, axis))
        with QPainter(self) as painter:
            painter.drawPixmap(0, 0, backdrop)
            if not study.lacking:
                x, figures = axis.x(self._threshold), study.at(self._threshold)
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setPen(QPen(colors().accent, 1))
                painter.drawLine(QPointF(x, plot.top()), QPointF(x, plot.bottom()))
                painter.setPen(QPen(colors().panel, 1.5))
                for estimate, pen in ((figures.recall, recall_pen()), (figures.precision, precision_pen())):
                    if estimate:
                        painter.setBrush(pen.color())
                        painter.drawEllipse(
                            QPointF(x, plot.bottom() - estimate.value * plot.height()), 4.5, 4.5
                        )

    def _draw(self, study: Study, axis: Axis, painter: QPainter) -> None:
        if study.lacking:
            painter.setPen(colors().muted)
            painter.setFont(font())
            painter.drawText(
                self.rect(), Qt.AlignmentFlag.AlignCenter | Qt.TextFlag.TextWordWrap, study.lacking
            )
            return
        for share in (0, 0.5, 1):
            axis.paint_level(painter, axis.plot.bottom() - share * axis.plot.height(), f"{share:.0%}")
        axis.paint(painter)
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        for curve, pen in ((study.recall, recall_pen()), (study.precision, precision_pen())):
            _paint_curve(painter, axis, curve, pen, study.survey.complete_to)


def _paint_curve(painter: QPainter, axis: Axis, curve: Curve, pen: QPen, complete_to: float) -> None:
    values = axis.scale.values
    steps = np.flatnonzero(~np.isnan(curve.value) & (values <= complete_to))
    steps = steps[:: -max(axis.steps_per_bar // 2, 1)]

    def points(shares: Shares) -> list[QPointF]:
        return [
            QPointF(axis.x(values[n]), axis.plot.bottom() - shares[n] * axis.plot.height()) for n in steps
        ]

    band = QColor(pen.color())
    band.setAlpha(BAND_ALPHA)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(band)
    painter.drawPolygon(points(curve.low) + points(curve.high)[::-1])
    painter.setPen(pen)
    painter.drawPolyline(points(curve.value))
