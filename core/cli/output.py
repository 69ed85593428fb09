"""Results on standard output, and messages on standard error."""

import csv
import io
import sys
from collections.abc import Iterable, Sequence


def print_table(header: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print UTF-8 CSV. A name that is not UTF-8 keeps its bytes, so that it still opens its file."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", errors="surrogateescape", newline="")
    table = csv.writer(sys.stdout)
    table.writerow(header)
    table.writerows(rows)
    sys.stdout.flush()


def say(message: str) -> None:
    print(message, file=sys.stderr)
