import pytest

import twinsight as package
from tests.commands import twinsight
from tests.disk import Disk
from tests.rows import add_pair
from tests.shelf import Shelf
from twinsight.core.library import folders, keepers
from twinsight.core.model.alignment import Alignment, Extent
from twinsight.core.model.pairs import Relation, Verdict


@pytest.fixture
def disk(library, tmp_path):
    made = Disk(library, tmp_path)
    made.root.mkdir()
    folders.add(library, made.root)
    return made


@pytest.fixture
def run(disk):
    def rows(*words, status=0):
        outcome = twinsight(*words, "--library", disk.library.path, status=status)
        short = [tuple(cell.removeprefix(f"{disk.root}/") for cell in row.values()) for row in outcome.rows]
        return outcome.err if status else short

    return rows


def test_folders_overlap_by_what_they_hold_whatever_they_and_their_files_are_called(disk, run):
    for year in 2018, 2019:
        for n in range(5):
            disk.add(f"Phone/{year}/{n}.jpg", f"{year}{n}".encode())
    for n in range(4):
        disk.add(f"Old/holiday/renamed {n}.jpg", f"2019{n}".encode())
    disk.add("Old/holiday/own.jpg", b"own"), disk.add("Old/work/scan.jpg", b"scan")
    assert [row[:4] for row in run("overlap")] == [
        ("Old", "Phone/2019", "6", "4"),
        ("Old/holiday", "Phone/2019", "5", "4"),
    ]
    sides = run("overlap", disk.root / "Old/holiday", disk.root / "Phone/2019")
    assert [row[0] for row in sides if not row[2]] == ["Old/holiday/own.jpg", "Phone/2019/4.jpg"]
    assert ("Phone/2019/0.jpg", "Phone/2019", "Old/holiday/renamed 0.jpg") in sides
    assert "neither lies in the other" in run("overlap", disk.root, disk.root / "Old", status=1)


def test_only_an_identical_same_or_confirmed_whole_copy_outside_a_folder_counts(disk, run):
    def two(name, relation):
        ids = disk.add(f"in/{name}.jpg", name.encode()), disk.add(f"in 2/{name}.jpg", name.encode() * 2)
        add_pair(disk.library, *ids, relation=relation)
        return ids

    disk.add("in/identical.jpg", b"1"), disk.add("in 2/identical.jpg", b"1")
    disk.add("in/twice.jpg", b"2"), disk.add("in/deep/twice.jpg", b"2")
    two("same", Relation.SAME), two("edited", Relation.EDITED)
    disk.judge(*two("confirmed", Relation.EDITED))
    disk.judge(*two("part", Relation.EDITED), alignment=Alignment(extent=Extent.B_IN_A))
    rejected = two("rejected", Relation.SAME)
    disk.judge(*rejected, Verdict.DISTINCT)
    add_pair(disk.library, *rejected, relation=Relation.SAME)
    own = [f"in/{name}.jpg" for name in ("twice", "deep/twice", "edited", "part", "rejected")]
    assert [row[0] for row in run("files", "--only-in", disk.root / "in")] == own
    with package.open(disk.library.path) as opened:
        assert [row.path for row in opened.files(only_in=disk.root / "in")] == [
            str(disk.root / n) for n in own
        ]
    assert "There is no folder" in run("files", "--only-in", disk.root / "inn", status=1)


def test_the_order_of_folders_decides_between_equals_and_only_between_them(disk, run):
    def kept():
        return sorted({row[1] for row in run("cleanup")})

    for folder in "Phone", "Backup", "Backup/junk", "Chat":
        disk.add(f"{folder}/a.jpg", b"same")
    disk.judge(disk.add("Phone/b.jpg", b"the original"), disk.add("Chat/b.jpg", b"lesser"))
    assert kept() == ["Phone/a.jpg", "Phone/b.jpg"]
    assert run("prefer", disk.root / "Chat", disk.root / "Backup") == [("Chat",), ("Backup",)]
    assert kept() == ["Chat/a.jpg", "Phone/b.jpg"]
    run("prefer", disk.root / "Backup", disk.root / "Backup/junk")
    assert kept() == ["Backup/a.jpg", "Phone/b.jpg"]
    assert run("cleanup", "--totals")[:2] == [
        ("folder", "Chat", "go", "2", "10"),
        ("folder", "Backup/junk", "go", "1", "4"),
    ]
    keepers.protect(disk.library, disk.root / "Phone")
    assert kept() == ["Phone/a.jpg", "Phone/b.jpg"]
    assert "There is no folder" in run("prefer", disk.root / "Chta", status=1)
    assert (len(run("prefer")), run("prefer", "--clear")) == (2, [])


def test_a_preferred_folder_keeps_its_rank_when_it_is_renamed(library, tmp_path):
    shelf = Shelf(library, tmp_path / "media")
    shelf.photo("one/a.jpg", 1), shelf.photo("two/b.jpg", 2)
    shelf.scan()
    keepers.prefer(library, [shelf / "two", shelf / "one"])
    (shelf / "two").rename(shelf / "best")
    shelf.scan()
    assert keepers.preferred(library) == [shelf / "best", shelf / "one"]
