import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.disk import Disk
from twinsight.gui.commands import Tab


@pytest.fixture
def disk(library, tmp_path, home):
    return Disk(library, tmp_path)


@pytest.fixture
def rest(settle):
    def wait():
        for _ in range(6):  # A list reads its keys, sorts them, reads its items, and then their files.
            settle()

    return wait


@pytest.fixture
def press(qtbot, rest):
    def keys(*pressed, shift=False, control=False):
        held = Qt.KeyboardModifier.NoModifier
        held |= Qt.KeyboardModifier.ShiftModifier if shift else held
        held |= Qt.KeyboardModifier.ControlModifier if control else held
        for key in pressed:
            qtbot.waitUntil(lambda: QApplication.focusWidget() is not None)
            qtbot.keyClick(QApplication.focusWidget(), key, held)
            rest()

    return keys


@pytest.fixture
def show(open_window, rest):
    def screen(page="confirmed"):
        found = open_window(Tab.GROUPS).screens[Tab.GROUPS]
        found.show_page(getattr(found, page))
        rest()
        return found

    return screen


@pytest.fixture
def spoken(rest):
    """What a screen reader says of each row. Asking once makes the rows out of sight load."""

    def rows(view):
        model, role = view.model(), Qt.ItemDataRole.AccessibleTextRole
        for _ in range(2):
            rest()
            said = [model.index(row).data(role) for row in range(model.rowCount())]
        return said

    return rows
