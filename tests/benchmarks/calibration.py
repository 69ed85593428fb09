"""A simulated curator answers Calibrate from a labelled library's truth.

    python -m tests.benchmarks.calibration FOLDER... [--runs 10] [--closest-first N]

Each folder holds `media/` and `truth.csv`, in which two files are duplicates when they share a `work`.
A run ends when Calibrate says to stop, or at 40 labels. Runs differ in their random seed.
"""

import argparse
import tempfile
from pathlib import Path
from statistics import median

import numpy as np

from tests.benchmarks.truth import Truth
from twinsight.core.indexing.scanning import scan
from twinsight.core.library import contents, labels, lookup
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Measure, PairKey, Verdict
from twinsight.core.review import verdicts
from twinsight.core.tuning import study as studies
from twinsight.core.tuning.calibration import F1_TOLERANCE

MOST_LABELS = 40


def read_truth(library, folder, kind, measure):
    """Each candidate's value of the measure and whether it is a duplicate, closest by `distance` first."""
    truth = Truth(folder)
    query = f"SELECT a, b, {measure} FROM listed_pairs WHERE kind = ? AND {measure} NOTNULL ORDER BY distance"
    rows = library.sql.execute(query, (kind,)).fetchall()
    known = contents.load(library, {end for row in rows for end in row[:2]})
    return {
        PairKey(a, b): (value, truth.duplicates(known[a].path.name, known[b].path.name))
        for a, b, value in rows
    }


def calibrate(library, survey, truth, seed, closest_first=0):
    """One run. Returns its last study, and leaves the library without labels."""

    def answer(key):
        verdicts.give(library, [key], Verdict.DUPLICATE if truth[key][1] else Verdict.DISTINCT)

    with library.transaction():
        for key in list(truth)[:closest_first]:
            answer(key)
        for _ in range(MOST_LABELS):
            study = studies.study(library, survey, seed)
            if study.settled:
                break
            answer(study.question)
        else:
            study = studies.study(library, survey, seed)
        labels.record(library, dict.fromkeys(label.key for label in labels.every(library)))
    return study


def true_figures(scale, truth):
    """Precision and F1 at each step."""
    within = scale.count([value for value, _ in truth.values()]).cumsum()
    true = scale.count([value for value, duplicate in truth.values() if duplicate]).cumsum()
    return true / np.maximum(within, 1), 2 * true / (within + true[-1])


def measure_runs(library, folder, measure, options):
    kind = lookup.commonest_kind(library)
    survey = studies.wide_survey(library, kind, measure)
    truth, scale = read_truth(library, folder, kind, measure), survey.scale
    precision, f1 = true_figures(scale, truth)
    best = f1[: scale.nearest_step(survey.complete_to) + 1].argmax()
    asked, losses, held = [], [], 0
    for seed in range(options.runs):
        study = calibrate(library, survey, truth, seed, options.closest_first)
        step, estimate = scale.nearest_step(study.best), study.at(study.best).precision
        asked.append(study.labels - options.closest_first)
        losses.append(f1[best] - f1[step])
        held += bool(estimate) and estimate.low - 1e-9 <= precision[step] <= estimate.high + 1e-9
    valley = (
        "none"
        if survey.valley is None
        else f"{survey.valley:g} (F1 {f1[scale.nearest_step(survey.valley)]:.3f})"
    )
    print(
        f"{folder.name} {measure}: {len(truth):,} pairs, complete to {survey.complete_to:g}, "
        f"best F1 {f1[best]:.3f} at {scale.values[best]:g}, valley {valley}\n"
        f"  within {F1_TOLERANCE}: {sum(loss <= F1_TOLERANCE for loss in losses)}/{options.runs} "
        f"(worst {max(losses):.3f}); interval holds the precision: {held}/{options.runs}; "
        f"labels: median {median(asked):g}, most {max(asked)}",
        flush=True,
    )


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", nargs="+", type=Path)
    parser.add_argument("--runs", type=int, default=10)
    parser.add_argument("--closest-first", type=int, default=0, help="pairs labelled before calibrating")
    parser.add_argument("--keep", type=Path, help="a folder in which to keep the scans for the next time")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for folder in options.folders:
            with Library((options.keep or Path(scratch)) / f"{folder.name}.sqlite") as scanned:
                scan(scanned, [(folder / "media").resolve()])
                with Library(Path(scratch, "copy.sqlite")) as library:
                    scanned.sql.backup(library.sql)
                    for measure in Measure:
                        measure_runs(library, folder, measure, options)


if __name__ == "__main__":
    main()
