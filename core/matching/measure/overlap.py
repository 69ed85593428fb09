"""What it means that two videos share these segments: all of each other, a clip, or only an intro."""

from collections.abc import Container, Iterable, Sequence

from twinsight.core.model.alignment import Extent, Segment

# A video is held in full when no more than this is missing: the ends of a segment are known to about a
# sample.
_SLACK_SECONDS, _SLACK_SHARE = 0.75, 0.02
# A clip is 5 s or more. This allows for its ends, and for a copy that plays faster.
SHORTEST_CLIP = 4.0
# What two videos both start or both end with is their channel's, unless it is this much of the shorter.
_MOSTLY = 0.7
# An intro and an outro together can be that much of a short video, but not this much.
_NEARLY_ALL = 0.88
_AT_THE_END_SECONDS = 2.0
# A stretch that is more of both videos than this is no template.
_MOST_OF_BOTH = 0.55


def covered(spans: Iterable[tuple[float, float]]) -> float:
    """The seconds that lie in any of these spans."""
    total = reached = 0.0
    for start, end in sorted(spans):
        total += max(0.0, end - max(start, reached))
        reached = max(reached, end)
    return total


def extent_of(segments: Sequence[Segment], a_duration: float, b_duration: float) -> Extent:
    a_held, b_held = (
        duration - covered(spans) <= max(_SLACK_SECONDS, min(_SLACK_SHARE * duration, SHORTEST_CLIP))
        for spans, duration in zip(_spans(segments), (a_duration, b_duration), strict=True)
    )
    return (
        Extent.WHOLE
        if a_held and b_held
        else Extent.A_IN_B
        if a_held
        else Extent.B_IN_A
        if b_held
        else Extent.OVERLAP
    )


def is_mostly_shared(segments: Sequence[Segment], a_duration: float, b_duration: float) -> bool:
    """Most of both videos, or nearly all of one, as of an excerpt that fades in and out."""
    a, b = map(covered, _spans(segments))
    less, more = sorted((a / a_duration, b / b_duration))
    return less > _MOST_OF_BOTH or more >= _NEARLY_ALL


def is_enough_for_a_copy(
    segments: Sequence[Segment],
    judged: Container[Segment],
    extent: Extent,
    a_duration: float,
    b_duration: float,
) -> bool:
    """Not if they share only an intro and outro, or less than a clip. A is the shorter video.

    Only the `judged` segments can make a clip. Others may be no more than a shared backdrop or ticker.
    """
    shared = covered(segment[:2] for segment in segments)
    if (
        extent is Extent.WHOLE
        or shared >= (_NEARLY_ALL if extent is Extent.OVERLAP else _MOSTLY) * a_duration
    ):
        return True
    inner = [
        segment
        for segment in segments
        if not _at_an_end(segment.a_start, segment.b_start)
        and not _at_an_end(a_duration - segment.a_end, b_duration - segment.b_end)
    ]
    if len(inner) == len(segments) - 1 and shared >= _MOSTLY * a_duration:
        return True
    return max(map(covered, _spans([segment for segment in inner if segment in judged]))) >= SHORTEST_CLIP


def _at_an_end(a_seconds: float, b_seconds: float) -> bool:
    return max(a_seconds, b_seconds) <= _AT_THE_END_SECONDS and abs(a_seconds - b_seconds) <= _SLACK_SECONDS


def repeats_part_of(later: Sequence[Segment], earlier: Sequence[Segment]) -> bool:
    """Whether, in both videos, these segments are just a shorter part of those."""
    return all(
        covered(new + known) - covered(known) <= _SLACK_SECONDS <= covered(known) - covered(new)
        for new, known in zip(_spans(later), _spans(earlier), strict=True)
    )


def _spans(segments: Sequence[Segment]) -> tuple[list[tuple[float, float]], list[tuple[float, float]]]:
    """In A, and in B."""
    return [segment[:2] for segment in segments], [segment[2:] for segment in segments]
