"""Drawing the sample library in another process, which takes its codecs and memory away with it."""

from pathlib import Path

from twinsight.core.jobs.workers import LocalWorkers

# Drawing takes seconds. This only ends one that hangs.
DRAW_SECONDS = 600


def prepare() -> tuple[Path, list[Path]]:
    """The sample's library and its folders, once they are drawn."""
    with LocalWorkers(1, niceness=0) as workers:
        drawn: tuple[Path, list[Path]] = workers.submit(_draw, DRAW_SECONDS).result()
    return drawn


def _draw() -> tuple[Path, list[Path]]:
    from twinsight.core.demo import sample

    drawn = sample.prepare()
    return drawn.library, [drawn.folder]
