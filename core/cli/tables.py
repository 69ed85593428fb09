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
    from twinsight.core.library import reports

    with open_library(library, existing=True) as opened:
        print_table(reports.PairRow._fields, reports.pairs(opened, beyond_threshold=every))


@click.command
@library_option
def files(library: Path | None) -> None:
    """List the indexed files as CSV."""
    from twinsight.core.library import reports

    with open_library(library, existing=True) as opened:
        print_table(reports.FileRow._fields, reports.files(opened))


@click.command
@library_option
def problems(library: Path | None) -> None:
    """List the files that could not be read as CSV."""
    from twinsight.core.library.problems import Problem, every

    with open_library(library, existing=True) as opened:
        print_table(Problem._fields, every(opened))
