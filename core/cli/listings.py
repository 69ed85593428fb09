"""`twinsight listings`."""

from pathlib import Path
from typing import Annotated

import typer

from twinsight.core.cli.exchange import EncodingOption
from twinsight.core.cli.options import LibraryOption, open_library
from twinsight.core.cli.output import print_table, say


def listings(
    file: Annotated[
        Path | None, typer.Argument(metavar="[FILE]", help="CSV, xlsx or JSON Lines.", show_default=False)
    ] = None,
    key: Annotated[
        str | None,
        typer.Option(metavar="FIELD,...", help="The fields that match listings without photos, from now on."),
    ] = None,
    allow_private: Annotated[
        bool, typer.Option("--allow-private", help="Also download from this machine and private networks.")
    ] = False,
    encoding: EncodingOption = "utf-8",
    library: LibraryOption = None,
) -> None:
    """Import listings, and print each one's original as CSV.

    The table needs source and id, and may have image and any other fields. Without FILE, print all of the
    library's listings.
    """
    from twinsight.core.cli.meter import meter
    from twinsight.core.exchange.cells import guard
    from twinsight.core.exchange.listings import intake
    from twinsight.core.exchange.listings.originals import Outcome
    from twinsight.core.indexing.progress import Job

    job = Job()
    with open_library(library, existing=file is None) as opened, meter(job):
        result = intake.run(opened, file, key, allow_private, encoding, job)
    print_table(Outcome._fields, ([guard(cell or "") for cell in outcome] for outcome in result.outcomes))
    say(" ".join(result.describe()))
