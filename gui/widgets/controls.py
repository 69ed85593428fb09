"""Labels, buttons and layouts in the theme's styles. The roles are those of resources/theme.qss."""

import html
from collections.abc import Callable
from typing import Literal, TypeVar

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QBoxLayout,
    QFrame,
    QHBoxLayout,
    QLabel,
    QLayout,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from twinsight.gui.icons import icon
from twinsight.gui.theme import GAP

TextRole = Literal[
    "", "title", "heading", "strong", "muted", "small", "warning", "good", "badge", "key", "letter"
]
Box = TypeVar("Box", bound=QBoxLayout)

STRETCH = None
ICON_SIZE = QSize(18, 18)


def label(text: str = "", role: TextRole = "", wrap: bool = False) -> QLabel:
    """A label whose text is never read as markup."""
    made = QLabel(text, textFormat=Qt.TextFormat.PlainText, wordWrap=wrap)
    made.setProperty("role", role)
    return made


def plain_tip(text: str) -> str:
    """A tooltip that shows this text as it is. Qt has no plain-text mode for tooltips."""
    return f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>" if text else ""


class ElidedLabel(QLabel):
    """One line of plain text that gives way when space is short, and shows the rest as a tooltip."""

    def __init__(
        self, text: str = "", role: TextRole = "", cut: Qt.TextElideMode = Qt.TextElideMode.ElideMiddle
    ) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.setProperty("role", role)
        self._cut = cut
        self.setText(text)

    def setText(self, text: str) -> None:
        super().setText(text.replace("\n", " "))
        self.setToolTip(plain_tip(text))

    def minimumSizeHint(self) -> QSize:
        return QSize(0, super().minimumSizeHint().height())

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            shown = self.fontMetrics().elidedText(self.text(), self._cut, self.width() + 1)
            painter.drawText(self.rect(), self.alignment(), shown)


def button(
    text: str, run: Callable[[], object], icon_name: str | None = None, primary: bool = False
) -> QPushButton:
    made = QPushButton(f" {text}" if icon_name else text)
    made.setAccessibleName(text)
    made.setProperty("role", "primary" if primary else "")
    if icon_name:
        made.setIcon(icon(icon_name, "on_accent" if primary else "text"))
    made.clicked.connect(lambda: run())
    return made


def set_primary(made: QPushButton, primary: bool) -> None:
    if made.property("role") != (role := "primary" if primary else ""):
        made.setProperty("role", role)
        made.style().polish(made)


def retitle(made: QPushButton, text: str) -> None:
    """A button without words is hidden."""
    made.setText(text)
    made.setAccessibleName(text.strip())
    made.setVisible(bool(text))


def icon_button(icon_name: str, name: str, run: Callable[[], object] | None = None) -> QToolButton:
    made = _tool_button(name)
    made.setIcon(icon(icon_name))
    made.setToolTip(name)
    if run:
        made.clicked.connect(lambda: run())
    return made


def action_button(action: QAction) -> QToolButton:
    made = _tool_button(action.text())
    made.setDefaultAction(action)
    return made


def _tool_button(name: str) -> QToolButton:
    made = QToolButton()
    made.setIconSize(ICON_SIZE)
    made.setAccessibleName(name)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    return made


def frame(role: Literal["card", "top", "bottom", "side"], layout: QLayout) -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def row(*parts: QWidget | QLayout | None, gap: int = GAP, margin: int = 0) -> QHBoxLayout:
    """Parts from left to right. STRETCH takes the space that is left."""
    return _filled(QHBoxLayout(), parts, gap, margin)


def column(*parts: QWidget | QLayout | None, gap: int = GAP, margin: int = 0) -> QVBoxLayout:
    return _filled(QVBoxLayout(), parts, gap, margin)


def _filled(box: Box, parts: tuple[QWidget | QLayout | None, ...], gap: int, margin: int) -> Box:
    box.setSpacing(gap)
    box.setContentsMargins(margin, margin, margin, margin)
    for part in parts:
        if part is STRETCH:
            box.addStretch(1)
        elif isinstance(part, QWidget):
            box.addWidget(part)
        else:
            box.addLayout(part)
    return box
