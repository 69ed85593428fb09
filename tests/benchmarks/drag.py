"""Drag the threshold of the real window over a million pairs, and time each step.

    python -m tests.benchmarks.drag [--pairs 1000000]

The library is synthetic: copies around distance 8, look-alikes around 45, and 2,000 labels. Its files do not
exist, so no thumbnail is decoded; that happens in other processes anyway. A step runs from the mouse event until
everything that it changed is painted.
"""

import argparse
import os
import tempfile
import time
from pathlib import Path

import numpy as np

from tests.rows import add_content
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review import verdicts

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
            "INSERT INTO pairs (a, b, kind, distance, dhash_distance, matcher_version) VALUES (?, ?, 'photo', ?, ?, 1)",
            zip(a.tolist(), b.tolist(), distances.tolist(), bits.tolist(), strict=True),
        )
        library.sql.execute("DELETE FROM stale_originals")
        for verdict, wanted in ((Verdict.DUPLICATE, copies), (Verdict.DISTINCT, ~copies)):
            verdicts.give(
                library, [PairKey(int(a[n]), int(b[n])) for n in np.flatnonzero(wanted[:2000])], verdict
            )


def measure(path):
    from PySide6.QtCore import QPoint, Qt
    from PySide6.QtTest import QTest
    from PySide6.QtWidgets import QApplication

    from twinsight.gui.commands import Tab
    from twinsight.gui.desktop import Desktop
    from twinsight.gui.pictures import Pictures

    app, pictures = QApplication([]), Pictures()
    desktop = Desktop(app, pictures)
    desktop.start(path, ())
    window = desktop.window

    def wait(condition):
        began = time.perf_counter()
        while not condition():
            app.processEvents()
            time.sleep(0.001)
        return time.perf_counter() - began

    wait(lambda: window.context.library.idle)
    window.show_tab(Tab.THRESHOLD)
    screen = window.screens[Tab.THRESHOLD]
    print(f"figures shown after {wait(lambda: screen.study):.2f} s")
    wait(lambda: window.context.library.idle and pictures.idle)
    histogram, steps = screen.histogram, []
    start, end = (round(histogram.axis.x(value)) for value in (screen.threshold, 80))
    QTest.mousePress(histogram, Qt.MouseButton.LeftButton, pos=QPoint(start, 50))
    for x in [*range(start + 2, end, 2), *range(end, start, -2)]:
        began = time.perf_counter()
        QTest.mouseMove(histogram, QPoint(x, 50))
        app.processEvents()
        steps.append(1000 * (time.perf_counter() - began))
        time.sleep(max(1 / 60 - steps[-1] / 1000, 0))
    QTest.mouseRelease(histogram, Qt.MouseButton.LeftButton, pos=QPoint(start, 50))
    median, high, worst = np.percentile(steps, [50, 95, 100])
    print(f"{len(steps)} steps: median {median:.1f} ms, 95th percentile {high:.1f} ms, worst {worst:.1f} ms")
    window.close()
    pictures.close()


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--keep", type=Path, help="a file in which to keep the library for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        os.environ.update({f"XDG_{name}_HOME": scratch for name in ("DATA", "CONFIG", "CACHE", "STATE")})
        path = options.keep or Path(scratch, "pairs.sqlite")
        if not path.exists():
            with Library(path) as library:
                fill(library, options.pairs)
        measure(path)


if __name__ == "__main__":
    main()
