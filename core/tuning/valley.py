"""The threshold to suggest without labels: the first gap, or clear dip, after the copies."""

import numpy as np
from numpy.typing import NDArray

from twinsight.core.library.distribution import Counts, Scale
from twinsight.core.library.tally import NO_DHASH, Tally
from twinsight.core.model.pairs import DEFAULT_THRESHOLD, Measure
from twinsight.core.tuning.strata import Shares

# An empty stretch is a gap when it spans this share of the scale, and the pairs before it are so dense that
# chance would leave it empty this seldom.
_NARROWEST_GAP, _GAP_BY_CHANCE = 0.05, 0.01
# The bandwidth of the kernel density, as a share of the scale. Narrower finds dips in mere noise.
_BANDWIDTH = 0.025
# A dip is clear when the peaks on both sides are this many times as high.
_DEPTH = 1.5
# A suggestion lies a quarter of the way in, since a false pair is worse than a missed one, and at most this
# share of the scale.
_MOST_ROOM = 0.06
# Past this share of pairs that the matcher does not call copies, look-alikes have come before the valley.
_MOST_DOUBTFUL = 0.1


def find(scale: Scale, pairs: Tally, total: Counts, complete_to: float) -> float | None:
    """None where the copies run on into the look-alikes, or the search ends before a gap shows."""
    total, steps = total[: scale.nearest_step(complete_to) + 1], pairs.steps(scale.measure)
    usual = Scale(scale.kind, Measure.DISTANCE).nearest_step(DEFAULT_THRESHOLD)
    beyond = (pairs.distance > usual) & (steps != NO_DHASH)
    doubtful = np.bincount(steps[beyond], pairs.count[beyond], len(scale.values))[: len(total)]
    # Plain re-encodes have a peak of their own near zero. A valley must come after most copies.
    copies = (total - doubtful).cumsum()
    earliest = int(np.searchsorted(copies, copies[-1] / 2))
    size = len(scale.values)
    found = [one for one in (_gap(total, earliest, size), _dip(total, earliest, size)) if one]
    if not found:
        return None
    # A gap within the dip is where that is deepest.
    start, end = found[0] if found[0][0] <= found[-1][1] else found[-1]
    step = start + min((end - start) // 4, int(_MOST_ROOM * size))
    if doubtful[: step + 1].sum() > _MOST_DOUBTFUL * total[: step + 1].sum():
        return None
    # A gap that opens after several look-alikes is not the end of the copies. One or two may be far copies.
    last_three = np.repeat(doubtful[: step + 1] > 0, total[: step + 1].clip(max=3))[-3:]
    if not total[start + 1 : end].any() and last_three.all():
        return None
    return float(scale.values[step])


def _gap(total: Counts, earliest: int, size: int) -> tuple[int, int] | None:
    """The last step with a pair before the first real gap, and the first after it."""
    filled = np.flatnonzero(total)
    for n, (start, end) in enumerate(zip(filled, [*filled[1:], len(total)], strict=False)):
        if start >= earliest and (width := end - start - 1) >= _NARROWEST_GAP * size:
            spans, counts = start + 1 - filled[n::-1], total[filled[n::-1]].cumsum()
            if ((spans / (spans + width)) ** (counts - 1)).min() <= _GAP_BY_CHANCE:
                return int(start), int(end)
    return None


def _dip(total: Counts, earliest: int, size: int) -> tuple[int, int] | None:
    """The first and last step of the floor between the first two peaks of the density."""
    steps = np.arange(len(total))
    kernel = np.exp(-0.5 * ((steps[:, None] - steps) / (_BANDWIDTH * size)) ** 2)
    heights = (kernel * total).sum(1) * kernel.sum(1).max() / kernel.sum(1) + 1
    fallen = np.flatnonzero(_clearly_above(np.maximum.accumulate(heights), heights) & (steps >= earliest))
    if not len(fallen):
        return None
    after = heights[fallen[0] :]
    risen = np.flatnonzero(_clearly_above(after, np.minimum.accumulate(after)))
    if not len(risen):
        return None
    dip = np.sqrt(after[: risen[0]])
    floor = fallen[0] + np.flatnonzero(dip <= dip.min() + 0.5)  # Within counting noise of the lowest.
    return int(floor[0]), int(floor[-1])


def _clearly_above(peaks: Shares, dips: Shares) -> NDArray[np.bool_]:
    """Higher in proportion, and by more than counting noise."""
    return (peaks >= dips * _DEPTH) & (np.sqrt(peaks) - np.sqrt(dips) >= 1)
