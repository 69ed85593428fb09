"""Collecting Python's garbage on the window's thread alone.

Left to itself, the collector runs on whichever thread allocates. There it would destroy Qt objects that
belong to the window's thread, and stall the window while a reader builds a large result.
"""

import gc

from PySide6.QtCore import QObject, QTimer

INTERVAL_MS = 500
# Objects made, then collections of each generation, before the next is due. An older one takes longer.
_DUE = 1000, 10, 50


def collect_on_timer(parent: QObject) -> None:
    gc.disable()
    timer = QTimer(parent, interval=INTERVAL_MS)
    timer.timeout.connect(_collect)
    timer.start()


def _collect() -> None:
    due = [generation for generation, count in enumerate(gc.get_count()) if count >= _DUE[generation]]
    if due:
        gc.collect(max(due))
