"""Export and import many labels, and see how long the window stalls meanwhile.

    QT_QPA_PLATFORM=offscreen python -m tests.benchmarks.exchange [--labels 100000]

The library is synthetic: two photos that do not exist for each label, a third of them rejected.
"""

import argparse
import resource
import tempfile
import time
from functools import partial
from pathlib import Path

from tests.benchmarks.on_screen import run_until, running_window
from tests.rows import PHOTO, add_pair
from twinsight.core.exchange import exporting, importing
from twinsight.core.exchange.selection import Options
from twinsight.core.exchange.splitting import Split
from twinsight.core.library import contents, labels
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Verdict
from twinsight.core.review import verdicts


def fill(library, count):
    def add(n):
        return contents.add(library, Path(f"/synthetic/{n}.jpg"), 1, f"{n:032x}", f"{n:032x}", PHOTO)

    with library.transaction():
        keys = [add_pair(library, add(2 * n), add(2 * n + 1)) for n in range(count)]
        verdicts.give_each(library, {k: Verdict.DUPLICATE if k.a % 3 else Verdict.DISTINCT for k in keys})


def timed(window, name, work):
    began, results = time.perf_counter(), []
    window.context.library.read(work, results.append, results.append)
    stall = run_until(lambda: results)
    assert not isinstance(results[0], str), results[0]
    print(f"{name}: {time.perf_counter() - began:.1f} s, longest stall {1000 * stall:.0f} ms", flush=True)
    return results[0]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--labels", type=int, default=100_000)
    count = parser.parse_args().labels
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        with Library(folder / "labels.sqlite") as library:
            fill(library, count)
        with running_window(library.path, folder) as window:
            run_until(lambda: window.context.library.idle)
            for name, split in (("out.csv", None), ("out.parquet", Split())):
                timed(
                    window,
                    name,
                    partial(exporting.export, target=folder / name, options=Options(split=split)),
                )
            with Library(library.path) as again:
                labels.undo(again)
            plan = timed(window, "import, reading", partial(importing.plan, table=folder / "out.csv"))
            assert timed(window, "import, saving", partial(importing.apply, planned=plan)) == count
    print(f"peak memory {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss // 1024} MB")


if __name__ == "__main__":
    main()
