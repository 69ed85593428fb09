"""`twinsight cleanup` and `twinsight restore`."""

from collections.abc import Sequence
from pathlib import Path

import click

from twinsight.core.cli.options import ANY_PATH, library_option, open_library
from twinsight.core.cli.output import print_table, say
from twinsight.core.model.errors import TwinsightError


@click.command
@click.option("--run", is_flag=True, help="Carry the plan out, and print what happened.")
@click.option("--to", type=ANY_PATH, metavar="FOLDER", help="With --run: a folder instead of the trash.")
@click.option("--totals", is_flag=True, help="Print only the totals, by folder and by reason.")
@click.option(
    "--keep", multiple=True, type=ANY_PATH, metavar="FILE", help="Keep this spare too, from now on."
)
@click.option(
    "--let-go", multiple=True, type=ANY_PATH, metavar="FILE", help="Accept what this spare stays for."
)
@library_option
def cleanup(
    run: bool,
    to: Path | None,
    totals: bool,
    keep: Sequence[Path],
    let_go: Sequence[Path],
    library: Path | None,
) -> None:
    """Print which spare copies would go and which stay, as CSV."""
    from twinsight.core.api.cleaning import SpareRow
    from twinsight.core.cleanup.totals import Total
    from twinsight.core.cli.meter import meter

    if to and not run:
        raise click.UsageError("--to needs --run.")
    if totals and run:
        raise click.UsageError("--totals is for the plan, and takes no --run.")
    with open_library(library) as opened:
        with meter(opened.job):
            for file in keep:
                opened.keep(file)
            for file in let_go:
                opened.let_go(file)
            summed, rows = (opened.cleanup_totals(), []) if totals else ([], opened.cleanup(run, to))
        if totals:
            print_table(Total._fields, summed)
            return
        print_table(SpareRow._fields, rows)
    going = sum(row.action == "go" for row in rows)
    if run:
        say(
            f"Spares: {going:,} moved, {len(rows) - going:,} stayed."
            + " `twinsight restore` undoes it." * bool(going)
        )
    else:
        say(f"Spares: {going:,} would go, {len(rows) - going:,} stay." + " --run moves them." * bool(going))


@click.command
@click.argument("name", required=False, metavar="[NUMBER|FOLDER]")
@click.option("--list", "listing", is_flag=True, help="Only list the clean-ups.")
@library_option
def restore(name: str | None, listing: bool, library: Path | None) -> None:
    """Bring back the latest clean-up or merge, or the one named."""
    from twinsight.core.api.cleaning import CleanupRow, RestoredRow
    from twinsight.core.cli.meter import meter

    with open_library(library) as opened:
        if listing:
            print_table(CleanupRow._fields, opened.cleanups())
            return
        with meter(opened.job):
            rows = opened.restore(name)
        print_table(RestoredRow._fields, rows)
    if failed := sum(row.action == "failed" for row in rows):
        raise TwinsightError(f"{failed:,} of {len(rows):,} files could not be restored. Their rows say why.")
    say(f"Files restored: {len(rows):,}.")
