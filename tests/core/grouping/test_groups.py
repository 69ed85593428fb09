from itertools import combinations

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rows import PHOTO, VIDEO, add_content, add_pair
from twinsight.core.grouping import groups
from twinsight.core.grouping.groups import Contradiction
from twinsight.core.library import labels
from twinsight.core.library.database import Library
from twinsight.core.model.alignment import Alignment, Extent
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review import verdicts

CLIP = Alignment(extent=Extent.B_IN_A)


@pytest.fixture
def trio(library):
    a, b, c = (add_content(library, f"/{name}.jpg") for name in "abc")
    return add_pair(library, a, b), add_pair(library, b, c), add_pair(library, a, c)


@pytest.mark.parametrize("verdict", [Verdict.DUPLICATE, Verdict.DISTINCT])
def test_a_verdict_passes_to_a_copy_and_goes_when_its_reason_is_undone(library, trio, verdict):
    ab, bc, ac = trio
    verdicts.give(library, [ab], Verdict.DUPLICATE)
    verdicts.give(library, [bc], verdict)
    assert groups.inferred(library) == {ac: verdict}
    assert [label.key for label in labels.every(library)] == [ab, bc]
    labels.undo(library)
    assert groups.inferred(library) == {}


def test_two_clips_of_one_compilation_are_not_copies_of_each_other(library):
    whole, one, other = (add_content(library, f"/{n}.mp4", facts=VIDEO) for n in range(3))
    parts = [add_pair(library, whole, clip, kind=Kind.VIDEO, alignment=CLIP) for clip in (one, other)]
    add_pair(library, one, other, kind=Kind.VIDEO)
    verdicts.give(library, parts, Verdict.DUPLICATE)
    assert groups.inferred(library) == {}
    assert groups.load(library).members == {}


@pytest.mark.parametrize(
    ("first", "second", "changes", "joined"),
    [
        (PHOTO, PHOTO, {}, True),
        (VIDEO, VIDEO, {"duration": 10.1}, True),
        (VIDEO, VIDEO, {"duration": 6.0}, False),
        (VIDEO, VIDEO, {"duration": None}, False),
        (VIDEO, PHOTO, {}, False),
    ],
)
def test_files_never_lined_up_are_a_group_only_when_neither_can_be_a_part(
    library, first, second, changes, joined
):
    key = PairKey(
        add_content(library, "/a", facts=first), add_content(library, "/b", facts=second, **changes)
    )
    verdicts.give(library, [key], Verdict.DUPLICATE)
    assert bool(groups.load(library).members) == joined


def test_a_contradiction_names_its_labels_and_nothing_is_inferred_from_it(library, trio):
    ab, bc, ac = trio
    d = add_content(library, "/d.jpg")
    cd, _ = add_pair(library, ac.b, d), add_pair(library, ac.a, d)
    verdicts.give(library, [ab, bc, cd], Verdict.DUPLICATE)
    verdicts.give(library, [ac], Verdict.DISTINCT)
    assert groups.load(library).contradictions(d) == [Contradiction(ac, (ab, bc))]
    assert groups.inferred(library) == {}


def test_a_clip_of_one_copy_that_is_distinct_from_the_other_is_a_contradiction(library, trio):
    ab, bc, ac = trio
    add_pair(library, *bc, alignment=CLIP)
    verdicts.give(library, [ab, bc], Verdict.DUPLICATE)
    verdicts.give(library, [ac], Verdict.DISTINCT)
    assert groups.load(library).contradictions(ab.a) == [Contradiction(ac, (ab, bc))]


KEYS = [PairKey(*ends) for ends in combinations(range(1, 8), 2)]
LIKELY = st.sampled_from([Verdict.DUPLICATE, Verdict.DUPLICATE, Verdict.DISTINCT, Verdict.UNSURE])
MOVE = st.none() | st.tuples(st.sampled_from(KEYS), LIKELY) | st.tuples(st.sampled_from(KEYS), LIKELY)


@given(st.sets(st.sampled_from(KEYS)), st.lists(MOVE, min_size=8, max_size=20))
def test_following_each_verdict_gives_the_same_as_starting_afresh(tmp_path_factory, parts, moves):
    with Library(tmp_path_factory.mktemp("groups") / "library.sqlite") as library, library.transaction():
        for n in range(7):
            add_content(library, f"/{n}.mp4", facts=VIDEO)
        for key in KEYS:
            add_pair(library, *key, kind=Kind.VIDEO, alignment=CLIP if key in parts else Alignment())
        followed = {}
        for move in moves:
            if move:
                verdicts.give(library, [move[0]], move[1])
            followed |= groups.inferred_around(library, [move[0]] if move else labels.undo(library))
            assert {key: verdict for key, verdict in followed.items() if verdict} == groups.inferred(library)
