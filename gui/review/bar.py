"""The bottom bar: the threshold, the verdicts, and how many pairs are left."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLineEdit

from twinsight.core.model.pairs import Verdict
from twinsight.gui.actions import key_name
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.review.small_threshold import SmallThreshold
from twinsight.gui.theme import GAP
from twinsight.gui.verdict_styles import VERDICT_STYLES
from twinsight.gui.widgets.controls import STRETCH, action_button, column, label, row
from twinsight.gui.widgets.verdict_button import verdict_button


class Bar(QFrame):
    def __init__(self, context: Context, finish_note: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "bottom")
        self.threshold = SmallThreshold(context)
        self.note = QLineEdit(placeholderText=f"Note ({key_name(Command.NOTE.value.keys[0])})")
        self.note.setAccessibleName("Note for the verdict")
        self.note.setMaximumWidth(220)
        self.note.returnPressed.connect(finish_note)
        self.buttons = {
            verdict: verdict_button(verdict, context.actions[VERDICT_STYLES[verdict].command])
            for verdict in Verdict
        }
        self.left, self.beyond = label(role="strong"), label(role="small")
        for each in self.left, self.beyond:
            each.setAlignment(Qt.AlignmentFlag.AlignRight)
            each.setMinimumWidth(96)
        history = row(*(action_button(context.actions[c]) for c in (Command.UNDO, Command.REDO)), gap=0)
        counts = column(STRETCH, self.left, self.beyond, STRETCH, gap=0)
        layout = row(self.threshold, STRETCH, history, self.note, *self.buttons.values(), counts)
        layout.setContentsMargins(GAP, GAP // 2, 12, GAP // 2)
        self.setLayout(layout)

    def show_verdict(self, given: Verdict | None, enabled: bool) -> None:
        self.note.setEnabled(enabled)
        for verdict, each in self.buttons.items():
            each.setChecked(verdict is given)
            each.setEnabled(enabled)

    def show_counts(self, count: int, what: str, beyond: int, complete: bool) -> None:
        more = "" if complete else "+"
        self.left.setText(f"{count:,}{more} {what}")
        self.beyond.setText(f"{beyond:,}{more} beyond" if beyond else "")
        self.beyond.setVisible(bool(self.beyond.text()))
