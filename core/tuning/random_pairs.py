"""Random pairs, for scale, and the valley between them and the copies."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinsight.core.library import signatures, tally
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Counts, Scale
from twinsight.core.model.pairs import Measure
from twinsight.core.signature.hashes import dhash_distances
from twinsight.core.tuning.strata import Shares

# More random pairs show more of the thin tail where the valley is. A `distance` costs a look-up each.
_SAMPLE = {Measure.DISTANCE: 2_000, Measure.DHASH: 100_000}
# The width of the smoothing, as a share of the scale. Narrower finds valleys in mere noise.
_SMOOTHING = 0.025
# A dip is a valley when the hills on both sides are this many times as high.
_VALLEY_DEPTH = 1.5


@dataclass(frozen=True, eq=False)
class RandomPairs:
    """`counts` are of the sample at each step, and `expected` the same for all pairs of the library."""

    counts: Counts
    expected: Shares


def sample(library: Library, scale: Scale) -> RandomPairs:
    """Two files that are no candidates have nothing in common, which is a `distance` of 100."""
    ids, hashes = signatures.dhashes(library, scale.kind)
    every = len(ids) * (len(ids) - 1) // 2
    size = min(_SAMPLE[scale.measure], every)
    if size == every:
        one, other = np.triu_indices(len(ids), 1)
    else:
        rng = np.random.default_rng(0)
        one = rng.integers(len(ids), size=size)
        other = (one + rng.integers(1, len(ids), size=size)) % len(ids)
    if scale.measure is Measure.DHASH:
        values = dhash_distances(hashes[one], hashes[other])
        counts = scale.count(values[~np.isnan(values)])
    else:
        counts = scale.count(tally.distances(library, np.sort([ids[one], ids[other]], axis=0).T.tolist()))
        counts[-1] += size - counts.sum()
    return RandomPairs(counts, counts.astype(np.float64) * (every / max(size, 1)))


def valley_step(total: Counts, random_pairs: RandomPairs) -> int | None:
    """The bottom of the first clear dip after the copies, or None if they run on into the random_pairs."""
    counts = np.maximum(total, random_pairs.expected)
    reach = np.arange(len(counts))
    weights = np.exp(-0.5 * ((reach[:, None] - reach) / (_SMOOTHING * len(counts))) ** 2)
    heights = (weights * counts).sum(1) * weights.sum(1).max() / weights.sum(1) + 1
    fallen = np.flatnonzero(_clearly_above(np.maximum.accumulate(heights), heights))
    if not len(fallen):
        return None
    beyond = heights[fallen[0] :]
    risen = np.flatnonzero(_clearly_above(beyond, np.minimum.accumulate(beyond)))
    if not len(risen):
        return None
    dip = beyond[: risen[0]]
    floor = fallen[0] + np.flatnonzero(dip <= dip.min() + 0.5)
    # In a wide empty valley stay near the copies: a false pair is worse than a missed one.
    return int(floor[len(floor) // 4])


def _clearly_above(hills: Shares, dips: Shares) -> NDArray[np.bool_]:
    """Higher in proportion, and by more than counting noise."""
    return (hills >= dips * _VALLEY_DEPTH) & (np.sqrt(hills) - np.sqrt(dips) >= 1)
