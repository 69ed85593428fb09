import logging
import os
import subprocess
import sys
import threading
from functools import partial

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QApplication, QLabel

from tests.core.library.test_released import released
from tests.crashing import crash
from tests.gui.conftest import PATIENCE_MS
from twinsight.core.library import schema, settings
from twinsight.core.log import log_path
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold
from twinsight.gui import errors, theme
from twinsight.gui.commands import Command, Tab
from twinsight.gui.keys_sheet import KeysSheet
from twinsight.gui.library.converting import ConversionNotice
from twinsight.gui.startup import advice


def test_keys_switch_tabs_and_the_sheet_lists_them(qtbot, open_window):
    window = open_window()
    assert "Twinsight" in window.windowTitle()
    qtbot.keyClick(window, Qt.Key.Key_3, Qt.KeyboardModifier.ControlModifier)
    assert window.tab is Tab.GROUPS
    qtbot.keyClick(window, Qt.Key.Key_Question)
    assert {"Undo", "Ctrl+Z"} <= {each.text() for each in window.findChild(KeysSheet).findChildren(QLabel)}


def test_the_first_window_fits_a_small_screen(open_window):
    window = open_window()
    assert window.height() < window.screen().availableSize().height()


def test_no_key_means_two_things_on_one_tab():
    for tab in Tab:
        keys = [key for command in Command if command.value.tab in (None, tab) for key in command.value.keys]
        assert len(keys) == len(set(keys)), tab


def test_a_write_does_not_wait_for_a_slow_read(qtbot, open_window):
    opened, release, written = open_window().context.library, threading.Event(), []
    opened.read(lambda _: release.wait())
    opened.write(lambda library: settings.write(library, "reviewer", "me"), written.append)
    qtbot.waitUntil(lambda: bool(written))
    release.set()


def test_a_threshold_moved_just_before_closing_is_saved(open_window, library):
    window, chosen = open_window(), Threshold(Measure.DISTANCE, 12.5)
    window.context.library.set_threshold(Kind.VIDEO, chosen)
    window.close()
    assert settings.threshold(library, Kind.VIDEO) == chosen


def test_a_dropped_folder_is_added_and_never_moved(qtbot, open_window, tmp_path):
    window, data = open_window(), QMimeData()
    (folder := tmp_path / "media").mkdir()
    data.setUrls([QUrl.fromLocalFile(folder)])
    offered = Qt.DropAction.MoveAction | Qt.DropAction.CopyAction
    drop = QDropEvent(QPointF(), offered, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ShiftModifier)
    with qtbot.waitSignal(window.context.folders_added) as added:
        window.dropEvent(drop)
    assert (added.args, drop.dropAction()) == ([[folder]], Qt.DropAction.CopyAction)


def test_the_chosen_look_is_remembered(open_window):
    open_window().context.actions[Command.LOOK_DARK].trigger()
    assert theme.colors() is theme.DARK
    assert open_window().context.actions[Command.LOOK_DARK].isChecked()


def test_another_library_takes_the_window_and_the_first_is_among_the_recent(
    open_window, desktop, settle, library, tmp_path
):
    open_window()
    desktop.switch(tmp_path / "cars.sqlite", new=True)
    settle()
    assert desktop.window.windowTitle().startswith("cars")
    menus = [action.menu() for menu in desktop.window.menus.values() for action in menu.actions()]
    (recent,) = next(menu for menu in menus if menu and menu.title() == "Open recent").actions()
    recent.trigger()
    settle()
    assert desktop.window.context.library.path == library.path


@pytest.mark.parametrize(("new", "why"), [(True, "never replaced"), (False, "Twinsight library")])
def test_a_file_that_is_no_library_is_refused_and_kept(open_window, desktop, settle, tmp_path, new, why):
    window = open_window()
    (other := tmp_path / "notes.sqlite").write_text("shopping list " * 100)
    desktop.switch(other, new)
    settle()
    assert desktop.window is window
    assert why in window.toast.text()
    assert other.read_text() == "shopping list " * 100


def test_an_unexpected_error_is_logged_and_the_window_goes_on(qtbot, open_window, desktop, monkeypatch):
    window, log = open_window(), logging.getLogger("twinsight")
    for owner, name in (sys, "excepthook"), (threading, "excepthook"):
        monkeypatch.setattr(owner, name, getattr(owner, name))
    monkeypatch.setattr(log, "handlers", [])
    errors.install(desktop.warn)
    window.context.library.read(lambda _: 1 / 0)
    qtbot.waitUntil(lambda: str(log_path()) in window.toast.text())
    log.handlers[0].close()
    assert "ZeroDivisionError" in log_path().read_text()


def test_a_decoder_that_dies_fails_alone(qtbot, pictures):
    answers = []
    for task in crash, partial(abs, -7):
        pictures.playback_decoders[0].run(task, answers.append, answers.append)
    qtbot.waitUntil(lambda: len(answers) == 2, timeout=PATIENCE_MS)
    assert answers == ["It crashes or hangs the decoder.", 7]


def test_all_missing_system_libraries_are_named_at_once_by_their_packages():
    missing = "libxcb-cursor.so.0 libEGL.so.1 libxkbcommon-x11.so.0 libgthread-2.0.so.0 libglib-2.0.so.0"
    present = "\tlibc.so.6 => /lib/libc.so.6 (0x7f)\n"
    listing = present + "".join(f"\t{name} => not found\n" for name in missing.split())
    assert "apt install libegl1 libglib2.0-0 libxcb-cursor0 libxkbcommon-x11-0\n" in advice(listing)
    assert advice(present) is None


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux can be without a display.")
def test_without_a_display_the_app_says_so_instead_of_aborting():
    unset = "QT_QPA_PLATFORM", "DISPLAY", "WAYLAND_DISPLAY", "XDG_SESSION_TYPE"
    environment = {name: value for name, value in os.environ.items() if name not in unset}
    command = [sys.executable, "-c", "from twinsight.gui.app import main; main()"]
    ran = subprocess.run(command, env=environment, capture_output=True, text=True)
    assert ran.returncode == 1
    assert "no display" in ran.stderr


@pytest.mark.parametrize("at_the_start", [True, False])
def test_a_long_conversion_of_a_library_is_announced(
    qtbot, open_window, desktop, settle, tmp_path, monkeypatch, at_the_start
):
    path, shown, said = released("version-1", tmp_path), threading.Event(), []
    if not at_the_start:
        open_window()

    def slow(*arguments, migrate=schema.migrate):
        assert shown.wait(30)
        migrate(*arguments)

    def show(notice, _):
        said.append(notice.words.text.text())
        shown.set()

    monkeypatch.setattr(schema, "migrate", slow)
    monkeypatch.setattr(ConversionNotice, "showEvent", show)
    (desktop.start if at_the_start else desktop.switch)(path)
    settle()
    assert ["being converted" in text for text in said] == [True]
    assert desktop.window.context.library.path == path
    assert not any(isinstance(top, ConversionNotice) and top.isVisible() for top in QApplication.allWidgets())
