"""Everything known about the thresholds of one kind and measure."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from twinsight.core.library import distribution, settings, tally
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Distribution, Scale
from twinsight.core.library.tally import Tally
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, PairKey, Threshold, Verdict
from twinsight.core.model.tuning import DEFAULT_PRECISION, Aim
from twinsight.core.review import candidates
from twinsight.core.tuning import calibration, estimates, random_pairs, strata, valley
from twinsight.core.tuning.estimates import Curve, Estimate
from twinsight.core.tuning.random_pairs import RandomPairs

# Calibrating dHash needs pairs well past the best threshold: so many for each pair that seems a copy.
_SEARCH_MARGIN = 1.5
RECALL_NOTE = "Recall is among the candidates: copies that the search never proposed are not counted."


@dataclass(frozen=True, eq=False)
class Survey:
    """What depends on the pairs alone, and so outlasts a label."""

    distribution: Distribution
    pairs: Tally
    random_pairs: RandomPairs
    complete_to: float
    valley: float | None

    @property
    def scale(self) -> Scale:
        return self.distribution.scale


@dataclass(frozen=True, slots=True)
class Figures:
    """What one threshold does. The estimates are None wherever `caveat` says why."""

    within: int
    rejected_within: int
    confirmed_beyond: int
    precision: Estimate | None = None
    recall: Estimate | None = None
    f1: Estimate | None = None
    caveat: str | None = None


@dataclass(frozen=True, eq=False)
class Study:
    """`lacking` says why the labels support no figure. `confidence` is the chance that `best` will do."""

    survey: Survey
    distribution: Distribution
    lacking: str | None
    precision: Curve
    recall: Curve
    f1: Curve
    best: float
    confidence: float
    question: PairKey | None

    @property
    def scale(self) -> Scale:
        return self.survey.scale

    @property
    def curves(self) -> dict[str, Curve]:
        return {} if self.lacking else {"Recall": self.recall, "Precision": self.precision}

    @property
    def labels(self) -> int:
        """The pairs that are confirmed or rejected."""
        return sum(
            self.distribution.within(self.scale.limit, v) for v in (Verdict.DUPLICATE, Verdict.DISTINCT)
        )

    @property
    def settled(self) -> bool:
        """Whether Calibrate can stop."""
        sure = self.confidence >= calibration.SURE_ENOUGH and self.labels >= calibration.FEWEST_TO_STOP
        return self.question is None or (sure and not self.lacking)

    def suggestions(self, precision: float = DEFAULT_PRECISION) -> dict[Aim, float | None]:
        """The valley until there are labels enough. None where no threshold meets the aim."""
        if self.lacking:
            return {Aim.VALLEY: self.survey.valley}
        last_step = self.scale.nearest_step(self.survey.complete_to)
        step = estimates.loosest_step(self.precision, precision, self.distribution.total, last_step)
        return {
            Aim.BEST_F1: self.best,
            Aim.PRECISION: None if step is None else float(self.scale.values[step]),
        }

    def at(self, threshold: float) -> Figures:
        within = self.distribution.within
        beyond = within(self.scale.limit, Verdict.DUPLICATE) - within(threshold, Verdict.DUPLICATE)
        counts = within(threshold), within(threshold, Verdict.DISTINCT), beyond
        if threshold > self.survey.complete_to:
            return Figures(*counts, caveat=f"Pairs past {self.survey.complete_to:g} have not all been found.")
        if self.lacking:
            return Figures(*counts, caveat=self.lacking)
        return Figures(
            *counts, self.precision.at(threshold), self.recall.at(threshold), self.f1.at(threshold)
        )


def survey(library: Library, kind: Kind, measure: Measure) -> Survey:
    # Where the search cannot be brought up to the saved threshold, `complete_to` says so.
    with suppress(TwinsightError):
        candidates.reach(library, kind, settings.threshold(library, kind, measure))
    complete_to = candidates.complete_to(library, kind) if measure is Measure.DHASH else measure.limit(kind)
    counted = distribution.load(library, kind, measure)
    random = random_pairs.sample(library, counted.scale)
    pairs = tally.of_pairs(library, kind)
    gap = valley.find(counted.scale, pairs, counted.total, complete_to)
    return Survey(counted, pairs, random, complete_to, gap)


def study(library: Library, surveyed: Survey, seed: int = 0) -> Study:
    """Weigh today's labels. The cost does not grow with the unlabelled pairs."""
    scale, counted = surveyed.scale, distribution.relabelled(library, surveyed.distribution)
    stratified = strata.build(scale, surveyed.pairs, tally.of_labels(library, scale.kind))
    rng = np.random.default_rng([seed, int(stratified.unasked.sum())])
    draws, last_step = estimates.draw(counted, stratified, rng), scale.nearest_step(surveyed.complete_to)
    step = estimates.best_f1_step(draws, counted.total, last_step)
    gains = calibration.gains(stratified, draws, step, last_step)
    return Study(
        surveyed,
        counted,
        estimates.lacking(counted),
        Curve.of(scale, draws.precision),
        Curve.of(scale, draws.recall),
        Curve.of(scale, draws.f1),
        float(scale.values[step]),
        calibration.confidence(draws, step, last_step),
        calibration.question(library, surveyed.pairs, stratified, gains, rng),
    )


def wide_survey(library: Library, kind: Kind, measure: Measure) -> Survey:
    """A survey after searching far enough that the best dHash threshold is among those with figures."""
    surveyed = survey(library, kind, measure)
    widened = candidates.reach(library, kind, Threshold(measure, _far_enough(surveyed)))
    return survey(library, kind, measure) if widened else surveyed


def _far_enough(surveyed: Survey) -> float:
    scale, pairs = surveyed.scale, surveyed.pairs
    usual = Scale(scale.kind, Measure.DISTANCE).nearest_step(Measure.DISTANCE.default_threshold(scale.kind))
    copies = int(pairs.count[pairs.distance <= usual].sum())
    listed = surveyed.distribution.total.cumsum()
    expected = np.maximum(surveyed.random_pairs.expected.cumsum(), listed)
    affordable = (expected <= _SEARCH_MARGIN * copies + 100) & (
        expected - listed <= candidates.MOST_NEW_PAIRS / 2
    )
    return float(max(scale.values[affordable], default=0))
