"""Extrapolating false pairs to thresholds and library sizes at which none has been seen.

To stricter thresholds, by peaks over threshold: the closest false pairs are fitted with a generalised Pareto
distribution, on a grid of its two parameters.

To larger libraries: false pairs crowd on some files, such as plain or dark ones, so their rate alone would
overstate how many files they reach. The number that a file has is taken to be negative binomial.
"""

from dataclasses import dataclass

import numpy as np

from twinsight.core.library.distribution import Counts
from twinsight.core.tuning.strata import Shares

DRAWS = 400
# The tail is this many pairs, or the closest third. More steady the fit, but stray from the tail's own shape.
TAIL_PAIRS = 150
# Once this many files have a false pair within a threshold, those are counted. Fewer in all allow no fit.
ENOUGH_FILES = 16
# How far below zero the tail would end, in multiples of its start: from a power law to nearly an exponential.
_OFFSETS = np.geomspace(0.03, 10, 12)[:, None, None]
# By how many powers of e the tail would fall between its start and zero, if it kept its first slope.
_SLOPES = np.geomspace(1, 100, 120)[:, None]
# The standard error of the logarithm of the negative binomial's shape. It stands for the error of that model.
_SHAPE_ERROR = 0.7
# Crowding grows further into the tail: the shape falls by up to this power of the number of false pairs.
_MOST_SHAPE_DECAY = 0.5
_ODDS = np.geomspace(1e4, 1e-3, 200)


@dataclass(frozen=True, eq=False)
class FalsePairs:
    """At each step: the false pairs, and the files whose closest false pair lies there.

    `seen` is the share of a step's false pairs that can have been told from copies.
    """

    files: int
    pairs: Counts
    nearest: Counts
    seen: Shares

    @property
    def enough(self) -> bool:
        return bool(self.nearest.sum() >= ENOUGH_FILES)

    @property
    def first_counted(self) -> int:
        """The first step whose false pairs are counted, and not extrapolated."""
        return int(max(np.searchsorted(self.nearest.cumsum(), ENOUGH_FILES), np.count_nonzero(self.seen < 1)))


def counts(found: FalsePairs, rng: np.random.Generator) -> Shares:
    """A row for each draw, with the false pairs to expect within each step in a library like this one."""
    observed = found.pairs.cumsum()
    start = _tail_start(found)
    # Pairs that share a file are not independent, and together count for less.
    worth = found.nearest[: start + 1].sum() / max(2 * observed[start], 1) or 1.0
    drawn = rng.gamma(found.pairs * worth, 1 / worth, (DRAWS, len(observed))).cumsum(1)
    if not found.enough:
        # Jeffreys' prior: seeing none does not show a rate of zero.
        return np.asarray(drawn + rng.gamma(0.5, size=(DRAWS, 1)))
    seen = found.seen[: start + 1]
    model = _pareto(found.pairs[: start + 1], seen, worth, rng)
    drawn += (np.diff(model, prepend=0) * (1 - seen)).sum(1, keepdims=True)
    first = min(found.first_counted, start)
    drawn[:, :first] = model[:, :first] * drawn[:, [first]] / np.maximum(model[:, [first]], 1e-300)
    # Which files the library happens to hold matters too, the more so where false pairs crowd.
    spread = np.sqrt(np.log1p(4 / (found.files * _shape(found))))
    return np.asarray(np.maximum.accumulate(drawn * np.exp(rng.normal(size=(DRAWS, 1)) * spread), axis=1))


def share_matched(found: FalsePairs, expected: Shares, growth: float, rng: np.random.Generator) -> Shares:
    """From draws of `counts`, the share of files with a false pair once the library has grown so much."""
    mean = 2 * expected * growth / max(found.files, 2)
    shape = _shape(found) * rng.lognormal(0, _SHAPE_ERROR, (len(expected), 1))
    depth = np.clip(expected / np.maximum(expected[:, [_tail_start(found)]], 1e-300), 1e-9, 1)
    shape *= depth ** rng.uniform(0, _MOST_SHAPE_DECAY * found.enough, (len(expected), 1))
    return np.asarray(np.maximum.accumulate(-np.expm1(-shape * np.log1p(mean / shape)), axis=1))


def _tail_start(found: FalsePairs) -> int:
    observed = found.pairs.cumsum()
    start = max(np.searchsorted(observed, min(TAIL_PAIRS, observed[-1] // 3)), found.first_counted, 1)
    return int(min(start, len(observed) - 1))


def _shape(found: FalsePairs) -> Shares:
    """At each step, the shape that gives the share of files seen to have no false pair."""
    if not found.enough:
        return np.ones(len(found.pairs))
    steps = np.maximum(np.arange(len(found.pairs)), _tail_start(found))
    mean = 2 * found.pairs.cumsum()[steps] / found.files
    hazard = -np.log1p(-found.nearest.cumsum()[steps] / (found.files + 1))
    return np.asarray(mean / np.interp(hazard / mean, np.log1p(_ODDS) / _ODDS, _ODDS))


def _pareto(pairs: Counts, seen: Shares, worth: float, rng: np.random.Generator) -> Shares:
    below = 1 - np.arange(1, len(pairs) + 1) / len(pairs)
    shapes = ((1 - below / (1 + _OFFSETS)) ** (_SLOPES * (1 + _OFFSETS))).reshape(-1, len(pairs))
    visible = np.diff(shapes, prepend=0) * seen + 1e-300
    total = visible.sum(1)
    likelihood = worth * (np.log(visible[:, pairs > 0]) @ pairs[pairs > 0] - pairs.sum() * np.log(total))
    weights = np.exp(likelihood - likelihood.max())
    picked = rng.choice(len(shapes), DRAWS, p=weights / weights.sum())
    size = rng.gamma(pairs.sum() * worth, 1 / worth, DRAWS) / total[picked]
    return np.asarray(shapes[picked] * size[:, None])
