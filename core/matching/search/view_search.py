"""Finding the files that share views with one, however they were cropped, framed, mirrored or turned.

The index gives each view its closest neighbours, which vote for their files. A vote is weighted by its
rarity, as in the inverse document frequency of Video Google (Sivic and Zisserman, 2003). The files with the
most votes are then ranked by spatial verification, on their whole signatures.
"""

import math
from collections.abc import Callable, Mapping

import numpy as np

from twinsight.core.matching.search import entries
from twinsight.core.matching.search.index import Hits, Reach, SearchIndex
from twinsight.core.matching.search.verification import (
    ORIENTED_KIND,
    SKETCH_KIND,
    WEIGHTS,
    first_of_each,
    kind_of,
    verify,
)
from twinsight.core.model.arrays import Array
from twinsight.core.signature.signature import SKETCH, TURNS

# Views more than 13 bits apart are mostly met by chance.
_REACH = Reach(radius=13, probe_radius=1, most=256, depth=128, crowding=2)
# Files that are verified for each piece. More find weaker copies in a large library, at 20 microseconds each.
_SHORTLIST = 128
# The weight of matches that makes a candidate: a base, and more for files with many views to meet by chance.
_LEAST, _LEAST_A_VIEW = 0.3, 0.004
# The index does not know how many upright views a file has. Votes are judged as if it had a photo's few.
_FEW_VIEWS = 32
# A view counts half as much when this many more files have one that is as close.
_COMMON = 8
# A candidate is generic if its views count less than half, and are then too few. Crowds of look-alikes and
# plain shapes make many such. They are kept only among so many of the likeliest.
_GENERIC_AMONG = 4
# Past this many codes in the index, chance candidates would outnumber the files. The least weight then
# grows as the strongest of so many chance matches does: by this much times the root of the size's doublings.
_CROWDED, _CROWDING = 80_000, 0.25
# A sketch in common outweighs all other views, so that a plain copy comes first in a crowd of look-alikes.
_SKETCH_WEIGHT = 100

StoredViews = Callable[[list[int]], Mapping[int, Array]]


def _relative_turns() -> Array:
    """For the turns of two views, how the one picture lies against the other. Only hits that agree add up.

    0 to 7 are the mirrors and quarter turns of upright views, and 8 to 15 the quadrants of oriented ones,
    plain and mirrored. -1 is for views of different kinds, and for dHashes.
    """
    relative = np.einsum("bij,akj->abik", TURNS, TURNS)
    upright = np.tensordot(relative, TURNS[:SKETCH], ((2, 3), (1, 2))).argmax(2)
    determinant = relative[..., 0, 0] * relative[..., 1, 1] - relative[..., 0, 1] * relative[..., 1, 0]
    quadrant = 8 + (relative[..., 0, 0] < 0) + 2 * (relative[..., 1, 0] < 0) + 4 * (determinant < 0)
    kinds = kind_of(np.arange(len(TURNS)))
    turns = np.where(kinds[:, None] == kinds, np.where(kinds == ORIENTED_KIND, quadrant, upright), -1)
    return np.pad(turns, (0, 256 - len(TURNS)), constant_values=-1)


_RELATIVE = _relative_turns()


def near(index: SearchIndex, views: Array, stored: StoredViews) -> dict[int, float]:
    """Content ids, likeliest first, each with a likelihood of over 1."""
    hits = index.near(views["code"], entries.space(views["turn"]), _REACH)
    hits = hits.where(_RELATIVE[views["turn"][hits.queries], hits.turns] >= 0)
    if not len(hits.ids):
        return {}
    rarity = _rarity(hits, len(views))
    crowding = 1 + _CROWDING * math.sqrt(math.log2(max(1, index.size / _CROWDED)))
    pieces, found = entries.pieces(views), dict[int, float]()
    for piece in set(pieces[hits.queries].tolist()):
        ours, met = pieces == piece, hits.where(pieces[hits.queries] == piece)
        upright = int(np.sum(views["turn"][ours] < SKETCH))
        shortlist = _shortlist(views, met, rarity, float(_least(upright, min(upright, _FEW_VIEWS))))
        known = stored([other for other, _ in shortlist]) if shortlist else {}
        theirs = [
            (other, entries.piece_of(known[other], part)) for other, part in shortlist if other in known
        ]
        if not theirs:
            continue
        agreed = verify(views[ours], [each for _, each in theirs], rarity[ours])
        least = _least(upright, agreed.upright_views)
        likelihoods = 1 + (agreed.rare_weight + _SKETCH_WEIGHT * agreed.sketch_weight) / least
        enough = np.flatnonzero(agreed.weight + agreed.sketch_weight >= crowding * least)
        generic = agreed.rare_weight + agreed.sketch_weight < np.minimum(crowding * least, agreed.weight / 2)
        for rank, number in enumerate(enough[np.argsort(-likelihoods[enough], kind="stable")]):
            if generic[number] and rank >= _GENERIC_AMONG:
                continue
            other = theirs[number][0]
            found[other] = max(float(likelihoods[number]), found.get(other, 0))
    return dict(sorted(found.items(), key=lambda each: (-each[1], each[0])))


def _least(our_upright: int, their_upright: Array | int) -> Array:
    least: Array = _LEAST + _LEAST_A_VIEW * np.sqrt(our_upright * their_upright)
    return least


def _rarity(hits: Hits, count: int) -> Array:
    """For each view and number of bits: a share of 1, which is less the more files are as close."""
    once, width = first_of_each(hits.queries << 32 | hits.ids), WEIGHTS.shape[1]
    files = np.bincount(hits.queries[once] * width + hits.distances[once], minlength=count * width)
    more = np.maximum(files.reshape(count, width).cumsum(1) - 1, 0)
    rarity: Array = 1 / np.sqrt(1 + 3 * more / _COMMON)
    return rarity


def _shortlist(views: Array, hits: Hits, rarity: Array, least: float) -> list[tuple[int, int]]:
    """The contents and pieces with the most votes. Each view votes once for each, with its closest hit."""
    meetings = (hits.ids << 8 | hits.pieces) << 4 | _RELATIVE[views["turn"][hits.queries], hits.turns]
    once = first_of_each(meetings << 19 | hits.queries)
    meetings, meeting = np.unique(meetings[once], return_inverse=True)
    queries, distances, kinds = hits.queries[once], hits.distances[once], kind_of(hits.turns[once])
    weights = WEIGHTS[kinds, distances] * np.where(kinds == SKETCH_KIND, _SKETCH_WEIGHT, 1)
    enough = np.flatnonzero(np.bincount(meeting, weights) >= least)
    votes = np.bincount(meeting, weights * rarity[queries, distances])[enough]
    ranked = meetings[enough[np.argsort(-votes, kind="stable")]] >> 4
    return [divmod(each, 256) for each in ranked[np.sort(first_of_each(ranked))[:_SHORTLIST]].tolist()]
