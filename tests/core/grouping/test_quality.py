import pytest

from tests.rows import VIDEO, add_content, add_pair
from twinsight.core.grouping import quality
from twinsight.core.library import contents, pairs
from twinsight.core.model.alignment import Alignment, Extent, Geometry, Rect, Segment, Side, Sound

FULL, MIDDLE = Rect(), Rect(0.1, 0.1, 0.9, 0.9)
BETWEEN_BARS = Rect(0, 0.125, 1, 0.875)
ZOOMED = Geometry(1.25, 0, -0.125, 0, 1.25, -0.125)


def toned(*means):
    return Side(FULL, FULL, tone=(*means, 40, 40, 40))


def better(library, alignment, first=None, second=None):
    a = add_content(library, "/a.mp4", facts=VIDEO, size=1000, **first or {})
    b = add_content(library, "/b.mp4", facts=VIDEO, size=9000, **second or {})
    return quality.better(*pairs.load(library, [add_pair(library, a, b, alignment=alignment)]))


@pytest.mark.parametrize(
    ("alignment", "first", "second", "reason"),
    [
        (Alignment(b=Side(FULL, FULL, marked=0.08)), {}, {}, "no logo or caption"),
        (Alignment(ZOOMED, a=Side(FULL, MIDDLE)), {}, {}, "uncropped"),
        (Alignment(b=Side(FULL, FULL, detail=0.5)), {}, {}, "sharper"),
        (
            Alignment(ZOOMED.inverse(), b=Side(MIDDLE, MIDDLE)),
            {},
            {"width": 800, "height": 450},
            "no added border",
        ),
        (Alignment(sound=Sound.ONLY_A), {"has_sound": True}, {"has_sound": True}, "has its sound"),
        (Alignment(segments=(Segment(1, 10, 0, 9),)), {}, {"duration": 9.0}, "more complete"),
        (Alignment(a=toned(90, 120, 60), b=toned(99, 99, 99)), {}, {}, "in colour"),
        (Alignment(), {"camera": "Pentax K-5"}, {}, "has camera data"),
        (None, {}, {"width": 320, "height": 180}, "higher resolution"),
        (None, {"width": 320, "height": 180}, {"damaged": True}, "undamaged"),
    ],
)
def test_the_better_copy_is_not_just_the_larger_file(library, alignment, first, second, reason):
    best = better(library, alignment, first, second)
    assert (best.content.path.name, best.reason) == ("a.mp4", reason)


def test_a_slowed_copy_is_not_more_complete(library):
    assert better(library, Alignment(segments=(Segment(0, 10, 0, 12.5),)), {}, {"duration": 12.5}) is None


@pytest.mark.parametrize(
    "edit", [Alignment(Geometry(-1, 0, 1)), Alignment(a=toned(90, 120, 60), b=toned(110, 140, 50))]
)
def test_a_larger_mirrored_or_tinted_copy_loses_to_what_most_copies_agree_on(library, edit):
    ids = [add_content(library, f"/{size}.jpg", size=size) for size in (200, 100, 300)]
    keys = [add_pair(library, *ids[:2]), *(add_pair(library, n, ids[2], alignment=edit) for n in ids[:2])]
    ranking = quality.ranked(list(contents.load(library, ids).values()), pairs.load(library, keys))
    assert ranking[0].content.size == 200


def test_repeated_frames_are_no_higher_frame_rate(library):
    assert better(library, Alignment(), {"frame_rate": 50.0}) is None


def test_a_picture_set_on_a_backdrop_is_not_a_crop_of_it(library):
    inset = Alignment(Geometry(2, 0, -0.5, 0, 2, -0.5), a=Side(FULL, Rect(0.25, 0.25, 0.75, 0.75)))
    best = better(library, inset, {"width": 1280, "height": 720})
    assert (best.content.path.name, best.reason) == ("b.mp4", "no added border")


@pytest.mark.parametrize(
    ("repost", "seconds", "best"),
    [
        (Side(FULL, BETWEEN_BARS, marked=0.02), 13.0, ("a.mp4", "no logo or caption")),
        (Side(Rect(0, 0.125, 1, 0.96), BETWEEN_BARS), 13.0, ("a.mp4", "no added border")),
        (Side(FULL, BETWEEN_BARS, marked=0.02), 60.0, ("b.mp4", "more complete, uncropped")),
    ],
)
def test_a_reposts_intro_and_bars_are_no_merits_but_a_marked_film_beats_its_clip(
    library, repost, seconds, best
):
    barred = Geometry(yy=0.75, y0=0.125)
    alignment = Alignment(barred, b=repost, extent=Extent.A_IN_B, segments=(Segment(0, 10, 3, 13),))
    found = better(library, alignment, second={"duration": seconds, "height": 480})
    assert (found.content.path.name, found.reason) == best
