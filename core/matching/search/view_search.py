"""Finding the files that share views with one, however they were cropped, framed, mirrored or turned."""

import numpy as np

from twinsight.core.matching.align.hypotheses import PIECE, weight
from twinsight.core.matching.search.growable_array import GrowableArray
from twinsight.core.matching.search.hamming import HammingIndex, Hits
from twinsight.core.media.frames import Pixels
from twinsight.core.signature.signature import TURNS

# Views further apart than this are mostly met by chance.
_RADIUS = 13
# A view that thousands of files have, such as a logo's, finds only the earliest of them.
_DEEPEST = 128
# The weight of matches that makes a candidate: a base, and more for files with many views to meet by chance.
_LEAST, _LEAST_A_VIEW = 0.3, 0.004
# Past this many views in the index, chance candidates would outnumber the files. The least weight then
# grows by this power of the index's size.
_CROWDED, _CROWDING = 50_000, 0.2

# For the turns of two views: one of eight numbers for how the one picture is turned against the other.
_RELATIVE = np.einsum("bij,akj,tik->abt", TURNS, TURNS, TURNS).argmax(2)


class ViewIndex:
    def __init__(self) -> None:
        self._index = HammingIndex(chunks=4)
        self._turns = GrowableArray(np.uint8)
        self._ids = GrowableArray(np.int64)
        # Where each content's views end.
        self._ends = GrowableArray(np.int64)

    def add(self, ids: Pixels, counts: Pixels, codes: Pixels, turns: Pixels) -> None:
        """The views of these contents, one after the other."""
        self._ends.extend(len(self._turns.rows) + np.cumsum(counts))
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
        ends = self._ends.rows
        owners = np.searchsorted(ends, hits.codes, side="right")
        starts = np.where(owners > 0, ends[owners - 1], 0)
        their_piece, their_size = _pieces(hits.codes - starts, ends[owners] - starts)
        our_piece, our_size = _pieces(hits.queries, np.array(len(views)))
        turn = _RELATIVE[views["turn"][hits.queries], self._turns.rows[hits.codes]]
        meetings = owners << 23 | their_piece << 13 | our_piece << 3 | turn
        _, first, meeting = np.unique(meetings, return_index=True, return_inverse=True)
        crowding = max(1, len(self._turns.rows) / _CROWDED) ** _CROWDING
        least = crowding * (_LEAST + _LEAST_A_VIEW * np.sqrt(their_size[first] * our_size))
        strengths = (
            np.minimum(_totals(meeting, hits.queries, hits), _totals(meeting, hits.codes, hits)) / least
        )
        best = np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths >= 1)]
        best = best[np.sort(np.unique(owners[first[best]], return_index=True)[1])]
        return self._ids.rows[owners[first[best]]], strengths[best]


def _pieces(positions: Pixels, counts: Pixels) -> tuple[Pixels, Pixels]:
    """Which piece of its file each view is in, and how many views such a piece has."""
    pieces = np.maximum(1, counts // PIECE)
    return positions * pieces // np.maximum(1, counts), counts / pieces


def _totals(meeting: Pixels, views: Pixels, hits: Hits) -> Pixels:
    """The weight of each meeting's hits, in which each of these views counts once, for its closest
    partner.
    """
    closest = np.argsort(hits.distances, kind="stable")
    once = closest[np.unique((meeting << 32 | views)[closest], return_index=True)[1]]
    return np.bincount(meeting[once], weight(hits.distances[once]))
