"""The table of speed, each row beside its target. Run it on a machine that does nothing else.

    python -m tests.benchmarks.speed VIDEOS PHOTOS WORK --real REAL --sscd sscd.onnx [--rows heic mixed]

VIDEOS is a folder of 24 or more distinct videos, and PHOTOS one of 200 photos. The sets that are timed are
built from them in WORK, unless they are there. REAL holds the folders `reposts-templates`, `alike-products`
and `alike-receipts`. A row is passed over if what it needs is not given. WORK needs 20 GB.

Ratios are of whole commands with default settings, a new library and an empty cache, once the files have
been read. The commands of a row take turns, and their medians count. Beside each ratio is that of processor
time, workers included, which other work on the machine disturbs less.

The row `others` is run only if named. It gives the timings that have no target, in a quarter of an hour.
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
from statistics import median
from typing import NamedTuple

from tests.benchmarks import edited_library, scale, speed_set

TWINSIGHT = shutil.which("twinsight", path=Path(sys.executable).parent)


class Time(NamedTuple):
    wall: float
    processor: float


class Target(NamedTuple):
    """More is better if the aim is above the must."""

    must: float
    aim: float
    unit: str = "x"

    def judge(self, value):
        sign = 1 if self.aim > self.must else -1
        reached = [sign * value >= sign * bar for bar in (self.must, self.aim)]
        return ("MISSED", "must", "aim")[sum(reached)]


class NotGivenError(Exception):
    pass


def timed(*command, **options):
    start, before = time.perf_counter(), os.times()
    subprocess.run(command, check=True, capture_output=True, **options)
    return Time(time.perf_counter() - start, sum(os.times()[2:4]) - sum(before[2:4]))


def scan(folder, **variables):
    with tempfile.TemporaryDirectory() as scratch:
        environment = os.environ | {"XDG_CACHE_HOME": scratch} | variables
        return timed(TWINSIGHT, "scan", folder, "--library", Path(scratch, "library.sqlite"), env=environment)


def read_through(folder):
    for path in folder.iterdir():
        with path.open("rb") as file:
            while file.read(1 << 20):
                pass


def report(what, value, target, how=""):
    must, aim = (f"{bar:g}{target.unit}" for bar in (target.must, target.aim))
    print(
        f"| {what} | {value:.3g}{target.unit} | {must} | {aim} | {target.judge(value)} | {how} |", flush=True
    )


class Table:
    def __init__(self, options):
        self.options = options

    def given(self, name):
        if not (value := getattr(self.options, name)):
            raise NotGivenError(f"--{name}")
        return value

    def folder(self, name):
        options = self.options
        if name in speed_set.SETS:
            renders = partial(speed_set.SETS[name], options.videos, options.photos)
            return speed_set.build_once(options.work / name, renders)
        if name == "edited":
            return self.edited(options.photos, options.edited or options.work / name) / "media"
        return self.given("real") / name

    def edited(self, sources, out):
        return speed_set.build_once(out, lambda: [partial(edited_library.build, sources)])

    def peer(self, name, folder):
        model = {"SSCD_ONNX": str(self.given("sscd"))} if name == "sscd" else {}
        command = self.options.peer_python, Path(__file__).with_name("peers.py"), name, folder
        return partial(timed, *command, env=os.environ | model)

    def race(self, *entrants):
        """The median time of each (folder, command)."""
        times = [[] for _ in entrants]
        for _ in range(self.options.runs):
            for (folder, run), taken in zip(entrants, times, strict=True):
                if not taken or sum(each.wall for each in taken) + taken[-1].wall <= self.options.seconds:
                    read_through(folder)
                    taken.append(run())
        return [Time(*map(median, zip(*taken, strict=True))) for taken in times]

    def against(self, peer, target, name):
        folder = self.folder(name)
        ours, theirs = self.race((folder, partial(scan, folder)), (folder, self.peer(peer, folder)))
        compare(f"`{name}` against `{peer}`", theirs, ours, target)

    def crowds(self, _):
        folders = [self.folder(name) for name in ("reposts-templates", "alike-products", "alike-receipts")]
        times = self.race(*((folder, partial(scan, folder)) for folder in folders))
        usual, *others = (
            Time(*(seconds / len(os.listdir(folder)) for seconds in taken))
            for folder, taken in zip(folders, times, strict=True)
        )
        for folder, each in zip(folders[1:], others, strict=True):
            compare(f"a file in `{folder.name}` against `{folders[0].name}`", each, usual, Target(4, 2))

    def pages(self, _):
        folders = self.folder("pages-1000"), self.folder("pages-100")
        times = self.race(*((folder, partial(scan, folder)) for folder in folders))
        compare("1,000 text pages against 100", *times, Target(12, 10))

    def million(self, _):
        rows = scale.million(self.folder("edited").parent, self.options.work / "million")
        bars = "within 0.02 | within 0.005", "500 MB | 250 MB", "1 s | 0.4 s"
        for (what, measured), bar in zip(rows, bars, strict=True):
            print(f"| {what} | {measured} | {bar} | | |", flush=True)

    def others(self, _):
        copies = self.edited(self.options.videos, self.options.work / "copies") / "media"
        os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
        for name, *arguments in (
            ("indexing", "first-pair", copies),
            ("indexing", "rescan"),
            ("indexing", "copies"),
            ("scale", "all-pairs"),
            ("scale", "first-scan"),
            ("large_window", self.options.work / "window"),
            ("indexing", "stall", copies),
            ("exchange", "--labels", "20000"),
        ):
            subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", *arguments], check=True)
        print(f"twinsight --help: {median(timed(TWINSIGHT, '--help').wall for _ in range(9)):.2f} s")


def compare(what, over, under, target):
    by_processor = (
        f"{over.processor / under.processor:.3g}x by {over.processor:.3g} s / {under.processor:.3g} s"
    )
    report(what, over.wall / under.wall, target, f"{over.wall:.3g} s / {under.wall:.3g} s; {by_processor}")


def against(peer, must, aim):
    return lambda table, name: table.against(peer, Target(must, aim), name)


ROWS = {
    "heic": against("dhash", 4, 10),
    "heic-bare": against("dhash", 1.8, 3),
    "photos": against("dhash", 2.2, 3),
    "mixed": against("eight-frames", 3.3, 5),
    "media": against("eight-frames", 3, 5),
    "reposts-templates": against("sscd", 2, 4),
    "edited": against("sscd", 1.3, 3),
    "crowds": Table.crowds,
    "pages": Table.pages,
    "million": Table.million,
    "others": Table.others,
}


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("videos", "photos", "work"):
        parser.add_argument(name, type=Path)
    add = parser.add_argument
    add("--real", type=Path, help="the folder of real sets")
    add("--edited", type=Path, help="a library from edited_library; else one is built from PHOTOS")
    add("--sscd", default=os.environ.get("SSCD_ONNX"), help="SSCD's model; else $SSCD_ONNX")
    add("--peer-python", default=sys.executable, help="a Python with imagehash, pillow-heif and onnxruntime")
    add("--rows", nargs="+", choices=ROWS, default=list(ROWS)[:-1])
    add("--runs", type=int, default=5, help="the most runs of each command (5)")
    add("--seconds", type=float, default=15, help="no further run that would take a command past this (15)")
    table = Table(parser.parse_args())
    print("| what | measured | must | aim | reached | time; processor time |\n|---|---|---|---|---|---|")
    for name in table.options.rows:
        try:
            ROWS[name](table, name)
        except NotGivenError as missing:
            print(f"| `{name}` | needs {missing} | | | | |")


if __name__ == "__main__":
    main()
