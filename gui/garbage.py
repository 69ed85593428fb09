"""Collecting Python's garbage on the window's thread alone.

Left to itself, the collector runs on whichever thread allocates. There it would destroy Qt objects that
belong to the window's thread, and stall the window while a reader builds a large result.

A large result, such as the plan for 15,000 spares, takes too long to look through at all. It is frozen: it is
still freed when its last reference goes, but cycles among frozen objects wait until the window is in the
background.
"""

import gc
import time
from collections.abc import Iterable

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from twinsight.gui.open_library import OpenLibrary

INTERVAL_MS = 500
# Objects made, then collections of each generation, before the next is due. An older one takes longer.
_DUE = 1000, 10, 50
# So many new objects, or a collection that takes this long, mean a large result.
_LARGE, _LONG_SECONDS = 30_000, 0.01


def collect_on_timer(parent: QObject) -> None:
    gc.disable()
    timer = QTimer(parent, interval=INTERVAL_MS)
    timer.timeout.connect(_Collector(timer).collect)
    timer.start()


def release(library: OpenLibrary, things: Iterable[object]) -> None:
    """Let go of many objects one by one, in the background. Freeing them at once would hold Python's lock."""
    held = list(things)

    def free(_: object) -> None:
        while held:
            held.pop()

    QTimer.singleShot(0, library, lambda: library.read(free))


class _Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._frozen = False

    def collect(self) -> None:
        counts, start = gc.get_count(), time.thread_time()
        due = [generation for generation, count in enumerate(counts) if count >= _DUE[generation]]
        if due and counts[0] < _LARGE:
            gc.collect(max(due))
        if counts[0] >= _LARGE or time.thread_time() - start > _LONG_SECONDS:
            gc.freeze()
            self._frozen = True
        elif (
            self._frozen
            and not due
            and QGuiApplication.applicationState() is not Qt.ApplicationState.ApplicationActive
        ):
            gc.unfreeze()
            gc.collect()
            gc.freeze()
            self._frozen = False
