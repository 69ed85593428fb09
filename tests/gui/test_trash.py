import os
import sys

import pytest

from tests.disk import Disk
from twinsight.gui.trash import SystemTrash

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="elsewhere a test cannot have its own trash")


@pytest.fixture
def disk(library, tmp_path, home):
    made = Disk(library, tmp_path)
    made.trash = SystemTrash()
    made.add("keeper.jpg", b"same")
    return made


@pytest.mark.parametrize("place_was_noted", [True, False])
def test_a_spare_goes_to_the_systems_trash_and_comes_back_leaving_no_note(disk, home, place_was_noted):
    disk.add("é 100% <b>\n.jpg", b"same")
    before = disk.files()
    disk.clean()
    assert list(disk.files(home / "data/Trash/files").values()) == [b"same"]
    if not place_was_noted:
        disk.library.sql.execute("UPDATE journal SET place = NULL")
    disk.restore()
    assert (disk.files(), disk.files(home / "data/Trash")) == (before, {})


def test_a_name_that_is_not_utf8_never_sends_another_file_to_the_trash(disk):
    disk.add(os.fsdecode(b"other\xff.jpg"), b"same")
    disk.write("other.jpg", b"unrelated")
    before = disk.files()
    assert "not UTF-8" in next(iter(disk.clean().left.values()))
    assert disk.files() == before


def test_a_name_too_long_for_the_trash_does_not_stop_the_others(disk):
    disk.add(long := "a" * 242 + ".jpg", b"same")
    disk.add("short.jpg", b"same")
    outcome = disk.clean()
    assert outcome.stopped is None
    assert set(disk.files()) == {"keeper.jpg", *[long] * len(outcome.left)}


def test_the_trash_is_made_on_an_account_that_has_no_data_folder_yet(disk, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path / "new/share"))
    disk.add("spare.jpg", b"same")
    assert not disk.clean().left
    assert list(disk.files(tmp_path / "new/share/Trash/files").values()) == [b"same"]
