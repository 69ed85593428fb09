"""A table whose columns are functions of a row's item. Only the visible rows are formatted."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, Generic, TypeVar

from PySide6.QtCore import QAbstractTableModel, QModelIndex, QPersistentModelIndex, Qt, Signal
from PySide6.QtWidgets import QHeaderView, QTableView

from twinsight.gui.widgets.controls import plain_tip

Item = TypeVar("Item")
Index = QModelIndex | QPersistentModelIndex

ROW_HEIGHT = 30
_ROOT = QModelIndex()


@dataclass(frozen=True)
class Column(Generic[Item]):
    """Columns without a width share what is left."""

    title: str
    text: Callable[[Item], str]
    width: int | None = None
    number: bool = False

    @property
    def alignment(self) -> Qt.AlignmentFlag:
        side = Qt.AlignmentFlag.AlignRight if self.number else Qt.AlignmentFlag.AlignLeft
        return side | Qt.AlignmentFlag.AlignVCenter


class _Model(QAbstractTableModel):
    def __init__(self, parent: QTableView, columns: Sequence[Column[Any]]) -> None:
        super().__init__(parent)
        self.columns = columns
        self.items: Sequence[Any] = []

    def rowCount(self, parent: Index = _ROOT) -> int:
        return len(self.items)

    def columnCount(self, parent: Index = _ROOT) -> int:
        return len(self.columns)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        column = self.columns[index.column()]
        match role:
            case Qt.ItemDataRole.DisplayRole:
                return column.text(self.items[index.row()]).replace("\n", " ")
            case Qt.ItemDataRole.ToolTipRole:
                return plain_tip(column.text(self.items[index.row()]))
            case Qt.ItemDataRole.TextAlignmentRole:
                return column.alignment
        return None

    def headerData(
        self, section: int, orientation: Qt.Orientation, role: int = Qt.ItemDataRole.DisplayRole
    ) -> object:
        if orientation is not Qt.Orientation.Horizontal:
            return None
        column = self.columns[section]
        return {
            Qt.ItemDataRole.DisplayRole: column.title,
            Qt.ItemDataRole.TextAlignmentRole: column.alignment,
        }.get(Qt.ItemDataRole(role))


class Table(QTableView, Generic[Item]):
    """The first column identifies an item, so the selection follows it when the rows change."""

    chosen_changed = Signal()

    def __init__(self, name: str, *columns: Column[Item]) -> None:
        super().__init__(showGrid=False, wordWrap=False)
        self.setTabKeyNavigation(False)
        self._model = _Model(self, columns)
        self.setModel(self._model)
        self.setAccessibleName(name)
        self.setSelectionBehavior(QTableView.SelectionBehavior.SelectRows)
        self.setSelectionMode(QTableView.SelectionMode.SingleSelection)
        self.setTextElideMode(Qt.TextElideMode.ElideMiddle)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setHighlightSections(False)
        for number, column in enumerate(columns):
            if column.width:
                header.resizeSection(number, column.width)
            else:
                header.setSectionResizeMode(number, QHeaderView.ResizeMode.Stretch)
        self.selectionModel().selectionChanged.connect(self.chosen_changed)

    @property
    def items(self) -> Sequence[Item]:
        return self._model.items

    @property
    def chosen(self) -> Item | None:
        rows = self.selectionModel().selectedRows()
        return self.items[rows[0].row()] if rows else None

    def show_items(self, items: Sequence[Item]) -> None:
        if items == self.items:
            return
        chosen, key, scrolled = self.chosen, self._model.columns[0].text, self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.items = items
        self._model.endResetModel()
        if chosen is not None:
            name = key(chosen)
            if (row := next((row for row, item in enumerate(items) if key(item) == name), None)) is not None:
                self.selectRow(row)
        self.verticalScrollBar().setValue(scrolled)
        self.chosen_changed.emit()
