"""What a threshold will cost in production: its false-match rate, and the new files that it wrongly matches.

The library is taken for a random sample of production. Two files are copies when confirmed pairs, or
unlabelled ones within the default `distance`, connect them. Any other pair, or a rejected one, is false.
"""

from dataclasses import dataclass

import numpy as np

from twinsight.core.grouping import components
from twinsight.core.library import signatures, tally
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Scale
from twinsight.core.model.arrays import Array
from twinsight.core.model.pairs import DEFAULT_THRESHOLD, Measure
from twinsight.core.model.tuning import Production
from twinsight.core.signature.hashes import dhash_distances
from twinsight.core.tuning import tail
from twinsight.core.tuning.estimates import Curve, Estimate
from twinsight.core.tuning.strata import Shares
from twinsight.core.tuning.tail import FalsePairs

# Hashes compared all with all: so many photos, or an eighth as many pairs of videos. More extrapolate less,
# and take time by their square.
_SAMPLE = 4_000
_ROWS = 100


@dataclass(frozen=True, slots=True)
class Cost:
    """`rate` is for one pair of files, and `wrongly_matched` the share of new files with a false match.

    A rate that is `extrapolated` comes from a fit, or where it is `only_bounded`, from too few pairs to fit.
    """

    rate: Estimate
    wrongly_matched: Estimate
    extrapolated: bool
    only_bounded: bool

    @property
    def basis(self) -> str:
        return "too few false pairs to tell" if self.only_bounded else "extrapolated" * self.extrapolated

    def describe_rate(self) -> str:
        value, low, high = map(_one_in, self.rate)
        return f"at most {high}" if self.only_bounded else f"{value} ({low} to {high})"

    def describe_share(self) -> tuple[str, str]:
        """The figure, and its interval."""
        value, low, high = map(_percent, self.wrongly_matched)
        if self.only_bounded:
            return f"at most {high}" if self.wrongly_matched.high < 0.9 else "unknown", ""
        return value, f"{low} to {high}"


@dataclass(frozen=True, eq=False)
class Forecast:
    """`loosest` is the threshold for the production's share, or None if none is known to keep to it."""

    production: Production
    rate: Curve
    wrongly_matched: Curve
    found: FalsePairs
    loosest: float | None

    def at(self, threshold: float) -> Cost | None:
        rate, share = self.rate.at(threshold), self.wrongly_matched.at(threshold)
        extrapolated = self.rate.scale.nearest_step(threshold) < self.found.first_counted
        return Cost(rate, share, extrapolated, not self.found.enough) if rate and share else None


def forecast(found: FalsePairs, scale: Scale, production: Production) -> Forecast:
    rng, files = np.random.default_rng(0), found.files
    expected = tail.counts(found, rng) if files > 1 else np.full((1, len(scale.values)), np.nan)
    rate = Curve.of(scale, np.minimum(expected / max(files * (files - 1) / 2, 1), 1))
    share = Curve.of(scale, tail.share_matched(found, expected, production.size / max(files - 1, 1), rng))
    if not found.enough and files > 1:  # Nothing but what was seen, and a bound.
        rate.value[:] = found.pairs.cumsum() / (files * (files - 1) / 2)
        for curve in rate, share:
            curve.low[rate.value == 0] = curve.value[rate.value == 0] = 0
    steps = np.flatnonzero((share.value if found.enough else share.high) <= production.share)
    return Forecast(production, rate, share, found, float(scale.values[steps[-1]]) if len(steps) else None)


def find(library: Library, scale: Scale) -> FalsePairs:
    ids, hashes = signatures.dhashes(library, scale.kind)
    pairs = tally.edges(library, scale.kind, seen_only=True)
    a, b, distance, decided = pairs.a, pairs.b, pairs.distance, pairs.confirmed | pairs.rejected
    presumed = ~decided & (distance <= DEFAULT_THRESHOLD)
    copies = presumed | pairs.confirmed
    root = components.roots(a[copies], b[copies], int(max(ids.max(initial=0), b.max(initial=0))) + 1)
    if scale.measure is Measure.DHASH:
        return by_dhash(hashes, root[ids], scale)
    seen = np.ones(len(scale.values))
    # An unlabelled false pair within the default passes for a copy, so only the labelled share is seen there.
    if presumed.any():
        last = distance[presumed].max()
        seen[: scale.steps_of([last])[0] + 1] = decided[distance <= last].mean()
    false = ((root[a] != root[b]) | pairs.rejected) & (distance < scale.limit)
    steps, nearest = scale.steps_of(distance[false]), np.full(len(root), len(seen))
    for end in a, b:
        np.minimum.at(nearest, end[false], steps)
    files = max(len(ids), len(np.union1d(a, b)))
    return FalsePairs(files, _tallied(steps, seen), _tallied(nearest, seen), seen)


def by_dhash(hashes: Array, roots: Array, scale: Scale) -> FalsePairs:
    """Among these hashes, of which those with the same root are copies."""
    seen = np.ones(len(scale.values))
    chosen = np.random.default_rng(0).permutation(len(hashes))[: round(_SAMPLE / hashes.shape[1] ** 0.5)]
    hashes, roots = hashes[chosen], roots[chosen]
    pairs, nearest = np.zeros((2, len(seen)), np.int64)
    for start in range(0, len(hashes), _ROWS):
        block = slice(start, start + _ROWS)
        steps = np.nan_to_num(dhash_distances(hashes[block, None], hashes), nan=len(seen)).astype(np.int64)
        steps[roots[block, None] == roots] = len(seen)
        pairs += _tallied(steps.ravel(), seen)
        nearest += _tallied(steps.min(1), seen)
    return FalsePairs(len(hashes), pairs // 2, nearest, seen)


def _tallied(steps: Array, seen: Shares) -> Array:
    """Counts at each step. The step past the last stands for none."""
    return np.bincount(steps, minlength=len(seen) + 1)[:-1]


def _one_in(rate: float) -> str:
    return f"1 in {float(f'{1 / rate:.2g}'):,.0f}" if rate > 1e-15 else "none"


def _percent(share: float) -> str:
    return "<0.01%" if share < 1e-4 else f"{share:.{2 if share < 0.01 else 1}%}"
