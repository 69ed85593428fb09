"""Stored results are what a new library of the same files would hold."""

from tests.media import film, write_video
from tests.shelf import Shelf
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Verdict


def results(shelf):
    rows = shelf.run("pairs", "--all").rows
    return [
        (row["path_a"], row["path_b"], row["distance"], row["relation"]) for row in rows
    ], shelf.originals()


def test_a_stretch_stops_being_a_template_when_the_videos_that_shared_it_go(shelf, tmp_path):
    for work in range(1, 5):
        frames = film(work, seconds=3) + film(50, seconds=6) + film(work + 10, seconds=3)
        write_video(shelf / f"{work}.mp4", frames)
    shelf.scan()
    among_four = results(shelf)
    shelf.label("1.mp4", "3.mp4", Verdict.UNSURE)  # A labelled pair outlives its files.
    for name in ("3.mp4", "4.mp4"):
        (shelf / name).rename(tmp_path / name)
    shelf.scan()
    with Library(tmp_path / "new.sqlite") as library:
        (new := Shelf(library, shelf.folder)).scan()
        assert results(shelf) == results(new)
    assert set(shelf.pairs()) == {("1.mp4", "2.mp4")}
    for name in ("3.mp4", "4.mp4"):
        (tmp_path / name).rename(shelf / name)
    shelf.scan()
    assert results(shelf) == among_four


def test_a_pair_has_no_relation_until_it_is_compared(shelf, tmp_path):
    def relations():
        return [row["relation"] for row in shelf.run("pairs", "--all").rows]

    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 2)
    (shelf / "c.jpg").write_bytes((shelf / "b.jpg").read_bytes())
    shelf.scan()
    (table := tmp_path / "labels.csv").write_text("path_a,path_b,verdict\nmedia/a.jpg,media/b.jpg,no\n")
    shelf.run("import-labels", table)
    assert relations() == ["identical", "", ""]
    shelf.scan()
    assert relations() == ["identical", "unrelated", "unrelated"]
