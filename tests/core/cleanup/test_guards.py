import os
from pathlib import Path

import pytest

from tests.disk import make_other_drive
from tests.rows import VIDEO, add_pair
from twinsight.core.cleanup import restoring
from twinsight.core.library import journal, keepers, labels, listings
from twinsight.core.model.alignment import Alignment, Extent
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import Verdict


def test_a_confirmed_spare_goes_to_the_trash_and_its_label_stays(disk, pair):
    assert disk.plan().gain == 5
    assert not disk.clean().left
    assert disk.files() == {"keeper.jpg": b"the keeper"}
    assert disk.files(disk.trash.folder) == {"spare.jpg": b"spare"}
    assert len(labels.every(disk.library)) == 1
    assert not disk.plan().units


def test_the_threshold_alone_removes_nothing_but_identical_bytes_need_no_verdict(disk):
    add_pair(disk.library, disk.add("a copy.jpg", b"same"), disk.add("close.jpg", b"close"), distance=0.0)
    disk.add("a.jpg", b"same")
    disk.clean()
    assert set(disk.files()) == {"a.jpg", "close.jpg"}


def test_a_group_with_a_contradiction_is_left_alone(disk, pair):
    third = disk.add("third.jpg", b"3rd")
    disk.judge(pair[1], third)
    disk.judge(pair[0], third, Verdict.DISTINCT)
    assert set(disk.holds().values()) == {"Its group has a contradiction"}
    assert not disk.clean().done


@pytest.mark.parametrize("verdict", [Verdict.DISTINCT, Verdict.UNSURE])
def test_identical_files_that_a_person_doubts_are_left_alone(disk, verdict):
    disk.judge(disk.add("a.jpg", b"same"), disk.add("b.jpg", b"same"), verdict)
    assert not disk.clean().done


def test_a_video_is_never_removed_because_a_clip_of_it_exists(disk):
    film, clip = (
        disk.add("film.mp4", b"film", VIDEO),
        disk.add("clip.mp4", b"a large clip", VIDEO, duration=5.0),
    )
    disk.judge(film, clip, alignment=Alignment(extent=Extent.B_IN_A))
    disk.keep(clip, "clip.mp4")
    assert not disk.clean().done


def test_a_chain_of_slight_trims_does_not_remove_the_longest(disk):
    ids = [disk.add(f"{n}.mp4", bytes([n]), VIDEO, duration=10 - 0.8 * n) for n in range(3)]
    disk.judge(ids[0], ids[1])
    disk.judge(ids[1], ids[2])
    disk.keep(ids[2], "2.mp4")
    disk.look(ids[0], ids[2], "footage from 0:08 to 0:10")
    assert disk.holds() == {"0.mp4": "Holds what the keeper lacks: footage from 0:08 to 0:10"}


def test_a_damaged_file_never_replaces_a_whole_one(disk):
    whole, damaged = disk.add("whole.jpg", b"w"), disk.add("cut.jpg", b"larger", damaged=True)
    disk.judge(whole, damaged)
    assert [spare.copy.path.name for spare in disk.plan().going] == ["cut.jpg"]
    disk.keep(damaged, "cut.jpg")
    assert disk.holds() == {"whole.jpg": "The keeper is damaged"}


def test_a_folder_is_protected_under_any_of_its_names(disk, pair):
    (disk.elsewhere / "alias").symlink_to(disk.root / "old")
    keepers.protect(disk.library, disk.elsewhere / "alias")
    assert disk.holds() == {"spare.jpg": "In a protected folder"}
    keepers.unprotect(disk.library, disk.elsewhere / "alias")
    assert not disk.holds()


def test_of_identical_files_the_protected_one_is_kept(disk):
    disk.add("a.jpg", b"same")
    disk.add("safe/a.jpg", b"same")
    keepers.protect(disk.library, disk.root / "safe")
    disk.clean()
    assert set(disk.files()) == {"safe/a.jpg"}


def edit_keeping_the_date(path):
    status = path.stat()
    path.write_bytes(path.read_bytes().upper())
    os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))


def turn_into_link(path, target, link):
    path.unlink()
    link(target, path)


SURPRISES = {
    "keeper is missing": lambda d: (d.root / "keeper.jpg").unlink(),
    "keeper has changed": lambda d: edit_keeping_the_date(d.root / "keeper.jpg"),
    "It has changed": lambda d: edit_keeping_the_date(d.root / "old/spare.jpg"),
    "keeper itself": lambda d: turn_into_link(d.root / "keeper.jpg", d.root / "old/spare.jpg", os.symlink),
    "another name": lambda d: turn_into_link(d.root / "keeper.jpg", d.root / "old/spare.jpg", os.link),
    "is a link": lambda d: turn_into_link(d.root / "old/spare.jpg", d.root / "keeper.jpg", os.symlink),
    "group or keeper has changed": lambda d: labels.undo(d.library),
    "keeper has changed since the preview": lambda d: d.keep(2, "old/spare.jpg"),
    "protected": lambda d: keepers.protect(d.library, d.root),
    "Belongs with spare.xmp": lambda d: d.write("old/spare.xmp", b"edits"),
}


@pytest.mark.parametrize("hashed", [True, False])
@pytest.mark.parametrize("reason", SURPRISES)
def test_what_happens_after_the_preview_is_noticed(disk, reason, hashed):
    disk.judge(
        disk.add("keeper.jpg", b"the keeper", hashed=hashed),
        disk.add("old/spare.jpg", b"spare", hashed=hashed),
    )
    plan = disk.plan()
    SURPRISES[reason](disk)
    before = disk.files()
    assert reason in disk.clean(plan).left[disk.root / "old/spare.jpg"]
    assert disk.files() == before


@pytest.mark.parametrize("name", ["keeper.jpg", "old/spare.jpg"])
def test_a_file_saved_in_the_instant_of_the_move_brings_the_spare_back(disk, pair, monkeypatch, name):
    expected, put = disk.files() | {name: b"new work"}, disk.trash.put
    monkeypatch.setattr(disk.trash, "put", lambda path: disk.write(name, b"new work") and put(path))
    assert "last moment" in disk.clean().left[disk.root / "old/spare.jpg"]
    assert disk.files() == expected
    assert journal.history(disk.library) == []


def test_one_file_that_no_trash_takes_does_not_stop_the_rest(disk, pair, monkeypatch):
    disk.add("again.jpg", b"spare")
    put = disk.trash.put

    def refuse_one(path):
        if path.name == "again.jpg":
            raise TwinsightError("No trash would take it")
        return put(path)

    monkeypatch.setattr(disk.trash, "put", refuse_one)
    assert disk.clean().left == {disk.root / "again.jpg": "No trash would take it"}
    assert set(disk.files()) == {"keeper.jpg", "again.jpg"}


def test_a_trash_that_only_says_it_has_moved_a_file_is_not_believed(disk, pair, monkeypatch):
    def link_only(path):
        os.link(path, disk.trash.folder / path.name)
        return disk.trash.folder / path.name

    before = disk.files()
    monkeypatch.setattr(disk.trash, "put", link_only)
    assert "could not be removed" in disk.clean().left[disk.root / "old/spare.jpg"]
    assert (disk.files(), disk.files(disk.trash.folder), journal.history(disk.library)) == (before, {}, [])


def test_a_file_that_cannot_leave_its_drive_leaves_no_copy_on_the_other(disk, pair, monkeypatch):
    make_other_drive(monkeypatch, disk.elsewhere)
    before, rename = disk.files(), os.rename

    def in_use(source, target):
        if Path(source).parent == Path(target).parent == disk.root / "old":
            raise PermissionError(13, "It is in use")
        rename(source, target)

    monkeypatch.setattr(os, "rename", in_use)
    assert list(disk.clean(folder=disk.elsewhere).left.values()) == ["It is in use"]
    assert (disk.files(), list(disk.elsewhere.iterdir())) == (before, [])


def test_a_spare_that_was_never_examined_stays(disk, pair):
    disk.library.sql.execute("DELETE FROM findings WHERE kind = 'last look'")
    assert disk.holds()["spare.jpg"].startswith("It cannot be compared in full with the keeper")


def test_two_windows_do_not_clean_up_at_once(disk, pair):
    alone = restoring.alone(disk.library, disk.trash, restoring.Outcome())
    with alone, pytest.raises(TwinsightError, match="Another window"):
        disk.clean()


def test_an_unplugged_copy_is_not_proposed_over_an_identical_one_that_is_there(disk):
    for name in "a.jpg", "b copy.jpg", "c copy.jpg":
        disk.add(name, b"same")
    (disk.root / "a.jpg").unlink()
    disk.clean()
    assert list(disk.files()) == ["b copy.jpg"]


def test_a_listings_photo_is_no_keeper_for_the_curators_own_file(disk, pair, monkeypatch):
    monkeypatch.setattr(listings, "shown_by_listings", lambda library, ids: {pair[0]})
    assert "listing's photo" in disk.holds()["spare.jpg"]
