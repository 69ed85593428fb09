"""The keys to the histogram and the curves."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QHBoxLayout, QWidget

from twinsight.core.model.pairs import Verdict
from twinsight.gui.theme import GAP
from twinsight.gui.threshold.curves import precision_pen, recall_pen
from twinsight.gui.widgets.controls import label, row
from twinsight.gui.widgets.histogram import paint_layer, random_pairs_pen

Paint = Callable[[QPainter, QRectF], None]


class _Swatch(QWidget):
    def __init__(self, paint: Paint) -> None:
        super().__init__()
        self._paint = paint
        self.setFixedSize(16, 10)

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._paint(painter, QRectF(self.rect()))


def histogram_legend() -> QHBoxLayout:
    names = {
        "Confirmed": Verdict.DUPLICATE,
        "Rejected": Verdict.DISTINCT,
        "Unsure": Verdict.UNSURE,
        "Unlabelled": None,
    }
    layers: dict[str, Paint] = {
        name: partial(paint_layer, verdict=verdict) for name, verdict in names.items()
    }
    return _legend(layers | {"Random pairs": partial(_line, random_pairs_pen)})


def curves_legend() -> QHBoxLayout:
    return _legend({"Precision": partial(_line, precision_pen), "Recall": partial(_line, recall_pen)})


def _legend(entries: dict[str, Paint]) -> QHBoxLayout:
    return row(
        *(row(_Swatch(paint), label(name, "small"), gap=GAP // 2) for name, paint in entries.items()), gap=12
    )


def _line(pen: Callable[[], QPen], painter: QPainter, rect: QRectF) -> None:
    painter.setPen(pen())
    painter.drawLine(QPointF(rect.left(), rect.center().y()), QPointF(rect.right(), rect.center().y()))
