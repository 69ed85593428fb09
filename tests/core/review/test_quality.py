import pytest

from tests.rows import VIDEO, add_content, add_pair
from twinsight.core.library import pairs
from twinsight.core.model.alignment import Alignment, Geometry, Rect, Segment, Side, Sound
from twinsight.core.review import quality

FULL, MIDDLE = Rect(), Rect(0.1, 0.1, 0.9, 0.9)
ZOOMED = Geometry(1.25, 0, -0.125, 0, 1.25, -0.125)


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
