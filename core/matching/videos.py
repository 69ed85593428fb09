"""Comparing two videos.

Motion is the best evidence: another take from the same camera has the same picture, but never moves the
same way. Where nothing moves, the pictures are inspected as photos are, and the sound decides.
"""

from dataclasses import dataclass

import numpy as np

from twinsight.core.matching.align.canvas import Canvas
from twinsight.core.matching.align.descriptors import DESCRIPTOR_PIXELS, Descriptors, Motion
from twinsight.core.matching.align.frame_store import FrameStore
from twinsight.core.matching.align.hypotheses import Hypothesis
from twinsight.core.matching.align.refine import COARSE_TO_FINE, RELATED, refine, slide
from twinsight.core.matching.align.sampling import sampled_similarity
from twinsight.core.matching.align.temporal import COINCIDENT, SimilarityMatrix, Track
from twinsight.core.matching.evidence import DOUBTFUL, LOOK_ALIKE, Cells, Evidence, distance_from, rising
from twinsight.core.matching.measure.audio import compare_sound
from twinsight.core.matching.measure.overlap import extent_of, overlap_doubt
from twinsight.core.matching.measure.pictures import Inspection, foreign_doubt
from twinsight.core.matching.subject import Subject
from twinsight.core.model.alignment import Alignment, Extent, Geometry, Moment, Segment, Sound
from twinsight.core.signature.hashes import slot_times

# Two geometries are the same, or could be confused, when no corner moves by more than this share of the
# picture.
_SAME_GEOMETRY, _NEAR_GEOMETRY = 0.02, 0.2
_MOST_GEOMETRIES = 4
_MOST_LINES = 6
_SHORTEST_SEGMENT = 1.5
# Motion that correlates this well is the same for certain, and less than this is another take's.
_SURE_MOTION, _DOUBTFUL_MOTION = 0.95, 0.86
# Fast motion at another frame rate falls below that. Down to this, frames that match closely make up for it.
_POSSIBLE_MOTION = 0.65
# Slight motion, such as a face in a studio, is mixed with more noise.
_POSSIBLE_SLIGHT_MOTION = 0.25
# Frames of the main segment that are inspected closely, when its motion has settled the matter and when not.
_INSPECTED = 2, 5
_INSPECT_PIXELS = 8000, 12_000
_FILM_STRIP = 8


@dataclass(frozen=True, slots=True, eq=False)
class _Stretch:
    segment: Segment
    track: Track
    motion: Motion

    @property
    def seconds(self) -> float:
        return self.segment.a_end - self.segment.a_start

    @property
    def convincing(self) -> bool:
        return self.motion.any and self.motion.alike >= _DOUBTFUL_MOTION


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
    found: list[tuple[Evidence, Motion]] = []
    while geometries:
        geometry = geometries.pop(0)
        if result := _compare(a, b, geometry, hypothesis):
            found.append(result)
            evidence, motion = result
            if motion.alike >= _SURE_MOTION:
                break
            if evidence.lined_up and motion.alike < _POSSIBLE_MOTION:
                continue
            if len(found) < _MOST_GEOMETRIES and motion.alike >= max(other.alike for _, other in found):
                geometries += _second_thoughts(a, b, geometry, evidence.alignment)
    return min((evidence for evidence, _ in found), key=lambda evidence: evidence.distance, default=None)


def _second_thoughts(a: FrameStore, b: FrameStore, tried: Geometry, found: Alignment) -> list[Geometry]:
    """Frames that are lined up in time give a better geometry, which may line them up better."""
    better = found.geometry
    if found.extent is not Extent.WHOLE and abs(a.duration - b.duration) <= COINCIDENT:
        # In a pan, a crop can pass for a delay. Videos of one length most likely run in step.
        times = np.array(slot_times(a.duration)[1::3])
        better = slide(a.frames(a.nearest(times)), b.frames(b.nearest(times)), a.layout, b.layout, better)
    return [] if np.allclose(better, tried, atol=_SAME_GEOMETRY / 2) else [better]


def _compare(
    a: FrameStore, b: FrameStore, geometry: Geometry, hypothesis: Hypothesis
) -> tuple[Evidence, Motion] | None:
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
    motion, too_short = main.motion, overlap_doubt(segments, judged, extent, a.duration, b.duration)
    settled = too_short > DOUBTFUL or (motion.plain and not _POSSIBLE_MOTION <= motion.alike < _SURE_MOTION)
    chosen = main.track.likest(_INSPECTED[not settled])
    frames = a.frames(chosen.rows), b.frames(chosen.columns)
    geometry, _ = refine(*frames, a.layout, b.layout, geometry, COARSE_TO_FINE[settled:2])
    inspection = Inspection.of(*frames, a.layout, b.layout, geometry, _INSPECT_PIXELS[not settled])
    if inspection is None:
        return None
    doubt, by_motion = _doubt(motion, inspection)
    doubts = [doubt, too_short, *inspection.framing_doubts()]
    sound = Sound.NONE
    if max(doubt, too_short) < LOOK_ALIKE:
        sound = compare_sound(a.subject, b.subject, main.segment, still=not motion.plain)
    if not by_motion and not motion.plain and (sound is Sound.DIFFERENT or extent is Extent.OVERLAP):
        doubts.append(LOOK_ALIKE)
    alignment = Alignment(geometry, *inspection.sides(), extent, segments, _moments(a, b, stretches), sound)
    cells = (Cells(), Cells()) if by_motion or motion.plain else inspection.cells()
    # An intro or a card may be shared in one geometry, and the rest in another.
    lined_up = inspection.lined_up and main.seconds >= a.duration / 2
    return Evidence(alignment, distance_from(*doubts), *cells, lined_up), motion


def _doubt(motion: Motion, inspection: Inspection) -> tuple[float, bool]:
    """How far the main segment is from a copy, and whether its motion settled that."""
    by_picture = distance_from(*inspection.picture_doubts())
    if not motion.any:
        return by_picture, False
    by_motion = min(80.0, rising(1 - motion.alike, 1 - _DOUBTFUL_MOTION, 0.8))
    if motion.alike < _SURE_MOTION or not motion.plain:
        # What moves may be only a shared backdrop or ticker, around different subjects.
        foreign = sorted(found.foreign for found in inspection.found)
        by_motion = max(by_motion, 0.9 * foreign_doubt(foreign[len(foreign) // 3]))
    least = _POSSIBLE_MOTION if motion.plain else _POSSIBLE_SLIGHT_MOTION
    by_picture = max(by_picture, rising(1 - motion.alike, 1 - least, 0.5 if motion.plain else 2))
    return min(by_motion, by_picture), by_motion < DOUBTFUL


def _stretches(
    a: FrameStore, b: FrameStore, descriptors: Descriptors, similarity: SimilarityMatrix
) -> list[_Stretch]:
    """The segments along the best line.

    If they move alike, others may lie along further lines: after a cut.
    """
    found: list[_Stretch] = []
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
                    new.append(_Stretch(line.segment(start, end), part, descriptors.motion(part)))
        convincing = [stretch for stretch in new if stretch.convincing]
        if not convincing:
            return found or new
        found += convincing if found else new
        for stretch in new:
            open_rows &= (a.times < stretch.segment.a_start - COINCIDENT) | (
                a.times > stretch.segment.a_end + COINCIDENT
            )
    return found


def _moments(a: FrameStore, b: FrameStore, stretches: list[_Stretch]) -> tuple[Moment, ...]:
    ordered = sorted(stretches, key=lambda stretch: stretch.segment)
    track = Track(*map(np.concatenate, zip(*(stretch.track for stretch in ordered), strict=True)))
    track = track.likest(_FILM_STRIP)
    rows = np.column_stack(
        [a.times[track.rows], b.times[track.columns], np.clip(50 * (1 - track.similarity), 0, 100)]
    )
    return tuple(Moment(a_time, b_time, round(distance, 1)) for a_time, b_time, distance in rows.tolist())
