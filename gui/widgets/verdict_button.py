"""The button that gives a verdict, with its icon and its key."""

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QPushButton

from twinsight.core.model.pairs import Verdict
from twinsight.gui.icons import icon
from twinsight.gui.theme import GAP
from twinsight.gui.verdict_styles import VERDICT_STYLES
from twinsight.gui.widgets.controls import STRETCH, button, label, row


def verdict_button(verdict: Verdict, action: QAction) -> QPushButton:
    mark = VERDICT_STYLES[verdict]

    def press() -> None:
        made.toggle()  # It looks pressed only once the verdict is saved.
        action.trigger()

    made = button(verdict.capitalize(), press, mark.icon)
    made.setIcon(icon(mark.icon, mark.color))
    made.setCheckable(True)
    made.setProperty("role", "verdict")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setToolTip(action.toolTip())
    key = action.shortcut().toString(QKeySequence.SequenceFormat.NativeText)
    made.setLayout(row(STRETCH, label(key, "key"), margin=GAP))
    return made
