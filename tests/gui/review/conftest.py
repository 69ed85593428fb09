"""A curator at the real Review screen, and real files to look at."""

from dataclasses import replace

import pytest
from PySide6.QtCore import QCoreApplication
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QApplication

from tests.gui.conftest import PATIENCE_MS
from tests.media import scene, write_photo
from tests.rows import PHOTO, add_pair
from twinsight.core.library import contents, labels
from twinsight.core.media.identity import fingerprint
from twinsight.gui import key_queue
from twinsight.gui.commands import Tab


def add_file(library, path, facts=PHOTO, **changed_facts):
    size = path.stat().st_size
    content_id = contents.add(library, path, size, fingerprint(path), None, replace(facts, **changed_facts))
    contents.add_file(library, content_id, path, size, 0)
    return content_id


def add_photo(library, name, pixels):
    path = write_photo(library.path.parent / name, pixels)
    return add_file(library, path, width=pixels.shape[1], height=pixels.shape[0])


def add_pairs(library, *distances, name="photo"):
    """Unrelated pairs of small photos, one at each distance."""
    return [
        add_pair(
            library,
            *(add_photo(library, f"{name} {distance}{side}.png", scene(distance, (48, 36))) for side in "ab"),
            distance=distance,
        )
        for distance in distances
    ]


class Curator:
    def __init__(self, qtbot, window, library):
        self.qtbot, self.window, self.library = qtbot, window, library
        self.screen = window.screens[Tab.REVIEW]
        self.stage = self.screen.comparison.stage
        self.player = self.screen.comparison.transport.player
        self.wait()

    def type(self, *keys):
        """Press keys without waiting for anything."""
        for key in keys:
            pressed = QKeySequence(key)[0]
            target = QApplication.focusWidget() or self.window
            self.qtbot.keyClick(target, pressed.key(), pressed.keyboardModifiers())

    def press(self, *keys):
        for key in keys:
            self.type(key)
            self.wait()

    def until(self, condition):
        self.qtbot.waitUntil(lambda: bool(condition()), timeout=PATIENCE_MS)

    def wait(self):
        context = self.window.context

        def settled():
            for _ in range(3):
                QCoreApplication.processEvents()
            return context.library.idle and context.key_queue.idle and context.key_queue.pair_shown

        self.until(settled)

    def wait_for_pictures(self):
        self.until(lambda: self.window.context.pictures.idle)

    @property
    def shown(self):
        card = self.screen.comparison.card
        return card and card.pair.key

    @property
    def queue(self):
        return [self.screen.model.queue.key(row) for row in range(len(self.screen.model.queue))]

    @property
    def saved(self):
        return {label.key: label.verdict for label in labels.every(self.library)}


@pytest.fixture
def sit_down(qtbot, open_window, library, monkeypatch):
    """Open the window, or close and reopen it, and wait for the first pair."""
    monkeypatch.setattr(key_queue, "PATIENCE_MS", PATIENCE_MS)
    return lambda folders=(): Curator(qtbot, open_window(folders=folders), library)
