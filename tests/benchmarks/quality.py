"""Recall by edit, beside the peers'.

    python -m tests.benchmarks.quality FOLDER [--seed 1] [--peers eight-frames vpdq] [--beside MORE...]

FOLDER is a labelled library (`media/` and `truth.csv`), or any folder of distinct photos or videos, from
which one is built. Twinsight has its default settings. Each peer gets its best threshold for a precision of
0.99. Recall is the share of (original, copy) pairs that are reported; precision, the share of reported pairs
that show one work. Folders given with --beside hold unrelated files, and are scanned too.
"""

import argparse
import csv
import io
import os
import subprocess
import sys
import tempfile
from itertools import groupby
from pathlib import Path
from statistics import mean

from tests.benchmarks import edited_library
from tests.benchmarks.truth import Truth
from tests.commands import command_line

PEER_PRECISION = 0.99


def distances(command):
    table = subprocess.run(command, check=True, stdout=subprocess.PIPE, errors="surrogateescape").stdout
    rows = csv.DictReader(io.StringIO(table))
    return {
        frozenset(Path(row[side]).name for side in ("path_a", "path_b")): float(row["distance"])
        for row in rows
    }


def widest_cut(found, truth):
    ranked, seen, true, best = sorted(found, key=found.get), 0, 0, 0
    for _, tied in groupby(ranked, found.get):
        for pair in tied:
            seen, true = seen + 1, true + truth.duplicates(*pair)
        best = seen if true >= PEER_PRECISION * seen else best
    return set(ranked[:best])


def report(truth, found):
    def line(name, count, cells):
        print(f"{name:22}{count:>6}" + "".join(f"{cell:>14}" for cell in cells))

    line("edit", "pairs", found)
    edits = sorted(set(truth.wanted.values()))
    for prefix in (*edits, *sorted({edit.partition("/")[0] + "/" for edit in edits}), ""):
        wanted = [pair for pair, edit in truth.wanted.items() if edit.startswith(prefix)]
        line(
            prefix or "recall",
            len(wanted),
            (f"{mean(p in pairs for p in wanted):.3f}" for pairs in found.values()),
        )
    false = [sum(not truth.duplicates(*pair) for pair in pairs) for pairs in found.values()]
    line(
        "precision",
        "",
        (f"{1 - n / max(1, len(pairs)):.3f}" for n, pairs in zip(false, found.values(), strict=True)),
    )
    line("false pairs", "", false)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--peers", nargs="*", default=[])
    parser.add_argument("--beside", type=Path, nargs="*", default=[])
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        folder, library = options.folder, ("--library", Path(scratch, "library.sqlite"))
        if not (folder / "truth.csv").exists():
            folder = Path(scratch, "built")
            edited_library.build(options.folder, folder, seed=options.seed)
        truth = Truth(folder)
        subprocess.run(command_line("scan", folder / "media", *options.beside, *library), check=True)
        found = {"Twinsight": set(distances(command_line("pairs", *library)))}
        for peer in options.peers:
            command = [sys.executable, "-m", "tests.benchmarks.peers", peer, folder / "media", "--all"]
            found[peer] = widest_cut(distances(command), truth)
        report(truth, found)


if __name__ == "__main__":
    main()
