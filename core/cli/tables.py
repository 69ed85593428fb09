"""The commands that print what a scan found."""

from typing import Annotated

import typer

from twinsight.core.cli.options import LibraryOption, open_library
from twinsight.core.cli.output import print_table


def pairs(
    every: Annotated[bool, typer.Option("--all", help="Every candidate, beyond the threshold too.")] = False,
    library: LibraryOption = None,
) -> None:
    """List the pairs within the threshold as CSV, closest first."""
    from twinsight.core.library import reports

    with open_library(library, existing=True) as opened:
        print_table(reports.PairRow._fields, reports.pairs(opened, beyond_threshold=every))


def files(library: LibraryOption = None) -> None:
    """List the indexed files as CSV."""
    from twinsight.core.library import reports

    with open_library(library, existing=True) as opened:
        print_table(reports.FileRow._fields, reports.files(opened))


def problems(library: LibraryOption = None) -> None:
    """List the files that could not be read as CSV."""
    from twinsight.core.library.problems import Problem, every

    with open_library(library, existing=True) as opened:
        print_table(Problem._fields, every(opened))
