"""`twinsight scan`, and `twinsight folders` for what it covers."""

import signal
import sys
import time
from collections.abc import Sequence
from contextlib import closing, suppress
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, NoReturn

import click

from twinsight.core.cli.options import ANY_PATH, PATH, OneOf, library_option, open_library
from twinsight.core.cli.output import print_table, say
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Decoder

if TYPE_CHECKING:
    from twinsight.core.indexing.scanning import Scanner
    from twinsight.core.jobs.workers import Workers
    from twinsight.core.library.database import Library

_WATCH_STEP_SECONDS = 0.25


@click.command
@click.argument("folders", nargs=-1, type=PATH, metavar="[FOLDER]...")
@library_option
@click.option(
    "--exclude", multiple=True, metavar="PATTERN", help="Leave out names like this, in later scans too."
)
@click.option("--watch", is_flag=True, help="Go on, and index files as they come.")
@click.option("--retry", is_flag=True, help="Read the files under Problems again.")
@click.option(
    "--decoder",
    type=OneOf(Decoder),
    default=Decoder.AUTO,
    help="What grabs the frames of videos. Default: auto.",
)
@click.option("--workers", type=click.IntRange(1), metavar="N", help="Processes. Default: one for each core.")
@click.option("--scheduler", metavar="ADDRESS", help="Work on this Dask cluster instead.")
def scan(
    folders: Sequence[Path],
    library: Path | None,
    exclude: Sequence[str],
    watch: bool,
    retry: bool,
    decoder: Decoder,
    workers: int | None,
    scheduler: str | None,
) -> None:
    """Index folders and find their pairs.

    Without a FOLDER, all of the library's.
    """
    from twinsight.core.cli.meter import meter
    from twinsight.core.indexing.scanning import Scanner
    from twinsight.core.jobs.progress import Job
    from twinsight.core.jobs.workers import LocalWorkers
    from twinsight.core.library import folders as library_folders
    from twinsight.core.library import problems

    job = Job()
    with open_library(library, existing=not folders) as opened:
        paths = library_folders.add(opened, *folders) if folders else None
        for pattern in exclude:
            library_folders.exclude(opened, pattern)
        if retry:
            problems.retry(opened, [problem.path for problem in problems.every(opened)])
        pool = (
            _cluster(scheduler, paths or library_folders.paths(opened))
            if scheduler
            else LocalWorkers(workers)
        )
        scanner = Scanner(opened, pool, job, decoder)
        with pool, meter(job):
            if watch:
                _watch(opened, scanner, pool, paths)
            summary = scanner.scan(paths)
        say(summary.describe())


def _cluster(address: str, paths: list[Path]) -> "Workers":
    if find_spec("distributed") is None:
        raise TwinsightError("--scheduler needs Dask. Install Twinsight with its `cluster` extra.")
    from twinsight.core.jobs.cluster import ClusterWorkers

    return ClusterWorkers(address, paths)


def _watch(library: "Library", scanner: "Scanner", pool: "Workers", paths: list[Path] | None) -> NoReturn:
    from twinsight.core.indexing.watching import Watcher

    # A service is stopped by SIGTERM, and a person stops it with Ctrl+C. Neither is a failure.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), closing(Watcher(library, scanner, paths)) as watcher:
        with pool:
            first = watcher.step()
        say(f"{first.describe() if first else 'The library has no folders yet.'} Watching. Ctrl+C stops.")
        while True:
            time.sleep(_WATCH_STEP_SECONDS)
            with pool:
                summary = watcher.step()
            if summary and (summary.changed or summary.gone):
                say(summary.describe())
    sys.exit(0)


@click.command
@library_option
@click.option(
    "--remove",
    multiple=True,
    type=ANY_PATH,
    metavar="FOLDER",
    help="Take a folder out. Its media and labels stay.",
)
@click.option("--include", multiple=True, metavar="PATTERN", help="Take an exclusion back.")
def folders(library: Path | None, remove: Sequence[Path], include: Sequence[str]) -> None:
    """List the library's folders as CSV, or take one out."""
    from twinsight.core.library import folders as library_folders

    with open_library(library, existing=True) as opened:
        for folder in remove:
            library_folders.remove(opened, folder, cache(partial(say, "Waiting for a scan to end…")))
        for pattern in include:
            library_folders.include(opened, pattern)
        counted = (library_folders.count(opened, path) for path in library_folders.paths(opened))
        print_table(
            ("path", "files", "bytes", "offline"), ((f.path, f.files, f.size, f.offline) for f in counted)
        )
        if patterns := library_folders.exclusions(opened):
            say(f"Excluded: {', '.join(patterns)}")
