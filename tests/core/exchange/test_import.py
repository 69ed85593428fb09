import shutil

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.commands import twinsight
from tests.core.exchange.conftest import index
from tests.rows import add_pair
from twinsight.core.exchange import escaping
from twinsight.core.library import labels, pairs
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review.verdicts import give

CLEAN = "path_a,path_b,verdict\nmedia/a.jpg,media/b.jpg,duplicate\nmedia/a.jpg,media/é.jpg,distinct\n"
LABELS = {(1, 2): Verdict.DUPLICATE, (1, 3): Verdict.DISTINCT}


def verdicts(library):
    return {label.key: label.verdict for label in labels.every(library)}


@pytest.fixture
def bring(library, add, tmp_path):
    """Imports a table into a library of three photos, of which the first two are candidates."""
    add_pair(library, add("a.jpg"), add("b.jpg"))
    add("é.jpg")

    def run(text, *options, name="table.csv", status=0):
        (tmp_path / name).write_bytes(text if isinstance(text, bytes) else text.encode())
        return twinsight("import-labels", tmp_path / name, *options, "--library", library.path, status=status)

    return run


SAVED = {
    "clean": CLEAN,
    "semicolons": CLEAN.replace(",", ";"),
    "tabs in UTF-16": CLEAN.replace(",", "\t").encode("utf-16"),
    "byte-order mark and CRLF": "\ufeff" + CLEAN.replace("\n", "\r\n"),
    "letter case": CLEAN.replace("path_", "Path ").replace("duplicate", "DUPLICATE"),
    "stray spaces": CLEAN.replace(",", " , ").replace("distinct", '"distinct" '),
    "empty rows": CLEAN.replace("\n", "\n\n,,\n"),
    "a title": "sep=,\nLabels; May\n\n" + CLEAN,
    "yes and no": CLEAN.replace("duplicate", "Yes").replace("distinct", "no"),
    "one and zero": CLEAN.replace("duplicate", "1").replace("distinct", "0"),
    "backslashes and a loose accent": CLEAN.replace("/", "\\").replace("é", "e\u0301"),
    "a code fence": f"```csv\n{CLEAN}```\n",
    "wide letters and a full stop": CLEAN.replace("duplicate", "ｙｅｓ."),
    "two tables joined": CLEAN + CLEAN,
    "a row not judged yet": CLEAN + "media/b.jpg,media/é.jpg,\n",
}


@pytest.mark.parametrize("form", SAVED)
def test_a_table_as_people_save_it_reads_as_the_clean_one(bring, library, form):
    bring(SAVED[form])
    assert verdicts(library) == LABELS


@pytest.mark.parametrize(
    "time", ["2025-03-04T11:00+01:00", "04.03.2025 10:00", "2025/03/04 10:00", "4 Mar 2025 10:00"]
)
def test_a_time_is_read_in_any_clear_spelling(bring, library, time):
    bring(
        f'[{{"Path A": "media/a.jpg", "pathB": "media/b.jpg", "verdict": true, "time": "{time}"}}]',
        name="t.json",
    )
    assert labels.every(library)[0].time.isoformat() == "2025-03-04T10:00:00+00:00"


@pytest.mark.parametrize("time", ["03/04/2025", "12", "45720.4"])
def test_an_unclear_time_is_not_guessed(bring, time):
    assert (
        "is unclear" in bring(f"path_a,path_b,verdict,time\nmedia/a.jpg,media/b.jpg,1,{time}", status=1).err
    )


def test_a_windows_code_page_is_refused_until_it_is_named(bring, library):
    assert "line 3: this is not UTF-8" in bring(CLEAN.encode("cp1252"), status=1).err
    bring(CLEAN.encode("cp1252"), "--encoding", "windows-1252")
    assert verdicts(library) == LABELS


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("media/b.jpg,media/é.jpg,perhaps", "“perhaps” is not a verdict"),
        ("media/b.jpg,media/z.jpg,yes", "media/z.jpg is not in the library"),
        ("media/b.jpg,,yes", "it does not name two files"),
        ("media/b.jpg,media/b.jpg,yes", "it names the same file twice"),
        ("media/b.jpg,media/é.jpg,yes,really", "4 cells under 3 headings"),
        ('media/b.jpg,media/é.jpg,"yes\nmore,rows,here', "a quotation mark opens here"),
    ],
)
def test_a_bad_row_is_named_by_line_and_nothing_is_imported(bring, library, row, cause):
    assert f"table.csv, line 4: {cause}" in bring(CLEAN + row, status=1).err
    assert verdicts(library) == {}


def test_rows_for_missing_files_can_be_passed_over(bring, library):
    assert "1 for files that are not" in bring(CLEAN + "x.jpg,y.jpg,yes", "--skip-missing").err
    assert verdicts(library) == LABELS


def test_an_import_is_one_undo_step_and_a_second_changes_nothing(bring, library):
    bring(CLEAN)
    assert "0 new labels, 2 already there" in bring(CLEAN).err
    assert len(labels.undo(library)) == 2
    assert (verdicts(library), labels.undo(library)) == ({}, [])


def test_a_labelled_pair_that_was_no_candidate_can_be_reviewed(bring, library):
    bring(CLEAN)
    (pair,) = pairs.load(library, [PairKey(1, 3)])
    assert (pair.label.verdict, pair.matcher_version) == (Verdict.DISTINCT, 0)


def test_a_disagreement_is_shown_and_overwritten_only_on_request(bring, library):
    give(library, [PairKey(1, 2)], Verdict.DISTINCT)
    (shown,) = bring(CLEAN).rows
    assert (shown["line"], shown["verdict"], shown["other_verdict"]) == ("2", "duplicate", "distinct")
    assert verdicts(library)[1, 2] is Verdict.DISTINCT
    bring(CLEAN, "--replace")
    assert verdicts(library) == LABELS


def test_two_rows_that_disagree_are_both_left_to_a_person(bring, library):
    (shown,) = bring(CLEAN + "media/b.jpg,media/a.jpg,no").rows
    assert (shown["line"], shown["other_line"]) == ("4", "2")
    assert verdicts(library) == {(1, 3): Verdict.DISTINCT}


@pytest.mark.parametrize("name", ["out.csv", "out.jsonl", "out.parquet"])
def test_an_export_gives_the_same_labels_in_another_library_of_renamed_files(library, add, tmp_path, name):
    filler = bytes(200_000)
    # The first two differ only where the fingerprint does not look.
    a, b, c = (add(f"{n}.jpg", data=filler + bytes([n]) + filler * (2 + n // 2)) for n in range(3))
    give(library, [add_pair(library, a, b)], Verdict.DUPLICATE, '=cmd|"x",\nnext line')
    give(library, [add_pair(library, b, c)], Verdict.DISTINCT, "'-quoted")
    add_pair(library, a, c)
    twinsight("export", tmp_path / name, "--inferred", "--library", library.path)
    with Library(tmp_path / "other.sqlite") as other:
        for n in (2, 1, 0):
            index(other, shutil.move(tmp_path / "media" / f"{n}.jpg", tmp_path / f"moved {n}.jpg"))
        twinsight("import-labels", tmp_path / name, "--library", other.path)
        there, here = labels.every(other), labels.every(library)
    assert [label.key for label in there] == [(2, 3), (1, 2)]
    assert [(x.verdict, x.reviewer, x.time, x.note) for x in there] == [
        (x.verdict, x.reviewer, x.time, x.note) for x in here
    ]


def test_a_label_does_not_pass_to_other_bytes_at_the_same_path(library, add, tmp_path):
    give(library, [add_pair(library, add("a.jpg"), add("b.jpg"))], Verdict.DUPLICATE)
    twinsight("export", tmp_path / "out.csv", "--library", library.path)
    (tmp_path / "media" / "b.jpg").write_bytes(b"edited")
    with Library(tmp_path / "other.sqlite") as other:
        for path in (tmp_path / "media").iterdir():
            index(other, path)
    refusal = twinsight("import-labels", tmp_path / "out.csv", "--library", other.path, status=1)
    assert "b.jpg has changed" in refusal.err


@given(st.text("'=+-@\ta"))
def test_guarded_text_is_no_formula_and_comes_back_unchanged(text):
    assert not escaping.guard(text).startswith(tuple("=+-@\t"))
    assert escaping.unguard(escaping.guard(text)) == text


def test_an_inferred_verdict_in_a_spreadsheets_own_language_is_not_taken_for_a_label(bring, library):
    said = bring("path_a;path_b;verdict;inferred\nmedia/a.jpg;media/b.jpg;duplicate;WAHR\n", status=1).err
    assert "line 2: “WAHR” under inferred" in said
    assert verdicts(library) == {}


def test_a_user_without_a_name_can_import(bring, library, monkeypatch):
    monkeypatch.setattr("getpass.getuser", lambda: {}["uid not found"])
    bring(CLEAN)
    assert verdicts(library) == LABELS
