"""The outline of a place that differs, which shows on any picture."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen

_PENS = (QColor(0, 0, 0, 170), 3.5), (QColor("#ffc233"), 1.5)


def paint_outline(painter: QPainter, box: QRectF, clearance: int = 3) -> None:
    """It stands a little off, so that it covers nothing of what differs."""
    painter.save()
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setBrush(Qt.BrushStyle.NoBrush)
    for color, width in _PENS:
        painter.setPen(QPen(color, width))
        painter.drawRoundedRect(box.adjusted(-clearance, -clearance, clearance, clearance), 3, 3)
    painter.restore()
