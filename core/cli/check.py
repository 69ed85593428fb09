"""`twinsight check`."""

import json
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import click

from twinsight.core.cli.options import ANY_PATH, library_option, open_library
from twinsight.core.cli.output import say
from twinsight.core.model.errors import TwinsightError, UnreadableError


@click.command
@click.argument("files", nargs=-1, required=True, type=ANY_PATH, metavar="FILE...")
@click.option("--add", is_flag=True, help="Index the files too.")
@library_option
def check(files: Sequence[Path], add: bool, library: Path | None) -> None:
    """Name the original that each file duplicates, as JSON lines."""
    from twinsight.core.cli.meter import meter

    unread = 0
    with open_library(library, create=add) as opened, meter(opened.job):
        for file in files:
            line: dict[str, Any] = {"path": file, "duplicate_of": None, "distance": None, "overlaps": []}
            line["relation"] = None
            try:
                answer = opened.check(file, add)
            except UnreadableError as error:
                unread += 1
                line["error"] = str(error)
            else:
                overlaps = [overlap._asdict() for overlap in answer.overlaps]
                line.update(duplicate_of=answer.duplicate_of, distance=answer.distance, overlaps=overlaps)
                line["relation"] = answer.relation
                if answer.out_of_reach and not answer.duplicate_of:
                    line["out_of_reach"] = answer.out_of_reach
                    say(f"{file} may be a copy of {answer.out_of_reach[0]}, which is offline or has changed.")
            print(json.dumps(line, default=str), flush=True)
    if unread:
        raise TwinsightError(f"{unread} of {len(files)} files could not be read. Their lines say why.")
