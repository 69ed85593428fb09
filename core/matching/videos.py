"""Comparing two videos.

Motion is the best evidence: another take from the same camera has the same picture, but never moves the
same way. Where nothing moves, the frames are looked at as photos are, and the sound decides.
"""

from dataclasses import dataclass, replace

import numpy as np

from twinsight.core.matching import decision
from twinsight.core.matching.align.canvas import Canvas
from twinsight.core.matching.align.descriptors import DESCRIPTOR_PIXELS, Descriptors, Motion
from twinsight.core.matching.align.frame_store import FrameStore
from twinsight.core.matching.align.hypotheses import Hypothesis
from twinsight.core.matching.align.pixels import large_frame, likest_frame, shrunk
from twinsight.core.matching.align.refine import COARSE_TO_FINE, RELATED, refine, slide
from twinsight.core.matching.align.sampling import sampled_similarity
from twinsight.core.matching.align.temporal import COINCIDENT, SimilarityMatrix, Track
from twinsight.core.matching.evidence import UNRELATED, Cells, Evidence, as_look_alike
from twinsight.core.matching.measure.audio import compare_sound
from twinsight.core.matching.measure.footage import FrameComparisons, most_changed
from twinsight.core.matching.measure.overlap import extent_of, is_enough_for_a_copy, is_mostly_shared
from twinsight.core.matching.measure.pictures import Picture
from twinsight.core.matching.network import Odds
from twinsight.core.matching.photos import compare_stills
from twinsight.core.matching.subject import Subject
from twinsight.core.model.alignment import Alignment, Extent, Geometry, Moment, Rect, Segment, Side, Sound
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Relation
from twinsight.core.signature.hashes import slot_times

# Two geometries are the same, or could be confused, when no corner moves by more than this share of the
# picture.
_SAME_GEOMETRY, _NEAR_GEOMETRY = 0.02, 0.2
_MOST_GEOMETRIES = 4
_MOST_LINES = 6
_SHORTEST_SEGMENT = 1.5
# These steer the search, and decide nothing. Motion that correlates this well needs no other geometry, this
# well makes a further segment, and less than this is another take's in any geometry.
_SURE_MOTION, _ALIKE_MOTION, _POSSIBLE_MOTION = 0.95, 0.86, 0.65
# Frames of the main segment that are measured, when its motion is plainly alike or unlike, and when not.
_MEASURED = 2, 4
_MEASURED_PIXELS = 10_000, 16_000
# Videos run in step when their speeds differ by less than this share.
_SAME_SPEED = 0.01
_FILM_STRIP = 8


@dataclass(frozen=True, slots=True, eq=False)
class _SharedSegment:
    segment: Segment
    track: Track
    motion: Motion

    @property
    def seconds(self) -> float:
        return self.segment.a_end - self.segment.a_start

    @property
    def convincing(self) -> bool:
        return self.motion.any and self.motion.alike >= _ALIKE_MOTION


@dataclass(frozen=True, slots=True, eq=False)
class _Attempt:
    """What the small frames show in one geometry. `by_picture_alone` is for videos with too little motion."""

    evidence: Evidence
    main: _SharedSegment
    odds: Odds
    by_picture_alone: bool


def compare_videos(first: Subject, second: Subject, hypothesis: Hypothesis) -> Evidence | None:
    """The first is the shorter."""
    a, b = FrameStore(first, at=hypothesis.anchors[0, 0]), FrameStore(second, at=hypothesis.anchors[0, 1])
    offsets = hypothesis.anchors[:, 1] - hypothesis.anchors[:, 0]
    anchors = hypothesis.anchors[np.abs(offsets - offsets[0]) <= COINCIDENT][:3]
    frames = a.frames(a.nearest(anchors[:, 0])), b.frames(b.nearest(anchors[:, 1]))
    fitted, correlation = refine(*frames, a.layout, b.layout, hypothesis.geometry, COARSE_TO_FINE[:1])
    if correlation >= RELATED and not (a.complete and b.complete):  # Be surer before decoding.
        fitted, correlation = refine(*frames, a.layout, b.layout, fitted, COARSE_TO_FINE[1:2])
    if correlation < RELATED:
        return None
    # When the camera moves, frames that share views are often a moment apart, which skews their geometry.
    # Most copies keep the whole picture, so that is worth trying too.
    whole, off = hypothesis._replace(geometry=fitted).uncropped(a.layout.picture, b.layout.picture)
    geometries = [whole] if off <= _SAME_GEOMETRY else [fitted, whole] if off <= _NEAR_GEOMETRY else [fitted]
    attempts: list[_Attempt] = []
    while geometries:
        geometry = geometries.pop(0)
        if attempt := _compare(a, b, geometry, hypothesis):
            attempts.append(attempt)
            alike = attempt.main.motion.alike
            if alike >= _SURE_MOTION:
                break
            if attempt.evidence.lined_up and alike < _POSSIBLE_MOTION:
                continue
            if len(attempts) < _MOST_GEOMETRIES and alike >= max(each.main.motion.alike for each in attempts):
                geometries += _better_geometries(a, b, geometry, attempt.evidence.alignment)
    best = min(attempts, key=lambda each: each.evidence.distance, default=None)
    return _look_closely(a, b, best) if best else None


def _better_geometries(a: FrameStore, b: FrameStore, tried: Geometry, found: Alignment) -> list[Geometry]:
    """Frames that are lined up in time give a better geometry, which may line them up better."""
    better = found.geometry
    if found.extent is not Extent.WHOLE and abs(a.duration - b.duration) <= COINCIDENT:
        # In a pan, a crop can pass for a delay. Videos of one length most likely run in step.
        times = np.array(slot_times(a.duration)[1::3])
        better = slide(a.frames(a.nearest(times)), b.frames(b.nearest(times)), a.layout, b.layout, better)
    return [] if np.allclose(better, tried, atol=_SAME_GEOMETRY / 2) else [better]


def _compare(a: FrameStore, b: FrameStore, geometry: Geometry, hypothesis: Hypothesis) -> _Attempt | None:
    canvas = Canvas.over(a.layout, b.layout, geometry, DESCRIPTOR_PIXELS)
    if canvas is None:
        return None
    descriptors = Descriptors(a, b, canvas)
    stretches = _stretches(a, b, descriptors, sampled_similarity(a, b, descriptors, hypothesis.anchors[0]))
    if not stretches:
        return None
    main = max(stretches, key=lambda stretch: stretch.seconds)
    segments = tuple(sorted(stretch.segment for stretch in stretches))
    extent = extent_of(segments, a.duration, b.duration)
    judged = [stretch.segment for stretch in stretches if stretch is main or stretch.convincing]
    motion, enough = main.motion, is_enough_for_a_copy(segments, judged, extent, a.duration, b.duration)
    settled = not enough or (motion.plain and not _POSSIBLE_MOTION <= motion.alike < _SURE_MOTION)
    chosen = main.track.likest(_MEASURED[not settled])
    frames = a.frames(chosen.rows), b.frames(chosen.columns)
    geometry, _ = refine(*frames, a.layout, b.layout, geometry, COARSE_TO_FINE[settled:2])
    seen = FrameComparisons.of(a, b, chosen, geometry, _MEASURED_PIXELS[not settled])
    if seen is None:
        return None
    measurements = seen.measurements(motion, main.track, main.segment, enough)
    odds = decision.odds("video", measurements)
    lost = seen.usual.lost + (extent is not Extent.WHOLE) / 2
    score, sound = decision.decide(odds, lost=lost), Sound.NONE
    if enough and odds.copy >= decision.WORTH_A_CLOSE_LOOK:
        sound = compare_sound(a.subject, b.subject, main.segment, still=not motion.plain)
    by_picture_alone = not motion.plain and not main.convincing
    if not enough or (by_picture_alone and (sound is Sound.DIFFERENT or extent is Extent.OVERLAP)):
        score = as_look_alike(score.distance)
    moments = _moments(a, b, stretches)
    alignment = Alignment(geometry, *seen.sides(), extent, segments, moments, sound, seen.differences())
    cells = seen.usual.cells() if by_picture_alone else (Cells(), Cells())
    # An intro or a card may be shared in one geometry, and the rest in another.
    lined_up = seen.usual.lined_up and main.seconds >= a.duration / 2
    mostly = is_mostly_shared(segments, a.duration, b.duration)
    return _Attempt(
        Evidence(alignment, *score, measurements, *cells, lined_up, mostly), main, odds, by_picture_alone
    )


def _look_closely(a: FrameStore, b: FrameStore, attempt: _Attempt) -> Evidence:
    """At large frames in colour, where the two may be the same, or only their pictures say that they are
    copies.
    """
    found, odds = attempt.evidence, attempt.odds
    alignment = found.alignment
    may_be_same = (
        odds.same >= 1.5 * decision.WORTH_A_CLOSE_LOOK
        and (alignment.extent, len(alignment.segments)) == (Extent.WHOLE, 1)
        and abs(alignment.segments[0].speed - 1) < _SAME_SPEED
        and alignment.sound is not Sound.DIFFERENT
    )
    if found.relation is Relation.VARIANT or not (may_be_same or attempt.by_picture_alone):
        return found
    closer: list[Evidence] = []
    for times in most_changed(a, b, attempt.main.track, alignment.geometry):
        closer.append(_compare_large_frames(a, b, alignment.geometry, *times))
        if closer[-1].relation is not Relation.SAME and not attempt.by_picture_alone:
            break
    if may_be_same and all(each.relation is Relation.SAME for each in closer):
        alignment = replace(alignment, a=Side(Rect(), Rect()), b=Side(Rect(), Rect()), differences=())
        distance = max(each.distance for each in closer)
        return replace(found, alignment=alignment, distance=distance, relation=Relation.SAME)
    differences = tuple(
        sorted((d for each in closer for d in each.alignment.differences), key=lambda d: d.a_time)
    )
    found = replace(found, alignment=replace(alignment, differences=differences or alignment.differences))
    if attempt.by_picture_alone and all(each.relation is Relation.VARIANT for each in closer):
        return replace(found, distance=min(each.distance for each in closer), relation=Relation.VARIANT)
    return found


def _compare_large_frames(
    a: FrameStore, b: FrameStore, geometry: Geometry, a_time: float, b_time: float
) -> Evidence:
    # Every frame of the video with fewer is in the other too.
    if (b.subject.facts.frame_rate or 0) < (a.subject.facts.frame_rate or 0):
        return _compare_large_frames(b, a, geometry.inverse(), b_time, a_time).swapped()
    ours = large_frame(a.subject, a_time)
    theirs = likest_frame(b.subject, b_time, ours.pixels, geometry)
    small = Picture(shrunk(ours.pixels), a.layout.picture), Picture(shrunk(theirs.pixels), b.layout.picture)
    found = compare_stills(*small, geometry, lambda: (ours.pixels, theirs.pixels), {Kind.VIDEO})
    if found is None:
        return Evidence(Alignment(geometry), UNRELATED, Relation.VARIANT)
    timed = (each._replace(a_time=ours.time, b_time=theirs.time) for each in found.alignment.differences)
    return replace(found, alignment=replace(found.alignment, differences=tuple(timed)))


def _stretches(
    a: FrameStore, b: FrameStore, descriptors: Descriptors, similarity: SimilarityMatrix
) -> list[_SharedSegment]:
    """The segments along the best line.

    If they move alike, others may lie along further lines: after a cut.
    """
    found: list[_SharedSegment] = []
    open_rows = np.ones(len(a.times), bool)
    for _ in range(_MOST_LINES):
        line = similarity.best_line(open_rows)
        if line is None:
            break
        track, new = similarity.track(line), []
        times = a.times[track.rows]
        for start, end in similarity.runs(track, line.overlap(a.duration, b.duration)):
            inside = (times >= start) & (times <= end) & ~np.isnan(track.similarity)
            if end - start >= min(_SHORTEST_SEGMENT, a.duration / 2) and inside.any():
                part = track.only(inside)
                if open_rows[part.rows].mean() > 0.5:
                    new.append(_SharedSegment(line.segment(start, end), part, descriptors.motion(part)))
        convincing = [stretch for stretch in new if stretch.convincing]
        if not convincing:
            return found or new
        found += convincing if found else new
        for stretch in new:
            open_rows &= (a.times < stretch.segment.a_start - COINCIDENT) | (
                a.times > stretch.segment.a_end + COINCIDENT
            )
    return found


def _moments(a: FrameStore, b: FrameStore, stretches: list[_SharedSegment]) -> tuple[Moment, ...]:
    ordered = sorted(stretches, key=lambda stretch: stretch.segment)
    track = Track(*map(np.concatenate, zip(*(stretch.track for stretch in ordered), strict=True)))
    track = track.likest(_FILM_STRIP)
    rows = np.column_stack(
        [a.times[track.rows], b.times[track.columns], np.clip(50 * (1 - track.similarity), 0, 100)]
    )
    return tuple(Moment(a_time, b_time, round(distance, 1)) for a_time, b_time, distance in rows.tolist())
