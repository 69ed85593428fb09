"""How often the proposed keeper is the original, once a labelled library's true pairs are confirmed.

    python -m tests.benchmarks.keepers FOLDER... [--errors]

Each folder holds `media/` and `truth.csv` (`file,work,edit`). Every true candidate pair is confirmed.
A keeper "lost nothing visible" only if its edit is in HARMLESS and it has the original's sound: a mirrored,
turned, recoloured or more compressed copy counts as wrong. Groups without their original are not scored.
"""

import argparse
import tempfile
from collections import Counter
from pathlib import Path

from tests.benchmarks.truth import Truth
from twinsight.core.grouping import groups, keeping
from twinsight.core.indexing.scanning import scan
from twinsight.core.library import contents
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review import verdicts

# The whole picture at its own size, in another codec or inside a border.
HARMLESS = {"plain/hevc", "plain/border", "plain/letterbox", "plain/pillarbox"}


def measure(library, folder, show_errors):
    truth = Truth(folder)
    edits = truth.edits
    keys = [PairKey(*row) for row in library.sql.execute("SELECT a, b FROM listed_pairs")]
    known = contents.load(library, {end for key in keys for end in key})
    true = [key for key in keys if truth.duplicates(known[key.a].path.name, known[key.b].path.name)]
    verdicts.give(library, true, Verdict.DUPLICATE)

    tally = Counter()
    for group in keeping.describe(library, keeping.overview(library, groups.load(library)).ids):
        edit = edits[group.keeper.path.name]
        original = next((spare for spare in group.spares if edits[spare.copy.path.name] == "original"), None)
        if edit == "original" or (original and original.identical):
            tally["original"] += 1
        elif not original:
            tally["unscored"] += 1
        else:
            outcome = "harmless" if edit in HARMLESS else "wrong"
            tally[outcome] += 1
            if show_errors:
                print(f"  {outcome}: {edit} {group.keeper.path.name} over {original.copy.path.name}", end=" ")
                print(
                    "which lacks", [m.name for m in original.lacks], "and has", [m.name for m in original.has]
                )
    scored = tally.total() - tally["unscored"]
    print(
        f"{folder.name}: {scored} groups; the keeper is the original in {tally['original'] / scored:.1%},"
        f" or lost nothing visible in {1 - tally['wrong'] / scored:.1%} ({tally['unscored']} not scored)"
    )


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
