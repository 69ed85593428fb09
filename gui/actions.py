"""A window's actions, one for each row of the table of commands."""

from collections.abc import Callable
from functools import partial
from itertools import groupby

from PySide6.QtGui import QAction, QKeySequence, QShortcut
from PySide6.QtWidgets import QMenu, QMenuBar, QWidget

from twinsight.gui.commands import Command, Menu, Tab
from twinsight.gui.icons import icon


def key_name(key: str) -> str:
    """A key as this system writes it."""
    return QKeySequence(key).toString(QKeySequence.SequenceFormat.NativeText)


class Actions:
    """An action appears in the menus, and its keys work, once something is bound to it."""

    def __init__(self, window: QWidget) -> None:
        self._actions = {command: _action(command, window) for command in Command}
        self._disabled: set[Command] = set()
        self._tab: Tab | None = None
        self._borrowed: frozenset[Command] = frozenset()

    def __getitem__(self, command: Command) -> QAction:
        return self._actions[command]

    def bind(self, command: Command, run: Callable[[], object]) -> QAction:
        action = self[command]
        action.triggered.connect(lambda: run())
        action.setVisible(True)
        self._refresh(command)
        return action

    def enable(self, command: Command, enabled: bool) -> None:
        """Use this rather than the action's own `setEnabled`, which a change of tab would undo."""
        (self._disabled.discard if enabled else self._disabled.add)(command)
        self._refresh(command)

    def follow(self, tab: Tab) -> None:
        self._tab = tab
        for command in Command:
            self._refresh(command)

    def borrow(self, commands: frozenset[Command]) -> None:
        """Let these commands of another tab work too, in place of those borrowed before."""
        self._borrowed = commands
        for command in Command:
            self._refresh(command)

    def fill(self, bar: QMenuBar) -> dict[Menu, QMenu]:
        menus = {name: bar.addMenu(name.value) for name in Menu}
        for name, menu in menus.items():
            # Alt and the initial open a menu, without the underlines that Fusion would always draw.
            QShortcut(QKeySequence.mnemonic(f"&{name}"), bar, partial(bar.setActiveAction, menu.menuAction()))
            rows = (command for command in Command if command.value.menu is name)
            for _, section in groupby(rows, lambda command: command.value.section):
                menu.addSeparator()
                menu.addActions([self[command] for command in section])
        return menus

    def _refresh(self, command: Command) -> None:
        here = command.value.tab in (None, self._tab) or command in self._borrowed
        self[command].setEnabled(here and command not in self._disabled)


def _action(command: Command, window: QWidget) -> QAction:
    row = command.value
    action = QAction(row.text, window, checkable=row.checkable, visible=False, autoRepeat=row.repeats)
    action.setShortcuts([QKeySequence(key) for key in row.keys])
    action.setToolTip(f"{row.text} ({key_name(row.keys[0])})" if row.keys else row.text)
    action.setIconVisibleInMenu(False)
    if row.icon:
        action.setIcon(icon(row.icon))
    window.addAction(action)
    return action
