"""The bottom bar: the threshold, the verdicts, and how many pairs are left."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QFrame, QLineEdit, QPushButton, QWidget

from twinsight.core.library import distribution
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Distribution
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold, Verdict
from twinsight.gui import wording
from twinsight.gui.actions import key_name
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.icons import icon
from twinsight.gui.marks import MARKS
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import STRETCH, action_button, button, column, label, row
from twinsight.gui.widgets.histogram import Histogram


class SmallThreshold(QWidget):
    """The histogram and threshold for the kind of pair on show."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._library = context.library
        self._kind = Kind.VIDEO
        self._counted: dict[tuple[Kind, Measure], Distribution] = {}
        self._fresh: dict[tuple[Kind, Measure], bool] = {}  # False when only its labels are old
        self.histogram, self.value, self.count = Histogram(compact=True), label(), label(role="small")
        self.histogram.setMaximumWidth(300)
        self.value.setMinimumWidth(116)
        self.setLayout(row(self.histogram, column(STRETCH, self.value, self.count, STRETCH, gap=0)))
        self.histogram.moved.connect(self._move)
        self._library.threshold_changed.connect(self._refresh)
        self._library.pairs_changed.connect(self._recount)
        self._library.files_changed.connect(self._recount)
        self._library.labels_changed.connect(self._relabel)

    def show_kind(self, kind: Kind) -> None:
        if kind is not self._kind and kind in (Kind.VIDEO, Kind.PHOTO):
            self._kind = kind
            self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _move(self, value: float) -> None:
        self._library.set_threshold(
            self._kind, Threshold(self._library.thresholds[self._kind].measure, value)
        )

    def _recount(self) -> None:
        self._fresh.clear()
        self._refresh()

    def _relabel(self) -> None:
        self._fresh = dict.fromkeys(self._fresh, False)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        measure, value = self._library.thresholds[self._kind]
        which = self._kind, measure
        if not self._fresh.get(which):
            self._library.read(
                partial(self._count, which, which in self._fresh),
                self._keep,
                slot=(self, which, which in self._fresh),
            )
            self._fresh[which] = True
        self.value.setText(
            f"{self._kind.capitalize()}s ≤ {value:g}" + (" bits" if measure is Measure.DHASH else "")
        )
        self.histogram.set_threshold(value)
        if counted := self._counted.get(which):
            self.histogram.show_distribution(counted)
            self.count.setText(f"{wording.count(counted.within(value), 'pair')} within")

    def _count(self, which: tuple[Kind, Measure], only_labels: bool, library: Library) -> Distribution:
        earlier = self._counted.get(which) if only_labels else None
        return distribution.relabelled(library, earlier) if earlier else distribution.load(library, *which)

    def _keep(self, counted: Distribution) -> None:
        self._counted[counted.scale.kind, counted.scale.measure] = counted
        self._refresh()


class Bar(QFrame):
    def __init__(self, context: Context, finish_note: Callable[[], object]) -> None:
        super().__init__()
        self.setProperty("role", "bottom")
        self.threshold = SmallThreshold(context)
        self.note = QLineEdit(placeholderText=f"Note ({key_name(Command.NOTE.value.keys[0])})")
        self.note.setAccessibleName("Note for the verdict")
        self.note.setMaximumWidth(220)
        self.note.returnPressed.connect(finish_note)
        self.buttons = {verdict: _verdict_button(context, verdict) for verdict in Verdict}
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


def _verdict_button(context: Context, verdict: Verdict) -> QPushButton:
    mark = MARKS[verdict]

    def press() -> None:
        made.toggle()  # It looks pressed only once the verdict is saved.
        context.actions[mark.command].trigger()

    made = button(verdict.capitalize(), press, mark.icon)
    made.setIcon(icon(mark.icon, mark.color))
    made.setCheckable(True)
    made.setProperty("role", "verdict")
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    made.setToolTip(context.actions[mark.command].toolTip())
    made.setLayout(row(STRETCH, label(key_name(mark.command.value.keys[0]), "key"), margin=GAP))
    return made
