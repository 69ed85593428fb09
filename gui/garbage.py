"""Collecting Python's garbage on the window's thread alone.

Left to itself, the collector runs on whichever thread allocates. There it would destroy Qt objects that
belong to the window's thread, and stall the window while a reader builds a large result.

A large result, such as the plan for 15,000 spares, takes too long to look through at all. It is frozen: it is
still freed when its last reference goes, but cycles among frozen objects wait until the window is in the
background.
"""

import gc
from collections.abc import Iterable

from PySide6.QtCore import QObject, Qt, QTimer
from PySide6.QtGui import QGuiApplication

from twinsight.gui.open_library import OpenLibrary

INTERVAL_MS = 500
# Objects made, then collections of each generation, before the next is due. An older one takes longer.
_DUE = 1000, 10, 50
# The most objects that one collection looks through. Each takes up to a microsecond.
_MOST = 15_000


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
        self._older, self._frozen = [0, 0], False  # At most how many objects the older generations hold.

    def collect(self) -> None:
        counts = gc.get_count()
        due = [generation for generation, count in enumerate(counts) if count >= _DUE[generation]]
        if due:
            # The count is of objects made less objects freed, so there can be many more.
            young = counts[0] if counts[0] > _MOST else len(gc.get_objects(0))
            self._collect(max(due), [young, *self._older])
        elif self._frozen and QGuiApplication.applicationState() is not Qt.ApplicationState.ApplicationActive:
            gc.unfreeze()
            gc.collect()
            self._freeze()
            self._frozen = False

    def _collect(self, generation: int, sizes: list[int]) -> None:
        if sum(sizes[: generation + 1]) > _MOST:
            self._freeze()
        else:
            gc.collect(generation)
            self._older = [len(gc.get_objects(1)), sizes[2] + sum(sizes[:2]) * (generation > 0)]

    def _freeze(self) -> None:
        gc.freeze()
        self._older, self._frozen = [0, 0], True
