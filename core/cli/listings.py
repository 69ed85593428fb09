"""`twinsight listings`."""

from pathlib import Path

import click

from twinsight.core.cli.options import PATH, encoding_option, library_option, open_library
from twinsight.core.cli.output import print_table, say


@click.command
@click.argument("file", required=False, type=PATH)
@click.option(
    "--key", metavar="FIELD,...", help="The fields that match listings without photos, from now on."
)
@click.option(
    "--photos", metavar="COLUMN,...", help="The columns that hold photos. Default: by their values."
)
@click.option("--allow-private", is_flag=True, help="Also download from this machine and private networks.")
@encoding_option
@library_option
def listings(
    file: Path | None,
    key: str | None,
    photos: str | None,
    allow_private: bool,
    encoding: str,
    library: Path | None,
) -> None:
    """Import listings, and print each one's original as CSV.

    FILE is CSV, xlsx or JSON Lines. It needs source and id, and may have photos and any other fields. Without
    FILE, print all of the library's listings.
    """
    from twinsight.core.cli.meter import meter
    from twinsight.core.exchange.escaping import guard
    from twinsight.core.listings.originals import Outcome

    with open_library(library, create=file is not None) as opened, meter(opened.job):
        result = opened.listings(file, key, allow_private, encoding, photos)
    print_table(Outcome._fields, ([guard(cell or "") for cell in outcome] for outcome in result.outcomes))
    say(" ".join(result.describe()))
