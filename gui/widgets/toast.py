"""A message that floats over the window without taking the keyboard."""

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QWidget

from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import icon_button, label, row
from twinsight.gui.widgets.empty import Emblem

# Long enough to read a sentence, short enough not to sit over the next pairs.
NOTICE_MS = 2500
MS_A_CHARACTER = 40
WIDEST_TEXT = 640
# Just under the top bar, where the screens leave a gap.
TOP = 45
# It keeps to the right of Groups' tabs, one of which a notice often names.
LEFTMOST = 400


class Toast(QFrame):
    """A notice fades by itself. A warning stays until dismissed, and notices appear under it."""

    def __init__(self, parent: QWidget) -> None:
        super().__init__(parent)
        self.setProperty("role", "toast")
        self._over = parent
        self._warning = ""
        self._emblem = Emblem("info", 18)
        self._text = label(wrap=True)
        self._text.setTextInteractionFlags(Qt.TextInteractionFlag.TextSelectableByMouse)
        self._text.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        layout = row(self._emblem, self._text, icon_button("cross", "Dismiss", self.dismiss))
        layout.setContentsMargins(GAP + GAP // 2, 1, 2, 1)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(lambda: self.say(self._warning, True) if self._warning else self.hide())
        parent.installEventFilter(self)
        self.hide()

    def text(self) -> str:
        return "" if self.isHidden() else self._text.text()

    def say(self, text: str, warning: bool) -> None:
        if warning:
            self._warning = text
            self._timer.stop()
        else:
            self._timer.start(NOTICE_MS + MS_A_CHARACTER * len(text))
        self._emblem.set(*(("warning", "bad") if warning else ("info", "accent")))
        self._text.setText(f"{self._warning}\n{text}" if self._warning and not warning else text)
        self._place()
        self.show()
        self.raise_()
        QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def dismiss(self) -> None:
        self._warning = ""
        self.hide()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize and self.isVisible():
            self._place()
        return False

    def _place(self) -> None:
        width = min(self._text.fontMetrics().size(0, self._text.text()).width() + GAP, WIDEST_TEXT)
        self._text.setMinimumHeight(0)
        self._text.setFixedSize(width, self._text.heightForWidth(width))
        self.adjustSize()
        room = self._over.width() - self.width()
        self.move(max(room // 2, min(LEFTMOST, room - GAP)), TOP)
