"""`twinsight scan`, and `twinsight folders` for what it covers."""

import signal
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

import click

from twinsight.core.cli.options import ANY_PATH, PATH, OneOf, library_option, open_library
from twinsight.core.cli.output import print_table, say
from twinsight.core.model.files import Decoder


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

    with open_library(library, create=bool(folders)) as opened, meter(opened.job):
        run = partial(opened.watch if watch else opened.scan, *folders, exclude=exclude, retry=retry)
        result = run(decoder=decoder, workers=workers, scheduler=scheduler)
        if isinstance(result, Iterator):
            # A service is stopped by SIGTERM, and a person stops it with Ctrl+C. Neither is a failure.
            signal.signal(signal.SIGTERM, signal.default_int_handler)
            with suppress(KeyboardInterrupt):
                say(f"{next(result).describe()} Watching. Ctrl+C stops.")
                for summary in result:
                    say(summary.describe())
            return
    say(result.describe())


@click.command
@library_option
@click.option(
    "--remove",
    multiple=True,
    type=ANY_PATH,
    metavar="FOLDER",
    help="Take a folder out, and forget it. Its media and labels stay.",
)
@click.option("--include", multiple=True, metavar="PATTERN", help="Take an exclusion back.")
def folders(library: Path | None, remove: Sequence[Path], include: Sequence[str]) -> None:
    """List the library's folders as CSV, or take one out."""
    from twinsight.core.cli.meter import meter
    from twinsight.core.library.reports import FolderRow

    with open_library(library) as opened:
        for folder in remove:
            with meter(opened.job):
                opened.remove_folder(folder)
        for pattern in include:
            opened.include(pattern)
        print_table(FolderRow._fields, opened.folders())
        if patterns := opened.exclusions():
            say(f"Excluded: {', '.join(patterns)}")
