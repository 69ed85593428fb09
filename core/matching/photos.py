"""Comparing a photo with another, or with the frames of a video: align, measure, decide, and look closely."""

from collections.abc import Callable, Iterable, Set
from dataclasses import replace

import numpy as np

from twinsight.core.matching import decision
from twinsight.core.matching.align.canvas import Canvas
from twinsight.core.matching.align.descriptors import DESCRIPTOR_PIXELS, Descriptors
from twinsight.core.matching.align.frame_store import FrameStore
from twinsight.core.matching.align.hypotheses import Hypothesis
from twinsight.core.matching.align.pixels import large_photo, likest_frame, shrunk, small_photo
from twinsight.core.matching.align.refine import COARSE_TO_FINE, RELATED, refine
from twinsight.core.matching.align.stills import align_stills, trusted_layouts
from twinsight.core.matching.evidence import Evidence, as_look_alike
from twinsight.core.matching.filters import grey
from twinsight.core.matching.measure.capture import are_two_shots
from twinsight.core.matching.measure.pictures import Comparison, Picture
from twinsight.core.matching.network import Odds
from twinsight.core.matching.subject import Subject
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Alignment, Extent, Geometry, Moment, Segment
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Relation

# Canvas sizes in pixels. Finer tells smaller things apart, and takes longer in proportion. The largest is for
# pairs that may hold small print: pages, and whatever may be called the same.
_FIRST_LOOK, _CLOSE_LOOK, _SMALL_PRINT = 22_000, 160_000, 1_400_000
# Pictures that agree in less of their structure than this have nothing in common worth showing.
_LEAST_AGREEMENT = 0.1
# Searched on either side of the frame whose views match a photo's.
_FRAME_SECONDS = 5.0
# A photo is less like a video's nearest small frame than this only if it is not from that video.
_FRAME_SIMILARITY = 0.5


def compare_photos(a: Subject, b: Subject, guesses: Iterable[Hypothesis]) -> Evidence | None:
    ours, theirs = Picture(small_photo(a), a.signature.picture), Picture(small_photo(b), b.signature.picture)
    geometry = align_stills(grey(ours.pixels), grey(theirs.pixels), ours.layout, theirs.layout, guesses)
    if geometry is None:
        return None
    in_a, in_b = trusted_layouts(ours.layout, theirs.layout, geometry)
    ours, theirs = ours._replace(rect=in_a.picture), theirs._replace(rect=in_b.picture)
    found = compare_stills(ours, theirs, geometry, lambda: (large_photo(a), large_photo(b)))
    if found and found.relation is not Relation.VARIANT and are_two_shots(a, b):
        return replace(found, **as_look_alike(found.distance)._asdict())
    return found


def compare_with_frames(photo: Subject, video: Subject, guess: Hypothesis) -> Evidence | None:
    """Find the likest small frame, then the very frame among its neighbours."""
    still, store = FrameStore(photo), FrameStore(video, at=guess.anchors[0, 1])
    anchor = store.frames(store.nearest(guess.anchors[:1, 1]))
    geometry, correlation = refine(
        still.frames([0]), anchor, still.layout, store.layout, guess.geometry, COARSE_TO_FINE[:2]
    )
    canvas = Canvas.over(still.layout, store.layout, geometry, DESCRIPTOR_PIXELS)
    if canvas is None or correlation < RELATED:
        return None
    store.fill([(guess.anchors[0, 1] - _FRAME_SECONDS, guess.anchors[0, 1] + _FRAME_SECONDS)])
    similarity = np.nan_to_num(Descriptors(still, store, canvas).similarity().table[0])
    if similarity.max() < _FRAME_SIMILARITY:
        return None
    a = Picture(small_photo(photo), still.layout.picture)
    frame = likest_frame(video, float(store.times[similarity.argmax()]), a.pixels, geometry)
    b = Picture(shrunk(frame.pixels), store.layout.picture)
    geometry, correlation = refine(grey(a.pixels)[None], grey(b.pixels)[None], a.layout, b.layout, geometry)
    if correlation < RELATED:
        return None
    found = compare_stills(
        a, b, geometry, lambda: (large_photo(photo), frame.pixels), {Kind.PHOTO, Kind.VIDEO}
    )
    if found is None:
        return None
    alignment = replace(
        found.alignment,
        extent=Extent.A_IN_B,
        segments=(Segment(0, 0, frame.time, frame.time),),
        moments=(Moment(0, frame.time, found.distance),),
        differences=tuple(each._replace(b_time=frame.time) for each in found.alignment.differences),
    )
    return replace(found, alignment=alignment)


def compare_stills(
    a: Picture,
    b: Picture,
    geometry: Geometry,
    large: Callable[[], tuple[Pixels, Pixels]],
    kinds: Set[Kind] = frozenset({Kind.PHOTO}),
) -> Evidence | None:
    """The cascade. Only a pair that may be a copy is decoded again, by `large`.

    `kinds` are those of the two files. Frames of two videos always get the close look, and the network is
    told so: their compression smears detail that a photo's would keep.
    """
    seen = Comparison.of(a, b, geometry, _FIRST_LOOK, _LEAST_AGREEMENT)
    if seen is None:
        return None
    odds, may_be_same = decision.odds("first", seen.measurements), False
    videos = kinds == {Kind.VIDEO}
    small_print = videos or decision.needs_small_print(odds, seen.measurements)
    if videos or decision.needs_a_close_look(odds, small_print):
        seen = seen.closer(*large(), _SMALL_PRINT if small_print else _CLOSE_LOOK)
        seen.values["videos"] = float(videos)
        odds = decision.combined(odds, decision.odds("close", seen.measurements), small_print)
        may_be_same = len(kinds) == 1 and small_print and decision.shows_no_difference(seen.measurements)
    return _evidence(seen, odds, may_be_same)


def _evidence(seen: Comparison, odds: Odds, may_be_same: bool) -> Evidence:
    score = decision.decide(odds, may_be_same, seen.lost)
    if score.relation is Relation.SAME:
        return Evidence(Alignment(seen.geometry), *score, seen.measurements, lined_up=True)
    alignment = Alignment(seen.geometry, *seen.sides(), differences=tuple(seen.differences()))
    return Evidence(alignment, *score, seen.measurements, *seen.cells(), seen.lined_up)
