"""The search, filter and order above a list."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any, Generic, TypeVar

from PySide6.QtCore import Qt, QTimer, Signal
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QComboBox, QLineEdit, QWidget

from twinsight.core.model.text import folded
from twinsight.gui.icons import icon
from twinsight.gui.review.filters import TYPING_REST_MS, Choice
from twinsight.gui.widgets.controls import column, row

Row = TypeVar("Row")

NEEDS_A_LOOK = "Needs a look"


class Finder(QWidget, Generic[Row]):
    """Filters and orders are by name. The first of each holds at the start. None changes nothing."""

    changed = Signal()
    finished = Signal()  # the keyboard can go back to the list

    def __init__(
        self,
        text_of: Callable[[Row], str],
        filters: Mapping[str, Callable[[Row], object] | None],
        orders: Mapping[str, Callable[[Row], Any] | None],
        stacked: bool = False,
    ) -> None:
        super().__init__()
        self._text_of, self._filters, self._orders = text_of, filters, orders
        self.text = QLineEdit(placeholderText="Search paths", clearButtonEnabled=True)
        self.text.setAccessibleName("Text in the path")
        self.text.addAction(icon("search", "muted"), QLineEdit.ActionPosition.LeadingPosition)
        self.filter = Choice("Filter", {name: name for name in filters})
        self.order = Choice("Order", {name: name for name in orders})
        for choice in self.filter, self.order:
            choice.currentIndexChanged.connect(lambda: self.changed.emit())
            choice.activated.connect(lambda: self.finished.emit())
            if not stacked:
                choice.setSizeAdjustPolicy(QComboBox.SizeAdjustPolicy.AdjustToContents)
        self.setLayout(
            column(self.text, row(self.filter, self.order))
            if stacked
            else row(self.text, self.filter, self.order)
        )
        self._rest = QTimer(self, singleShot=True, interval=TYPING_REST_MS)
        self._rest.timeout.connect(self.changed)
        self.text.textChanged.connect(lambda: self._rest.start())

    @property
    def narrows(self) -> bool:
        return bool(self.text.text().strip() or self.filter.currentIndex())

    def narrowing(self) -> Callable[[Iterable[Row]], list[Row]]:
        """The settings as they are now, as a function for any thread."""
        words, text_of = folded(self.text.text()).split(), self._text_of
        passes, order = self._filters[self.filter.value], self._orders[self.order.value]

        def narrow(rows: Iterable[Row]) -> list[Row]:
            found = [each for each in rows if not passes or passes(each)]
            if words:
                found = [each for each in found if all(map(folded(text_of(each)).__contains__, words))]
            return sorted(found, key=order) if order else found

        return narrow

    def clear(self) -> None:
        self.text.clear()
        self.filter.setCurrentIndex(0)

    def start_search(self) -> None:
        self.text.setFocus()
        self.text.selectAll()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """These keys end the search, and must not reach a dialog's buttons."""
        if event.key() not in (Qt.Key.Key_Return, Qt.Key.Key_Enter, Qt.Key.Key_Escape, Qt.Key.Key_Down):
            super().keyPressEvent(event)
            return
        if event.key() == Qt.Key.Key_Escape:
            self.text.clear()
        if self._rest.isActive():
            self._rest.stop()
            self.changed.emit()
        self.finished.emit()
