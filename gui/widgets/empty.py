"""What a screen shows when it has nothing else to."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QWidget

from twinsight.gui.icons import paint_icon
from twinsight.gui.theme import GAP, MARGIN, colors
from twinsight.gui.widgets.controls import STRETCH, column, label, row

TEXT_WIDTH = 420


class Emblem(QWidget):
    """An icon that is only looked at. `color` names one of the theme's colours."""

    def __init__(self, name: str, side: int, color: str = "muted") -> None:
        super().__init__()
        self.setFixedSize(side, side)
        self.set(name, color)

    def set(self, name: str, color: str = "muted") -> None:
        self._name, self._color = name, color
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            paint_icon(painter, self._name, self.rect(), getattr(colors(), self._color))


class EmptyState(QWidget):
    """An icon, a heading, a line on what to do next, and the buttons that do it."""

    def __init__(
        self, icon_name: str, heading: str, text: str = "", *buttons: QWidget, large: bool = False
    ) -> None:
        super().__init__()
        self._emblem = Emblem(icon_name, 80 if large else 48)
        self.heading, self.text = label(role="title" if large else "heading"), label(role="muted", wrap=True)
        self.heading.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.text.setMaximumWidth(TEXT_WIDTH)
        text_row = row(STRETCH, self.text, STRETCH)
        text_row.setStretchFactor(self.text, 100)
        words = column(self.heading, text_row, gap=GAP)
        parts = row(STRETCH, self._emblem, STRETCH), words, row(STRETCH, *buttons, STRETCH)
        self.setLayout(column(STRETCH, *parts, STRETCH, gap=MARGIN, margin=MARGIN))
        self.say(icon_name, heading, text)

    def say(self, icon_name: str, heading: str, text: str = "") -> None:
        self._emblem.set(icon_name, "faint")
        self.heading.setText(heading)
        self.text.setText(text)
