"""How often the keeper is the original, in groups of two: an original and one copy of it.

    python -m tests.benchmarks.keepers FOLDER... [--errors] [--plain]

Each folder holds `media/` and `truth.csv` (`file,work,edit`), as `edited_library` and `conversions` write
them. A pair is undecided when neither pixels nor metadata tell its files apart, so that the folder would.
Pairs that the scan did not line up are counted apart.
"""

import argparse
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

import twinsight
from tests.benchmarks.truth import Truth
from twinsight.core.grouping import examining, ranking
from twinsight.core.indexing.scanning import scan
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.workers import LocalWorkers
from twinsight.core.library import findings, pairs
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review import verdicts

OUTCOMES = "original", "undecided", "copy"
# Copies that were only encoded again or resized, which a clean-up should let go.
PLAIN = "resize", "recompress", "hevc", "re-encoded", "half-size", "higher-quality", "other-encoder"


def with_originals(library, truth):
    """Each pair of an original and its copy, with the edit and whether A is the original."""
    keys = [PairKey(*row) for row in library.sql.execute("SELECT a, b FROM listed_pairs WHERE a != b")]
    for pair in pairs.load(library, keys):
        edit = truth.wanted.get(frozenset((pair.a.path.name, pair.b.path.name)))
        if edit and edit != "time/compilation" and pair.alignment:
            yield pair, edit, truth.edits[pair.a.path.name] == "original"


def keepers(library, truth, show_errors):
    cases = list(with_originals(library, truth))
    ids = {end for pair, *_ in cases for end in pair.key}
    found = findings.load(library, ids)
    questions = {question for pair, *_ in cases for question in examining.questions_on(pair, found)}
    with LocalWorkers() as workers:
        for question, reason in examining.answer(library, sorted(questions), workers, Job()).items():
            print(f"  failed: {question} {reason}")
    found, tally, by_pixels = findings.load(library, ids), defaultdict(Counter), 0
    for pair, edit, a_is_original in cases:
        original, copy = (pair.a, pair.b) if a_is_original else (pair.b, pair.a)
        contest = ranking.contest(original, copy, found)
        outcome = "original" if contest.odds > 0 else "copy" if contest.odds else "undecided"
        tally[edit][outcome] += 1
        lineage = found.lineages.get((original.id, copy.id))
        by_pixels += bool(lineage and lineage.decided and lineage.odds > 0)
        if show_errors and outcome != "original":
            print(f"  {outcome}: {edit} {original.path.name} {copy.path.name}: {contest.reason}")
    total = sum(tally.values(), Counter())
    print(f"{'':24}", *(f"{outcome:>9}" for outcome in OUTCOMES))
    for edit, counts in [*sorted(tally.items()), ("all", total)]:
        print(f"  {edit:22}", *(f"{counts[outcome]:9}" for outcome in OUTCOMES))
    missed = sum(edit != "time/compilation" for edit in truth.wanted.values()) - len(cases)
    print(
        f"  The original is the keeper in {total['original'] / len(cases):.1%} of {len(cases)} pairs, and by"
        f" lineage alone in {by_pixels / len(cases):.1%}. {missed} more were not lined up."
    )


def plain_copies(library, truth, scratch):
    """Confirm one plain copy of each original in a copy of the library, and plan the clean-up."""
    plain = {
        pair.a.id if a_is_original else pair.b.id: pair.key
        for pair, edit, a_is_original in with_originals(library, truth)
        if edit.partition("/")[2] in PLAIN
    }
    with Library(scratch) as copy:
        library.sql.backup(copy.sql)
        verdicts.give(copy, list(plain.values()), Verdict.DUPLICATE)
    with twinsight.open(scratch) as session:
        rows = session.cleanup()
    staying = Counter(row.reason for row in rows if row.action == "stay")
    print(f"  Of {len(rows)} spares in groups with a plain copy, {len(rows) - staying.total()} go.")
    for reason, count in staying.most_common():
        print(f"  {count:4} {reason}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--errors", action="store_true", help="list the keepers that are not the original")
    parser.add_argument("--plain", action="store_true", help="also count the plain copies that would go")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep what is found for the next time")
    options = parser.parse_args()
    for folder in options.folders:
        print(folder.name)
        with (
            tempfile.TemporaryDirectory() as scratch,
            Library((options.keep or Path(scratch)) / f"{folder.name}.sqlite") as library,
        ):
            scan(library, [(folder / "media").resolve()])
            keepers(library, Truth(folder), options.errors)
            if options.plain:
                plain_copies(library, Truth(folder), Path(scratch, "confirmed.sqlite"))


if __name__ == "__main__":
    main()
