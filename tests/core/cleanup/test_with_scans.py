import shutil

import pytest

from tests.shelf import Shelf
from twinsight.core.library import folders, keepers
from twinsight.core.model.pairs import Verdict


@pytest.mark.parametrize("link", [False, True])
def test_scans_between_a_clean_up_and_its_restore_change_nothing(disk, link):
    shelf = Shelf(disk.library, disk.root)
    shutil.copyfile(shelf.photo("a.jpg", 1), shelf / "twin.jpg")
    shelf.photo("rough.jpg", 1, quality=30)
    shelf.scan()
    shelf.label("a.jpg", "rough.jpg", Verdict.DUPLICATE)
    files, pairs = disk.files(), shelf.pairs()

    assert len(disk.clean(folder=disk.root, link=link).done) == 2
    shelf.scan()
    assert shelf.files() == ["a.jpg"]
    assert not disk.plan().units

    disk.restore()
    shelf.scan()
    assert (disk.files(), shelf.pairs(), shelf.workers.decoded) == (files, pairs, [])


@pytest.mark.parametrize("how", ["renamed", "with the library's folder", "located"])
def test_a_protected_folder_stays_protected_when_it_moves(disk, tmp_path, how):
    shelf = Shelf(disk.library, disk.root)
    shelf.photo("a.jpg", 1), shelf.photo("masters/2019/rough.jpg", 1, quality=30)
    shelf.scan()
    shelf.label("a.jpg", "masters/2019/rough.jpg", Verdict.DUPLICATE)
    keepers.protect(disk.library, shelf / "masters")
    if how == "renamed":
        (shelf / "masters").rename(shelf / "archive")
    else:
        shelf.folder = disk.root.rename(tmp_path / "moved")
    if how == "located":
        folders.relocate(disk.library, disk.root, shelf.folder)
    shelf.scan()
    assert disk.holds() == {"rough.jpg": "In a protected folder"}
    assert shelf.folder not in keepers.protected(disk.library)
