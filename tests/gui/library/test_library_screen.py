"""The Library screen, with real scans behind it."""

import multiprocessing
import os
import shutil

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QMessageBox

from tests.gui.conftest import PATIENCE_MS
from tests.rows import add_content, add_pair
from tests.systems import MARKUP
from twinsight.core.jobs.progress import Stage
from twinsight.core.library import backups, labels, locks
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Verdict
from twinsight.core.review import verdicts
from twinsight.gui.commands import Command, Tab


@pytest.fixture
def until(qtbot):
    return lambda condition: qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)


def figures(screen):
    return [screen.figures[name].text() for name in ("videos", "photos", "problems")]


def test_a_folder_is_indexed_watched_and_removed(open_window, shelf, until, qtbot):
    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 1, quality=50), shelf.photo("draft.png", 2)
    (shelf / f"{MARKUP}broken.jpg").write_text("<html>")
    (shelf / "scan.pdf").touch()
    screen = open_window(Tab.LIBRARY, [shelf.folder]).screens[Tab.LIBRARY]
    until(lambda: figures(screen) == ["0", "3", "1"] and not screen.indexing.scanning)
    until(lambda: screen.footer.left_out.text().endswith("1 .pdf") and "kB" in screen.footer.cache.text())
    screen.footer.empty.click()
    until(lambda: screen.footer.cache.text() == "Cache: empty")
    assert not screen.strip.isVisible()
    assert screen.problems.table.model().index(0, 0).data().endswith(f"{MARKUP}broken.jpg")

    shelf.photo(f"{MARKUP}broken.jpg", 3)
    screen.problems.retry.click()
    until(lambda: figures(screen) == ["0", "4", "0"])
    qtbot.keyClicks(screen.exclusions.pattern, "*.png\r")
    until(lambda: figures(screen) == ["0", "3", "0"] and screen.exclusions.table.items == ["*.png"])
    shutil.copy(shelf / "a.jpg", shelf / "arrived.jpg")
    until(lambda: shelf.originals() == {"b.jpg": "a.jpg", "arrived.jpg": "a.jpg"})

    shelf.label("a.jpg", "b.jpg", Verdict.DISTINCT)
    until(lambda: shelf.originals() == {"arrived.jpg": "a.jpg"} and backups.every(shelf.library.path))

    screen.folders.table.selectRow(0)
    screen.folders.remove.click()
    next(b for b in screen.findChild(QMessageBox).buttons() if b.text() == "Remove").click()
    until(lambda: figures(screen) == ["0", "0", "0"] and not screen.folders.table.items)
    assert len(labels.every(shelf.library)) == 1
    assert len(os.listdir(shelf.folder)) == 6


def test_a_scan_can_be_paused_cancelled_and_taken_up_again_and_ends_with_the_window(
    open_window, shelf, until
):
    shelf.photo("a.jpg", 1)
    with locks.held(shelf.library, "scan", pytest.fail):
        window = open_window(Tab.LIBRARY, [shelf.folder])
        screen = window.screens[Tab.LIBRARY]
        until(lambda: screen.indexing.status.progress.stage is Stage.WAITING)
        assert screen.strip.isVisible()
        screen.strip.pause.click()
        until(lambda: screen.strip.pace.text() == "Paused")
        screen.strip.pause.click()
        until(lambda: not screen.indexing.status.paused)
        window.context.actions[Command.RESCAN].trigger()
        until(lambda: window.context.library.idle)
        screen.strip.cancel.click()
        until(lambda: not screen.strip.isVisible())
    assert shelf.files() == []
    window.context.actions[Command.RESCAN].trigger()
    until(lambda: figures(screen) == ["0", "1", "0"])
    window.close()
    until(lambda: not any(child.name == "indexing" for child in multiprocessing.active_children()))


def test_a_dropped_file_is_looked_up_and_stored_only_on_request(open_window, shelf, until):
    shelf.photo("a.jpg", 1)
    shelf.scan()
    dropped = [shelf.photo("../copy.jpg", 1, quality=50), shelf.photo("../new.jpg", 2), shelf / "../gone.jpg"]
    window = open_window()
    window.context.files_dropped.emit(dropped)
    sheet = window.screens[Tab.LIBRARY].checks.sheet
    copy, new, gone = sheet.cards.values()
    until(lambda: gone.verdict.text() == "Cannot be read")
    assert copy.verdict.text().startswith("Seen before")
    assert copy.detail.text() == f"A copy of {shelf / 'a.jpg'}"
    assert new.verdict.text() == "New"
    assert shelf.files() == ["a.jpg"]
    sheet.add.click()
    until(lambda: shelf.files() == ["a.jpg", "../copy.jpg", "../new.jpg"])


def test_a_file_is_not_called_new_while_its_look_alike_is_away(open_window, shelf, home, until):
    original = shelf.photo("a.jpg", 70)
    shelf.scan()
    shutil.rmtree(home / "cache")
    original.unlink()
    window = open_window()
    window.context.files_dropped.emit([shelf.photo("../copy.jpg", 70, quality=40)])
    (card,) = window.screens[Tab.LIBRARY].checks.sheet.cards.values()
    until(lambda: card.verdict.text() != "Looking…")
    assert (card.verdict.text(), "a.jpg" in card.detail.text()) == ("Cannot tell", True)


def test_a_damaged_library_is_offered_a_restore_and_then_opens(desktop, library, qtbot):
    key = add_pair(library, add_content(library, "/a.jpg"), add_content(library, "/b.jpg"))
    verdicts.give(library, [key], Verdict.DUPLICATE)
    library.back_up()
    library.close()
    os.truncate(library.path, 10_000)

    def answer():
        if offer := QApplication.activeModalWidget():
            qtbot.mouseClick(
                offer.go_on if offer.go_on.isVisible() else offer.restore, Qt.MouseButton.LeftButton
            )

    person = QTimer(interval=10)
    person.timeout.connect(answer)
    person.start()
    desktop.start(library.path)
    person.stop()
    assert desktop.window.isVisible()
    with Library(library.path) as restored:
        assert [label.key for label in labels.every(restored)] == [key]
