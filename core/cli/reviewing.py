"""The commands that show reviewers' agreement, and list pairs to be judged."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING

import click

from twinsight.core.cli.options import library_option, open_library
from twinsight.core.cli.output import print_table
from twinsight.core.exchange.escaping import guard
from twinsight.core.model.exports import USUAL_NEGATIVES

if TYPE_CHECKING:
    from twinsight.core.api.labelling import Question


@click.command
@library_option
def agreement(library: Path | None) -> None:
    """Show how far each two reviewers agree, with Cohen's kappa."""
    from twinsight.core.review.agreement import AgreementRow

    with open_library(library) as opened:
        print_table(AgreementRow._fields, ((guard(a), guard(b), *rest) for a, b, *rest in opened.agreement()))


@click.command
@library_option
def disagreements(library: Path | None) -> None:
    """List the pairs on which reviewers disagree.

    Fill in the verdicts, and settle them with `import-labels --replace`.
    """
    with open_library(library) as opened:
        _print(opened.disagreements())


@click.command
@click.option(
    "--count", default=USUAL_NEGATIVES, show_default=True, metavar="N", help="At most so many pairs."
)
@library_option
def negatives(count: int, library: Path | None) -> None:
    """List hard negatives to label: files' nearest non-copies.

    Fill in the verdicts for `import-labels`, or judge them in the window, where they now wait too.
    """
    with open_library(library) as opened:
        _print(opened.negatives(count))


def _print(questions: Iterable["Question"]) -> None:
    from twinsight.core.api.labelling import Question

    print_table(Question._fields, (row._replace(all_verdicts=guard(row.all_verdicts)) for row in questions))
