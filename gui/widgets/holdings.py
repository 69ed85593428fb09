"""What two files hold, side by side, with the differences marked."""

from collections.abc import Sequence

from PySide6.QtCore import Qt
from PySide6.QtGui import QBrush
from PySide6.QtWidgets import QHeaderView, QTableWidget, QTableWidgetItem

from twinsight.core.grouping.holdings import Holdings
from twinsight.gui import wording
from twinsight.gui.theme import TEXT_PIXELS, colors, font
from twinsight.gui.widgets.controls import plain_tip

ROW_HEIGHT, _NAME_WIDTH = 24, 140


class HoldingsTable(QTableWidget):
    """The lines that differ come first, in bold on a plate."""

    def __init__(self) -> None:
        super().__init__(0, 3)
        self.setAccessibleName("What the files hold")
        self.setShowGrid(False)
        self.setWordWrap(False)
        self.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.setSelectionMode(QTableWidget.SelectionMode.NoSelection)
        self.setEditTriggers(QTableWidget.EditTrigger.NoEditTriggers)
        self.verticalHeader().hide()
        self.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        header = self.horizontalHeader()
        header.setDefaultAlignment(Qt.AlignmentFlag.AlignLeft)
        header.setSectionResizeMode(QHeaderView.ResizeMode.Stretch)
        header.setSectionResizeMode(0, QHeaderView.ResizeMode.Fixed)
        header.resizeSection(0, _NAME_WIDTH)

    def show_files(self, titles: Sequence[str], one: Holdings, other: Holdings) -> None:
        self.setHorizontalHeaderLabels(["", *titles])
        names = sorted({**one, **other}, key=lambda name: one.get(name) == other.get(name))
        self.setRowCount(len(names))
        for row, name in enumerate(names):
            differs = one.get(name) != other.get(name)
            for column, text in enumerate(
                (wording.capitalised(name), one.get(name, "—"), other.get(name, "—"))
            ):
                item = QTableWidgetItem(text := wording.shown(text))
                item.setToolTip(plain_tip(text))
                item.setData(Qt.ItemDataRole.AccessibleTextRole, f"{text} (differs)" if differs else text)
                item.setFont(font(TEXT_PIXELS - 1, bold=differs and column > 0))
                item.setForeground(colors().text if differs else colors().muted)
                item.setBackground(QBrush(colors().accent_soft) if differs else QBrush())
                self.setItem(row, column, item)
