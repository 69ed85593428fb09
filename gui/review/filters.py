"""The controls above the queue: its order and its filters."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from twinsight.core.model.files import Kind
from twinsight.core.model.filters import Between, Filter, Show
from twinsight.core.model.pairs import Relation
from twinsight.core.review.queue import Order, Selection
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.icons import icon
from twinsight.gui.review.leaks import LeakCount
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.choosing import choose_folder
from twinsight.gui.widgets.controls import (
    ElidedLabel,
    action_button,
    button,
    column,
    frame,
    icon_button,
    label,
    row,
)

Value = TypeVar("Value")

# A pause in typing this long starts the search. Shorter would search for every half word.
TYPING_REST_MS = 180
_SHOWS = {Show.WAITING: "To review", Show.ALL: "All pairs"}
_ORDERS = {Order.CLOSEST: "Closest first", Order.LEAST_CERTAIN: "Least certain", Order.SPACE: "Space to gain"}


class Choice(QComboBox, Generic[Value]):
    """A list of values. Qt's own item data would turn an enum into its string."""

    def __init__(self, name: str, choices: Mapping[Value, str]) -> None:
        super().__init__()
        self._values = list(choices)
        self.addItems(list(choices.values()))
        self.setAccessibleName(name)
        self.setToolTip(name)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        self.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon)

    @property
    def value(self) -> Value:
        return self._values[self.currentIndex()]

    def choose(self, value: Value) -> None:
        self.setCurrentIndex(self._values.index(value))


class FolderChoice(QWidget):
    changed = Signal()

    def __init__(self, word: str, unset: str, title: str) -> None:
        super().__init__()
        self._word, self._unset = word, unset
        self.folder: Path | None = None
        self._button = button(unset, lambda: choose_folder(self, title, self.choose), "folder")
        self._button.setToolTip(title)
        self._clear = icon_button("cross", "No folder", lambda: self.choose(None))
        self._clear.hide()
        self.setLayout(row(self._button, self._clear))

    def choose(self, folder: Path | None) -> None:
        self.folder = folder
        text = f"{self._word} {wording.shown(folder.name or folder)}" if folder else self._unset
        short = self.fontMetrics().elidedText(f" {text}", Qt.TextElideMode.ElideRight, 170)
        self._button.setText(short.replace("&", "&&"))
        self._clear.setVisible(folder is not None)
        self.changed.emit()


class Filters(QWidget):
    changed = Signal()
    finished = Signal()  # the keyboard can go back to the queue

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._settings = context.settings
        self._selection: Selection | None = None
        self.text = QLineEdit(placeholderText="Search paths", clearButtonEnabled=True)
        self.text.setAccessibleName("Text in the path")
        self.text.addAction(icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.verdict = Choice("Verdict", {show: _SHOWS.get(show, show.capitalize()) for show in Show})
        self.order = Choice("Order", _ORDERS)
        self.order.choose(
            next((o for o in Order if o == self._settings.value("review/order")), Order.CLOSEST)
        )
        self.kind = Choice[Kind | None]("Kind", {None: "Any kind"} | {k: f"{k.capitalize()}s" for k in Kind})
        self.whole = Choice("Whole or part", {None: "Whole or part", True: "Whole copies", False: "Parts"})
        self.low, self.high = _distance("Lowest distance", 0), _distance("Highest distance", 100)
        relations = {None: "Any relation"} | {relation: relation.capitalize() for relation in Relation}
        self.relation = Choice[Relation | None]("Relation", relations)
        self.folder = FolderChoice("In", "In any folder", "Show pairs with a file in this folder")
        self.other_folder = FolderChoice(
            "And in", "And in a test set…", "And with the other file in this folder"
        )
        self.other_folder.hide()
        self.leaks = LeakCount(context)

        self.whole.setMinimumWidth(self.fontMetrics().horizontalAdvance("Whole or part") + 44)
        self._more = QWidget(visible=False)
        distances = row(label("Distance", "muted"), self.low, label("to", "muted"), self.high)
        for box in self.low, self.high:
            distances.setStretchFactor(box, 1)
        self._more.setLayout(
            column(
                row(self.kind, self.whole),
                self.relation,
                distances,
                self.folder,
                self.other_folder,
                self.leaks,
            )
        )
        self._title = ElidedLabel(role="strong", cut=Qt.TextElideMode.ElideRight)
        narrowed = row(self._title, icon_button("cross", "Back to the whole queue", self.clear), margin=2)
        narrowed.setContentsMargins(GAP, 2, 2, 2)
        self._narrowed = frame("card", narrowed)
        self._narrowed.hide()
        self._toggle = context.actions.bind(Command.FILTERS, self._toggle_more)
        top = row(self.text, action_button(self._toggle), gap=GAP // 2)
        self.setLayout(column(top, row(self.verdict, self.order), self._more, self._narrowed, margin=GAP))

        self._rest = QTimer(self, singleShot=True, interval=TYPING_REST_MS)
        self._rest.timeout.connect(self.changed)
        for typed in (
            self.text.textChanged,
            self.low.valueChanged,
            self.high.valueChanged,
            self.folder.changed,
            self.other_folder.changed,
        ):
            typed.connect(lambda: self._rest.start())
        for choice in self.verdict, self.order, self.kind, self.whole, self.relation:
            choice.currentIndexChanged.connect(lambda: self.changed.emit())
        self.folder.changed.connect(self._offer_other_folder)
        self.changed.connect(lambda: self.leaks.follow(self.filter))
        self.order.currentIndexChanged.connect(self._remember_order)
        self.text.returnPressed.connect(self._search_now)
        context.actions.bind(Command.SEARCH, self._start_search)

    @property
    def filter(self) -> Filter:
        base = self._selection.filter if self._selection else Filter()
        if self.low.value() > self.low.minimum() or self.high.value() < self.high.maximum():
            base = Filter(kind=base.kind, keys=base.keys, low=self.low.value(), high=self.high.value())
        first, second = self.folder.folder, self.other_folder.folder
        between = Between(first, second) if first and second else None
        return replace(
            base,
            show=self.verdict.value,
            kind=self.kind.value or base.kind,
            whole=self.whole.value,
            folder=None if between else first,
            between=between,
            relation=self.relation.value,
            text=self.text.text().strip(),
        )

    def select(self, selection: Selection | None) -> None:
        """Drop every filter, and narrow the queue to a selection if there is one."""
        self.blockSignals(True)
        self._selection = selection
        self._title.setText(selection.title if selection else "")
        self._narrowed.setVisible(selection is not None)
        self.verdict.choose(Show.ALL if selection else Show.WAITING)
        self._clear_more()
        self.text.clear()
        self._rest.stop()
        self.blockSignals(False)
        self.changed.emit()

    def clear(self) -> None:
        self.select(None)

    def _offer_other_folder(self) -> None:
        self.other_folder.setVisible(self.folder.folder is not None)
        if not self.folder.folder:
            self.other_folder.choose(None)

    def _clear_more(self) -> None:
        self.kind.choose(None)
        self.whole.choose(None)
        self.low.setValue(self.low.minimum())
        self.high.setValue(self.high.maximum())
        self.relation.choose(None)
        self.folder.choose(None)

    def _toggle_more(self) -> None:
        self._more.setVisible(self._toggle.isChecked())
        if self._toggle.isChecked():
            self.kind.setFocus()
        else:
            self._clear_more()  # Out of sight, they would hide pairs for no visible reason.
            self.finished.emit()

    def _remember_order(self) -> None:
        self._settings.setValue("review/order", self.order.value.value)

    def _start_search(self) -> None:
        self.text.setFocus()
        self.text.selectAll()

    def _search_now(self) -> None:
        self._rest.stop()
        self.changed.emit()
        self.finished.emit()


def _distance(name: str, value: float) -> QDoubleSpinBox:
    box = QDoubleSpinBox(decimals=1, maximum=100)
    box.setButtonSymbols(QDoubleSpinBox.ButtonSymbols.NoButtons)
    box.setValue(value)
    box.setAccessibleName(name)
    return box
