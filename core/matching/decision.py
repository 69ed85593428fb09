"""From the model's odds to a pair's `distance` and `relation`."""

import math

from twinsight.core.matching.align.descriptors import PLAIN_MOTION
from twinsight.core.matching.evidence import Score
from twinsight.core.matching.network import Measurements, Odds, network
from twinsight.core.model.pairs import DEFAULT_THRESHOLD, Relation

# A pair is looked at closely from these log-odds of being a copy. Lower finds little more, and makes crowds
# of look-alikes slow.
WORTH_A_CLOSE_LOOK = -2.0
# From these log-odds on, the first look settles an edited picture that holds no small print. In cross-
# validation a close look overturned one of over 5,000 such pairs, and it takes as long as all else.
SETTLED = 3.0
# `same` pairs are confirmed unseen, so both odds must be this high.
SURELY = 1.0
# A copy holds this share of at least one of the two pictures: with less, each shows much of its own. Their
# motion correlates this well if both plainly move, and otherwise this share of their structure agrees. Pairs
# with less are too often aligned by chance to learn from.
_LEAST_KEPT, _LEAST_MOTION, _LEAST_AGREEMENT = 0.6, 0.65, 0.25
# A picture is taken for a page from this share of plain ground.
_PAGE_GROUND = 0.4
# Two frames hold all of each other while no corner moves by more than this share.
_UNMOVED = 0.012
# Whatever the model says, no spot of two `same` photos has this mismatch, plus this many times what a tenth
# of the picture has. Harsh compression is all over; one changed figure in small print is not.
_SAME_MISMATCH, _COMPRESSION = 0.2, 1.2
# The distances of a certain `same` pair and of a certain edited one, before what was cut or covered is added.
_SAME, _EDITED, _ALL_LOST = 0.5, 4.0, 8.0
_FARTHEST = 75.0
# Log-odds over which the distance covers most of the way from the threshold to either end.
_COPY_SCALE, _VARIANT_SCALE = 2.5, 14.0


def could_be_copies(measured: Measurements) -> bool:
    pair = measured.pair
    moves = pair.get("motion_share", 0) >= PLAIN_MOTION
    aligned = pair["motion_alike"] >= _LEAST_MOTION if moves else pair["agreement"] >= _LEAST_AGREEMENT
    return aligned and pair["picture_kept_more"] >= _LEAST_KEPT


def odds(name: str, measured: Measurements) -> Odds:
    """What the network of that name says."""
    found = network(name).odds(measured)
    return (
        found if could_be_copies(measured) else found._replace(copy=min(found.copy, 2 * WORTH_A_CLOSE_LOOK))
    )


def needs_small_print(first: Odds, measured: Measurements) -> bool:
    """For pages, and whatever may be called the same."""
    may_be_same = measured.pair["moved"] <= _UNMOVED and first.same >= WORTH_A_CLOSE_LOOK
    return may_be_same or measured.pair["ground_more"] >= _PAGE_GROUND


def needs_a_close_look(first: Odds, small_print: bool) -> bool:
    return first.copy >= WORTH_A_CLOSE_LOOK and (small_print or first.copy < SETTLED)


def shows_no_difference(close: Measurements) -> bool:
    """The frames cover each other, and in photos no spot stands out."""
    pair = close.pair
    limit = _SAME_MISMATCH + _COMPRESSION * pair["close_fine_mismatch90"]
    return pair["moved"] <= _UNMOVED and bool(pair["videos"] or pair["close_fine_worst_bold"] < limit)


def combined(first: Odds, close: Odds, small_print: bool) -> Odds:
    """Only the close look can read small print. Elsewhere the mean of both is right more often."""
    return close if small_print else close._replace(copy=(first.copy + close.copy) / 2)


def decide(odds: Odds, may_be_same: bool = False, lost: float = 0.0) -> Score:
    """Even odds are the default threshold. `lost`, the share that is cut or covered, orders the copies.

    A pair `may_be_same` once a close look at all of both has found no difference.
    """
    if odds.copy < 0:
        beyond = (_FARTHEST - DEFAULT_THRESHOLD) * (1 - math.exp(odds.copy / _VARIANT_SCALE))
        return Score(round(DEFAULT_THRESHOLD + max(beyond, 0.1), 1), Relation.VARIANT)
    if may_be_same and min(odds) >= SURELY:
        return Score(
            round(_SAME + (_EDITED - 1 - _SAME) * math.exp(-min(odds) / _COPY_SCALE), 1), Relation.SAME
        )
    least = _EDITED + _ALL_LOST * min(max(lost, 0), 1)
    distance = least + (DEFAULT_THRESHOLD - least) * math.exp(-odds.copy / _COPY_SCALE)
    return Score(round(distance, 1), Relation.EDITED)
