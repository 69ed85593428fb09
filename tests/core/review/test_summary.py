import csv

import pytest

import twinsight as package
from tests.commands import twinsight
from tests.rows import add_content, add_pair
from twinsight.core.grouping import groups
from twinsight.core.library import distribution, labels, tally
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Relation, Verdict
from twinsight.core.review import verdicts


@pytest.fixture
def found(library):
    """One original with a pair of every relation, and a twin."""
    first = add_content(library, "/a.jpg", "/twin.jpg", size=1000)
    keys = {Relation.IDENTICAL: add_pair(library, first, first, 0)}
    for size, relation in enumerate((Relation.SAME, Relation.EDITED, Relation.VARIANT), 1):
        keys[relation] = add_pair(
            library, first, add_content(library, f"/{relation}.jpg", size=size), relation=relation
        )
    return keys


@pytest.fixture
def run(library):
    return lambda *words, **options: twinsight(*words, "--library", library.path, **options)


def test_the_summary_counts_each_file_and_its_space_once(library, found, run):
    add_pair(library, 2, 3, relation=Relation.EDITED)
    assert [tuple(row.values()) for row in run("summary").rows] == [
        ("identical", "1", "1000", "1", "1"),
        ("same", "1", "1", "1", "1"),
        ("edited", "1", "2", "2", "2"),
        ("variant", "1", "3", "1", "1"),
    ]


def test_identical_and_same_pairs_are_confirmed_as_one_step_and_nothing_else_is(library, found, run):
    assert "Review the edited ones" in run("confirm", "--relation", "edited", status=1).err
    assert run("confirm", "--relation", "same", "--reviewer", "Ann").out == "Confirmed 2 pairs.\n"
    given = {(label.key, label.verdict, label.reviewer, label.in_bulk) for label in labels.every(library)}
    assert given == {(found[r], "duplicate", "Ann", True) for r in (Relation.IDENTICAL, Relation.SAME)}
    with package.open(library.path) as opened:
        assert (opened.confirm(), opened.undo(), opened.labels()) == (0, 2, [])
        assert (opened.redo(), [row.in_bulk for row in opened.labels()]) == (2, [True, True])
        opened.undo()
        assert opened.confirm("identical") == 1


def test_bulk_confirmation_overrules_no_verdict_and_contradicts_none(library, run):
    a, b, c, d, e, f, g = (add_content(library, f"/{n}.jpg") for n in range(7))
    *_, unsure, free = (
        add_pair(library, *two, relation=Relation.SAME) for two in ((a, b), (b, c), (d, e), (f, g))
    )
    verdicts.give(library, [add_pair(library, a, c)], Verdict.DISTINCT)
    verdicts.give(library, [unsure], Verdict.UNSURE)
    run("confirm")
    assert [label.key for label in labels.every(library) if label.verdict is Verdict.DUPLICATE] == [free]
    assert not groups.load(library).disputed


def test_a_threshold_is_not_judged_by_pairs_that_nobody_looked_at(library, found, run):
    def counted():
        spread = distribution.load(library, Kind.PHOTO, Measure.DISTANCE)
        strata = tally.of_labels(library, Kind.PHOTO)
        return spread.within(100, Verdict.DUPLICATE), strata[Verdict.DUPLICATE].count.sum()

    run("confirm")
    assert counted() == (0, 0)
    verdicts.give(library, [found[Relation.SAME]], Verdict.DUPLICATE)
    assert counted() == (1, 1)


def test_the_mark_is_exported_and_imported(library, found, run, tmp_path):
    run("confirm")
    verdicts.give(library, [found[Relation.EDITED]], Verdict.DUPLICATE)
    run("export", table := tmp_path / "labels.csv")
    rows = csv.DictReader(table.read_text(encoding="utf-8-sig").splitlines())
    assert {row["relation"]: row["in_bulk"] for row in rows} == {
        "identical": "true",
        "same": "true",
        "edited": "false",
    }
    labels.undo(library), labels.undo(library)
    run("import-labels", table)
    assert [label.in_bulk for label in labels.every(library)] == [True, True, False]


def test_two_shots_of_a_burst_are_not_joined_through_a_small_copy_that_looks_like_both(library, run):
    one, other, small, a, b = (add_content(library, f"/{n}.jpg") for n in range(5))
    add_pair(library, one, other, relation=Relation.VARIANT)
    *_, plain = (
        add_pair(library, *two, relation=Relation.SAME) for two in ((one, small), (other, small), (a, b))
    )
    run("confirm")
    assert [label.key for label in labels.every(library)] == [plain]
