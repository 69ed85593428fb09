"""How soon the next pair is painted after a verdict, and how well two videos stay in step.

    python -m tests.benchmarks.review verdicts FOLDER
    python -m tests.benchmarks.review playback FOLDER

Both pair up the folder's 1080p videos in a 1920x1080 window, with an empty thumbnail cache. `verdicts` gives
one a second, each pair at frames of its own, and times from the key until both pictures are on screen.
`playback` plays the two longest for a minute, B 3.3 s ahead, and compares the decoded frames' own times.
"""

import argparse
import tempfile
import time
from itertools import combinations
from pathlib import Path

import numpy as np

from tests.benchmarks.on_screen import run_for, run_until, running_window

MOST_PAIRS = 60
OFFSET = 3.3


def fill(path, folder, playback):
    from tests.gui.review.conftest import add_file
    from tests.rows import add_pair
    from twinsight.core.library.database import Library
    from twinsight.core.media.formats import is_media_name
    from twinsight.core.media.video import open_video
    from twinsight.core.model.alignment import Alignment, Moment, Segment
    from twinsight.core.model.files import Kind

    with Library(path) as library:
        lengths = {}
        for file in sorted(file for file in folder.absolute().iterdir() if is_media_name(file.name)):
            with open_video(file) as video:
                if min(video.facts.width, video.facts.height) == 1080:
                    lengths[add_file(library, file, video.facts)] = video.facts.duration
        couples = [sorted(sorted(lengths, key=lengths.get)[-2:])] if playback else combinations(lengths, 2)
        rng = np.random.default_rng(0)
        for a, b in list(couples)[:MOST_PAIRS]:
            end = min(lengths[a], lengths[b]) - OFFSET
            times = np.sort(rng.uniform(0, 1 if playback else end, 8)).tolist()
            moments = tuple(Moment(at, at + OFFSET, 1.0) for at in times)
            aligned = Alignment(segments=(Segment(0, end, OFFSET, end + OFFSET),), moments=moments)
            add_pair(library, a, b, rng.uniform(0, 10), kind=Kind.VIDEO, alignment=aligned)


def verdicts(window, screen):
    from PySide6.QtCore import Qt
    from PySide6.QtTest import QTest

    key_queue, stage, waits, stand_ins = window.context.key_queue, screen.comparison.stage, [], 0
    run_for(1)
    while screen.model.queue.waiting()[0] > 1:
        before, began = screen.model.current, time.perf_counter()
        QTest.keyClick(screen.rows, Qt.Key.Key_X)
        run_until(lambda before=before: screen.model.current != before and key_queue.pair_shown)
        waits.append(time.perf_counter() - began)
        stand_ins += any(max(layer.image.width(), layer.image.height()) <= 400 for layer in stage.layers)
        run_for(1 - waits[-1])
    median, high, worst = np.percentile(waits, (50, 95, 100)) * 1000
    print(
        f"{len(waits)} verdicts: median {median:.1f} ms, 95th percentile {high:.1f} ms, worst {worst:.1f} ms"
    )
    print(f"{stand_ins} pairs were first painted from a thumbnail")


def playback(screen):
    player, shown = screen.comparison.transport.player, []
    player.frames.connect(lambda sides: shown.append((time.perf_counter(), sides[0].time, sides[1].time)))
    player.toggle()
    run_until(lambda: shown)
    stall = run_until(lambda: shown[-1][0] - shown[0][0] >= 60 or not player.playing)
    clock, a, b = np.array(shown).T
    apart, seconds = np.abs(b - a - OFFSET) * player.timing.rates[1], clock[-1] - clock[0]
    print(f"After {seconds:.1f} s: {apart[-1]:.2f} frames apart, and never more than {apart.max():.2f}")
    print(f"{len(shown) / seconds:.1f} of {player.timing.rates[0]:g} frames a second shown")
    print(f"{seconds - (a[-1] - a[0]):.3f} s behind the clock; longest stall {stall * 1000:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("what", choices=("verdicts", "playback"))
    parser.add_argument("folder", type=Path)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as home:
        fill(Path(home, "library.sqlite"), arguments.folder, arguments.what == "playback")
        with running_window(Path(home, "library.sqlite"), Path(home)) as window:
            screen = window.screens["Review"]
            run_until(lambda: screen.comparison.card and window.context.key_queue.pair_shown)
            if arguments.what == "playback":
                playback(screen)
            else:
                verdicts(window, screen)


if __name__ == "__main__":
    main()
