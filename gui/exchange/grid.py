"""Rows of plain text to look through, in a dialog."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QAbstractItemView, QTableWidget, QTableWidgetItem

from twinsight.gui.widgets.controls import plain_tip

WIDEST_COLUMN = 220
# Rows beyond these would take long to lay out, and nobody reads them in a dialog.
MOST_ROWS = 200


class Grid(QTableWidget):
    def __init__(self, name: str) -> None:
        super().__init__()
        self.setAccessibleName(name)
        self.setEditTriggers(QAbstractItemView.EditTrigger.NoEditTriggers)
        self.setHorizontalScrollMode(QAbstractItemView.ScrollMode.ScrollPerPixel)
        self.setTabKeyNavigation(False)
        self.setShowGrid(False)
        self.setWordWrap(False)
        # The end of a path says more than its start.
        self.setTextElideMode(Qt.TextElideMode.ElideLeft)
        self.verticalHeader().hide()
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setMaximumSectionSize(WIDEST_COLUMN)
        header.setResizeContentsPrecision(10)
        header.setStretchLastSection(True)

    def fill(self, columns: Sequence[str], rows: Sequence[Sequence[object]]) -> None:
        self.setColumnCount(len(columns))
        self.setHorizontalHeaderLabels(columns)
        self.setRowCount(min(len(rows), MOST_ROWS))
        for line, cells in enumerate(rows[:MOST_ROWS]):
            for place, value in enumerate(cells):
                item = QTableWidgetItem("" if value is None else str(value))
                item.setToolTip(plain_tip(item.text()))
                self.setItem(line, place, item)
        self.resizeColumnsToContents()
