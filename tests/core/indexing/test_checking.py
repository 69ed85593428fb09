import json
import shutil

import pytest

from tests.media import film, write_video
from twinsight.core.indexing.checking import Checker
from twinsight.core.library import settings
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold, Verdict


@pytest.fixture
def checker(shelf):
    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 1, quality=60), shelf.photo("other.jpg", 2)
    shelf.scan()
    with Checker(shelf.library.path) as opened:
        yield opened


def test_check_names_the_original_and_stores_nothing(shelf, checker):
    copy, new = shelf.photo("../copy.jpg", 1, quality=40), shelf.photo("../new.jpg", 3)
    same, broken = shutil.copy(shelf / "other.jpg", shelf / "../same.jpg"), shelf / "../broken.jpg"
    broken.write_text("<html>")
    before = list(shelf.library.sql.iterdump())
    lines = list(map(json.loads, shelf.run("check", copy, new, broken, same, status=1).out.splitlines()))
    assert [line["path"] for line in lines] == list(map(str, (copy, new, broken, same)))
    assert [line["duplicate_of"] for line in lines] == [
        str(shelf / "a.jpg"),
        None,
        None,
        str(shelf / "other.jpg"),
    ]
    assert lines[0]["distance"] <= 20
    assert [line["distance"] for line in lines[1:]] == [None, None, 0]
    assert ["error" in line for line in lines] == [False, False, True, False]
    assert list(shelf.library.sql.iterdump()) == before


def test_an_added_file_answers_for_the_next_and_reaches_the_queue(shelf, checker):
    first, second = shelf.photo("../in/1.jpg", 3), shelf.photo("../in/2.jpg", 3, quality=50)
    assert checker.check(first, add=True).duplicate_of is None
    assert checker.check(second).duplicate_of == first.resolve()
    assert checker.check(second, add=True).duplicate_of == first.resolve()
    assert ("../in/1.jpg", "../in/2.jpg") in shelf.pairs()


def test_an_open_checker_sees_what_another_scan_added(shelf, checker):
    copy = shelf.photo("../copy.jpg", 4, quality=50)
    assert checker.check(copy).duplicate_of is None
    later = shelf.photo("later.jpg", 4)
    shelf.scan()
    assert checker.check(copy).duplicate_of == later


def test_an_indexed_file_is_no_duplicate_of_itself_and_a_verdict_overrides(shelf, checker):
    assert checker.check(shelf / "a.jpg").duplicate_of is None
    assert checker.check(shelf / "b.jpg").duplicate_of == shelf / "a.jpg"
    shelf.label("a.jpg", "b.jpg", Verdict.DISTINCT)
    assert checker.check(shelf / "b.jpg").duplicate_of is None
    rejected = (shelf / "b.jpg").rename(shelf / "../b.jpg")
    shelf.scan()
    assert checker.check(rejected).duplicate_of is None


def test_check_follows_the_threshold(shelf, checker):
    copy = shelf.photo("../copy.jpg", 2, quality=3)
    settings.set_threshold(shelf.library, Kind.PHOTO, Threshold(Measure.DISTANCE, 99))
    answer = checker.check(copy)
    assert answer.duplicate_of == shelf / "other.jpg"
    settings.set_threshold(shelf.library, Kind.PHOTO, Threshold(Measure.DISTANCE, answer.distance - 0.1))
    assert checker.check(copy).duplicate_of is None


@pytest.mark.parametrize("options", [[], ["--add"]])
def test_an_offline_original_that_cannot_be_compared_is_named(shelf, home, options):
    original = shelf.photo("a.jpg", 70 + len(options))
    shelf.scan()
    shutil.rmtree(home / "cache")
    original.unlink()
    copy, new = shelf.photo("../copy.jpg", 70 + len(options), quality=40), shelf.photo("../new.jpg", 3)
    lines = map(json.loads, shelf.run("check", *options, copy, new).out.splitlines())
    assert [line.get("out_of_reach") for line in lines] == [[str(original)], None]


def test_a_missing_file_raises(shelf, checker):
    with pytest.raises(UnreadableError, match="no such file"):
        checker.check(shelf / "nowhere.jpg")


def test_a_film_is_never_the_duplicate_of_a_clip_from_it(shelf):
    frames = film(1, seconds=16)
    clip = write_video(shelf / "clip.mp4", frames[48:144])
    whole = write_video(shelf / "../film.mp4", frames)
    shelf.scan()
    with Checker(shelf.library.path) as checker:
        for add in (False, True):
            answer = checker.check(whole, add)
            assert answer.duplicate_of is None
            assert [(overlap.path, overlap.contained) for overlap in answer.overlaps] == [(clip, True)]
        answer = checker.check(clip)
        assert (answer.duplicate_of, [overlap.path for overlap in answer.overlaps]) == (
            None,
            [whole.resolve()],
        )
