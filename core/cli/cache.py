"""`twinsight cache`."""

import click

from twinsight.core.cli.output import print_table


@click.command
@click.option("--empty", is_flag=True, help="Delete it all. What is needed again is decoded again.")
def cache(empty: bool) -> None:
    """Show the folder and size of the cached pictures, as CSV."""
    from twinsight.core.media import cache as cached

    if empty:
        cached.empty()
    print_table(("path", "size"), [(cached.root(), cached.size())])
