"""A file is known by its content."""

import os
import shutil
from concurrent.futures import Future

import pytest

from tests.media import film, scene, write_photo, write_video
from tests.shelf import Watched
from twinsight.core.indexing import reading_task
from twinsight.core.jobs.tasks import Runner
from twinsight.core.library import contents, folders, labels
from twinsight.core.model.pairs import Verdict


@pytest.fixture
def labelled(shelf):
    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 1, quality=50), shelf.photo("c.jpg", 2)
    shelf.scan()
    shelf.label("a.jpg", "b.jpg", Verdict.DUPLICATE)
    return shelf


@pytest.fixture
def large_video(shelf, monkeypatch):
    """Too large to be hashed in full just for being indexed, with room for edits that no sample sees."""
    monkeypatch.setattr(reading_task, "_SMALL_BYTES", 0)
    path = write_video(shelf / "a.mp4", film(1, seconds=2))
    with path.open("ab") as file:
        file.write((2**20).to_bytes(4) + b"free" + bytes(2**20 - 8))
    return path


def edit_between_samples(path, keep_date=False):
    before = path.stat()
    with path.open("r+b") as file:
        file.seek(before.st_size * 3 // 4)
        file.write(b"edited")
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns + (0 if keep_date else 10**9)))


def test_a_rescan_reads_only_what_changed(labelled):
    (labelled / "broken.jpg").write_text("<html>")
    labelled.scan()
    labelled.photo("d.jpg", 3)
    summary = labelled.scan()
    assert labelled.workers.opened == {"d.jpg"}
    assert (summary.changed, summary.unchanged, summary.problems) == (1, 4, 1)


def test_labels_follow_a_renamed_file(labelled):
    (labelled / "a.jpg").rename(labelled / "z.jpg")
    labelled.scan()
    assert labelled.workers.decoded == []
    assert labelled.files() == ["z.jpg", "b.jpg", "c.jpg"]
    assert labelled.pairs() == {("b.jpg", "z.jpg"): "duplicate"}


def test_labels_follow_two_files_that_swapped_names(labelled):
    for old, new in (("a", "t"), ("c", "a"), ("t", "c")):
        (labelled / f"{old}.jpg").rename(labelled / f"{new}.jpg")
    labelled.scan()
    assert labelled.workers.decoded == []
    assert labelled.pairs() == {("b.jpg", "c.jpg"): "duplicate"}


def test_a_library_follows_a_renamed_folder_without_reading_it(labelled, tmp_path):
    labelled.folder = labelled.folder.rename(tmp_path / "elsewhere")
    labelled.scan()
    assert labelled.workers.opened == set()
    assert labelled.pairs() == {("a.jpg", "b.jpg"): "duplicate"}
    assert folders.paths(labelled.library) == [labelled.folder]


def test_a_library_follows_a_folder_to_another_drive_without_decoding(labelled, tmp_path):
    old, labelled.folder = (
        labelled.folder,
        shutil.copytree(labelled.folder, tmp_path / "drive", copy_function=shutil.copy),
    )
    shutil.rmtree(old)
    labelled.scan()
    assert labelled.workers.decoded == []
    assert labelled.files() == ["a.jpg", "b.jpg", "c.jpg"]
    assert labelled.pairs() == {("a.jpg", "b.jpg"): "duplicate"}


def test_a_touched_file_keeps_its_labels(labelled):
    os.utime(labelled / "a.jpg", (1, 1))
    labelled.scan()
    assert labelled.workers.decoded == []
    assert labelled.pairs() == {("a.jpg", "b.jpg"): "duplicate"}


def test_a_file_edited_in_place_loses_its_pairs_and_passes_on_no_label(labelled):
    labelled.photo("a.jpg", 2, quality=60)
    labelled.scan()
    assert labelled.pairs() == {("a.jpg", "c.jpg"): ""}
    assert len(labels.every(labelled.library)) == 1


def test_an_unlabelled_pair_leaves_and_returns_with_its_file(shelf, tmp_path):
    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 1, quality=50)
    shelf.scan()
    (shelf / "b.jpg").rename(tmp_path / "b.jpg")
    assert shelf.scan().gone == 1
    assert shelf.library.sql.execute("SELECT count(*) FROM listed_pairs").fetchone() == (0,)
    (tmp_path / "b.jpg").rename(shelf / "b.jpg")
    shelf.scan()
    assert shelf.workers.decoded == []
    assert shelf.pairs() == {("a.jpg", "b.jpg"): ""}


def test_identical_copies_are_pairs_at_distance_zero_and_are_decoded_once(shelf):
    for name in "bc":
        shutil.copy(shelf.photo("a.jpg", 1), shelf / f"{name}.jpg")
    shelf.scan()
    assert shelf.workers.decoded == ["a.jpg"]
    assert set(shelf.pairs()) == {("a.jpg", "b.jpg"), ("a.jpg", "c.jpg"), ("b.jpg", "c.jpg")}
    assert {(float(row["distance"]), row["dhash_distance"]) for row in shelf.run("pairs").rows} == {(0, "0")}


def test_many_identical_copies_give_a_linear_list(shelf):
    original = shelf.photo("00.jpg", 1)
    for number in range(1, 40):
        shutil.copy(original, shelf / f"{number:02}.jpg")
    shelf.scan()
    assert set(shelf.pairs()) == {("00.jpg", f"{number:02}.jpg") for number in range(1, 40)}


def test_files_that_differ_only_in_the_middle_are_not_identical(shelf, large_video):
    edit_between_samples(shutil.copy(large_video, shelf / "b.mp4"))
    shutil.copy(large_video, shelf / "c.mp4")
    shelf.scan()
    assert shelf.content("a.mp4") == shelf.content("c.mp4") != shelf.content("b.mp4")


@pytest.mark.parametrize("keep_date", [False, True])
def test_an_edit_that_no_sample_sees_inherits_no_label(shelf, large_video, keep_date):
    write_video(shelf / "b.mp4", film(1, seconds=2), crf=30)
    shelf.scan()
    shelf.label("a.mp4", "b.mp4", Verdict.DISTINCT)
    shelf.scan()
    edit_between_samples(large_video, keep_date)
    shelf.scan()
    assert shelf.pairs() == {("a.mp4", "b.mp4"): ""}


def test_a_large_file_is_hashed_in_full_once_it_has_a_label(shelf, large_video):
    shelf.photo("b.jpg", 1)
    shelf.scan()
    content_id = shelf.content("a.mp4")
    assert contents.load(shelf.library, [content_id])[content_id].digest is None
    shelf.label("a.mp4", "b.jpg", Verdict.DISTINCT)
    shelf.scan()
    os.utime(large_video, (1, 1))
    shelf.scan()
    assert shelf.content("a.mp4") == content_id


def test_a_large_video_that_is_only_touched_stays_the_original(shelf, large_video):
    write_video(shelf / "b.mp4", film(1, seconds=2), crf=30)
    shelf.scan()
    os.utime(large_video, (1, 1))
    shelf.scan()
    assert (shelf.files(), shelf.originals()) == (["a.mp4", "b.mp4"], {"b.mp4": "a.mp4"})


class LastFirst(Watched):
    """Ends each batch of tasks in reverse."""

    count = 2

    def __init__(self):
        super().__init__()
        self.held = []

    def submit(self, task, seconds):
        self.held.append((task, future := Future()))
        return future

    def release(self):
        while self.held:
            task, future = self.held.pop()
            future.set_result(task())


def test_ids_follow_scan_then_path_whichever_worker_ends_first(shelf, monkeypatch):
    workers, poll = LastFirst(), Runner.poll
    monkeypatch.setattr(
        Runner, "poll", lambda runner, wait=True: (wait and workers.release(), poll(runner, wait))
    )
    later = [f"b/{number}.bmp" for number in range(8)]
    for seed, name in enumerate(later):
        write_photo(shelf / name, scene(seed))
    shelf.scan(workers=workers)
    shelf.photo("a.jpg", 9)
    shelf.scan(workers=workers)
    assert shelf.files() == [*later, "a.jpg"]
    assert [shelf.content(name) for name in shelf.files()] == list(range(1, 10))


def test_a_new_copy_is_paired_with_a_file_that_moved_in_the_same_scan(shelf, home):
    shelf.photo("m.jpg", 1)
    shelf.scan()
    shutil.rmtree(home / "cache")
    (shelf / "m.jpg").rename(shelf / "z.jpg")
    shelf.photo("a.jpg", 1, quality=50)
    shelf.scan()
    assert shelf.pairs() == {("a.jpg", "z.jpg"): ""}
