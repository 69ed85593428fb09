"""The commands that take labels out of a library, and bring them in."""

import re
from pathlib import Path

import click

from twinsight.core.cli.options import (
    PATH,
    OneOf,
    encoding_option,
    library_option,
    open_library,
    reviewer_option,
)
from twinsight.core.cli.output import print_table, say
from twinsight.core.model.exports import Negatives, Preset, Verdicts


@click.command
@click.argument("file", type=PATH)
@click.option(
    "--preset", type=OneOf(Preset), help="Another tool's layout. For huggingface, FILE is a new folder."
)
@click.option("--inferred", is_flag=True, help="Add the verdicts that follow from the labels, marked.")
@click.option("--split", metavar="80/10/10", help="Shares of the train, validation and test sets.")
@click.option("--seed", default=0, metavar="N", help="Another seed starts another split. Default: 0.")
@click.option(
    "--verdicts",
    type=OneOf(Verdicts),
    default=Verdicts.CURRENT,
    help="Each pair's label (the default), only the undisputed ones, or a row for each reviewer.",
)
@click.option(
    "--add",
    type=OneOf(Negatives),
    multiple=True,
    help="Add such unlabelled pairs as distinct, marked as model-labelled. May be repeated.",
)
@library_option
def export(
    file: Path,
    preset: Preset | None,
    inferred: bool,
    split: str | None,
    seed: int,
    verdicts: Verdicts,
    add: tuple[Negatives, ...],
    library: Path | None,
) -> None:
    """Write the labelled pairs, rejections included.

    FILE ends in .csv, .jsonl or .parquet.
    """
    shares = None if split is None else list(map(float, re.findall(r"-?\d*\.?\d+", split)))
    with open_library(library) as opened:
        selection = opened.export(file, preset, inferred, shares, seed, verdicts, add)
    say(f"Wrote {file}. {' '.join(selection.describe())}")


@click.command("import-labels")
@click.argument("file", type=PATH)
@click.option("--replace", is_flag=True, help="Settle disagreements by taking the table's verdict.")
@click.option("--skip-missing", is_flag=True, help="Pass over rows whose files are not in the library.")
@reviewer_option
@encoding_option
@library_option
def import_labels(
    file: Path, replace: bool, skip_missing: bool, reviewer: str | None, encoding: str, library: Path | None
) -> None:
    """Read labels from a table, and print any disagreements.

    FILE is CSV, xlsx, JSON Lines or Parquet. It needs the columns path_a, path_b and verdict. The whole
    import is one undo step. Rows that name no reviewer are --reviewer's.
    """
    with open_library(library) as opened:
        opened.reviewer = reviewer or opened.reviewer
        plan = opened.import_labels(file, replace, skip_missing, encoding)
    say(plan.describe())
    if plan.disagreements:
        print_table(
            (
                "line",
                "path_a",
                "path_b",
                "verdict",
                "reviewer",
                "other_verdict",
                "other_reviewer",
                "other_line",
            ),
            (
                (
                    d.line,
                    *d.paths,
                    d.theirs.verdict,
                    d.theirs.reviewer,
                    d.other.verdict,
                    d.other.reviewer,
                    d.other_line,
                )
                for d in plan.disagreements
            ),
        )
    if replace and plan.replacements:
        say(f"{len(plan.replacements):,} replaced.")
    elif plan.replacements and plan.disagreements:
        say("The library's own verdicts stay the labels. Pass --replace to take the table's.")
