from hypothesis import given
from hypothesis import strategies as st

from tests.rows import add_content, add_pair
from twinsight.core.library import distribution
from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Verdict
from twinsight.core.review import verdicts

TENTHS = st.integers(0, 1000).map(lambda tenths: tenths / 10)


@given(st.lists(st.tuples(TENTHS | st.floats(0, 100), st.none() | st.sampled_from(Verdict)), max_size=8))
def test_counts_are_those_of_the_pairs_within_each_threshold(tmp_path_factory, rows):
    with Library(tmp_path_factory.mktemp("counts") / "library.sqlite") as library, library.transaction():
        first = add_content(library, "/first.jpg")
        for n, (distance, verdict) in enumerate(rows):
            key = add_pair(library, first, add_content(library, f"/{n}.jpg"), distance)
            if verdict:
                verdicts.give(library, [key], verdict)
        counted = distribution.load(library, Kind.PHOTO, Measure.DISTANCE)
    for threshold in [0, 100, *(round(distance, 1) for distance, _ in rows)]:
        inside = [verdict for distance, verdict in rows if distance <= threshold]
        assert counted.within(threshold) == len(inside)
        assert counted.within(threshold, Verdict.DISTINCT) == inside.count(Verdict.DISTINCT)
        assert counted.waiting(threshold) == inside.count(None)


def test_other_kinds_and_pairs_without_a_dhash_distance_are_not_counted(library):
    a, b, c, d = (add_content(library, f"/{name}.jpg") for name in "abcd")
    key = add_pair(library, a, b, dhash_distance=5)
    add_pair(library, a, c, dhash_distance=None)
    add_pair(library, a, d, dhash_distance=5, kind=Kind.VIDEO)
    counted = distribution.load(library, Kind.PHOTO, Measure.DHASH)
    assert (counted.within(4), counted.within(5), counted.within(64)) == (0, 1, 1)
    verdicts.give(library, [key], Verdict.DUPLICATE)
    assert distribution.relabelled(library, counted).waiting(5) == 0
