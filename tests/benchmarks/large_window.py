"""The window on a synthetic library of a million files and a million pairs.

    python -m tests.benchmarks.large_window FOLDER [--pairs 1000000]

The library is made in FOLDER unless it is there, and each run works on a copy. Its rows are written by SQL:
a fifth are videos, distances are even from 1 to 100, and one pair in a hundred has a label. Only the closest
pairs have real photos, and the library has no folders, so no scan runs. The window is 1920x1080. A stall is
the longest wait of a 1 ms timer on the window's thread, so it includes painting.
"""

import argparse
import os
import shutil
import subprocess
import sys
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.on_screen import run_for, run_until, running_window

REAL_PAIRS = 40


def make(path, count):
    from tests.gui.review.conftest import add_photo
    from tests.media import scene
    from tests.rows import add_pair
    from twinsight.core.library.database import Library
    from twinsight.core.model.alignment import Alignment

    numbers = f"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})"
    kind = f"iif(i <= {count // 5}, 'video', 'photo')"
    with Library(path) as library:
        library.sql.executescript(f"""
            BEGIN;
            {numbers} INSERT INTO contents
                (id, fingerprint, size, last_path, kind, width, height, format, duration, has_sound, damaged)
            SELECT i, printf('%032x', i), i * 7919 % 9000000,
                CAST(printf('/archive/%03d/file %d', i % 997, i) AS BLOB),
                {kind}, 1920, 1080, 'x', iif({kind} = 'video', 60, NULL), 0, 0 FROM n;
            INSERT INTO files (path, content_id, size, modified_ns)
            SELECT last_path, id, size, 0 FROM contents;
            {numbers} INSERT INTO pairs
                (a, b, kind, distance, dhash_distance, extent, matcher_version, alignment)
            SELECT i, i + 1, {kind}, 1 + i * 7919 % 9901 / 100.0, i * 31 % 64, 'whole', 1,
                '{Alignment().to_json()}' FROM n WHERE i < {count};
            INSERT INTO steps DEFAULT VALUES;
            INSERT INTO label_history (step_id, cause, written, a, b, verdict, reviewer, time, note)
            SELECT 1, 'verdict', '2026-01-01', a, b, iif(distance < 20, 'duplicate', 'distinct'), 'benchmark',
                '2026-01-01T00:00:00+00:00', '' FROM pairs WHERE a % 100 = 0;
            DELETE FROM stale;
            COMMIT;
        """)
        for n in range(REAL_PAIRS):
            a, b = (add_photo(library, f"{n}{side}.jpg", scene(n, (1920, 1080))) for side in "ab")
            add_pair(library, a, b, distance=n / REAL_PAIRS)


def measure(path, began):
    with running_window(path, path.parent) as window:
        from twinsight.core.model.files import Kind
        from twinsight.core.model.filters import Show
        from twinsight.core.model.pairs import Measure, Threshold
        from twinsight.core.review.queue import Order
        from twinsight.gui.commands import Command

        context, screen = window.context, window.screens["Review"]
        run_until(lambda: screen.comparison.card)
        print(f"Window up, with its queue and first pair's facts: {time.time() - began:.2f} s")
        run_until(lambda: context.key_queue.pair_shown)
        print(f"First pair's pictures painted: {time.time() - began:.2f} s")

        def report(name, act=lambda: None, then=lambda: 0.0):
            start = time.perf_counter()
            act()
            stall = max(time.perf_counter() - start, then(), run_until(lambda: not screen.place.loading))
            first = time.perf_counter() - start
            stall = max(
                stall, run_until(lambda: context.library.idle and screen.model.complete), run_for(0.1)
            )
            whole = time.perf_counter() - start - 0.1
            print(f"{name:28} stall {stall * 1000:4.0f} ms   first rows {first:5.2f} s   all {whole:5.2f} s")

        def repeatedly(act, seconds):
            stalls = []
            for n in range(20):
                start = time.perf_counter()
                act(n)
                stalls += time.perf_counter() - start, run_for(seconds)
            return max(stalls)

        def drag(n):
            context.library.set_threshold(Kind.PHOTO, Threshold(Measure.DISTANCE, 21.0 + n))

        def search():
            screen.filters.text.setText("archive/12")
            screen.filters.text.returnPressed.emit()

        report("reading the rest")
        report(
            "20 verdicts",
            then=partial(repeatedly, lambda _: context.actions[Command.DISTINCT].trigger(), 0.15),
        )
        report("dragging the threshold", then=partial(repeatedly, drag, 0.016))
        shown = screen.model.queue
        merge = partial(run_until, lambda: screen.model.queue is not shown)
        report("taking in a scan's pairs", context.library.pairs_changed.emit, merge)
        report("select all", context.actions[Command.SELECT_ALL].trigger)
        report("last pair", lambda: screen.place.step(len(screen.model.queue)))
        for order in *list(Order)[1:], Order.CLOSEST:
            report(f"order: {order}", partial(screen.filters.order.choose, order))
        report("filter: videos", partial(screen.filters.kind.choose, Kind.VIDEO))
        report("filter: duplicate", partial(screen.filters.verdict.choose, Show.DUPLICATE))
        report("no filter", screen.filters.clear)
        report("filter: text", search)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--pairs", type=int, default=1_000_000)
    parser.add_argument("--began", type=float, help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    path = arguments.folder / "library.sqlite"
    if arguments.began:
        measure(path, arguments.began)
        return
    if not path.exists():
        make(path, arguments.pairs)
    with tempfile.TemporaryDirectory() as home:
        with open(shutil.copy(path, home), "rb+") as copy:
            os.fsync(copy.fileno())
        subprocess.run([sys.executable, "-m", __spec__.name, home, "--began", str(time.time())], check=True)


if __name__ == "__main__":
    main()
