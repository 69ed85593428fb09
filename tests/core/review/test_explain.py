from dataclasses import replace
from pathlib import Path

import pytest

from tests.rows import PHOTO, VIDEO
from twinsight.core.model.alignment import Alignment, Extent, Geometry, Rect, Segment, Side, Sound
from twinsight.core.model.files import Content
from twinsight.core.model.pairs import Pair
from twinsight.core.review.explain import explain

SQUARE = replace(PHOTO, width=500, height=500)
INSET = Rect(0.25, 0.25, 0.75, 0.75)


def pair(alignment, a=VIDEO, b=VIDEO):
    one, other = (Content(n, "", None, 1, facts, Path("x"), ()) for n, facts in enumerate((a, b)))
    return Pair(one, other, a.kind, 5.0, None, alignment, 1, None)


@pytest.mark.parametrize(
    ("alignment", "a", "b", "sentence"),
    [
        (None, PHOTO, PHOTO, "The two could not be lined up."),
        (Alignment(), PHOTO, SQUARE, "B is a copy of A, stretched."),
        (
            Alignment(Geometry(0.999, -0.052, 0, 0.052, 0.999, 0)),
            SQUARE,
            SQUARE,
            "B is a copy of A, tilted 3°.",
        ),
        (
            Alignment(Geometry(2, 0, -0.5, 0, 2, -0.5), Side(INSET, INSET, marked=0.1)),
            PHOTO,
            PHOTO,
            "A is a copy of B, set in a border or backdrop and overlaid with a logo or caption.",
        ),
        (
            Alignment(Geometry(-1, 0, 1), extent=Extent.B_IN_A, segments=(Segment(12, 53, 0, 41),)),
            VIDEO,
            VIDEO,
            "B is a clip of A, from 0:12 to 0:53, mirrored.",
        ),
        (
            Alignment(extent=Extent.A_IN_B, segments=(Segment(0, 8, 70, 80),), sound=Sound.ONLY_B),
            VIDEO,
            VIDEO,
            "A is a clip of B, from 1:10 to 1:20, played at 1.25× speed. Only B has sound.",
        ),
        (
            Alignment(segments=(Segment(0, 10, 2, 12),), sound=Sound.DIFFERENT),
            VIDEO,
            VIDEO,
            "B is a copy of A, starting 2.0 s later. The sound differs.",
        ),
        (
            Alignment(extent=Extent.OVERLAP, segments=(Segment(5, 10, 0, 5), Segment(20, 30, 9, 19))),
            VIDEO,
            VIDEO,
            "B shares 0:15 with A in 2 pieces, from 0:05 in A.",
        ),
        (
            Alignment(extent=Extent.A_IN_B, segments=(Segment(0, 0, 7, 7),)),
            replace(PHOTO, height=360),
            VIDEO,
            "A is the frame of B at 0:07.",
        ),
    ],
)
def test_the_sentence_says_how_the_two_line_up(alignment, a, b, sentence):
    assert explain(pair(alignment, a, b)) == sentence
