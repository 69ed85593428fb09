"""Decoding as little more of two long videos as it takes to judge their whole overlap."""

from itertools import chain

import numpy as np

from twinsight.core.matching.align.descriptors import Descriptors
from twinsight.core.matching.align.frame_store import FrameStore, nearest
from twinsight.core.matching.align.temporal import COINCIDENT, Line, SimilarityMatrix
from twinsight.core.media.frames import TIME_SLACK, Pixels

# An overlap is judged in this many parts. Where most have the very same frames already, nothing is decoded.
_PARTS = 10
_ENOUGH_PARTS = 7
_SAME_FRAME = 0.9
# How many unknown parts each round looks into: few at first, since a look-alike shows at once. The later
# rounds each halve the uncertainty of where segments end, at the first few gaps.
_PROBES = 2, 3, _PARTS, _PARTS, 0, 0, 0, 0
_MOST_GAPS = 3
# With no two samples this alike, the views met by chance.
_WORTH_DECODING = 0.5
# To find the offset, this many pixels are decoded around the frames that share most views: a few seconds
# of 1080p, or all that a short clip could overlap at 360p.
_ANCHOR_PIXELS = 250e6
_ANCHOR_SECONDS = 1.5, 30.0
# The shorter video's stretch is looked for in the other's, so it needs only this share of that.
_SHORTER_SHARE = 0.5


def sampled_similarity(
    a: FrameStore, b: FrameStore, descriptors: Descriptors, anchor: Pixels
) -> SimilarityMatrix:
    """A is the shorter video, and `anchor` a time in each that may be the same moment."""
    similarity = descriptors.similarity()
    if (a.complete and b.complete) or np.nan_to_num(similarity.table).max() < _WORTH_DECODING:
        return similarity
    if (line := similarity.best_line()) and len(
        _unknown(a, b, similarity, line, _SAME_FRAME)
    ) <= _PARTS - _ENOUGH_PARTS:
        return similarity
    _fill_around(a, b, *anchor[:2].tolist())
    if line and a.complete and len((track := similarity.track(line)).rows):
        # Views may point to another take of the scene. With all of a clip at hand, its frames say more.
        likest = track.likest(1)
        _fill_around(a, b, similarity.a_times[likest.rows[0]], similarity.b_times[likest.columns[0]])
    # Each round is along a line that the one before has made more exact.
    for probes in _PROBES:
        similarity = descriptors.similarity()
        line = similarity.best_line()
        if line is None or descriptors.differ(similarity.track(line)):
            return similarity
        times = _unknown(a, b, similarity, line, _WORTH_DECODING)[:probes]
        known = len(a.times) + len(b.times)
        _sample(a, b, line, times)
        if not probes or known == len(a.times) + len(b.times):
            times = _vague_ends(a, b, similarity, line)
            _sample(a, b, line, times)
        if known == len(a.times) + len(b.times):
            return similarity
    return descriptors.similarity()


def _fill_around(a: FrameStore, b: FrameStore, a_time: float, b_time: float) -> None:
    for store, time, share in ((a, a_time, _SHORTER_SHARE), (b, b_time, 1)):
        facts = store.subject.facts
        pixels = facts.width * facts.height * (facts.frame_rate or 30)
        reach = share * np.clip(_ANCHOR_PIXELS / 2 / pixels, *_ANCHOR_SECONDS)
        before, after = (min(reach, 1.5 * left + 2) for left in (a_time, a.duration - a_time))
        store.fill([(time - before, time + after)])


def _sample(a: FrameStore, b: FrameStore, line: Line, a_times: Pixels) -> None:
    for store, times in ((a, a_times), (b, line.b_time(a_times))):
        lacking = np.abs(store.times[store.nearest(times)] - times) > TIME_SLACK
        store.fill((time, time + TIME_SLACK) for time in times[lacking])


def _vague_ends(a: FrameStore, b: FrameStore, similarity: SimilarityMatrix, line: Line) -> Pixels:
    """The ends of segments, and the middles of the gaps beside them, that lie between two distant samples."""
    overlap, track = line.overlap(a.duration, b.duration), similarity.track(line)
    if not len(track.rows):
        return np.zeros(0)
    gaps = np.array([overlap[0], *chain(*similarity.runs(track, overlap)), overlap[1]]).reshape(-1, 2)
    gaps = gaps[gaps[:, 1] > gaps[:, 0]][:_MOST_GAPS]
    ends = np.setdiff1d([*gaps.ravel(), *gaps.mean(1)], overlap)
    times = a.times[track.rows]
    return np.extract(np.abs(times[nearest(times, ends)] - ends) > 2 * COINCIDENT, ends)


def _unknown(a: FrameStore, b: FrameStore, similarity: SimilarityMatrix, line: Line, least: float) -> Pixels:
    """A time of A in each part of the overlap that has no samples that alike.

    It is one that A has a sample for, where there is one. The least usual pictures come first: in them
    another take from the same camera shows soonest.
    """
    start, end = sorted(line.overlap(a.duration, b.duration))
    bounds, track = np.linspace(start, end, _PARTS + 1), similarity.track(line)
    known, _ = np.histogram(a.times[track.rows[~(track.similarity < least)]], bounds)
    usual = np.nan_to_num(similarity.table, nan=1).mean(1)
    usual[track.rows] = np.inf
    chosen = []
    for part in np.flatnonzero(known == 0):
        rows = np.flatnonzero((a.times >= bounds[part]) & (a.times < bounds[part + 1]) & np.isfinite(usual))
        chosen.append(
            min(zip(usual[rows], a.times[rows], strict=True), default=(1.0, bounds[part : part + 2].mean()))
        )
    return np.array([time for _, time in sorted(chosen)])
