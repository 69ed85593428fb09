"""Groups and clean-ups at scale, on synthetic libraries.

    python -m tests.benchmarks.groups [--groups 100000] [--files 2000]

The large library is rows without media: each group is two photos and one confirmation. The clean-up moves
small byte-identical files, all in one folder, and restores them.
"""

import argparse
import os
import random
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

from tests.benchmarks.on_screen import run_until, running_window
from tests.disk import Disk
from tests.rows import OVERLAID, add_content
from twinsight.core.grouping import groups, originals
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review import verdicts
from twinsight.gui.commands import Tab


@contextmanager
def timed(what, times=1):
    start = time.perf_counter()
    yield
    print(f"{what}: {(time.perf_counter() - start) * 1000 / times:,.2f} ms")


def fill(library, count):
    rng, alignment = random.Random(0), OVERLAID.to_json()
    with library.transaction():
        keys = [
            PairKey(*(add_content(library, f"/{n}/{side}.jpg", size=rng.randrange(10**7)) for side in "ab"))
            for n in range(count)
        ]
        library.sql.executemany(
            "INSERT INTO pairs (a, b, kind, distance, extent, matcher_version, alignment)"
            " VALUES (?, ?, 'photo', 1, 'whole', 1, ?)",
            ((*key, alignment) for key in keys),
        )
        verdicts.give(library, keys, Verdict.DUPLICATE)
        originals.refresh(library)


def wait(what, condition):
    start = time.perf_counter()
    stall = run_until(condition)
    print(f"{what}: {(time.perf_counter() - start) * 1000:,.0f} ms, longest stall {stall * 1000:.0f} ms")


def browse(window):
    run_until(lambda: window.context.library.idle)
    page = window.screens[Tab.GROUPS].confirmed
    window.screens[Tab.GROUPS].show_page(page)
    window.show_tab(Tab.GROUPS)
    wait("first group on show", lambda: page.current)
    page.list.fill(len(page.keys), len(page.keys) - 1)
    wait("jump to the last group", lambda: page.current)
    page.grid.step(1)
    page.keep()
    wait("change of keeper", lambda: page.current.group.reason == "your choice")


def clean_up(root, count):
    with Library(root / "small.sqlite") as library:
        disk = Disk(library, root)
        with library.transaction():
            for n in range(count):
                for name in f"{n}.jpg", f"{n} copy.jpg":
                    disk.add(name, n.to_bytes(4) * 1000)
        with timed("preview, a spare", count):
            plan = disk.plan()
        with timed("clean-up, a spare", count):
            assert len(disk.clean(plan).done) == count
        with timed("restore, a spare", count):
            assert len(disk.restore().done) == count


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--groups", type=int, default=100_000)
    parser.add_argument("--files", type=int, default=2000)
    parser.add_argument(
        "--keep", type=Path, help="a file in which to keep the large library for the next time"
    )
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        path = options.keep or Path(scratch, "large.sqlite")
        new = not path.exists()
        with Library(path) as library:
            if new:
                fill(library, options.groups)
            with timed("what follows from one verdict", 1000):
                for n in range(1, 2000, 2):
                    groups.inferred_around(library, [PairKey(n, n + 1)])
        with running_window(path, Path(scratch)) as window:
            browse(window)
        clean_up(Path(scratch), options.files)


if __name__ == "__main__":
    main()
