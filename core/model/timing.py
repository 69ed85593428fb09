"""Which time in one video goes with which in the other."""

from dataclasses import dataclass
from typing import Self

from twinsight.core.model.alignment import Segment
from twinsight.core.model.pairs import Pair

# For a video that states no rate.
USUAL_RATE = 25.0


@dataclass(frozen=True, slots=True)
class Timing:
    """A position is a time on A's clock, which runs on before A starts and after it ends.

    Beside a photo, it is the time in the one video. `nudge` is what a person added to B's times.
    """

    durations: tuple[float | None, float | None]
    rates: tuple[float, float]
    segments: tuple[Segment, ...]
    nudge: float = 0.0

    @classmethod
    def of(cls, pair: Pair) -> Self:
        a, b = pair.a.facts, pair.b.facts
        segments = pair.alignment.segments if pair.alignment else ()
        rates = a.frame_rate or USUAL_RATE, b.frame_rate or USUAL_RATE
        return cls((a.duration, b.duration), rates, segments)

    @property
    def frame(self) -> float:
        """The length of one step."""
        return 1 / self.rates[0 if self.durations[0] else 1]

    def time(self, side: int, position: float) -> float:
        """The time in A (side 0) or B (side 1). It may lie outside that video."""
        if side == 0 or not all(self.durations):
            return position
        return time_in_b(self.segments, position) + self.nudge

    def position(self, side: int, time: float) -> float:
        if side == 0 or not all(self.durations):
            return time
        time -= self.nudge
        return time_in_b(tuple(segment.swapped() for segment in self.segments), time)

    def speed(self, side: int, position: float) -> float:
        """Seconds of one side that pass in a second of play."""
        return 1 / _nearest(self.segments, position).speed if side and all(self.durations) else 1.0

    def span(self) -> tuple[float, float]:
        """The first and last positions at which either video has a frame."""
        ends = [
            self.position(side, time)
            for side, duration in enumerate(self.durations)
            if duration
            for time in (0.0, max(duration - 1 / self.rates[side], 0.0))
        ]
        return min(ends, default=0.0), max(ends, default=0.0)

    def start(self) -> float:
        """Where the first shared stretch begins."""
        return min(
            (each.a_start if self.durations[0] else each.b_start for each in self.segments), default=0.0
        )


def time_in_b(segments: tuple[Segment, ...], a_time: float) -> float:
    """By the nearest shared stretch."""
    return _nearest(segments, a_time).b_time(a_time)


def _nearest(segments: tuple[Segment, ...], a_time: float) -> Segment:
    return min(
        segments,
        key=lambda each: max(each.a_start - a_time, a_time - each.a_end),
        default=Segment(0, 0, 0, 0),
    )


def clock(seconds: float, digits: int = 0) -> str:
    """Such as 0:07, 1:02:03 or, with digits, 0:07.25."""
    minutes, rest = divmod(round(max(seconds, 0.0), digits), 60)
    hours, minutes = divmod(int(minutes), 60)
    tail = f"{rest:0{digits + 3 if digits else 2}.{digits}f}"
    return f"{hours}:{minutes:02}:{tail}" if hours else f"{minutes}:{tail}"
