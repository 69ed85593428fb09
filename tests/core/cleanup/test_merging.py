import os
from contextlib import suppress
from itertools import count

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.commands import twinsight
from tests.core.cleanup.test_nothing_is_lost import Killed, kill_at
from tests.disk import Disk, make_other_drive
from twinsight.core.cleanup import litter, merging, restoring
from twinsight.core.jobs.progress import Job
from twinsight.core.library import files, folders, journal, keepers
from twinsight.core.library.database import Library
from twinsight.core.media.companions import Companions

CAPTIONED = b'{"title": "a.jpg", "description": "To be carried over"}'


def plan(disk, source="old", into="new", **options):
    folders.add(disk.library, disk.root)
    return merging.plan(disk.library, disk.root / source, disk.root / into, Job(), **options)


def merge(disk, *names, **options):
    return merging.run(disk.library, plan(disk, *names, **options), disk.trash)


def everything(disk):
    return disk.files(), {path for path in disk.root.rglob("*") if path.is_dir()}


def new_disk(tmp_path_factory):
    root = tmp_path_factory.mktemp("disk")
    library = Library(root / "library.sqlite")
    library.sql.execute("PRAGMA synchronous = OFF")
    return Disk(library, root)


def test_a_merge_is_previewed_run_listed_and_restored_by_commands(disk):
    def run(*words, **options):
        return twinsight(*words, "--library", disk.library.path, **options)

    disk.add("old/2019/own.jpg", b"own"), disk.write("old/2019/own.xmp", b"notes")
    disk.add("old/copy.jpg", b"both"), disk.add("new/a.jpg", b"both"), disk.write("old/bill.pdf", b"bill")
    folders.add(disk.library, disk.root)
    before, first_seen = everything(disk), files.at(disk.library, disk.root / "old/2019/own.jpg").id
    command = "merge", disk.root / "old", "--into", disk.root / "new"
    assert {os.path.basename(row["path"]): (row["action"], row["reason"]) for row in run(*command).rows} == {
        "own.jpg": ("move", "It is only here"),
        "own.xmp": ("move", "It belongs with a file that moves"),
        "copy.jpg": ("stay", "It has a copy elsewhere"),
        "bill.pdf": ("stay", "It is not an indexed photo or video"),
    }
    assert everything(disk) == before
    assert "2 moved, 2 stayed" in run(*command, "--run").err
    assert set(disk.files(disk.root / "new")) == {"a.jpg", "2019/own.jpg", "2019/own.xmp"}
    assert not (disk.root / "old/2019").exists()
    assert files.at(disk.library, disk.root / "new/2019/own.jpg").id == first_seen
    run(*command, "--run", "--everything")
    assert not (disk.root / "old").exists()
    assert [row["source"] for row in run("restore", "--list").rows] == [str(disk.root / "old")] * 2
    run("restore"), run("restore")
    assert everything(disk) == before
    assert files.at(disk.library, disk.root / "old/2019/own.jpg").id == first_seen
    for into, message in (
        ("old/2019", "its own subfolders"),
        ("new/a.jpg", "not a folder"),
        ("x/y", "not a folder"),
    ):
        assert message in run(*command[:3], disk.root / into, status=1).err
    assert "There is no folder" in run("merge", disk.root / "odl", *command[2:], status=1).err


@pytest.mark.parametrize("stranger", ["a.jpg", "A.JPG", "a.xmp", "a.mov", "a-edited.jpg"])
def test_a_file_overwrites_no_stranger_and_takes_none_for_its_companion(disk, stranger):
    disk.add("old/a.jpg", b"still"), disk.add("old/a.mov", b"clip"), disk.add("old/b.jpg", b"other")
    disk.write(f"new/{stranger}", b"stranger")
    merge(disk)
    assert disk.files() == {
        f"new/{stranger}": b"stranger",
        "new/b.jpg": b"other",
        "new/From old/a.jpg": b"still",
        "new/From old/a.mov": b"clip",
    }


def test_what_changes_after_the_preview_stays_and_the_rest_moves(disk):
    for name in "taken", "joined", "protected/it", "fine":
        disk.add(f"old/{name}.jpg", name.encode())
    previewed = plan(disk)
    disk.write("new/taken.jpg", b"newer"), disk.write("old/joined.xmp", b"newer")
    keepers.protect(disk.library, disk.root / "old/protected")
    outcome = merging.run(disk.library, previewed, disk.trash)
    assert {path.stem for path in outcome.left} == {"taken", "joined", "it"}
    assert disk.files(disk.root / "new") == {"taken.jpg": b"newer", "fine.jpg": b"fine"}


def test_links_and_the_files_that_they_point_to_stay(disk):
    disk.add("old/target.jpg", b"target"), disk.add("old/free.jpg", b"free")
    (disk.root / "old/link.jpg").symlink_to("target.jpg")
    merge(disk, everything=True)
    assert set(disk.files()) == {"old/target.jpg", "old/link.jpg", "new/free.jpg"}


def captioned(disk):
    """A keeper under `old`, with the sidecar that a clean-up wrote for it."""
    (
        disk.add("old/a.jpg", b"same"),
        disk.add("takeout/a.jpg", b"same"),
        disk.write("takeout/a.jpg.json", CAPTIONED),
    )
    folders.add(disk.library, disk.root)
    keepers.prefer(disk.library, [disk.root / "old"])
    before = everything(disk)
    disk.clean()
    return before


@pytest.mark.parametrize("order", [(1, 2), (2, 1)])
def test_a_written_sidecar_follows_its_file_and_is_taken_back_in_either_order(disk, order):
    before = captioned(disk)
    merge(disk)
    assert set(disk.files()) == {"new/a.jpg", "new/a.jpg.xmp"}
    assert [path.name for path in disk.root.iterdir()] == ["new"]
    for number in order:
        assert not disk.restore(number).left
    assert everything(disk) == before


def test_an_emptied_folder_of_the_library_goes_and_comes_back_as_it_was(disk):
    disk.add("phone/a.jpg", b"same"), disk.add("drive/backup/2019/a.jpg", b"same")
    roots = folders.add(disk.library, disk.root / "drive/backup", disk.root / "phone")
    (disk.root / "drive/backup/2019").chmod(0o700)
    mode = (disk.root / "drive/backup/2019").stat().st_mode
    assert disk.clean().folders == 2
    assert (os.listdir(disk.root / "drive"), folders.paths(disk.library)) == ([], roots[1:])
    unplugged = (disk.root / "drive").rename(disk.root / "unplugged")
    (disk.root / "drive").mkdir()
    assert "Connect its drive" in "".join(disk.restore().left.values())
    (disk.root / "drive").rmdir()
    unplugged.rename(disk.root / "drive")
    assert not disk.restore().left
    assert (folders.paths(disk.library), (roots[0] / "2019").stat().st_mode) == (roots, mode)


@pytest.mark.parametrize("during", ["merge", "restore"])
@pytest.mark.parametrize("other_drive", [False, True])
def test_a_kill_at_any_step_leaves_companions_together_and_all_restorable(
    tmp_path_factory, during, other_drive
):
    for moment in count():
        disk = new_disk(tmp_path_factory)
        with disk.library, pytest.MonkeyPatch.context() as drives:
            disk.write("old/a.txt", b"notes")
            disk.write("takeout/a.txt", b"notes")
            before = captioned(disk)
            if other_drive:
                make_other_drive(drives, disk.root / "new")
            if during == "restore":
                merge(disk)
            with pytest.MonkeyPatch.context() as mortal:
                kill_at(mortal, moment)
                try:
                    disk.restore(2) if during == "restore" else merge(disk)
                    break
                except Killed:
                    pass
            assert not restoring.recover(disk.library, disk.trash).left
            names = "a.jpg", "a.jpg.xmp", "a.txt"
            assert set(disk.files()) in ({f"{folder}/{name}" for name in names} for folder in ("old", "new"))
            assert not disk.restore(2).left and not disk.restore(1).left
            assert everything(disk) == before
    assert moment > 5


NAMES = st.sampled_from(["a.jpg", "a.mov", "A.jpg", "a.xmp", "a.jpg.xmp", "b.jpg", "b-edited.jpg", "c.txt"])
FOLDERS = st.sampled_from(["old", "old/x", "new", "new/x", "new/From old", "old/From old"])


@settings(max_examples=25)
@given(st.dictionaries(st.tuples(FOLDERS, NAMES), st.integers(0, 9), min_size=4), st.booleans())
def test_any_merge_loses_nothing_parts_no_companions_and_is_undone(tmp_path_factory, tree, all_files):
    disk = new_disk(tmp_path_factory)
    with disk.library:
        disk.add("old/first.jpg", b"first")
        for (folder, name), data in tree.items():
            (disk.write if name.endswith(("xmp", "txt")) else disk.add)(f"{folder}/{name}", bytes([data]))
        (disk.root / "old/empty").mkdir()
        before, previewed = everything(disk), plan(disk, everything=all_files)

        def beside(path):
            return {other.name for other in (*Companions().media(path), *Companions().sidecars(path))}

        moving = [move for move in previewed.moves if move.target and move.content_id]
        companions = [beside(disk.root / move.path) for move in moving]
        assert not merging.run(disk.library, previewed, disk.trash).left
        assert sorted(disk.files().values()) == sorted(before[0].values())
        assert [beside(disk.root / move.target) for move in moving] == companions
        assert not disk.restore(journal.history(disk.library)[0].id).left
        assert everything(disk) == before


def test_an_albums_name_moves_with_its_last_photo_and_an_excluded_companion_with_its_own(disk):
    (
        disk.add("old/whole/a.jpg", b"a"),
        disk.write("old/whole/a.mov", b"clip"),
        folders.exclude(disk.library, "*.mov"),
    )
    disk.add("old/part/b.jpg", b"b"), disk.add("old/part/c.jpg", b"c"), disk.add("new/c.jpg", b"c")
    for folder in "whole", "part", "no photos":
        disk.write(f"old/{folder}/metadata.json", b"{}")
    assert not merge(disk).left
    assert set(disk.files(disk.root / "old")) == {
        "part/c.jpg",
        "part/metadata.json",
        "no photos/metadata.json",
    }


def test_a_new_folder_outside_the_library_joins_it_until_the_merge_is_restored(disk):
    disk.add("old/a.jpg", b"a")
    merge(disk, "old", disk.elsewhere / "All")
    assert folders.paths(disk.library) == [disk.elsewhere / "All"]
    assert not disk.restore().left
    assert (folders.paths(disk.library), os.listdir(disk.elsewhere)) == ([disk.root], [])


@pytest.mark.parametrize("job", [merge, Disk.clean])
def test_a_folder_left_with_only_litter_goes_and_comes_back_whole(disk, job):
    disk.add("new/a.jpg", b"kept"), disk.add("old/2019/b.jpg", b"own" if job is merge else b"kept")
    names = "old/.DS_Store", "old/2019/Thumbs.db", "old/2019/Desktop.ini", "old/2019/._b.jpg", "new/.DS_Store"
    for name in names:
        os.utime(disk.write(name, name.encode()), (1e9, 1e9))
    folders.add(disk.library, disk.root)
    before = everything(disk)
    assert job(disk).folders == 2
    assert set(disk.files()) - {"new/2019/b.jpg"} == {"new/a.jpg", "new/.DS_Store"}
    assert not disk.restore().left
    assert everything(disk) == before
    assert {(disk.root / name).stat().st_mtime for name in names} == {1e9}


@pytest.mark.parametrize("other", [".picasa.ini", "Thumbs.db/photo.raw", "ehthumbs.db"])
def test_litter_stays_beside_anything_else_or_if_it_is_large(disk, monkeypatch, other):
    monkeypatch.setattr(litter, "MOST_BYTES", 10)
    disk.add("new/a.jpg", b"kept"), disk.add("old/a.jpg", b"kept")
    disk.write("old/.DS_Store", b"view"), disk.write(f"old/{other}", b"10 letters")
    folders.add(disk.library, disk.root)
    assert disk.clean().folders == 0
    assert set(disk.files(disk.root / "old")) == {".DS_Store", other}


def test_litter_is_restored_after_a_kill_at_any_step(tmp_path_factory):
    for moment in count():
        disk = new_disk(tmp_path_factory)
        with disk.library:
            disk.add("old/a.jpg", b"a"), disk.write("old/.DS_Store", b"1"), disk.write("old/Thumbs.db", b"2")
            before, finished = everything(disk), False
            with pytest.MonkeyPatch.context() as mortal, suppress(Killed):
                kill_at(mortal, moment)
                merge(disk)
                finished = bool(disk.restore())
            assert not disk.restore().left
            assert everything(disk) == before
        if finished:
            break
    assert moment > 20
