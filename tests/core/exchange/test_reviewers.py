import csv
from collections import Counter

import pytest

import twinsight as python
from tests.commands import twinsight
from tests.core.exchange.test_export import read
from tests.rows import add_pair
from twinsight.core.library import labels

ANN, BO = "AAAAAXXXXX", "AAAXXAXXXX"
WORDS = {"A": "duplicate", "X": "distinct"}


@pytest.fixture
def run(library, add, tmp_path):
    """Runs a command on ten pairs that Ann has labelled, and Bo's table beside them."""
    with python.open(library.path) as session:
        session.reviewer = "Ann"
        for n, key in enumerate(ANN):
            add_pair(library, add(f"{n}a.jpg"), add(f"{n}b.jpg"))
            session.label(tmp_path / f"media/{n}a.jpg", tmp_path / f"media/{n}b.jpg", WORDS[key], f"=ann {n}")
    rows = (f"media/{n}a.jpg,media/{n}b.jpg,{WORDS[key]},bo {n}\n" for n, key in enumerate(BO))
    (tmp_path / "bo.csv").write_text("path_a,path_b,verdict,note\n" + "".join(rows))

    def command(*words):
        named = (tmp_path / word if "." in word else word for word in words)
        return twinsight(*named, "--library", library.path)

    command("import-labels", "bo.csv", "--reviewer", "Bo")
    return command


def exported(run, tmp_path, verdicts):
    run("export", "out.jsonl", "--verdicts", verdicts)
    return read(tmp_path / "out.jsonl")


def test_a_second_reviewers_table_is_kept_whole_beside_the_first(run, tmp_path):
    everyone = exported(run, tmp_path, "everyone")
    for name, keys in ("Ann", ANN), ("Bo", BO):
        assert [row["verdict"] for row in everyone if row["reviewer"] == name] == [WORDS[key] for key in keys]
    current = exported(run, tmp_path, "current")
    assert [row["verdict"] for row in current] == [WORDS[key] for key in ANN]
    assert current[3]["all_verdicts"] == "Ann: duplicate (=ann 3); Bo: distinct (bo 3)"
    assert Counter(row["agreement"] for row in exported(run, tmp_path, "settled")) == {"agreed": 7}


def test_kappa_is_of_the_first_verdicts_and_outlasts_their_settling(run, tmp_path):
    expected = {"reviewer_a": "Ann", "reviewer_b": "Bo", "pairs": "10", "agreed": "7", "kappa": "0.4"}
    assert run("agreement").rows == [expected | {"unsettled": "3"}]
    rows = [row | {"verdict": "duplicate"} for row in run("disagreements").rows]
    with (tmp_path / "settled.csv").open("w", newline="") as out:
        table = csv.DictWriter(out, rows[0])
        table.writeheader()
        table.writerows(rows)
    run("import-labels", "settled.csv", "--replace", "--reviewer", "Cy")
    assert run("import-labels", "bo.csv", "--reviewer", "bo").rows == []
    assert run("agreement").rows == [expected | {"unsettled": "0"}]
    settled = [row for row in exported(run, tmp_path, "settled") if row["agreement"] == "settled"]
    assert [(row["verdict"], row["reviewer"]) for row in settled] == [("duplicate", "Cy")] * 3


def test_undo_takes_back_an_import_and_redo_repeats_it(run, library, tmp_path):
    before = labels.every(library)
    run("import-labels", "bo.csv", "--reviewer", "Bo")
    assert len(labels.undo(library)) == 10
    assert (run("agreement").rows, labels.every(library)) == ([], before)
    labels.redo(library)
    assert (len(run("disagreements").rows), labels.every(library)) == (3, before)


def test_withdrawing_never_takes_another_reviewers_verdict(run, library):
    with python.open(library.path) as session:
        session.reviewer = "Ann"
        first = session.disagreements()[0]
        session.label(first.path_a, first.path_b, "unsure")
        assert len(session.disagreements()) == 2
        session.label(first.path_a, first.path_b, None)
        assert first in session.disagreements()
        session.undo(), session.undo()
        session.label(first.path_a, first.path_b, None)
        (left,) = (row for row in session.labels(verdicts="everyone") if row.path_a == first.path_a)
        assert (left.reviewer, left.verdict, left.note) == ("Bo", "distinct", "bo 3")
        assert left in session.labels()


def test_everyones_verdicts_move_to_another_library_with_their_disagreements(run, library, tmp_path):
    run("export", "all.csv", "--verdicts", "everyone")
    agreement = run("agreement").rows
    while labels.undo(library):
        pass
    run("import-labels", "all.csv")
    assert run("agreement").rows == agreement
    assert len(labels.every(library)) == 7
    assert "3 left out: reviewers still disagree" in run("export", "out.csv").err
