"""Post-stratification of pairs by both measures, so that a label informs only pairs like its own.

People choose what to label by distance. Within a narrow stratum their labels are therefore a fair sample,
however unfair they are overall, and whichever measure they went by.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from twinsight.core.library.distribution import Counts, Scale
from twinsight.core.library.tally import NO_DHASH, Tally
from twinsight.core.model.pairs import Measure, Verdict

Shares = NDArray[np.float64]

# Bands of `distance` and of `dhash_distance`, by the measure being tuned. Narrower bands leave less bias
# within a stratum, and make more strata to draw.
_BANDS = {Measure.DISTANCE: (64, 4), Measure.DHASH: (20, 64)}
# Where a pair without a dHash distance is taken to lie, as a share of the scale.
TYPICAL_DHASH = 0.2


@dataclass(frozen=True, eq=False)
class Strata:
    """All arrays have one entry for each stratum, but for the last two.

    `far` is the root of `distance` as a share, which spreads out the close pairs; `bits` is the dHash
    distance as a share. `unknown` counts the unlabelled and the unsure pairs, and `unasked` only the former.
    """

    scale: Scale
    band: Counts
    far: Shares
    bits: Shares
    duplicate: Counts
    distinct: Counts
    unknown: Counts
    unasked: Counts
    of_row: Counts  # for each row of the tally of pairs, its stratum, or -1
    band_of_step: Counts


def build(scale: Scale, pairs: Tally, labelled: Mapping[Verdict, Tally]) -> Strata:
    distance_bands, dhash_bands = _BANDS[scale.measure]
    last = len(Scale(scale.kind, Measure.DISTANCE).values) - 1
    # Pairs at 100 were never lined up, and have a band to themselves.
    by_distance = np.r_[np.ceil(np.sqrt(np.arange(last) / last) * distance_bands), distance_bands + 1].astype(
        int
    )
    most_bits = Measure.DHASH.limit(scale.kind)
    by_dhash = np.r_[np.ceil(np.arange(most_bits + 1) / most_bits * dhash_bands), dhash_bands + 1].astype(int)
    shape = distance_bands + 2, dhash_bands + 2

    def places(tally: Tally) -> Counts:
        return np.asarray(by_distance[tally.distance] * shape[1] + by_dhash[tally.dhash])

    def summed(tally: Tally, values: Shares | int = 1) -> Shares:
        weights = tally.count * values * (tally.steps(scale.measure) != NO_DHASH)
        return np.bincount(places(tally), weights, shape[0] * shape[1]).astype(np.float64)

    used = np.flatnonzero(summed(pairs))
    total = summed(pairs)[used]
    duplicate, distinct, unsure = (summed(labelled[verdict])[used].astype(np.int64) for verdict in Verdict)
    unknown = np.maximum(total.astype(np.int64) - duplicate - distinct, 0)
    number = np.full(shape[0] * shape[1], -1)
    number[used] = np.arange(len(used))
    tuning_distance = scale.measure is Measure.DISTANCE
    return Strata(
        scale,
        band=np.unravel_index(used, shape)[0 if tuning_distance else 1],
        far=summed(pairs, np.sqrt(pairs.distance / last))[used] / total,
        bits=summed(pairs, np.where(pairs.dhash == NO_DHASH, TYPICAL_DHASH, pairs.dhash / most_bits))[used]
        / total,
        duplicate=duplicate,
        distinct=distinct,
        unknown=unknown,
        unasked=np.maximum(unknown - unsure, 0),
        of_row=number[places(pairs)],
        band_of_step=by_distance if tuning_distance else by_dhash[:-1],
    )
