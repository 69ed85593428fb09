"""The controls above the queue: its order and its filters."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtWidgets import QComboBox, QDoubleSpinBox, QLineEdit, QWidget

from twinsight.core.model.files import Kind
from twinsight.core.model.filters import Filter, Show
from twinsight.core.review.queue import Order, Selection
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.icons import icon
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


class Filters(QWidget):
    changed = Signal()
    finished = Signal()  # the keyboard can go back to the queue

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._settings = context.settings
        self._selection: Selection | None = None
        self._folder: Path | None = None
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
        self._folder_button = button("In any folder", self._choose_folder, "folder")
        self._any_folder = icon_button("cross", "In any folder", lambda: self.set_folder(None))
        self._any_folder.hide()

        self.whole.setMinimumWidth(self.fontMetrics().horizontalAdvance("Whole or part") + 44)
        self._more = QWidget(visible=False)
        distances = row(label("Distance", "muted"), self.low, label("to", "muted"), self.high)
        for box in self.low, self.high:
            distances.setStretchFactor(box, 1)
        self._more.setLayout(
            column(row(self.kind, self.whole), distances, row(self._folder_button, self._any_folder))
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
        for typed in self.text.textChanged, self.low.valueChanged, self.high.valueChanged:
            typed.connect(lambda: self._rest.start())
        for choice in self.verdict, self.order, self.kind, self.whole:
            choice.currentIndexChanged.connect(lambda: self.changed.emit())
        self.order.currentIndexChanged.connect(self._remember_order)
        self.text.returnPressed.connect(self._search_now)
        context.actions.bind(Command.SEARCH, self._start_search)

    @property
    def filter(self) -> Filter:
        base = self._selection.filter if self._selection else Filter()
        if self.low.value() > self.low.minimum() or self.high.value() < self.high.maximum():
            base = Filter(kind=base.kind, keys=base.keys, low=self.low.value(), high=self.high.value())
        return replace(
            base,
            show=self.verdict.value,
            kind=self.kind.value or base.kind,
            whole=self.whole.value,
            folder=self._folder,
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

    def set_folder(self, folder: Path | None) -> None:
        self._folder = folder
        name = wording.shown(folder.name or folder).replace("&", "&&") if folder else "any folder"
        self._folder_button.setText(
            self.fontMetrics().elidedText(f" In {name}", Qt.TextElideMode.ElideRight, 150)
        )
        self._any_folder.setVisible(folder is not None)
        self._rest.start()

    def _clear_more(self) -> None:
        self.kind.choose(None)
        self.whole.choose(None)
        self.low.setValue(self.low.minimum())
        self.high.setValue(self.high.maximum())
        self.set_folder(None)

    def _toggle_more(self) -> None:
        self._more.setVisible(self._toggle.isChecked())
        if self._toggle.isChecked():
            self.kind.setFocus()
        else:
            self._clear_more()  # Out of sight, they would hide pairs for no visible reason.
            self.finished.emit()

    def _choose_folder(self) -> None:
        choose_folder(self, "Show pairs with a file in this folder", self.set_folder)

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
