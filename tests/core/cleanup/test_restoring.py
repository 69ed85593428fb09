import errno
import os
import shutil

import pytest

from tests.disk import make_other_drive
from twinsight.core.library import journal


@pytest.mark.parametrize("where", ["trash", "folder", "other drive"])
def test_a_restore_brings_back_the_file_its_date_and_its_group(disk, pair, monkeypatch, where):
    disk.add("new/spare.jpg", b"spare")
    odd_name = disk.add(os.fsdecode(b"new/\xff\n.jpg"), b"odd")
    disk.judge(pair[0], odd_name)
    before, date = disk.files(), (disk.root / "old/spare.jpg").stat().st_mtime_ns
    if where == "other drive":
        make_other_drive(monkeypatch, disk.elsewhere)
    disk.clean(folder=None if where == "trash" else disk.elsewhere)
    away = disk.files(disk.trash.folder if where == "trash" else disk.elsewhere)
    assert (list(disk.files()), sorted(away.values())) == (["keeper.jpg"], [b"odd", b"spare", b"spare"])
    (disk.root / "old").rmdir()
    assert not disk.restore().left
    assert (disk.files(), (disk.root / "old/spare.jpg").stat().st_mtime_ns) == (before, date)
    assert disk.files(disk.trash.folder) == disk.files(disk.elsewhere) == {}
    assert len(disk.plan().going) == 3
    assert [(cleanup.files, cleanup.away) for cleanup in journal.history(disk.library)] == [(3, 0)]


@pytest.mark.parametrize("hard_links", [True, False])
def test_a_restore_never_overwrites_a_newer_file(disk, pair, monkeypatch, hard_links):
    def unsupported(source, target):
        raise OSError(errno.EPERM, "no links on this drive")

    if not hard_links:
        monkeypatch.setattr(os, "link", unsupported)
    disk.clean()
    disk.write("old/spare.jpg", b"newer")
    disk.restore()
    assert disk.files(disk.root / "old") == {"spare.jpg": b"newer", "spare (restored).jpg": b"spare"}


def test_a_stranger_in_an_emptied_trash_is_not_restored_in_its_place(disk, pair):
    disk.clean()
    (disk.trash.folder / "spare.jpg").write_bytes(b"other")
    assert "has left" in disk.restore().left[disk.root / "old/spare.jpg"]
    assert list(disk.files()) == ["keeper.jpg"]


def test_nothing_is_restored_into_an_empty_mount_point(disk, pair):
    disk.clean(folder=disk.elsewhere)
    unplugged = disk.root.rename(disk.root.with_name("unplugged"))
    disk.root.mkdir()
    assert "Connect its drive" in disk.restore().left[disk.root / "old/spare.jpg"]
    disk.root.rmdir()
    unplugged.rename(disk.root)
    assert len(disk.restore().done) == 1


@pytest.mark.parametrize("fault", ["full", "corrupt"])
def test_a_spare_stays_when_its_copy_on_another_drive_fails(disk, pair, monkeypatch, fault):
    def copy(reading, writing):
        writing.write(b"spar3")
        if fault == "full":
            raise OSError(errno.ENOSPC, "No space left on device")

    before = disk.files()
    make_other_drive(monkeypatch, disk.elsewhere)
    monkeypatch.setattr(shutil, "copyfileobj", copy)
    assert disk.clean(folder=disk.elsewhere).left
    assert (disk.files(), disk.files(disk.elsewhere)) == (before, {})


def test_only_identical_spares_become_hard_links_and_a_restore_parts_them_again(disk, pair):
    disk.add("twin.jpg", b"the keeper")
    keeper, twin, before = disk.root / "keeper.jpg", disk.root / "twin.jpg", disk.files()
    disk.clean(link=True)
    assert twin.samefile(keeper)
    assert set(disk.files()) == {"keeper.jpg", "twin.jpg"}
    assert set(disk.files(disk.trash.folder)) == {"twin.jpg", "spare.jpg"}
    disk.restore()
    assert not twin.samefile(keeper)
    assert disk.files() == before


def test_a_link_that_has_become_the_only_name_of_edited_work_survives_a_restore(disk):
    disk.add("a.jpg", b"same")
    disk.add("b.jpg", b"same")
    disk.clean(link=True)
    disk.write("b.jpg", b"edited")
    (disk.root / "a.jpg").unlink()
    disk.restore()
    assert disk.files() == {"b.jpg": b"edited", "b (restored).jpg": b"same"}
