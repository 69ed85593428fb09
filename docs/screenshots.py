"""Takes the pictures in docs/images from the real window, on the sample library. Needs pngquant.

QT_QPA_PLATFORM=offscreen uv run python -m docs.screenshots
"""

import shutil
import subprocess
import tempfile
from pathlib import Path

from tests.benchmarks.on_screen import run_for, run_until, running_window
from twinsight.core.demo import sample
from twinsight.core.library import pairs
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold, Verdict
from twinsight.gui.commands import Command, Tab

IMAGES = Path(__file__).with_name("images")
SIZE = 1440, 860
SHOWN = frozenset({"balloons.mp4", "balloons_repost.mp4"})
# The sample's only files that resemble others without being copies of them.
LOOK_ALIKES = {"another boat.mp4", "limes.jpg"}


def settle(window):
    """Wait until nothing more is loading, also after the timers that start further work."""
    context = window.context
    for _ in range(3):
        run_for(0.4)
        run_until(lambda: context.library.idle and context.pictures.idle)


def save(window, name):
    settle(window)
    window.toast.dismiss()
    path = IMAGES / f"{name}.png"
    window.grab().save(str(path))
    subprocess.run(["pngquant", "--force", "--speed=1", "--strip", "--output", path, path], check=True)


def candidates(window):
    """Every pair, by the names of its two files."""
    found = []
    queue = window.screens[Tab.REVIEW].model.queue
    keys = [queue.key(row) for row in range(len(queue))]
    window.context.library.read(lambda library: pairs.load(library, keys), found.extend)
    run_until(lambda: found)
    return {frozenset(path.name for path in pair.paths): pair for pair in found}


def take(window, media):
    actions, library = window.context.actions, window.context.library
    window.resize(*SIZE)
    actions[Command.LOOK_DARK].trigger()
    indexing = window.screens[Tab.LIBRARY].indexing
    indexing.add([media])
    run_until(lambda: indexing.scanning)
    run_until(lambda: not indexing.scanning)
    settle(window)

    actions[Command.LOOK_LIGHT].trigger()
    window.show_tab(Tab.GROUPS)
    save(window, "summary")
    actions[Command.LOOK_DARK].trigger()

    window.show_tab(Tab.REVIEW)
    review = window.screens[Tab.REVIEW]
    review.model.load(review.model.filter, review.model.order)  # In order, which a scan does not keep.
    settle(window)
    found = candidates(window)
    review.place.seek(found[SHOWN].key)
    save(window, "review")

    for names, pair in found.items():
        library.give([pair.key], Verdict.DISTINCT if names & LOOK_ALIKES else Verdict.DUPLICATE)
    actions[Command.LOOK_LIGHT].trigger()
    window.show_tab(Tab.GROUPS)
    groups = window.screens[Tab.GROUPS].confirmed
    window.screens[Tab.GROUPS].show_page(groups)
    settle(window)
    groups.list.fill(len(groups.keys), at=1)
    save(window, "clean-up")

    window.show_tab(Tab.THRESHOLD)
    for bits in 26, 9:  # The first widens the search.
        library.set_threshold(Kind.PHOTO, Threshold(Measure.DHASH, bits))
        settle(window)
    window.screens[Tab.THRESHOLD].kinds[Kind.PHOTO].click()
    save(window, "tuning")


def main():
    IMAGES.mkdir(exist_ok=True)
    media = Path(tempfile.gettempdir(), "Sample")  # Its path is in the pictures, so it has no random part.
    media.mkdir()
    try:
        sample.draw(media)
        with (
            tempfile.TemporaryDirectory() as home,
            running_window(Path(home, "Sample.sqlite"), Path(home)) as window,
        ):
            take(window, media)
    finally:
        shutil.rmtree(media)


if __name__ == "__main__":
    main()
