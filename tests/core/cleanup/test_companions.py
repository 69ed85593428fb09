import pytest

from tests.rows import VIDEO, add_content, add_pair
from twinsight.core.grouping import clusters, groups, keeping
from twinsight.core.model.filters import Filter
from twinsight.core.review import queue
from twinsight.core.review.queue import Order


@pytest.mark.parametrize(("still", "other"), [("IMG_1.JPG", "IMG_1.CR2"), ("img_1.heic", "IMG_1.MOV")])
def test_a_still_stays_with_its_raw_or_its_clip(disk, still, other):
    disk.judge(disk.add("large.jpg", b"the keeper"), disk.add(still, b"still"))
    disk.write(other, b"not even indexed")
    assert disk.holds() == {still: f"Belongs with {other}, which stays"}


def test_a_raw_and_its_jpeg_are_not_each_others_spares(disk):
    disk.judge(disk.add("a.nef", b"raw", format="RAW"), disk.add("a.jpg", b"a larger jpeg"))
    assert keeping.overview(disk.library) == []
    disk.judge(1, disk.add("sent.jpg", b"s"))
    disk.keep(1, "a.nef")
    assert disk.holds() == {"a.jpg": "Belongs with a.nef, which stays"}


@pytest.mark.parametrize("companion", ["IMG_1.dng", "img_1-edited.jpg", "IMG_E1.jpg", "IMG_1-bearbeitet.JPG"])
def test_companions_are_not_queued_against_each_other(library, companion):
    original = add_content(library, "/a/IMG_1.jpg")
    add_pair(library, original, add_content(library, f"/a/{companion}"))
    elsewhere = add_pair(library, original, add_content(library, f"/b/{companion}"))
    waiting = queue.load(library, Filter(), Order.CLOSEST)
    assert [waiting.key(row) for row in range(len(waiting))] == [elsewhere]
    assert clusters.waiting(library, groups.load(library)) == [tuple(elsewhere)]


@pytest.fixture
def backed_up(disk):
    for folder in "Backup", "Camera":
        disk.add(f"{folder}/a.heic", b"still")
        disk.add(f"{folder}/a.mov", b"clip", VIDEO)
        disk.write(f"{folder}/a.xmp", b"edits")


def test_a_copied_unit_goes_and_comes_back_whole(disk, backed_up):
    before = disk.files()
    disk.clean()
    assert set(disk.files()) == {"Camera/a.heic", "Camera/a.mov", "Camera/a.xmp"}
    disk.restore(units=[0])
    assert disk.files() == before


def test_when_one_file_of_a_unit_cannot_go_the_others_come_back(disk, backed_up, monkeypatch):
    before, put = disk.files(), disk.trash.put

    def refuse_the_sidecar(path):
        if path.suffix == ".xmp":
            raise PermissionError(13, "Permission denied")
        return put(path)

    monkeypatch.setattr(disk.trash, "put", refuse_the_sidecar)
    assert set(disk.clean().left.values()) == {"Permission denied"}
    assert disk.files() == before


@pytest.mark.parametrize("sidecar", ["film.en.srt", "FILM.XMP", "film.mp4.xmp"])
def test_the_only_copy_of_a_sidecar_keeps_its_file(disk, sidecar):
    disk.judge(disk.add("best.mp4", b"the keeper", VIDEO), disk.add("film.mp4", b"spare", VIDEO))
    disk.write(sidecar, b"words")
    disk.write("best.en.srt", b"other words")
    assert disk.holds() == {"film.mp4": f"Belongs with {sidecar}, which the keeper has no copy of"}


def test_subtitles_that_another_file_uses_stay_and_do_not_hold_the_spare(disk):
    disk.judge(disk.add("film.mkv", b"the keeper", VIDEO), disk.add("film.mp4", b"spare", VIDEO))
    for name in "film.srt", "film.part2.mp4", "film.part2.srt":
        disk.write(name, name.encode())
    disk.clean()
    assert set(disk.files()) == {"film.mkv", "film.srt", "film.part2.mp4", "film.part2.srt"}


def test_of_identical_files_the_one_with_companions_is_kept(disk):
    disk.add("a/1.jpg", b"same")
    disk.add("b/1.jpg", b"same")
    disk.write("b/1.dng", b"raw")
    disk.clean()
    assert set(disk.files()) == {"b/1.jpg", "b/1.dng"}


def test_the_last_whole_live_photo_stays_when_its_halves_are_kept_apart(disk, backed_up):
    disk.keep(disk.add("stills/a.heic", b"still"), "stills/a.heic")
    disk.keep(disk.add("clips/a.mov", b"clip", VIDEO), "clips/a.mov")
    assert not disk.clean().done
