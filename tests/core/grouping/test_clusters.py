from datetime import datetime
from itertools import combinations, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.rows import add_content, add_pair
from twinsight.core.grouping import clusters, groups
from twinsight.core.library import labels
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Relation, Verdict
from twinsight.core.review import verdicts


@pytest.fixture
def five(library):
    ids = [add_content(library, f"/{n}.jpg", size=100 - n) for n in range(5)]
    for a, b in combinations(ids, 2):
        add_pair(library, a, b, distance=b - a)
    add_pair(library, ids[0], add_content(library, "/far.jpg"), distance=60)
    return ids


def parts(part_of):
    return sorted(sorted(n for n in part_of if part_of[n] == part) for part in set(part_of.values()))


def test_a_cluster_is_confirmed_with_the_fewest_labels_in_one_undo_step(library, five):
    assert clusters.waiting(library, groups.load(library)) == [tuple(five)]
    verdicts.confirm_cluster(library, {1: 0, 2: 0, 3: 1, 4: 0, 5: 0})
    assert sorted(label.verdict for label in labels.every(library)) == ["distinct", *["duplicate"] * 3]
    known = groups.load(library)
    assert (known.members, known.inferred(PairKey(3, 5))) == ({1: (1, 2, 4, 5)}, Verdict.DISTINCT)
    assert clusters.waiting(library, known) == []
    labels.undo(library)
    assert labels.every(library) == []


def test_a_file_already_rejected_starts_ticked_out_and_can_be_ticked_in(library, five):
    verdicts.give(library, [PairKey(1, 5)], Verdict.DISTINCT)
    assert parts(clusters.describe(library, five).proposed) == [[1, 2, 3, 4], [5]]
    verdicts.confirm_cluster(library, dict.fromkeys(five, 0))
    known = groups.load(library)
    assert (known.members, known.disputed) == ({1: tuple(five)}, set())


def test_a_chain_of_look_alikes_is_not_offered_as_one_cluster(library):
    slides = [add_content(library, f"/{n}.jpg") for n in range(8)]
    for a, b in pairwise(slides):
        add_pair(library, a, b)
    assert clusters.waiting(library, groups.load(library)) == [(1, 2, 3), (4, 5), (6, 7)]


def test_shots_of_a_burst_and_variants_never_start_as_duplicates_but_a_copy_of_one_does(library):
    times = (datetime(2020, 1, 1, 12, 0, second).isoformat() for second in (1, 2))
    first, second = (add_content(library, f"/{time}.jpg", camera="Box", taken=time) for time in times)
    sent, other = add_content(library, "/sent.jpg"), add_content(library, "/other.jpg")
    for a, b, distance in (first, second, 4), (second, sent, 1), (first, sent, 5):
        add_pair(library, a, b, distance, relation=Relation.SAME)
    add_pair(library, first, other, relation=Relation.VARIANT)
    assert parts(clusters.describe(library, [1, 2, 3, 4]).proposed) == [[first], [second, sent], [other]]


@given(st.lists(st.lists(st.integers(0, 3), min_size=5, max_size=5), min_size=1, max_size=3))
def test_however_a_cluster_is_split_and_split_again_its_groups_are_the_parts(tmp_path_factory, splits):
    with Library(tmp_path_factory.mktemp("split") / "library.sqlite") as library:
        library.sql.execute("PRAGMA synchronous = OFF")
        ids = [add_content(library, f"/{n}.jpg") for n in range(5)]
        for a, b in combinations(ids, 2):
            add_pair(library, a, b, distance=b - a)
        for split in splits:
            verdicts.confirm_cluster(library, wanted := dict(zip(ids, split, strict=True)))
            known = groups.load(library)
            assert parts({n: known.group_of(n) for n in ids}) == parts(wanted)
            assert (known.disputed, clusters.waiting(library, known)) == (set(), [])
