"""What Windows and network drives do differently. Most of it is played here on any system."""

import os
import stat
import sys

import pytest
from PySide6 import QtCore

from tests.disk import make_other_drive
from twinsight.core.library import folders, keepers
from twinsight.core.media.source import open_source
from twinsight.core.model.pairs import Verdict
from twinsight.gui.trash import SystemTrash

on_windows = pytest.mark.skipif(sys.platform != "win32", reason="other systems move a file that is open")


@pytest.fixture
def spares(disk):
    for name in ("a keeper.jpg", "inner/b.jpg", "inner/c.jpg"):
        disk.add(name, b"same")
    folders.add(disk.library, disk.root)
    return disk


@pytest.fixture
def no_inodes(monkeypatch):
    def zeroed(real):
        def call(*arguments, **options):
            status = real(*arguments, **options)
            named = {name: getattr(status, name) for name in dir(status) if name.startswith("st_")}
            extra = {name: named[name] for name in status.__reduce__()[1][1]}
            return os.stat_result((status[0], 0, *status[2:]), extra)

        return call

    monkeypatch.setattr(os, "stat", zeroed(os.stat))


def play_the_bin(monkeypatch, disk, room, keeps=True):
    class File(QtCore.QFile):
        def moveToTrash(self):
            source = disk.root / self.fileName()
            self.setFileName(str(source.rename(disk.elsewhere / source.name)) if keeps else "")
            source.unlink(missing_ok=True)
            return True

    monkeypatch.setattr(QtCore, "QFile", File)
    disk.trash = SystemTrash()
    disk.trash.unsafe_for = lambda sizes: disk.trash._beyond(sizes, lambda _: room)


@pytest.mark.parametrize(
    ("room", "keeps", "trashed"), [(10**9, True, True), (100_000, True, False), (10**9, False, False)]
)
def test_spares_go_to_a_folder_unless_the_bin_keeps_them_all(spares, monkeypatch, room, keeps, trashed):
    before = spares.files()
    play_the_bin(monkeypatch, spares, room, keeps)
    outcome = spares.clean()
    assert (len(outcome.done), outcome.instead_of_trash) == (2, None if trashed else spares.root)
    assert sorted(spares.files(spares.elsewhere)) == ["b.jpg", "c.jpg"] * trashed
    spares.restore()
    assert spares.files() == before


def test_a_trash_that_destroys_a_file_gets_no_second(spares, monkeypatch):
    play_the_bin(monkeypatch, spares, 0, keeps=False)
    spares.trash.unsafe_for = lambda _: []
    outcome = spares.clean()
    assert not outcome.done and "deleted it for good" in next(iter(outcome.left.values()))
    assert len(spares.files()) == 2


def test_files_without_inodes_are_still_separate_files(shelf, no_inodes, tmp_path):
    (shelf / "safe").mkdir()
    for name in ("a.jpg", "b.jpg", "safe/c.jpg"):
        shelf.photo(name, 1)
    shelf.scan()
    assert shelf.files() == ["a.jpg", "b.jpg", "safe/c.jpg"]
    keepers.protect(shelf.library, shelf / "safe")
    shelf.label("a.jpg", "b.jpg", Verdict.DUPLICATE)
    rows = shelf.run("cleanup", "--run", "--to", tmp_path / "spares").rows
    assert {shelf.name(row["path"]): row["action"] for row in rows}["b.jpg"] == "go"
    assert (shelf / "safe/c.jpg").exists() and not (shelf / "b.jpg").exists()


@pytest.mark.parametrize("other_drive", [False, True])
def test_a_read_only_spare_goes_and_comes_back_read_only(spares, monkeypatch, other_drive):
    before = spares.files()
    (spares.root / "inner/b.jpg").chmod(stat.S_IREAD)
    if other_drive:
        make_other_drive(monkeypatch, spares.elsewhere)
    assert len(spares.clean(folder=spares.elsewhere).done) == 2
    assert list(spares.files()) == ["a keeper.jpg"]
    spares.restore()
    assert (spares.files(), spares.files(spares.elsewhere)) == (before, {})
    assert not (spares.root / "inner/b.jpg").stat().st_mode & stat.S_IWRITE


@on_windows
@pytest.mark.parametrize("other_drive", [False, True])
def test_a_file_open_in_a_player_stays_but_not_one_that_we_read(spares, monkeypatch, other_drive):
    if other_drive:
        make_other_drive(monkeypatch, spares.elsewhere)
    with (spares.root / "inner/b.jpg").open("rb"), open_source(spares.root / "inner/c.jpg"):
        outcome = spares.clean(folder=spares.elsewhere)
    assert "open in another program" in outcome.left[spares.root / "inner/b.jpg"]
    assert sorted(spares.files()) == ["a keeper.jpg", "inner/b.jpg"]
    assert len(spares.files(spares.elsewhere)) == 1
