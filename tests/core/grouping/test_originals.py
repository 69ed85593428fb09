"""The stored `duplicate_of`."""

from pathlib import Path

from hypothesis import given
from hypothesis import strategies as st

from tests.rows import VIDEO, add_content, add_pair
from twinsight.core.grouping import originals
from twinsight.core.library import contents, keepers, labels, settings, stale
from twinsight.core.library.database import Library
from twinsight.core.library.stale import Stale
from twinsight.core.model.alignment import Alignment, Extent
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, PairKey, Threshold, Verdict
from twinsight.core.review import verdicts


def duplicates(library):
    originals.refresh(library)
    return dict(library.sql.execute("SELECT path, duplicate_of_path FROM duplicates WHERE duplicate_of"))


def test_copies_point_straight_at_the_earliest_file(library):
    a, b, c = add_content(library, "a", "a2"), add_content(library, "b"), add_content(library, "c")
    add_pair(library, a, b), add_pair(library, b, c), add_pair(library, a, c, distance=9)
    assert duplicates(library) == {"a2": "a", "b": "a", "c": "a"}
    contents.remove_file(library, Path("a"))
    assert duplicates(library) == {"b": "a2", "c": "a2"}
    contents.remove_file(library, Path("a2"))
    assert duplicates(library) == {"c": "b"}


def test_it_follows_the_threshold_and_a_verdict_overrides_either_way(library):
    a, b, c = (add_content(library, name) for name in "abc")
    near, far = add_pair(library, a, b, distance=10), add_pair(library, a, c, distance=30, dhash_distance=9)
    assert duplicates(library) == {"b": "a"}
    settings.set_threshold(library, Kind.PHOTO, Threshold(Measure.DISTANCE, 30))
    assert duplicates(library) == {"b": "a", "c": "a"}
    settings.set_threshold(library, Kind.PHOTO, Threshold(Measure.DHASH, 5))
    assert duplicates(library) == {"b": "a"}
    verdicts.give(library, [near], Verdict.DISTINCT)
    verdicts.give(library, [far], Verdict.DUPLICATE)
    assert duplicates(library) == {"c": "a"}
    labels.undo(library), labels.undo(library)
    assert duplicates(library) == {"b": "a"}


def test_a_file_names_one_that_it_matches_itself_and_its_twin_names_the_same(library):
    a, b, c = add_content(library, "a"), add_content(library, "b"), add_content(library, "c", "c2")
    add_pair(library, a, b), add_pair(library, b, c), add_pair(library, a, c, distance=35)
    assert duplicates(library) == {"b": "a", "c": "b", "c2": "b"}


def test_of_two_originals_that_a_file_matches_it_names_the_closer(library):
    a, b, c = (add_content(library, name) for name in "abc")
    add_pair(library, a, c, distance=15), add_pair(library, b, c, distance=1)
    assert duplicates(library) == {"c": "b"}
    verdicts.give(library, [PairKey(b, c)], Verdict.DISTINCT)
    assert duplicates(library) == {"c": "a"}


def test_the_keeper_is_the_original(library):
    a, b, c = add_content(library, "a"), add_content(library, "b", "b2"), add_content(library, "c")
    verdicts.give(library, [add_pair(library, a, b)], Verdict.DUPLICATE)
    add_pair(library, a, c)
    keepers.choose(library, b, Path("b2"))
    assert duplicates(library) == {"a": "b2", "b": "b2", "c": "b2"}


def test_a_film_is_never_the_duplicate_of_a_clip_even_when_confirmed(library):
    early, whole, late = (add_content(library, name, facts=VIDEO) for name in ("early", "film", "late"))
    keys = [
        add_pair(library, early, whole, kind=Kind.VIDEO, alignment=Alignment(extent=Extent.A_IN_B)),
        add_pair(library, whole, late, kind=Kind.VIDEO, alignment=Alignment(extent=Extent.B_IN_A)),
    ]
    assert duplicates(library) == {"late": "film"}
    verdicts.give(library, keys, Verdict.DUPLICATE)
    assert duplicates(library) == {"late": "film"}


ids = st.integers(1, 6)
changes = st.one_of(
    st.tuples(
        st.just("pair"),
        ids,
        ids,
        st.sampled_from([5, 15, 40]),
        st.sampled_from([*Extent, *[Extent.WHOLE] * 4]),
    ),
    st.tuples(st.just("label"), ids, ids, st.sampled_from(Verdict)),
    st.tuples(st.sampled_from(["keep", "remove", "add"]), ids, st.sampled_from("xy")),
    st.tuples(st.just("threshold"), st.sampled_from([10, 20, 50])),
    st.just(("undo",)),
)


@given(st.lists(st.tuples(changes, st.booleans()), min_size=10, max_size=40))
def test_keeping_up_gives_what_starting_afresh_would(tmp_path_factory, steps):
    with Library(tmp_path_factory.mktemp("library") / "library.sqlite") as library, library.unsynced():
        for number in range(1, 7):
            add_content(library, f"{number}x", facts=VIDEO)
        for change, look in steps:
            match change:
                case "pair", a, b, distance, extent if a != b:
                    add_pair(library, a, b, distance, 1, Kind.VIDEO, Alignment(extent=extent))
                case "label", a, b, verdict:
                    verdicts.give(library, [PairKey.of(a, b)], verdict)
                case "keep", content, name:
                    keepers.choose(library, content, Path(f"{content}{name}"))
                case "remove", content, name:
                    contents.remove_file(library, Path(f"{content}{name}"))
                case "add", content, name:
                    contents.add_file(library, content, Path(f"{content}{name}"), 1, 0)
                case "threshold", value:
                    settings.set_threshold(library, Kind.VIDEO, Threshold(Measure.DISTANCE, value))
                case ("undo",):
                    labels.undo(library)
            if look:
                originals.refresh(library)
        kept_up = duplicates(library)
        library.sql.execute("UPDATE files SET duplicate_of = NULL")
        stale.note(library, Stale.ORIGINAL, range(1, 7))
        assert duplicates(library) == kept_up
