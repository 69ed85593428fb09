"""A few moments of two videos, each as the very same frame of both."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import NamedTuple, Self

import cv2
import numpy as np

from twinsight.core.grouping.lineage.pictures import SMALL, Measures, Picture
from twinsight.core.grouping.lineage.registration import Matrix, laid_over, register
from twinsight.core.media.frames import Pixels
from twinsight.core.media.grabber import Grab
from twinsight.core.media.video import Video, open_video
from twinsight.core.model.alignment import Segment
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Content, Decoder

_MOMENTS = 3
# Pixels to decode, after which no further moment is looked at: a second or two of work.
_BUDGET = 4e8
# Seconds on either side of a moment that are searched for the same frame: how far off an alignment may be.
_REACH = 0.25
# The same in frames, at most, since all of them are held in memory.
_REACH_FRAMES = 15
# The long side at which all frames are compared, and how many of them then get a closer look.
_TINY, _LIKELIEST = 192, 3


def matching_frames(
    a: Content, b: Content, segments: Sequence[Segment], a_to_b: Matrix
) -> Iterator[tuple[Picture, Picture]]:
    # Each frame of the video with the lower rate is also in the other, but not the reverse.
    if (a.facts.frame_rate or 0) > (b.facts.frame_rate or 0):
        swapped = [segment.swapped() for segment in segments]
        yield from (pair[::-1] for pair in matching_frames(b, a, swapped, np.linalg.inv(a_to_b)))
        return
    shortest = min(a.facts.duration or 0, b.facts.duration or 0)
    segment = max(segments, key=lambda s: s.a_end - s.a_start, default=Segment(0, shortest, 0, shortest))
    with open_video(a.path, Decoder.PYAV) as first, open_video(b.path, Decoder.PYAV) as second:
        for time in _moments(first, second, segment):
            runs = _Run.around(first, time), _Run.around(second, segment.b_time(time))
            yield _same_frame(*runs, time, segment.speed, a_to_b)


def _moments(a: Video, b: Video, segment: Segment) -> list[float]:
    """In each part of the segment, the time that takes the least decoding, while the budget lasts."""

    def cost(time: float) -> float:
        return _pixels_to_decode(a, time) + _pixels_to_decode(b, segment.b_time(time))

    length = segment.a_end - segment.a_start
    count = min(_MOMENTS, max(1, int(length / (3 * _REACH))))
    margin = min(max(length / 10, 1.5 * _REACH), length / 2)
    moments = []
    for start, end in pairwise(np.linspace(segment.a_start + margin, segment.a_end - margin, count + 1)):
        keyframes = (
            a.grabber.keyframe_time(end),
            segment.swapped().b_time(b.grabber.keyframe_time(segment.b_time(end))),
        )
        soon_after = [time + 1.2 * _REACH for time in keyframes]
        moments.append(min([start, *(time for time in soon_after if start < time < end)], key=cost))
    moments.sort(key=cost)
    spent = np.cumsum([cost(time) for time in moments])
    return moments[: max(1, int((spent < _BUDGET).sum()))]


def _pixels_to_decode(video: Video, time: float) -> float:
    seconds = time + _REACH - video.grabber.keyframe_time(max(time - _REACH, 0))
    return seconds * (video.facts.frame_rate or 1) * video.facts.width * video.facts.height


class _Run(NamedTuple):
    """The frames around a moment, each also small and grey. PyAV's grabs outlast the next one."""

    grabs: list[Grab]
    smalls: list[Pixels]
    rate: float

    @classmethod
    def around(cls, video: Video, time: float) -> Self:
        grabs: list[Grab] = []
        rate = video.facts.frame_rate or 1
        reach = min(_REACH, _REACH_FRAMES / rate)
        for grab in video.grabber.run(max(time - reach, 0)):
            # Keep the frame on screen at the start, however long it has been there.
            grabs = [*grabs, grab] if grab.time > time - reach else [grab]
            if grab.time > time + reach:
                break
        if not grabs:
            raise UnreadableError("Part of it cannot be decoded.")
        return cls(grabs, [grab.pixels(_TINY, True) for grab in grabs], rate)

    def nearest(self, time: float) -> int:
        return int(np.argmin([abs(grab.time - time) for grab in self.grabs]))

    def picture(self, number: int, following: int) -> Picture:
        luma, after = (self.grabs[each].pixels(None, True) for each in (number, following))
        small = self.grabs[number].pixels(SMALL, False)
        return Picture(luma, small, _motion(self.smalls, self.rate), following=after)


def _same_frame(a: _Run, b: _Run, time: float, speed: float, a_to_b: Matrix) -> tuple[Picture, Picture]:
    own = a.nearest(time)
    own_next = min(own + 1, len(a.grabs) - 1)
    rough = [_unlike(a.smalls[own], small, a_to_b) for small in b.smalls]
    # In a pan, a small error in the geometry favours a neighbour. So the likeliest are each registered.
    wanted = a.grabs[own].pixels(SMALL, True)

    def closely(number: int) -> float:
        frame = b.grabs[number].pixels(SMALL, True)
        return _unlike(wanted, frame, register(wanted, frame, a_to_b))

    other = min(np.argsort(rough, kind="stable")[:_LIKELIEST].tolist(), key=closely)
    other_next = b.nearest(b.grabs[other].time + (a.grabs[own_next].time - a.grabs[own].time) / speed)
    return a.picture(own, own_next), b.picture(other, other_next)


def _unlike(own: Pixels, other: Pixels, to_other: Matrix) -> float:
    """From -1 to 1: the correlation of their details, negated, in which no strong edge counts for much."""
    other, reach = laid_over(own, other, to_other)
    mine, theirs = (
        (cv2.blur(grey, (2, 2)) - cv2.blur(grey, (8, 8))).clip(-12, 12)[reach > 0]
        for grey in (own.astype(np.float32), other.astype(np.float32))
    )
    return -float(mine @ theirs / (np.linalg.norm(mine) * np.linalg.norm(theirs) + 1e-6))


def _motion(frames: Sequence[Pixels], rate: float) -> Measures:
    """Repeated frames hardly change, and dropped ones make the change uneven."""
    changes = np.array([cv2.norm(*pair) / math.sqrt(pair[0].size) for pair in pairwise(frames)] or [0]) + 0.05
    repeated = float(np.mean(changes < 0.25 * np.percentile(changes, 80)))
    return {
        "video": 1.0,
        "rate": math.log(min(max(rate, 5), 120) / 25),
        "repeated": repeated,
        "motion": math.log(float(changes.mean())) / 2,
        "uneven": float(np.abs(np.diff(np.log(changes))).sum() / len(changes)),
    }
