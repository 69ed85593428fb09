"""A few moments of two videos, each as the very same frame of both."""

import math
from collections.abc import Iterator, Sequence
from itertools import pairwise

import cv2
import numpy as np

from twinsight.core.grouping.lineage.pictures import Measures, Picture
from twinsight.core.grouping.lineage.registration import Matrix, laid_over
from twinsight.core.media.frames import Pixels
from twinsight.core.media.video import Video, open_video
from twinsight.core.model.alignment import Segment
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Content, Decoder

_MOMENTS = 3
# Seconds on either side of a moment that are searched for the same frame: how far off an alignment may be.
_REACH = 0.25
_SMALL = 192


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
            own, small = _frame(first, time, None, a_to_b)
            yield own, _frame(second, segment.b_time(time), small, np.linalg.inv(a_to_b))[0]


def _moments(a: Video, b: Video, segment: Segment) -> list[float]:
    """In each part of the segment, the time that takes the least decoding to reach."""

    def cost(time: float) -> float:
        starts = (a, time - _REACH), (b, segment.b_time(time) - _REACH)
        return sum(
            (start - video.grabber.keyframe_time(max(start, 0))) * video.facts.width * video.facts.height
            for video, start in starts
        )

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
    return moments


def _frame(video: Video, time: float, like: Pixels | None, to_like: Matrix) -> tuple[Picture, Pixels]:
    """The frame near that time that is most like another, or else the one then due. Also a small copy."""
    smalls: list[Pixels] = []
    best, chosen, target = math.inf, None, None
    start = max(time - _REACH, 0)
    for grab in video.grabber.run(start):
        # A still screen may have no frame for a long time. Then the next one stands for it.
        if grab.time > time + _REACH and chosen:
            break
        if grab.time < start:
            continue
        smalls.append(small := grab.pixels(_SMALL, True))
        if like is None:
            miss = float(grab.time < time)  # The first frame until one is due, and then that one.
        else:
            target = target or laid_over(small, like, to_like)
            miss = _unlike(small, *target)
        if miss < best:
            best, chosen = miss, (grab.pixels(None, False), small)
    if chosen is None:
        raise UnreadableError("Part of it cannot be decoded.")
    return Picture.of(chosen[0], _motion(smalls, video.facts.frame_rate or 1)), chosen[1]


def _unlike(one: Pixels, other: Pixels, where: Pixels) -> float:
    fine = [
        (cv2.GaussianBlur(grey, (0, 0), 0.8) - cv2.blur(grey, (9, 9)))[where > 0]
        for grey in (one.astype(np.float32), other.astype(np.float32))
    ]
    return -float(fine[0] @ fine[1] / (np.linalg.norm(fine[0]) * np.linalg.norm(fine[1]) + 1e-6))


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
