"""Precision and recall at every threshold, with intervals, and the thresholds that they suggest."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from twinsight.core.library.distribution import Counts, Distribution, Scale
from twinsight.core.model.pairs import Verdict
from twinsight.core.tuning import posterior
from twinsight.core.tuning.strata import Shares, Strata

# With fewer labels, figures would come mostly from the model's assumptions.
FEWEST_LABELS = 10
INTERVAL = 0.9


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.value:.1%} ({self.low:.1%} to {self.high:.1%})"


@dataclass(frozen=True, eq=False)
class Curve:
    """An estimate at each step of a scale. NaN where there is nothing to take a share of."""

    scale: Scale
    value: Shares
    low: Shares
    high: Shares

    @classmethod
    def of(cls, scale: Scale, draws: Shares) -> "Curve":
        return cls(scale, *np.quantile(draws, [0.5, (1 - INTERVAL) / 2, (1 + INTERVAL) / 2], axis=0))

    def at(self, threshold: float) -> Estimate | None:
        step = self.scale.nearest_step(threshold)
        estimate = Estimate(float(self.value[step]), float(self.low[step]), float(self.high[step]))
        return None if np.isnan(estimate.value) else estimate


@dataclass(frozen=True, eq=False)
class Draws:
    """Ways in which the unlabelled pairs may turn out: a row for each, by stratum or else by step."""

    by_stratum: Shares
    precision: Shares
    recall: Shares
    f1: Shares


def draw(distribution: Distribution, strata: Strata, rng: np.random.Generator) -> Draws:
    """Labelled pairs count as they are. Only the others are drawn, so labelling all gives exact figures."""
    by_stratum = posterior.draw(strata, rng)
    bands = int(strata.band_of_step.max()) + 1
    by_band = np.zeros((len(by_stratum), bands))
    np.add.at(by_band.T, strata.band, rng.binomial(strata.unknown, by_stratum).T)
    share = by_band / np.maximum(np.bincount(strata.band, strata.unknown, bands), 1)
    unknown = distribution.unlabelled + distribution.labelled[Verdict.UNSURE]
    true = (distribution.labelled[Verdict.DUPLICATE] + share[:, strata.band_of_step] * unknown).cumsum(1)
    within, every = distribution.total.cumsum(), np.maximum(true[:, -1:], 1)
    return Draws(
        by_stratum, true / np.where(within, within, np.nan), true / every, 2 * true / (within + every)
    )


def lacking(distribution: Distribution) -> str | None:
    """Why the labels do not support any figure, or None if they do."""
    duplicate, distinct = (
        distribution.labelled[verdict] for verdict in (Verdict.DUPLICATE, Verdict.DISTINCT)
    )
    decided, total = int(duplicate.sum() + distinct.sum()), distribution.total
    if not total.any():
        return "There are no pairs to measure yet."
    if decided == total.sum():
        return None
    if decided < FEWEST_LABELS:
        return f"Too few labels for precision and recall: {decided} of at least {FEWEST_LABELS}."
    # Labels that are all alike say nothing of where the others begin, unless they reach that end.
    place = total.cumsum() / total.sum()
    if not distinct.any() and place[duplicate > 0].max() < INTERVAL:
        return "Too few labels for precision and recall: only close pairs have one. Label some farther out."
    if not duplicate.any() and (place - total / total.sum())[distinct > 0].min() > 1 - INTERVAL:
        return "Too few labels for precision and recall: only far pairs have one. Label some close ones."
    return None


def best_f1_step(draws: Draws, total: Counts, last_step: int) -> int:
    return _mid_gap(int(draws.f1[:, : last_step + 1].mean(0).argmax()), total, last_step)


def loosest_step(precision: Curve, wanted: float, total: Counts, last_step: int) -> int | None:
    steps = np.flatnonzero(((precision.value >= wanted) & (total > 0))[: last_step + 1])
    return _mid_gap(int(steps[-1]), total, last_step) if len(steps) else None


def _mid_gap(step: int, total: Counts, last_step: int) -> int:
    """Of the steps that take in the same pairs, the middle one leaves most room for future pairs.

    Pairs at the very end of the scale have nothing in common, and show no gap that one could trust.
    """
    following = np.flatnonzero(total[step + 1 : min(last_step + 1, len(total) - 1)])
    return step + int(following[0]) // 2 if len(following) else step
