"""The Groups screen: its three pages, and the commands that work on them."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QStackedWidget, QTabBar, QWidget

from twinsight.gui import files
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups.confirmed import ConfirmedPage
from twinsight.gui.groups.history import HistoryPage
from twinsight.gui.groups.page import Page
from twinsight.gui.groups.preview import Preview
from twinsight.gui.groups.protected import ProtectedFolders
from twinsight.gui.groups.unconfirmed import UnconfirmedPage
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.widgets.controls import STRETCH, button, column, frame, label, row


class GroupsScreen(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.confirmed, self.unconfirmed, self.history = (
            ConfirmedPage(context),
            UnconfirmedPage(context),
            HistoryPage(context),
        )
        self._pages: list[Page[Any, Any]] = [self.confirmed, self.unconfirmed, self.history]
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Pages of the Groups screen")
        self._stack = QStackedWidget()
        for page, name in zip(self._pages, ("Confirmed", "To confirm", "History"), strict=True):
            self.tabs.addTab(name)
            self._stack.addWidget(page)
            page.summary_changed.connect(self._refresh)
        self.tabs.currentChanged.connect(self._turn)

        self._commands: dict[Command, tuple[Page[Any, Any], Callable[[], object]]] = {
            Command.KEEP: (self.confirmed, self.confirmed.keep),
            Command.KEEP_TOO: (self.confirmed, self.confirmed.keep_too),
            Command.LET_GO: (self.confirmed, self.confirmed.let_go),
            Command.CLEAN_GROUP: (self.confirmed, self._clean_group),
            Command.CLEAN_ALL: (self.confirmed, lambda: self._preview(self.confirmed.keys)),
            Command.TICK_OUT: (self.unconfirmed, self.unconfirmed.tick),
            Command.CONFIRM_CLUSTER: (self.unconfirmed, self.unconfirmed.confirm),
            Command.RESTORE_FILE: (self.history, self.history.restore_one),
            Command.RESTORE_ALL: (self.history, self.history.restore_all),
        }
        for command, (_, run) in self._commands.items():
            context.actions.bind(command, run)
        context.actions.bind(
            Command.NEXT_PAGE,
            lambda: self.tabs.setCurrentIndex((self.tabs.currentIndex() + 1) % len(self._pages)),
        )
        for command, show in (Command.OPEN_COPY, files.open_file), (Command.REVEAL_COPY, files.reveal):
            action = context.actions.bind(command, partial(self._show_file, show))
            for grid in self.confirmed.grid, self.unconfirmed.grid:
                grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
                grid.addAction(action)
        context.actions.bind(Command.PROTECTED_FOLDERS, lambda: ProtectedFolders(context).open())

        self.summary = label(role="muted")
        self._buttons = {}
        for command, icon in (
            (Command.PROTECTED_FOLDERS, "lock"),
            (Command.CLEAN_GROUP, None),
            (Command.CLEAN_ALL, "trash"),
        ):
            action = context.actions[command]
            self._buttons[command] = button(action.text(), action.trigger, icon, command is Command.CLEAN_ALL)
            self._buttons[command].setToolTip(action.toolTip())
        top, bottom = row(self.tabs, STRETCH), row(self.summary, STRETCH, *self._buttons.values())
        top.setContentsMargins(GAP, 2, GAP, 0)
        bottom.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        self.setLayout(column(frame("top", top), self._stack, frame("bottom", bottom), gap=0))
        self.setFocusProxy(self.confirmed)
        self._refresh()

    def _turn(self, number: int) -> None:
        self._stack.setCurrentIndex(number)
        self.setFocusProxy(self._pages[number])
        self.setFocus()
        self._refresh()

    def _refresh(self) -> None:
        shown = self._pages[self.tabs.currentIndex()]
        self.summary.setText(shown.summary)
        for command, (page, _) in self._commands.items():
            self._context.actions.enable(command, page is shown and bool(page.keys))
            if command in self._buttons:
                self._buttons[command].setVisible(page is shown)
                self._buttons[command].setEnabled(bool(page.keys))

    def _show_file(self, show: Callable[[Context, Path], None]) -> None:
        for grid in self.confirmed.grid, self.unconfirmed.grid:
            if grid.isVisible() and grid.path:
                show(self._context, grid.path)

    def _clean_group(self) -> None:
        self._preview([self.confirmed.keys[self.confirmed.list.at]])

    def _preview(self, group_ids: list[int]) -> None:
        Preview(self._context, group_ids).open()
