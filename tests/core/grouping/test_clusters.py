from itertools import combinations, pairwise

import pytest

from tests.rows import add_content, add_pair
from twinsight.core.grouping import clusters, groups
from twinsight.core.library import labels
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review import verdicts


@pytest.fixture
def five(library):
    ids = [add_content(library, f"/{n}.jpg", size=100 - n) for n in range(5)]
    for a, b in combinations(ids, 2):
        add_pair(library, a, b, distance=b - a)
    add_pair(library, ids[0], add_content(library, "/far.jpg"), distance=60)
    return ids


def test_a_cluster_is_confirmed_with_the_fewest_labels_in_one_undo_step(library, five):
    assert clusters.waiting(library, groups.load(library)) == [tuple(five)]
    verdicts.confirm_cluster(library, [1, 2, 4, 5], [3])
    assert sorted(label.verdict for label in labels.every(library)) == ["distinct", *["duplicate"] * 3]
    known = groups.load(library)
    assert (known.members, known.inferred(PairKey(3, 5))) == ({1: (1, 2, 4, 5)}, Verdict.DISTINCT)
    assert clusters.waiting(library, known) == []
    labels.undo(library)
    assert labels.every(library) == []


def test_a_file_already_rejected_starts_ticked_out_and_can_be_ticked_in(library, five):
    verdicts.give(library, [PairKey(1, 5)], Verdict.DISTINCT)
    assert clusters.describe(library, five).odd == {5}
    verdicts.confirm_cluster(library, five, [])
    known = groups.load(library)
    assert (known.members, known.disputed) == ({1: tuple(five)}, set())


def test_a_chain_of_look_alikes_is_not_offered_as_one_cluster(library):
    slides = [add_content(library, f"/{n}.jpg") for n in range(8)]
    for a, b in pairwise(slides):
        add_pair(library, a, b)
    assert clusters.waiting(library, groups.load(library)) == [(1, 2, 3), (4, 5), (6, 7)]
