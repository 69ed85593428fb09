"""What a scan makes of the folders that people have."""

import errno
import os
import shutil
import sys

import pytest

from tests.shelf import Watched
from twinsight.core.library import folders, labels, overview
from twinsight.core.model.pairs import Verdict

posix = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


@posix
def test_links_to_one_file_are_never_a_pair(shelf):
    real = shelf.photo("real.jpg", 1)
    (shelf / "a-symlink.jpg").symlink_to(real)
    os.link(real, shelf / "the-hard-link.jpg")
    (shelf / "loop").symlink_to(".")
    (shelf / "up").symlink_to("..")
    shelf.photo("../beside.jpg", 2)
    (shelf / "self.jpg").symlink_to("self.jpg")
    shelf.scan()
    assert (shelf.files(), shelf.pairs()) == (["real.jpg"], {})
    assert shelf.scan().changed == 0
    assert shelf.workers.opened == set()
    real.unlink()
    shelf.scan()
    assert shelf.files() == ["the-hard-link.jpg"]
    assert shelf.problems() == dict.fromkeys(
        ["a-symlink.jpg", "self.jpg"], "It is a link that leads to no file."
    )


@posix
def test_overlapping_folders_list_each_file_once(shelf, tmp_path):
    shelf.photo("inner/a.jpg", 1)
    (tmp_path / "other").mkdir()
    (tmp_path / "other" / "way-in").symlink_to(shelf / "inner")
    shelf.scan(shelf / "inner")
    shelf.scan(shelf.folder, shelf / "inner", shelf.folder)
    shelf.scan(tmp_path / "other")
    assert (shelf.files(), shelf.pairs()) == (["inner/a.jpg"], {})
    shelf.run("folders", "--remove", shelf / "inner")
    assert shelf.files() == ["inner/a.jpg"]


@posix
def test_a_pipe_is_a_problem_and_source_code_is_not(shelf):
    os.mkfifo(shelf / "pipe.mp4")
    (shelf / "index.ts").write_text("export const answer = 42;\n")
    shelf.scan()
    assert shelf.problems() == {"pipe.mp4": "It is not a regular file."}


def test_litter_and_excluded_names_are_left_out(shelf):
    litter = "._a.jpg", ".Trash-1000/files/a.jpg", "@eaDir/a.jpg", "Twinsight spares 2026-01-01/a.jpg"
    for name in (*litter, "a.jpg", "Drafts/b.jpg", "2019/raw/c.jpg", "raw/d.jpg", "e.PNG"):
        shelf.photo(name, 1)
    shelf.scan()
    assert shelf.files() == ["2019/raw/c.jpg", "Drafts/b.jpg", "a.jpg", "e.PNG", "raw/d.jpg"]
    for pattern in ("drafts", "*.png", "2019/raw/"):
        folders.exclude(shelf.library, pattern)
    shelf.scan()
    assert shelf.files() == ["a.jpg", "raw/d.jpg"]
    shelf.run("folders", "--include", "drafts")
    shelf.scan()
    assert "Drafts/b.jpg" in shelf.files()


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse some of these names")
def test_any_name_comes_back_as_it_is(shelf):
    names = [
        "фото.JPG",
        os.fsdecode(b"caf\xe9.jpg"),
        "two\nlines\r.jpg",
        "%d.jpg",
        "concat:a|b.jpg",
        '=1+"2",<b>.jpg',
    ]
    for seed, name in enumerate(names):
        shelf.photo(name, seed)
    (shelf / os.fsdecode(b"\xff.mp4")).touch()
    shelf.scan()
    assert shelf.files() == sorted(names)
    assert list(shelf.problems()) == [os.fsdecode(b"\xff.mp4")]


def test_a_folder_without_permission_is_a_problem_and_forgets_nothing(shelf, monkeypatch):
    shelf.photo("private/a.jpg", 1), shelf.photo("b.jpg", 2)
    shelf.scan()
    scandir = os.scandir

    def refuse(path):
        if str(path).endswith("private"):
            raise PermissionError(errno.EACCES, "Permission denied")
        return scandir(path)

    with monkeypatch.context() as patch:
        patch.setattr(os, "scandir", refuse)
        assert shelf.scan().offline == 1
    assert shelf.problems() == {"private": "You have no permission to look at it."}
    assert (shelf.scan().unchanged, shelf.problems()) == (2, {})


def test_a_file_that_changes_or_vanishes_while_read_is_not_indexed_half(shelf):
    shelf.photo("changes.jpg", 1), shelf.photo("vanishes.jpg", 2)

    class Meddling(Watched):
        def submit(self, task, seconds):
            done = super().submit(task, seconds)
            if task.args[0].name == "changes.jpg":
                shelf.photo("changes.jpg", 3)
            else:
                task.args[0].unlink()
            return done

    shelf.scan(workers=Meddling())
    assert shelf.files() == []
    assert list(shelf.problems()) == ["changes.jpg"]
    shelf.scan()
    assert (shelf.files(), shelf.problems()) == (["changes.jpg"], {})


@pytest.mark.parametrize("mount_point", [False, True])
def test_an_unplugged_drive_makes_files_offline_and_forgets_nothing(shelf, tmp_path, mount_point):
    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 1, quality=50)
    shelf.scan()
    shelf.folder.rename(tmp_path / "unplugged")
    if mount_point:
        shelf.folder.mkdir()
    assert shelf.scan().offline == 2
    assert shelf.pairs() == {("a.jpg", "b.jpg"): ""}
    assert shelf.run("folders").rows[0]["offline"] == "2"
    shutil.rmtree(shelf.folder, ignore_errors=True)
    (tmp_path / "unplugged").rename(shelf.folder)
    assert (shelf.scan().offline, shelf.workers.opened) == (0, set())
    assert shelf.run("folders").rows[0]["offline"] == "0"


def test_an_empty_mount_point_inside_a_folder_is_offline_and_an_emptied_folder_is_not(shelf):
    usb, old, _ = shelf.photo("usb/a.jpg", 1), shelf.photo("old/b.jpg", 2), shelf.photo("c.jpg", 3)
    shelf.scan()
    folders.add_mounts(shelf.library, [str(usb.parent)])
    usb.unlink(), old.unlink()
    summary = shelf.scan()
    assert (summary.offline, summary.gone, shelf.files()) == (1, 1, ["c.jpg", "usb/a.jpg"])


def test_removing_a_folder_touches_no_media_and_keeps_its_labels(shelf):
    paths = shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 1, quality=50)
    shelf.scan()
    shelf.label("a.jpg", "b.jpg", Verdict.DISTINCT)
    assert shelf.run("folders", "--remove", shelf.folder).rows == []
    assert shelf.files() == []
    assert all(path.exists() for path in paths)
    assert len(labels.every(shelf.library)) == 1
    shelf.scan()
    assert shelf.pairs() == {("a.jpg", "b.jpg"): "distinct"}


def test_a_located_folder_keeps_its_files_in_their_order(shelf, tmp_path):
    shelf.photo("é/b.jpg", 1)
    shelf.scan()
    shelf.photo("a.jpg", 2)
    shelf.scan()
    old, shelf.folder = shelf.folder, shutil.copytree(shelf.folder, tmp_path / "дом")
    folders.relocate(shelf.library, old, shelf.folder)
    shelf.scan()
    assert (shelf.files(), shelf.workers.decoded) == (["é/b.jpg", "a.jpg"], [])
    assert folders.paths(shelf.library) == [shelf.folder]


def test_files_of_other_formats_are_counted_but_not_sidecars_and_litter(shelf):
    (shelf / "inner").mkdir()
    for name in ("a.PDF", "inner/b.pdf", "c.exr", "notes", "a.xmp", "a.jpg.json", "Thumbs.db", ".DS_Store"):
        (shelf / name).write_text("x")
    said = shelf.run("scan", shelf.folder).err
    assert "not read: 2 .pdf, 1 without an extension and 1 .exr." in said
    (shelf / "inner/b.pdf").unlink()
    shelf.scan(shelf / "inner")
    assert overview.load(shelf.library).left_out == {".pdf": 1, ".exr": 1, "": 1}
