"""The real window, with its settings in the test's own home folder."""

import gc

import pytest
from PySide6.QtCore import QCoreApplication, QEvent

from twinsight.gui.desktop import Desktop
from twinsight.gui.pictures import Pictures

PATIENCE_MS = 60_000


@pytest.fixture(scope="session")
def pictures(qapp):
    """One pool of decoders for all tests, since starting it takes a second."""
    shared = Pictures()
    yield shared
    shared.close()


@pytest.fixture
def desktop(qapp, pictures, home):
    made = Desktop(qapp, pictures)
    yield made
    if hasattr(made, "window"):
        made.window.close()
        made.window.deleteLater()
    made.deleteLater()
    QCoreApplication.sendPostedEvents(None, QEvent.Type.DeferredDelete)
    gc.collect(1)
    gc.enable()


@pytest.fixture
def settle(qtbot, desktop):
    """Call it to wait until all reads and writes that the window asked for have been delivered."""

    def wait():
        def idle():
            QCoreApplication.processEvents()
            return desktop.window.context.library.idle

        qtbot.waitUntil(idle, timeout=PATIENCE_MS)

    return wait


@pytest.fixture
def open_window(qtbot, desktop, library, settle):
    """Call it once the library is filled. A second call closes the window and starts afresh."""

    def start(tab=None, folders=()):
        if hasattr(desktop, "window"):
            desktop.window.close()
            desktop.window.deleteLater()
        desktop.start(library.path, folders)
        window = desktop.window
        window.activateWindow()
        qtbot.waitUntil(window.isActiveWindow, timeout=PATIENCE_MS)
        if tab:
            window.show_tab(tab)
        settle()
        return window

    return start
