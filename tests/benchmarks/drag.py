"""Drag the threshold of the real window over a million pairs, and time each step.

    QT_QPA_PLATFORM=offscreen python -m tests.benchmarks.drag [--pairs 1000000]

The library is synthetic: copies around distance 8, look-alikes around 45, and 2,000 labels. Its files do not
exist, so no thumbnail is decoded; other processes do that anyway. A step runs from the mouse event until all
that it changed is painted.
"""

import argparse
import tempfile
import time
from pathlib import Path

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

from tests.benchmarks.on_screen import run_until, running_window
from tests.rows import add_content
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review import verdicts
from twinsight.gui.commands import Tab

PAIRS_A_FILE = 50


def fill(library, count):
    chance = np.random.default_rng(0)
    copies = chance.random(count) < 0.3
    distances = np.where(copies, chance.gamma(2, 4, count), chance.normal(45, 12, count)).clip(0, 100)
    bits = (distances / 2 + chance.normal(0, 4, count)).clip(0, 64).astype(int)
    a = np.arange(count) // PAIRS_A_FILE + 1
    b = a + np.arange(count) % PAIRS_A_FILE + 1
    with library.transaction():
        for n in range(int(b.max())):
            add_content(library, f"/synthetic/{n}.jpg")
        library.sql.executemany(
            "INSERT INTO pairs (a, b, kind, distance, dhash_distance, matcher_version)"
            " VALUES (?, ?, 'photo', ?, ?, 1)",
            zip(a.tolist(), b.tolist(), distances.tolist(), bits.tolist(), strict=True),
        )
        library.sql.execute("DELETE FROM stale")
        for verdict, wanted in ((Verdict.DUPLICATE, copies), (Verdict.DISTINCT, ~copies)):
            verdicts.give(
                library, [PairKey(int(a[n]), int(b[n])) for n in np.flatnonzero(wanted[:2000])], verdict
            )


def measure(window):
    library, screen = window.context.library, window.screens[Tab.THRESHOLD]
    run_until(lambda: library.idle)
    began = time.perf_counter()
    window.show_tab(Tab.THRESHOLD)
    stall = run_until(lambda: screen.study and library.idle)
    print(f"figures shown after {time.perf_counter() - began:.2f} s, longest stall {1000 * stall:.0f} ms")
    histogram, steps = screen.histogram, []
    start, end = (round(histogram.axis.x(value)) for value in (screen.threshold, 80))
    QTest.mousePress(histogram, Qt.MouseButton.LeftButton, pos=QPoint(start, 50))
    for x in [*range(start + 2, end, 2), *range(end, start, -2)]:
        began = time.perf_counter()
        QTest.mouseMove(histogram, QPoint(x, 50))
        QApplication.processEvents()
        steps.append(1000 * (time.perf_counter() - began))
        time.sleep(max(1 / 60 - steps[-1] / 1000, 0))
    QTest.mouseRelease(histogram, Qt.MouseButton.LeftButton, pos=QPoint(start, 50))
    median, high, worst = np.percentile(steps, [50, 95, 100])
    print(f"{len(steps)} steps: median {median:.1f} ms, 95th percentile {high:.1f} ms, worst {worst:.1f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a file in which to keep the library for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        path = options.keep or Path(scratch, "pairs.sqlite")
        if not path.exists():
            with Library(path) as library:
                fill(library, options.pairs)
        with running_window(path, Path(scratch)) as window:
            measure(window)


if __name__ == "__main__":
    main()
