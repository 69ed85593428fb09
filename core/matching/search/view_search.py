"""Finding the files that share views with one, however they were cropped, framed, mirrored or turned."""

import numpy as np

from twinsight.core.matching.align.hypotheses import PIECE, weight
from twinsight.core.matching.search.growable_array import GrowableArray
from twinsight.core.matching.search.hamming import HammingIndex, Hits
from twinsight.core.media.frames import Pixels
from twinsight.core.signature.signature import ORIENTED, SKETCH, TURNS

# Views further apart than this are mostly met by chance.
_RADIUS = 13
# A view that thousands of files have, such as a logo's, finds only the earliest of them.
_DEEPEST = 128
# The weight of matches that makes a candidate: a base, and more for files with many views to meet by chance.
_LEAST, _LEAST_A_VIEW = 0.3, 0.004
# Past this many views in the index, chance candidates would outnumber the files. The least weight then
# grows by this power of the index's size.
_CROWDED, _CROWDING = 50_000, 0.2

# Oriented views meet by chance more often, so they need this many times the weight.
_ORIENTED_NEEDS = 1.4
# A sketch in common outweighs all other views, so that a plain copy comes first in a crowd of look-alikes.
_SKETCH_WEIGHT = 100


def _relative_turns() -> Pixels:
    """For the turns of two views, how the one picture lies against the other. Only hits that agree add up.

    0 to 7 are the mirrors and quarter turns of upright views, and 8 to 15 the quadrants of oriented ones,
    plain and mirrored. -1 is for views of different kinds.
    """
    relative = np.einsum("bij,akj->abik", TURNS, TURNS)
    upright = np.tensordot(relative, TURNS[:SKETCH], ((2, 3), (1, 2))).argmax(2)
    quadrant = (
        8 + (relative[..., 0, 0] < 0) + 2 * (relative[..., 1, 0] < 0) + 4 * (np.linalg.det(relative) < 0)
    )
    kinds = np.digitize(np.arange(len(TURNS)), [SKETCH, ORIENTED])
    return np.where(kinds[:, None] == kinds, np.where(kinds == 2, quadrant, upright), -1)


_RELATIVE = _relative_turns()


class ViewIndex:
    def __init__(self) -> None:
        self._index = HammingIndex(chunks=4)
        self._turns = GrowableArray(np.uint8)
        self._ids = GrowableArray(np.int64)
        # Where each content's views end.
        self._ends = GrowableArray(np.int64)
        # How many upright views each content has, and all together.
        self._upright = GrowableArray(np.int32)
        self._all_upright = 0

    def add(self, ids: Pixels, counts: Pixels, codes: Pixels, turns: Pixels) -> None:
        """The views of these contents, one after the other."""
        self._ends.extend(len(self._turns.rows) + np.cumsum(counts))
        upright = np.append(0, np.cumsum(turns < SKETCH))[np.cumsum(counts)]
        self._upright.extend(np.diff(upright, prepend=0))
        self._all_upright += int(np.count_nonzero(turns < SKETCH))
        self._ids.extend(ids)
        self._turns.extend(turns)
        self._index.add(codes)

    def near(self, views: Pixels) -> tuple[Pixels, Pixels]:
        """Content ids, and how many times over each has the weight that makes a candidate.

        The same both ways.
        """
        hits = self._index.near(
            np.ascontiguousarray(views["code"]), _RADIUS, probe_radius=1, bucket_limit=_DEEPEST
        )
        turn = _RELATIVE[views["turn"][hits.queries], self._turns.rows[hits.codes]]
        hits, turn = Hits(*(column[turn >= 0] for column in hits)), turn[turn >= 0]
        ends = self._ends.rows
        owners = np.searchsorted(ends, hits.codes, side="right")
        starts = np.where(owners > 0, ends[owners - 1], 0)
        their_piece, their_size = _pieces(hits.codes - starts, self._upright.rows[owners])
        our_piece, our_size = _pieces(hits.queries, np.array(np.sum(views["turn"] < SKETCH)))
        meetings = owners << 24 | their_piece << 14 | our_piece << 4 | turn
        _, first, meeting = np.unique(meetings, return_index=True, return_inverse=True)
        crowding = max(1, self._all_upright / _CROWDED) ** _CROWDING
        least = crowding * (_LEAST + _LEAST_A_VIEW * np.sqrt(their_size[first] * our_size))
        least *= np.where(turn[first] >= SKETCH, _ORIENTED_NEEDS, 1)
        weights = weight(hits.distances) * np.where(views["turn"][hits.queries] == SKETCH, _SKETCH_WEIGHT, 1)
        strengths = np.minimum(*(_totals(meeting, side, weights) for side in hits[:2])) / least
        best = np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths >= 1)]
        best = best[np.sort(np.unique(owners[first[best]], return_index=True)[1])]
        return self._ids.rows[owners[first[best]]], strengths[best]


def _pieces(positions: Pixels, counts: Pixels) -> tuple[Pixels, Pixels]:
    """Which piece of its file each view is in, and how many views such a piece has."""
    pieces = np.maximum(1, counts // PIECE)
    return np.minimum(positions * pieces // np.maximum(1, counts), pieces - 1), counts / pieces


def _totals(meeting: Pixels, views: Pixels, weights: Pixels) -> Pixels:
    """The weight of each meeting's hits, in which each of these views counts once, for its best partner."""
    best = np.argsort(-weights, kind="stable")
    once = best[np.unique((meeting << 32 | views)[best], return_index=True)[1]]
    return np.bincount(meeting[once], weights[once])
