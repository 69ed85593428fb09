"""How often the keeper is the original, in groups of two: an original and one copy of it.

    python -m tests.benchmarks.keepers FOLDER... [--errors]

Each folder holds `media/` and `truth.csv` (`file,work,edit`), as `edited_library` and `conversions` write them.
Pairs that the scan did not line up are counted apart. Where nothing tells two files apart, the product goes by
folder, so those count as undecided.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

from tests.benchmarks.truth import Truth
from twinsight.core.grouping.lineage.tracing import trace
from twinsight.core.indexing.scanning import scan
from twinsight.core.library import pairs
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey

OUTCOMES = "original", "undecided", "copy"


def with_originals(library, truth):
    """Each pair of an original and its copy, with the edit and whether A is the original."""
    keys = [PairKey(*row) for row in library.sql.execute("SELECT a, b FROM listed_pairs WHERE a != b")]
    for pair in pairs.load(library, keys):
        edit = truth.wanted.get(frozenset((pair.a.path.name, pair.b.path.name)))
        if edit and edit != "time/compilation" and pair.alignment:
            yield pair, edit, truth.edits[pair.a.path.name] == "original"


def measure(library, folder, show_errors):
    truth, tally = Truth(folder), defaultdict(Counter)
    for pair, edit, a_is_original in with_originals(library, truth):
        lineage = trace(pair.a, pair.b, pair.alignment)
        outcome = "undecided" if not lineage.decided else "original" if (lineage.odds > 0) == a_is_original else "copy"
        tally[edit][outcome] += 1
        if show_errors and outcome != "original":
            print(f"  {outcome}: {edit} {pair.a.path.name} {pair.b.path.name} {lineage.to_json()}")
    total = sum(tally.values(), Counter())
    missed = sum(edit != "time/compilation" for edit in truth.wanted.values()) - total.total()
    print(f"{folder.name:24}", *(f"{outcome:>9}" for outcome in OUTCOMES))
    for edit, counts in [*sorted(tally.items()), ("all", total)]:
        print(f"  {edit:22}", *(f"{counts[outcome]:9}" for outcome in OUTCOMES))
    print(f"  the original is the keeper in {total['original'] / total.total():.1%}; {missed} pairs were not lined up")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the keepers that are not the original")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the scans for the next time")
    options = parser.parse_args()
    for folder in options.folders:
        with tempfile.TemporaryDirectory() as scratch, Library(Path(scratch, "copy.sqlite")) as library:
            with Library((options.keep or Path(scratch)) / f"{folder.name}.sqlite") as scanned:
                scan(scanned, [(folder / "media").resolve()])
                scanned.sql.backup(library.sql)
            measure(library, folder, options.errors)


if __name__ == "__main__":
    main()
