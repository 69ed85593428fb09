"""The commands that take labels out of a library, and bring them in."""

import re
from pathlib import Path
from typing import Annotated

import typer

from twinsight.core.cli.options import LibraryOption, open_library
from twinsight.core.cli.output import print_table, say
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.exports import Preset

TableArgument = Annotated[Path, typer.Argument(metavar="FILE", help="CSV, xlsx, JSON Lines or Parquet.")]
EncodingOption = Annotated[
    str, typer.Option(metavar="NAME", help="The encoding of a text file without a byte-order mark.")
]


def export(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="A name that ends in .csv, .jsonl or .parquet.")
    ],
    preset: Annotated[
        Preset | None, typer.Option(help="Another tool's layout. For huggingface, FILE is a new folder.")
    ] = None,
    inferred: Annotated[
        bool, typer.Option("--inferred", help="Add the verdicts that follow from the labels, marked.")
    ] = False,
    split: Annotated[
        str | None, typer.Option(metavar="80/10/10", help="Shares of the train, validation and test sets.")
    ] = None,
    seed: Annotated[int, typer.Option(help="The same seed gives the same split.")] = 0,
    library: LibraryOption = None,
) -> None:
    """Write the labelled pairs, rejections included."""
    from twinsight.core.exchange import exporting
    from twinsight.core.exchange.selection import Options
    from twinsight.core.exchange.splitting import Split

    shares = tuple(map(float, re.findall(r"-?\d*\.?\d+", split or "")))
    options = Options(preset, inferred, None if split is None else Split(shares, seed))
    with open_library(library, existing=True) as opened:
        selection = exporting.export(opened, file, options)
    say(f"Wrote {file}. {' '.join(selection.describe())}")


def import_labels(
    file: TableArgument,
    replace: Annotated[
        bool, typer.Option("--replace", help="Where the library disagrees, take the table's verdict.")
    ] = False,
    skip_missing: Annotated[
        bool, typer.Option("--skip-missing", help="Pass over rows whose files are not in the library.")
    ] = False,
    encoding: EncodingOption = "utf-8",
    library: LibraryOption = None,
) -> None:
    """Read labels from a table, and print any disagreements.

    The table needs the columns path_a, path_b and verdict. The whole import is one undo step.
    """
    from twinsight.core.exchange import importing

    with open_library(library, existing=True) as opened:
        plan = importing.plan(opened, file, encoding)
        if plan.missing and not skip_missing:
            more = f" So it is with {len(plan.missing) - 1:,} more." if len(plan.missing) > 1 else ""
            advice = "Nothing was imported: scan the files' folder first, or pass --skip-missing."
            raise TwinsightError(f"{plan.missing[0]}{more} {advice}")
        importing.apply(opened, plan, replace)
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
    if plan.replacements:
        kept = "The library's own verdicts were kept. Pass --replace to take the table's."
        say(f"{len(plan.replacements):,} replaced." if replace else kept)
