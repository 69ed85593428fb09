"""Takes the pictures in docs/images from the real window, on the sample library.

QT_QPA_PLATFORM=offscreen uv run python -m docs.screenshots
"""

import shutil
import tempfile
from pathlib import Path

from PIL import ImageQt

from tests.benchmarks.on_screen import run_for, run_until, running_window
from twinsight.core.demo import sample
from twinsight.core.library import pairs
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Verdict
from twinsight.gui.commands import Command, Tab

IMAGES = Path(__file__).with_name("images")
SIZE = 1440, 860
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
    picture = ImageQt.fromqimage(window.grab().toImage()).convert("RGB")
    picture.save(IMAGES / f"{name}.png", optimize=True)


def take(window, media):
    context, review = window.context, window.screens[Tab.REVIEW]
    window.resize(*SIZE)
    context.actions[Command.LOOK_DARK].trigger()
    indexing = window.screens[Tab.LIBRARY].indexing
    indexing.add([media])
    run_until(lambda: indexing.scanning)
    run_until(lambda: not indexing.scanning)
    settle(window)

    queue, found = review.model.queue, []
    keys = [queue.key(row) for row in range(len(queue))]
    context.library.read(lambda library: pairs.load(library, keys), found.extend)
    run_until(lambda: found)
    named = {frozenset(path.name for path in pair.paths): pair for pair in found}
    review.place.seek(named[frozenset({"balloons.mp4", "balloons_repost.mp4"})].key)
    save(window, "review")

    for names, pair in named.items():
        if pair.distance <= context.library.thresholds[pair.kind].value and not names & LOOK_ALIKES:
            context.library.give([pair.key], Verdict.DUPLICATE)
        else:
            context.library.give([pair.key], Verdict.DISTINCT)
    context.actions[Command.LOOK_LIGHT].trigger()
    window.show_tab(Tab.THRESHOLD)
    settle(window)
    window.screens[Tab.THRESHOLD].kinds[Kind.PHOTO].click()
    window.screens[Tab.THRESHOLD].measures["dhash_distance"].click()
    save(window, "tuning")

    window.show_tab(Tab.GROUPS)
    save(window, "clean-up")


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
