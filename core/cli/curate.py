"""The commands that work in bulk: `summary`, `confirm`, `overlap`, `prefer` and `merge`."""

from collections.abc import Sequence
from pathlib import Path

import click

from twinsight.core.cli.options import ANY_PATH, library_option, open_library, reviewer_option
from twinsight.core.cli.output import print_table, say


@click.command
@library_option
def summary(library: Path | None) -> None:
    """Count the identical, same, edited and variant files, as CSV."""
    from twinsight.core.api.curating import SummaryRow

    with open_library(library) as opened:
        print_table(SummaryRow._fields, opened.summary())


@click.command
@click.option(
    "--relation",
    default="same",
    metavar="[identical|same]",
    help="`same` takes in the identical pairs too. Default: same.",
)
@reviewer_option
@library_option
def confirm(relation: str, reviewer: str | None, library: Path | None) -> None:
    """Confirm all pairs that need no look, as one undo step."""
    with open_library(library) as opened:
        opened.reviewer = reviewer or opened.reviewer
        count = opened.confirm(relation)
    print(f"Confirmed {count} pair{'s' * (count != 1)}.")


@click.command
@click.argument("folders", nargs=-1, type=ANY_PATH, metavar="[FOLDER FOLDER]")
@library_option
def overlap(folders: Sequence[Path], library: Path | None) -> None:
    """List the folders that overlap, or both sides of two, as CSV."""
    from twinsight.core.api.curating import OverlapRow, SideRow

    if len(folders) not in (0, 2):
        raise click.UsageError("Name two folders, or none. For one, use `twinsight files --only-in FOLDER`.")
    with open_library(library) as opened:
        if folders:
            print_table(SideRow._fields, opened.overlap(*folders))
        else:
            print_table(OverlapRow._fields, opened.overlaps())


@click.command
@click.argument("folders", nargs=-1, type=ANY_PATH, metavar="[FOLDER]...")
@click.option("--clear", is_flag=True, help="Prefer no folder.")
@library_option
def prefer(folders: Sequence[Path], clear: bool, library: Path | None) -> None:
    """Set or list the folders whose copies are kept, the best first."""
    if folders and clear:
        raise click.UsageError("--clear takes no folders.")
    with open_library(library) as opened:
        if folders or clear:
            opened.prefer(*folders)
        print_table(["path"], ([folder] for folder in opened.preferred()))


@click.command
@click.argument("folder", type=ANY_PATH)
@click.option("--into", type=ANY_PATH, required=True, metavar="FOLDER", help="Where its files go.")
@click.option("--run", is_flag=True, help="Carry the plan out, and print what happened.")
@click.option("--everything", is_flag=True, help="Also files with a copy elsewhere, and other kinds of file.")
@library_option
def merge(folder: Path, into: Path, run: bool, everything: bool, library: Path | None) -> None:
    """Print how what is only in a folder would move into another, as CSV."""
    from twinsight.core.api.curating import MoveRow
    from twinsight.core.cli.meter import meter

    with open_library(library) as opened:
        with meter(opened.job):
            rows = opened.merge(folder, into, run, everything)
        print_table(MoveRow._fields, rows)
    moves = sum(row.action == "move" for row in rows)
    if run:
        say(
            f"Files: {moves:,} moved, {len(rows) - moves:,} stayed."
            + " `twinsight restore` undoes it." * bool(moves)
        )
    else:
        say(f"Files: {moves:,} would move, {len(rows) - moves:,} stay." + " --run moves them." * bool(moves))
