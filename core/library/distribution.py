"""How the pairs of one kind spread over a measure, counted once for every threshold that can be set."""

import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy.typing import ArrayLike, NDArray

from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Verdict

Counts = NDArray[np.int64]

# Thresholds that can be set between two whole numbers. More would make histograms slower to count,
# for differences that nobody can see in a pair.
STEPS_PER_UNIT = {Measure.DISTANCE: 10, Measure.DHASH: 1}


@dataclass(frozen=True)
class Scale:
    """The thresholds that can be set. Step n holds the values above step n-1's, up to its own."""

    kind: Kind
    measure: Measure

    @property
    def limit(self) -> int:
        return self.measure.limit(self.kind)

    @cached_property
    def values(self) -> NDArray[np.float64]:
        per_unit = STEPS_PER_UNIT[self.measure]
        return np.arange(self.limit * per_unit + 1) / per_unit

    def nearest_step(self, threshold: float) -> int:
        return min(max(round(threshold * STEPS_PER_UNIT[self.measure]), 0), len(self.values) - 1)

    def snap(self, threshold: float) -> float:
        return float(self.values[self.nearest_step(threshold)])

    def span(self, low: float, high: float) -> tuple[float, float]:
        """The least and the greatest value that the steps from `low` to `high` hold."""
        step = self.nearest_step(low)
        return (math.nextafter(float(self.values[step - 1]), math.inf) if step else 0.0), high

    def steps_of(self, values: ArrayLike) -> Counts:
        """For each value, the first step whose threshold takes it in."""
        return np.searchsorted(self.values, np.asarray(values, dtype=np.float64))

    def count(self, values: ArrayLike) -> Counts:
        return np.bincount(self.steps_of(values), minlength=len(self.values))


@dataclass(frozen=True, eq=False)
class Distribution:
    """Pairs at each step of a scale: all of them, and those that carry each verdict.

    Pairs that have no value of the measure are not counted: blank pictures have no dHash distance, and a
    pair that waits to be compared has no `distance`.
    """

    scale: Scale
    total: Counts
    labelled: Mapping[Verdict, Counts]

    @cached_property
    def unlabelled(self) -> Counts:
        return self.total - np.sum(list(self.labelled.values()), axis=0, dtype=np.int64)

    def within(self, threshold: float, verdict: Verdict | None = None) -> int:
        """Pairs at or under a threshold: all, or those with one verdict."""
        return self._sum(self.labelled[verdict] if verdict else self.total, threshold)

    def between(self, low: float, high: float) -> int:
        """Pairs in the steps from `low` to `high`, both included."""
        return int(self.total[self.scale.nearest_step(low) : self.scale.nearest_step(high) + 1].sum())

    def waiting(self, threshold: float) -> int:
        """Pairs at or under a threshold that nobody has looked at and labelled."""
        return self._sum(self.unlabelled, threshold)

    def _sum(self, counts: Counts, threshold: float) -> int:
        return int(counts[: self.scale.nearest_step(threshold) + 1].sum())


def bars(counts: Counts, steps_per_bar: int) -> Counts:
    """Counts in wider steps. Zero keeps a bar of its own, so that the others end on round values."""
    return np.add.reduceat(counts, np.r_[0, 1 : len(counts) : steps_per_bar])


def load(library: Library, kind: Kind, measure: Measure) -> Distribution:
    scale = Scale(kind, measure)
    tops = scale.values.tolist()
    rows = library.sql.execute(
        f"SELECT (SELECT count(*) FROM listed_pairs WHERE kind = ?"
        f" AND {measure} > json_extract(step.value, '$[0]')"
        f" AND {measure} <= json_extract(step.value, '$[1]')) FROM json_each(?) step",
        (kind.value, json.dumps(list(zip([-1, *tops], tops, strict=False)))),
    )
    return _with_labels(library, scale, np.array([count for (count,) in rows], dtype=np.int64))


def relabelled(library: Library, earlier: Distribution) -> Distribution:
    """The same pairs with today's labels, at a cost that does not grow with the unlabelled ones."""
    return _with_labels(library, earlier.scale, earlier.total)


def _with_labels(library: Library, scale: Scale, total: Counts) -> Distribution:
    values: dict[str, list[float]] = {verdict: [] for verdict in Verdict}
    for verdict, value in library.sql.execute(
        f"SELECT verdict, {scale.measure} FROM seen_labels CROSS JOIN listed_pairs USING (a, b)"
        f" WHERE kind = ? AND {scale.measure} IS NOT NULL",
        (scale.kind.value,),
    ):
        values[verdict].append(value)
    labelled = {verdict: scale.count(values[verdict]) for verdict in Verdict}
    # A scan may have added or moved a labelled pair since `total` was counted.
    return Distribution(scale, np.maximum(total, sum(labelled.values())), labelled)
