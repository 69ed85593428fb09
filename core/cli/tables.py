"""The commands that print what a scan found."""

from pathlib import Path

import click

from twinsight.core.cli.options import library_option, open_library
from twinsight.core.cli.output import print_table


@click.command
@click.option("--all", "every", is_flag=True, help="Every candidate, beyond the threshold too.")
@library_option
def pairs(every: bool, library: Path | None) -> None:
    """List the pairs within the threshold as CSV, closest first."""
    from twinsight.core.library.reports import PairRow

    with open_library(library) as opened:
        print_table(PairRow._fields, opened.iter_pairs(every))


@click.command
@library_option
def files(library: Path | None) -> None:
    """List the indexed files as CSV."""
    from twinsight.core.library.reports import FileRow

    with open_library(library) as opened:
        print_table(FileRow._fields, opened.iter_files())


@click.command
@library_option
def problems(library: Path | None) -> None:
    """List the files that could not be read as CSV."""
    from twinsight.core.library.problems import Problem

    with open_library(library) as opened:
        print_table(Problem._fields, opened.problems())
