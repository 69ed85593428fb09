"""The whole table of speed and scale. It takes about half an hour, on a machine that does nothing else.

    python -m tests.benchmarks.speed VIDEOS PHOTOS WORK [--only scans]

VIDEOS is a folder of 24 or more distinct videos and PHOTOS one of 200 photos. The sets that are timed are
built from them in WORK, unless they are there: `speed`, and the labelled library `copies`. Ratios are of
whole commands with default settings, a new library and an empty cache, once the files have been read. The
commands take turns, each for seven runs or until it has had a minute, and their medians count. The window
is on Qt's offscreen platform, unless QT_QPA_PLATFORM names another.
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

from tests.benchmarks import edited_library, speed_set

TWINSIGHT = shutil.which("twinsight", path=Path(sys.executable).parent)
ROUNDS, ENOUGH_SECONDS = 7, 60


def seconds(*command, **options):
    start = time.perf_counter()
    subprocess.run(command, check=True, capture_output=True, **options)
    return time.perf_counter() - start


def scan(folder):
    with tempfile.TemporaryDirectory() as scratch:
        library, environment = Path(scratch, "library.sqlite"), os.environ | {"XDG_CACHE_HOME": scratch}
        return seconds(TWINSIGHT, "scan", folder, "--library", library, env=environment)


def peer_scan(peer, folder):
    return seconds(sys.executable, "-m", "tests.benchmarks.peers", peer, folder)


def race(name, folder, *peers):
    runners = {"twinsight": scan} | {peer: partial(peer_scan, peer) for peer in peers}
    times = {runner: [] for runner in runners}
    for _ in range(ROUNDS):
        for runner, run in runners.items():
            if sum(times[runner]) < ENOUGH_SECONDS:
                for path in folder.iterdir():
                    path.read_bytes()
                times[runner].append(run(folder))
    for runner, taken in times.items():
        ratio = "" if runner == "twinsight" else f": {median(taken) / median(times['twinsight']):.2f}x"
        spread = f"{min(taken):.2f} to {max(taken):.2f} in {len(taken)} runs"
        print(f"{name}, {runner}: {median(taken):.2f} s ({spread}){ratio}", flush=True)


def benchmark(name, *arguments):
    subprocess.run([sys.executable, "-m", f"tests.benchmarks.{name}", *arguments], check=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    for name in ("videos", "photos", "work"):
        parser.add_argument(name, type=Path)
    parser.add_argument("--only", choices=("scans", "scale"))
    options = parser.parse_args()
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    speed, copies = options.work / "speed", options.work / "copies"
    if not speed.exists():
        speed_set.build(options.videos, options.photos, speed)
    if not copies.exists():
        edited_library.build(options.videos, copies)
    if options.only != "scale":
        race("large videos", speed / "media", "eight-frames", "vpdq")
        race("12-megapixel photos", speed / "photos", "dhash")
        race("videos full of copies", copies / "media", "eight-frames", "vpdq")
    if options.only != "scans":
        benchmark("indexing", "first-pair", copies / "media")
        benchmark("indexing", "rescan")
        benchmark("indexing", "copies")
        for run in ("all-pairs", "first-scan"):
            benchmark("scale", run)
        benchmark("large_window", options.work / "window")
        benchmark("indexing", "stall", copies / "media")
        benchmark("exchange", "--labels", "20000")
        print(f"twinsight --help: {median(seconds(TWINSIGHT, '--help') for _ in range(9)):.2f} s")


if __name__ == "__main__":
    main()
