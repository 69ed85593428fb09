"""Calibrate, by active learning: which pair to ask about next, and when to stop."""

import numpy as np

from twinsight.core.library import tally
from twinsight.core.library.database import Library
from twinsight.core.library.tally import Tally
from twinsight.core.model.pairs import PairKey
from twinsight.core.tuning.estimates import Draws
from twinsight.core.tuning.strata import Shares, Strata

# A threshold is good enough within this much of the best F1.
F1_TOLERANCE = 0.02
# Stop once it is good enough in this share of the draws. More is safer, and asks for more labels.
SURE_ENOUGH = 0.97
# Never stop sooner: a handful of labels can agree with each other by luck.
FEWEST_TO_STOP = 20
# How much a narrower precision and recall count, beside telling the rival thresholds apart.
_PRECISION_WEIGHT, _RECALL_WEIGHT = 0.3, 0.02
_RIVALS = 24


def confidence(draws: Draws, step: int, last_step: int) -> float:
    """The chance that this step is within the tolerance of the best F1."""
    return float((draws.f1[:, : last_step + 1].max(1) - draws.f1[:, step] <= F1_TOLERANCE).mean())


def gains(strata: Strata, draws: Draws, step: int, last_step: int) -> Shares:
    """For each stratum, how much one more label should reduce the variance of this step's figures."""
    rivals = draws.f1[:_RIVALS, : last_step + 1].argmax(1)
    targets = np.column_stack(
        [
            (draws.f1[:, rivals] - draws.f1[:, [step]]) / np.sqrt(_RIVALS),
            np.nan_to_num(draws.precision[:, step]) * np.sqrt(_PRECISION_WEIGHT),
            draws.recall[:, step] * np.sqrt(_RECALL_WEIGHT),
        ]
    )
    mean = draws.by_stratum.mean(0)
    covariance = np.einsum("dt,dc->tc", targets - targets.mean(0), draws.by_stratum - mean) / len(targets)
    # The floor keeps a stratum that one stray draw disputes from looking like the best question.
    return np.where(strata.unasked > 0, (covariance**2).sum(0) / (mean * (1 - mean) + 0.005), -1)


def question(
    library: Library, pairs: Tally, strata: Strata, gain: Shares, rng: np.random.Generator
) -> PairKey | None:
    """An unlabelled pair of the most informative stratum, drawn at random so that it is a fair sample."""
    for stratum in np.argsort(-gain)[: np.count_nonzero(gain >= 0)]:
        rows = np.flatnonzero(strata.of_row == stratum)
        for row in rows[np.argsort(rng.exponential(size=len(rows)) / pairs.count[rows])]:
            steps = int(pairs.distance[row]), int(pairs.dhash[row])
            if key := tally.unlabelled_at(library, strata.scale.kind, *steps, int(rng.integers(1, 2**31))):
                return key
    return None
