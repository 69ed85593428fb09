"""Comparing a photo with another, or with the frames of a video."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import takewhile

import numpy as np

from twinsight.core.matching.align.canvas import Canvas, Layout
from twinsight.core.matching.align.descriptors import DESCRIPTOR_PIXELS, Descriptors
from twinsight.core.matching.align.frame_store import FrameStore, small_photo
from twinsight.core.matching.align.hypotheses import Hypothesis
from twinsight.core.matching.align.refine import COARSE_TO_FINE, RELATED, refine
from twinsight.core.matching.evidence import Evidence, distance_from
from twinsight.core.matching.filters import band, grey
from twinsight.core.matching.measure.pictures import Inspection
from twinsight.core.matching.subject import Subject
from twinsight.core.media.footage import SPACING
from twinsight.core.media.frames import Pixels
from twinsight.core.media.video import open_video
from twinsight.core.model.alignment import Alignment, Extent, Geometry, Moment, Rect, Segment
from twinsight.core.signature.signing import PHOTO_LONGEST

# Finer tells smaller subjects apart, and takes longer in proportion.
_INSPECT_PIXELS = 24_000
# Pictures that agree less than this have nothing in common worth showing.
_LEAST_AGREEMENT = 0.3
# Searched on either side of the frame whose views match a photo's.
_FRAME_SECONDS = 5.0
# A photo is less like a video's nearest small frame than this only if it is not from that video.
_FRAME_SIMILARITY = 0.5


def compare_photos(a: Subject, b: Subject, hypothesis: Hypothesis) -> Evidence | None:
    return _compare(
        small_photo(a), small_photo(b), a.signature.picture, b.signature.picture, hypothesis.geometry
    )


def compare_with_frames(photo: Subject, video: Subject, hypothesis: Hypothesis) -> Evidence | None:
    """Find the likest small frame, then the very frame among its neighbours."""
    still, store = FrameStore(photo), FrameStore(video, at=hypothesis.anchors[0, 1])
    anchor = store.frames(store.nearest(hypothesis.anchors[:1, 1]))
    geometry, correlation = refine(
        still.frames([0]), anchor, still.layout, store.layout, hypothesis.geometry, COARSE_TO_FINE[:2]
    )
    canvas = Canvas.over(still.layout, store.layout, geometry, DESCRIPTOR_PIXELS)
    if canvas is None or correlation < RELATED:
        return None
    store.fill([(hypothesis.anchors[0, 1] - _FRAME_SECONDS, hypothesis.anchors[0, 1] + _FRAME_SECONDS)])
    similarity = np.nan_to_num(Descriptors(still, store, canvas).similarity().table[0])
    if similarity.max() < _FRAME_SIMILARITY:
        return None
    near = float(store.times[similarity.argmax()])
    with open_video(video.source(), video.decoder) as opened:
        later = opened.frames(max(0.0, near - 2 * SPACING), PHOTO_LONGEST)
        frames = list(takewhile(lambda frame: frame.time <= near + 2 * SPACING, later)) or [
            opened.frame_at(near, PHOTO_LONGEST)
        ]
    pixels = small_photo(photo)
    frame = frames[_likest(canvas, pixels, [frame.pixels for frame in frames])]
    found = _compare(pixels, frame.pixels, still.layout.picture, store.layout.picture, geometry)
    if found is None:
        return None
    segment, moment = Segment(0, 0, frame.time, frame.time), Moment(0, frame.time, found.distance)
    alignment = replace(found.alignment, extent=Extent.A_IN_B, segments=(segment,), moments=(moment,))
    return replace(found, alignment=alignment)


def _likest(canvas: Canvas, photo: Pixels, frames: Sequence[Pixels]) -> int:
    wanted = band(grey(canvas.draw_a(photo[None])[0]))
    details = [band(grey(frame)) for frame in canvas.draw_b(np.array(frames))]
    return int(np.argmax([np.vdot(wanted, detail) / (np.linalg.norm(detail) + 1e-6) for detail in details]))


def _compare(a: Pixels, b: Pixels, picture_a: Rect, picture_b: Rect, geometry: Geometry) -> Evidence | None:
    layout_a, layout_b = Layout(a.shape[1], a.shape[0], picture_a), Layout(b.shape[1], b.shape[0], picture_b)
    geometry, correlation = refine(grey(a)[None], grey(b)[None], layout_a, layout_b, geometry)
    if correlation < RELATED:
        return None
    inspection = Inspection.of(a[None], b[None], layout_a, layout_b, geometry, _INSPECT_PIXELS)
    if inspection is None or inspection.agreement < _LEAST_AGREEMENT:
        return None
    distance = distance_from(
        *inspection.picture_doubts(), *inspection.framing_doubts(), 8 * (1 - correlation)
    )
    return Evidence(
        Alignment(geometry, *inspection.sides()), distance, *inspection.cells(), inspection.lined_up
    )
