"""The commands that print what a scan found."""

from pathlib import Path

import click

from twinsight.core.cli.options import PATH, OneOf, library_option, open_library
from twinsight.core.cli.output import print_table, say
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Relation


@click.command
@click.option("--all", "every", is_flag=True, help="Every candidate, beyond the threshold too.")
@click.option(
    "--between",
    nargs=2,
    type=PATH,
    metavar="FOLDER FOLDER",
    help="Only pairs with a file under each, as of a training and a test set.",
)
@click.option("--clean", is_flag=True, help="List the second folder's files that have no copy in the first.")
@click.option("--relation", type=OneOf(Relation), multiple=True, help="Only this relation. May be repeated.")
@click.option("--kind", type=OneOf(Kind), help="Only pairs of this kind.")
@library_option
def pairs(
    every: bool,
    between: tuple[Path, Path] | None,
    clean: bool,
    relation: tuple[Relation, ...],
    kind: Kind | None,
    library: Path | None,
) -> None:
    """List the pairs within the threshold as CSV, closest first."""
    from twinsight.core.library.reports import PairRow

    if clean and (every or relation or not between):
        raise click.UsageError("--clean needs --between, and takes neither --all nor --relation.")
    with open_library(library) as opened:
        leaks = opened.leaks(*between, kind) if between else None
        if clean and leaks:
            print_table(["path"], ([path] for path in leaks.clean))
        else:
            print_table(PairRow._fields, opened.iter_pairs(every, between, relation, kind))
    if leaks:
        say(leaks.describe())


@click.command
@click.option("--only-in", type=PATH, metavar="FOLDER", help="Only its files that have no copy outside it.")
@library_option
def files(only_in: Path | None, library: Path | None) -> None:
    """List the indexed files as CSV."""
    from twinsight.core.library.reports import FileRow

    with open_library(library) as opened:
        print_table(FileRow._fields, opened.iter_files(only_in))


@click.command
@library_option
def problems(library: Path | None) -> None:
    """List the files that could not be read as CSV."""
    from twinsight.core.library.problems import Problem

    with open_library(library) as opened:
        print_table(Problem._fields, opened.problems())
