"""Decoding as little more of two long videos as it takes to judge their whole overlap."""

from itertools import chain

import numpy as np

from twinsight.core.matching.looks import Looks
from twinsight.core.matching.reel import Reel, nearest
from twinsight.core.matching.timeline import COINCIDENT, Likeness, Line
from twinsight.core.media.frames import Pixels

# An overlap is judged in this many parts. Where most have the very same frames already, nothing is decoded.
_PARTS = 10
_ENOUGH_PARTS = 7
_SAME_FRAME = 0.9
# Each round halves the doubt about where a segment ends, for the first few gaps.
_ROUNDS, _MOST_GAPS = 6, 3
# With no two samples this alike, the views met by chance.
_WORTH_DECODING = 0.5
# To find the offset, this many pixels are decoded around the frames that share most views: a few seconds
# of 1080p, or all that a short clip could overlap at 360p.
_ANCHOR_PIXELS = 250e6
_ANCHOR_SECONDS = 1.5, 30.0


def sampled_likeness(a: Reel, b: Reel, looks: Looks, anchor: Pixels) -> Likeness:
    """A is the shorter video, and `anchor` a time in each that may be the same moment."""
    likeness = looks.likeness()
    if (a.complete and b.complete) or np.nan_to_num(likeness.table).max() < _WORTH_DECODING:
        return likeness
    if (line := likeness.best_line()) and len(
        _unknown(a, b, likeness, line, _SAME_FRAME)
    ) <= _PARTS - _ENOUGH_PARTS:
        return likeness
    for reel, time in zip((a, b), anchor[:2].tolist(), strict=True):
        facts = reel.subject.facts
        reach = np.clip(
            _ANCHOR_PIXELS / 2 / (facts.width * facts.height * (facts.frame_rate or 30)), *_ANCHOR_SECONDS
        )
        before, after = (min(reach, 1.5 * left + 2) for left in (anchor[0], a.duration - anchor[0]))
        reel.fill([(time - before, time + after)])
    # Each round is along a line that the one before has made more exact.
    for turn in range(_ROUNDS):
        likeness = looks.likeness()
        line = likeness.best_line()
        if line is None or looks.differ(likeness.track(line)):
            return likeness
        times = _unknown(a, b, likeness, line, _WORTH_DECODING) if turn < 2 else np.zeros(0)
        times = np.concatenate([times, _vague_ends(a, b, likeness, line)])
        known = len(a.times) + len(b.times)
        a.fill((time - COINCIDENT, time + COINCIDENT) for time in times)
        b.fill((time - COINCIDENT, time + COINCIDENT) for time in line.b_time(times))
        if known == len(a.times) + len(b.times):
            return likeness
    return looks.likeness()


def _vague_ends(a: Reel, b: Reel, likeness: Likeness, line: Line) -> Pixels:
    """The ends of segments, and the middles of the gaps beside them, that lie between two distant samples."""
    overlap, track = line.overlap(a.duration, b.duration), likeness.track(line)
    if not len(track.rows):
        return np.zeros(0)
    gaps = np.array([overlap[0], *chain(*likeness.runs(track, overlap)), overlap[1]]).reshape(-1, 2)
    gaps = gaps[gaps[:, 1] > gaps[:, 0]][:_MOST_GAPS]
    ends = np.setdiff1d([*gaps.ravel(), *gaps.mean(1)], overlap)
    times = a.times[track.rows]
    return np.extract(np.abs(times[nearest(times, ends)] - ends) > 2 * COINCIDENT, ends)


def _unknown(a: Reel, b: Reel, likeness: Likeness, line: Line, least: float = -1.0) -> Pixels:
    """A time of A in each part of the overlap that has no samples in common, or none that alike."""
    start, end = sorted(line.overlap(a.duration, b.duration))
    bounds = np.linspace(start, end, _PARTS + 1)
    track = likeness.track(line)
    known, _ = np.histogram(a.times[track.rows[~(track.likeness < least)]], bounds)
    return np.extract(known == 0, (bounds[1:] + bounds[:-1]) / 2)
