"""`twinsight scan`, and `twinsight folders` for what it covers."""

import signal
import time
from contextlib import closing, suppress
from functools import cache, partial
from importlib.util import find_spec
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, NoReturn

import typer

from twinsight.core.cli.options import LibraryOption, open_library
from twinsight.core.cli.output import print_table, say
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Decoder

if TYPE_CHECKING:
    from twinsight.core.indexing.scanning import Scanner
    from twinsight.core.indexing.workers import Workers
    from twinsight.core.library.database import Library

Patterns = list[str] | None
_WATCH_STEP_SECONDS = 0.25


def scan(
    folders: Annotated[list[Path] | None, typer.Argument(metavar="[FOLDER]...", show_default=False)] = None,
    library: LibraryOption = None,
    exclude: Annotated[
        Patterns, typer.Option(metavar="PATTERN", help="Leave out names like this, in later scans too.")
    ] = None,
    watch: Annotated[bool, typer.Option("--watch", help="Go on, and index files as they come.")] = False,
    retry: Annotated[bool, typer.Option("--retry", help="Read the files under Problems again.")] = False,
    decoder: Annotated[Decoder, typer.Option(help="What grabs the frames of videos.")] = Decoder.AUTO,
    workers: Annotated[
        int | None, typer.Option(min=1, metavar="N", help="Processes. Default: one for each core.")
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Work on this Dask cluster instead.")
    ] = None,
) -> None:
    """Index folders, or all of the library's, and find their pairs."""
    from twinsight.core.cli.meter import meter
    from twinsight.core.indexing.progress import Job
    from twinsight.core.indexing.scanning import Scanner
    from twinsight.core.indexing.workers import LocalWorkers
    from twinsight.core.library import folders as library_folders
    from twinsight.core.library import problems

    job = Job()
    with open_library(library, existing=not folders) as opened:
        paths = library_folders.add(opened, *folders) if folders else None
        for pattern in exclude or ():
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
    from twinsight.core.indexing.cluster import ClusterWorkers

    return ClusterWorkers(address, paths)


def _watch(library: "Library", scanner: "Scanner", pool: "Workers", paths: list[Path] | None) -> NoReturn:
    from twinsight.core.indexing.keeping_up import KeepingUp

    # A service is stopped by SIGTERM, and a person stops it with Ctrl+C. Neither is a failure.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), closing(KeepingUp(library, scanner, paths)) as keeping_up:
        with pool:
            first = keeping_up.step()
        say(f"{first.describe() if first else 'The library has no folders yet.'} Watching. Ctrl+C stops.")
        while True:
            time.sleep(_WATCH_STEP_SECONDS)
            with pool:
                summary = keeping_up.step()
            if summary and (summary.changed or summary.gone):
                say(summary.describe())
    raise typer.Exit


def folders(
    library: LibraryOption = None,
    remove: Annotated[
        list[Path] | None,
        typer.Option(metavar="FOLDER", readable=False, help="Take a folder out. Its media and labels stay."),
    ] = None,
    include: Annotated[Patterns, typer.Option(metavar="PATTERN", help="Take an exclusion back.")] = None,
) -> None:
    """List the library's folders as CSV, or take one out."""
    from twinsight.core.library import folders as library_folders

    with open_library(library, existing=True) as opened:
        for folder in remove or ():
            library_folders.remove(opened, folder, cache(partial(say, "Waiting for a scan to end…")))
        for pattern in include or ():
            library_folders.include(opened, pattern)
        counted = (library_folders.count(opened, path) for path in library_folders.paths(opened))
        print_table(
            ("path", "files", "bytes", "offline"), ((f.path, f.files, f.size, f.offline) for f in counted)
        )
        if patterns := library_folders.exclusions(opened):
            say(f"Excluded: {', '.join(patterns)}")
