"""Small grey frames of a video: those that are cheap to decode, and any stretch on request."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Self

import numpy as np

from twinsight.core.media.frames import HELD_SECONDS, TIME_SLACK, Frame, Pixels
from twinsight.core.media.video import Video
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Facts

# Enough to line up a picture that fills a third of the frame. Each pixel more costs in every comparison.
LONGEST = 192
# The time between kept frames. Closer frames follow faster motion, and fill the cache.
SPACING = 0.125
# Seconds of the frames passed on the way from a keyframe that are all kept. There may be hours of them.
KEPT_ON_THE_WAY = 10.0
# Half the time between two frames, at 25 a second.
_MOST_LATE = 0.02
# Up to this many pixels in all its frames, a minute of 360p, a video costs less to read through than to seek
# in.
_READ_THROUGH_PIXELS = 400e6
_READ_THROUGH_SECONDS = 90
# Keyframes are sought this far apart: close in a short video, where they may be the only samples of a
# scene, and wider in a long one, where they are most of the cost. A 20 s clip still holds two.
_KEYFRAME_STEPS = (2.0, 10.0)
_KEYFRAMES_WANTED = 24
# Past three hours at the widest step, they thin out: comparing takes time by the square of their number.
_MOST_KEYFRAMES = 1080
# A keyframe's price in pixels. Small frames are cheap enough to be sought closely however long the video.
_KEYFRAME_PIXELS_A_SECOND = 120e3


@dataclass(frozen=True, slots=True)
class Footage:
    """Frames in order of time, all of one size."""

    times: Pixels
    frames: Pixels

    @classmethod
    def of(cls, frames: Iterable[Frame]) -> Self:
        ordered = sorted(
            {round(frame.time, 3): frame.pixels for frame in frames}.items(), key=lambda item: item[0]
        )
        return cls(
            np.array([time for time, _ in ordered]), np.array([pixels for _, pixels in ordered], np.uint8)
        )

    def __iter__(self) -> Iterator[Frame]:
        return map(Frame, self.times.tolist(), self.frames)

    def to_bytes(self) -> bytes:
        shape = np.array([len(self.times), *(self.frames.shape[1:] or (0, 0))], np.int64)
        return b"".join(part.ravel().data for part in (shape, self.times, self.frames))

    @classmethod
    def from_bytes(cls, data: bytes) -> Self:
        shape = np.frombuffer(data, np.int64, 3)
        times = np.frombuffer(data, np.float64, shape[0], shape.nbytes)
        return cls(times, np.frombuffer(data, np.uint8, offset=shape.nbytes + times.nbytes).reshape(shape))


def reads_through(facts: Facts) -> bool:
    """Whether `sample` leaves no gaps in this video."""
    duration = facts.duration or 0.0
    pixels = facts.width * facts.height * duration * (facts.frame_rate or 0.0)
    return duration <= _READ_THROUGH_SECONDS and pixels <= _READ_THROUGH_PIXELS


def sample(video: Video, moments: Sequence[float]) -> tuple[Footage, list[Pixels | None]]:
    """All that comes cheaply on the way to `moments`, and the frames there: None where none can be
    decoded.
    """
    facts = video.facts
    duration, area = facts.duration or 0.0, facts.width * facts.height
    if reads_through(facts):
        frames = list(stretch(video, 0.0, duration, moments))
    else:
        step = np.clip(min(duration / _KEYFRAMES_WANTED, area / _KEYFRAME_PIXELS_A_SECOND), *_KEYFRAME_STEPS)
        frames = _seek_through(video, moments, max(float(step), duration / _MOST_KEYFRAMES))
    if not frames:
        raise UnreadableError("None of its frames can be decoded: it is damaged or encrypted.")
    footage = Footage.of(frames)
    after = np.searchsorted(footage.times, np.array(moments) - 2 * TIME_SLACK).tolist()
    last = None if video.grabber.faults else footage.frames[-1]
    return footage, [footage.frames[index] if index < len(footage.times) else last for index in after]


def stretch(
    video: Video, start: float, end: float, moments: Sequence[float] = (), hurried: bool = False
) -> Iterator[Frame]:
    """Frames from the keyframe before `start` to the first at or after `end`, and one at each of `moments`.

    The first frame in each step of a fixed grid is kept, so stretches agree where they overlap. A frame
    that stays on screen, as in a slide show, is repeated.
    """
    previous, pixels = -np.inf, None
    # A keyframe just after `start` is the first frame wanted, and spares the whole group before it.
    entry = start and start + min(0.5 / (video.facts.frame_rate or 1), _MOST_LATE)
    for grab in chain(video.grabber.run(entry, moments, hurried, end), [None]):
        time = grab.time + TIME_SLACK if grab else video.facts.duration or 0.0
        if pixels is not None and time - previous > 2 * HELD_SECONDS and not video.grabber.faults:
            first = max(previous, start - HELD_SECONDS) // HELD_SECONDS + 1
            for step in np.arange(first, min(time - HELD_SECONDS, end + HELD_SECONDS) / HELD_SECONDS):
                yield Frame(float(step * HELD_SECONDS), pixels)
        if grab is None:
            return
        if (
            pixels is None
            or time // SPACING > previous // SPACING
            or any(previous < m <= time for m in moments)
        ):
            pixels = grab.pixels(LONGEST, True)
            yield Frame(grab.time, pixels)
        if time >= end:
            return
        previous = time


def _seek_through(video: Video, moments: Sequence[float], step: float) -> list[Frame]:
    frames: list[Frame] = []
    waiting = list(moments)
    while waiting:
        # Moments with no keyframe between them share one run.
        count = 1
        while count < len(waiting) and video.grabber.keyframe_time(waiting[count]) <= waiting[count - 1]:
            count += 1
        for frame in stretch(video, waiting[0], waiting[count - 1], moments, hurried=True):
            near = any(-1 <= moment - frame.time <= KEPT_ON_THE_WAY for moment in waiting[:count])
            if near or not frames or frame.time >= frames[-1].time + step:
                frames.append(frame)
        del waiting[:count]
    seen = np.array([frame.time for frame in frames])
    last = -1.0
    for time in np.arange(0, video.facts.duration or 0, step).tolist():
        entry = video.grabber.keyframe_time(time)
        if (
            entry > last
            and not np.any(np.abs(seen - entry) < step / 2)
            and (grab := video.grabber.keyframe(time))
        ):
            frames.append(Frame(grab.time, grab.pixels(LONGEST, True)))
        last = entry
    return frames
