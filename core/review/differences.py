"""The places and moments at which a pair's files differ, in the order that the window steps through them."""

from collections.abc import Iterator
from typing import NamedTuple

from twinsight.core.model.alignment import Change, Difference, Segment
from twinsight.core.model.pairs import Pair
from twinsight.core.model.timing import Timing, clock

# A shorter gap between shared stretches is an inexact boundary.
_OWN_SECONDS = 0.75
_WORDS = {
    Change.ONLY_A: "only in A",
    Change.ONLY_B: "only in B",
    Change.TEXT: "different text",
    Change.COLOUR: "another colour",
    Change.CONTENT: "something else",
}


class Stop(NamedTuple):
    """`position` is on the pair's `Timing`. `place` is None for a stretch that only one video has."""

    position: float
    words: str
    place: Difference | None = None


def stops(pair: Pair) -> list[Stop]:
    if not pair.alignment:
        return []
    timing, segments = Timing.of(pair), pair.alignment.segments
    found = [
        Stop(place.a_time if timing.durations[0] else place.b_time, _WORDS[place.change], place)
        for place in pair.alignment.differences
    ]
    if segments and all(timing.durations):
        for side, shared in enumerate((segments, [segment.swapped() for segment in segments])):
            for start, end in _gaps(sorted(shared), timing.durations[side] or 0.0):
                words = f"only in {'AB'[side]}, {clock(start)} to {clock(end)}"
                found.append(Stop(timing.position(side, (start + end) / 2), words))
    return sorted(found, key=lambda stop: stop.position)


def _gaps(segments: list[Segment], duration: float) -> Iterator[tuple[float, float]]:
    reached = 0.0
    for start, end in [*(segment[:2] for segment in segments), (duration, duration)]:
        if start - reached >= _OWN_SECONDS:
            yield reached, start
        reached = max(reached, end)
