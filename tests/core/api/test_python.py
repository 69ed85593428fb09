"""`import twinsight`."""

import asyncio
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pandas
import pytest

import twinsight
from tests.media import scene, write_photo
from tests.site import serve
from twinsight.core.indexing.checking import Checker


@pytest.fixture
def session(shelf):
    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 1, quality=50), shelf.photo("other.jpg", 2)
    shelf.scan()
    with twinsight.open(shelf.library.path) as opened:
        yield opened


def test_the_manuals_example_runs_as_a_script_without_a_guard(tmp_path, monkeypatch):
    page = (Path(__file__).parents[3] / "docs" / "python.md").read_text(encoding="utf-8")
    (tmp_path / "example.py").write_text("print('began')\n" + re.search("```python(.*?)```", page, re.S)[1])
    shutil.copy(write_photo(tmp_path / "Pictures" / "a.jpg", scene(1)), tmp_path / "Pictures" / "b.jpg")
    write_photo(tmp_path / "new.jpg", scene(1), quality=50)
    monkeypatch.setenv("HOME", str(tmp_path)), monkeypatch.setenv("USERPROFILE", str(tmp_path))
    done = subprocess.run([sys.executable, "example.py"], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr, done.stdout.count("began")) == (0, "", 1)
    assert "duplicate" in done.stdout
    assert f"\n{tmp_path / 'Pictures' / 'a.jpg'} " in done.stdout


def test_importing_it_loads_nothing_else():
    code = "import sys, twinsight; print([name for name in sys.modules if 'twinsight.' in name])"
    assert subprocess.check_output([sys.executable, "-c", code]).strip() == b"[]"


@pytest.mark.parametrize("opening", [twinsight.open, Checker])
def test_a_mistyped_library_is_an_error_and_is_not_made(tmp_path, opening):
    with pytest.raises(twinsight.LibraryError, match="There is no library"):
        opening(tmp_path / "typo.sqlite")
    assert list(tmp_path.iterdir()) == []
    opening(tmp_path / "new.sqlite", create=True).close()
    opening(tmp_path / "new.sqlite").close()


def test_rows_are_the_commands_tables(shelf, session, tmp_path):
    (shelf / "broken.jpg").write_text("<html>")
    shelf.scan()
    session.label(shelf / "a.jpg", shelf / "b.jpg", "duplicate")
    for name in ("pairs", "files", "problems", "folders"):
        table = pandas.DataFrame(getattr(session, name)()).to_csv(index=False, lineterminator="\r\n")
        assert table == shelf.run(name).out
    session.export(tmp_path / "labels.jsonl")
    exported = pandas.read_json(tmp_path / "labels.jsonl", lines=True)
    assert list(pandas.DataFrame(session.labels())) == list(exported)


def test_a_label_counts_at_once_and_can_be_undone_or_taken_away(shelf, session, monkeypatch):
    monkeypatch.chdir(shelf.folder)
    session.label("b.jpg", "a.jpg", "distinct", note="another print")
    assert [(row.verdict, row.note) for row in session.labels()] == [("distinct", "another print")]
    assert shelf.originals() == {}
    assert (session.undo(), shelf.originals()) == (1, {"b.jpg": "a.jpg"})
    session.redo()
    session.label("a.jpg", "b.jpg", None)
    assert session.labels() == []


@pytest.mark.parametrize(
    ("other", "verdict", "words"),
    [
        ("b.jpg", "dupe", "none of duplicate, distinct, unsure"),
        ("typo.jpg", "duplicate", "not in the library"),
        ("a.jpg", "duplicate", "with itself"),
        ("other.jpg", "duplicate", "changed since"),
    ],
)
def test_a_label_that_cannot_be_meant_is_refused(shelf, session, other, verdict, words):
    shelf.photo("other.jpg", 3)
    with pytest.raises(twinsight.TwinsightError, match=words):
        session.label(shelf / "a.jpg", shelf / other, verdict)
    assert session.labels() == []


def test_two_files_are_compared_as_a_library_would(shelf, session):
    [pair] = session.pairs()
    found = twinsight.compare(pair.path_a, pair.path_b)
    assert (found.distance, found.relation, found.alignment.extent) == (pair.distance, pair.relation, "whole")
    twin = shutil.copy(shelf / "a.jpg", shelf / "twin.jpg")
    assert twinsight.compare(shelf / "a.jpg", twin).relation == "identical"
    assert twinsight.compare(shelf / "a.jpg", shelf / "other.jpg").relation == "unrelated"
    with pytest.raises(twinsight.UnreadableError, match=r"typo\.jpg"):
        twinsight.compare(twin, shelf / "typo.jpg")


def test_listings_download_inside_a_running_event_loop_as_in_jupyter(shelf, session, tmp_path):
    async def cell():
        return session.listings(table, allow_private=True).outcomes

    with serve() as site:
        site.pages |= {f"/{name}": (shelf / f"{name}.jpg").read_bytes() for name in "ab"}
        (table := tmp_path / "cars.csv").write_text(f"source,id,image\nx,1,{site.url}/a\ny,2,{site.url}/b\n")
        assert [outcome.duplicate_of_id for outcome in asyncio.run(cell())] == [None, "1"]
