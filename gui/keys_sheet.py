"""The sheet that `?` shows."""

from collections import defaultdict

from PySide6.QtGui import QShortcut
from PySide6.QtWidgets import QDialog, QVBoxLayout, QWidget

from twinsight.gui.actions import Actions, key_name
from twinsight.gui.commands import Command, Row, Tab
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.widgets.controls import STRETCH, column, label, row

COLUMNS = 3


class KeysSheet(QDialog):
    """The keys that work on one tab."""

    def __init__(self, parent: QWidget, actions: Actions, tab: Tab) -> None:
        super().__init__(parent)
        self.setWindowTitle(f"Keys in {tab}")
        sections: dict[str, list[Row]] = defaultdict(list)
        for command in sorted(Command, key=lambda command: command.value.tab is None):
            if command.value.keys and command.value.tab in (None, tab) and actions[command].isVisible():
                sections[command.value.section].append(command.value)
        columns = [column(gap=GAP // 2) for _ in range(COLUMNS)]
        for name, rows in sections.items():
            _add_section(min(columns, key=QVBoxLayout.count), name, rows)
        for each in columns:
            each.addStretch(1)
        self.setLayout(row(*columns, gap=2 * MARGIN, margin=MARGIN + GAP))
        self.finished.connect(self.deleteLater)
        QShortcut("?", self, self.accept)


def _add_section(layout: QVBoxLayout, name: str, rows: list[Row]) -> None:
    if layout.count():
        layout.addSpacing(GAP)
    layout.addWidget(label(name, "strong"))
    for each in rows:
        keys = (label(key_name(key), "key") for key in each.keys)
        layout.addLayout(row(label(each.text.rstrip("…"), "muted"), STRETCH, *keys, gap=GAP // 2))
