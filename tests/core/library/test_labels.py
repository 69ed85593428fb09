from hypothesis import given
from hypothesis import strategies as st

from tests.rows import add_content, add_pair
from twinsight.core.library import labels, pairs
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Verdict
from twinsight.core.review import verdicts


def test_a_verdict_keeps_the_distances_that_the_reviewer_saw(library):
    a, b = add_content(library, "/a.jpg"), add_content(library, "/b.jpg")
    key = add_pair(library, a, b, distance=4.5, dhash_distance=3)
    verdicts.give(library, [key], Verdict.DUPLICATE, "same")
    add_pair(library, a, b, distance=9.0)
    (pair,) = pairs.load(library, [key])
    assert (pair.distance, pair.label.distance, pair.label.dhash_distance) == (9.0, 4.5, 3)
    assert pair.label.note == "same"


STEP = st.tuples(st.sets(st.integers(0, 2), min_size=1), st.sampled_from(Verdict))


@given(st.lists(st.sampled_from(["undo", "redo"]) | STEP, max_size=20))
def test_undo_and_redo_walk_through_earlier_states(tmp_path_factory, moves):
    with Library(tmp_path_factory.mktemp("undo") / "library.sqlite") as library:
        first = add_content(library, "/first.jpg")
        keys = [add_pair(library, first, add_content(library, f"/{n}.jpg")) for n in range(3)]
        states, at = [{}], 0
        for move in moves:
            if move == "undo":
                assert bool(labels.undo(library)) == (at > 0)
                at = max(at - 1, 0)
            elif move == "redo":
                assert bool(labels.redo(library)) == (at < len(states) - 1)
                at = min(at + 1, len(states) - 1)
            else:
                chosen = [keys[n] for n in move[0]]
                verdicts.give(library, chosen, move[1])
                states[at + 1 :] = [states[at] | dict.fromkeys(chosen, move[1])]
                at += 1
            assert {label.key: label.verdict for label in labels.every(library)} == states[at]
