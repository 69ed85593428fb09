import os
from itertools import combinations, count

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.core.cleanup.cases import packet
from tests.disk import Disk, make_other_drive
from tests.rows import VIDEO
from twinsight.core.cleanup import restoring
from twinsight.core.library import contents, journal, labels
from twinsight.core.library.database import Library
from twinsight.core.model.alignment import Alignment, Extent
from twinsight.core.model.pairs import PairKey, Verdict


class Killed(BaseException):
    """No handler of the clean-up's catches it."""


@pytest.fixture
def new_disk(tmp_path_factory):
    opened = []

    def make():
        root = tmp_path_factory.mktemp("disk")
        opened.append(Library(root / "library.sqlite"))
        opened[-1].sql.execute("PRAGMA synchronous = OFF")
        return Disk(opened[-1], root)

    yield make
    for library in opened:
        library.close()


def kill_at(monkeypatch, moment):
    """Die before or after one of the steps that change the disk or the journal, and take no more."""
    clock = count()

    def mortal(real):
        def call(*arguments, **options):
            if next(clock) >= moment:
                raise Killed
            result = real(*arguments, **options)
            if next(clock) >= moment:
                raise Killed
            return result

        return call

    for module, name in (
        (os, "rename"),
        (os, "link"),
        (os, "replace"),
        (os, "unlink"),
        (journal, "add"),
        (journal, "update"),
    ):
        monkeypatch.setattr(module, name, mortal(getattr(module, name)))


@pytest.mark.parametrize("during", ["clean-up", "restore"])
@pytest.mark.parametrize("way", ["trash", "link", "folder", "other drive"])
def test_a_kill_at_any_step_leaves_units_whole_and_everything_restorable(new_disk, way, during):
    for moment in count():
        disk = new_disk()
        for folder in "Backup", "Camera":
            disk.add(f"{folder}/a.jpg", b"still")
            disk.write(f"{folder}/a.xmp", packet('xmp:Rating="5"'))
        disk.write("Backup/a.jpg.json", b'{"title": "a.jpg", "description": "To be carried over"}')
        before = disk.files()
        options = {"link": way == "link", "folder": None if way in ("trash", "link") else disk.elsewhere}
        with pytest.MonkeyPatch.context() as drives:
            if way == "other drive":
                make_other_drive(drives, disk.elsewhere)
            if during == "restore":
                disk.clean(**options)
            with pytest.MonkeyPatch.context() as mortal:
                kill_at(mortal, moment)
                try:
                    disk.restore() if during == "restore" else disk.clean(**options)
                    break
                except Killed:
                    pass
            assert not restoring.recover(disk.library, disk.trash).left
            assert disk.files() == before or set(disk.files()) == {
                "Camera/a.jpg",
                "Camera/a.xmp",
                "Camera/a.jpg.xmp",
            }
            assert not disk.restore().left
        assert disk.files() == before
        assert not (disk.root / "Backup/a.jpg").samefile(disk.root / "Camera/a.jpg")
        assert len(disk.plan().going) == 1
    assert moment > 5


IDS = range(1, 6)
KEYS = st.sampled_from([PairKey(*ends) for ends in combinations(IDS, 2)])
MOVES = st.one_of(
    st.tuples(st.just("judge"), KEYS, st.just(Verdict.DUPLICATE)),
    st.tuples(st.just("judge"), KEYS, st.sampled_from(Verdict)),
    st.tuples(st.sampled_from(["undo", "redo", "preview", "restore"])),
    st.tuples(st.sampled_from(["keep", "delete"]), st.sampled_from(IDS)),
    st.tuples(st.sampled_from(["clean", "clean as previewed"]), st.booleans()),
)


def confirmed_copies(library, parts, start):
    joins = [label.key for label in labels.every(library) if label.verdict is Verdict.DUPLICATE]
    found = {start}
    for _ in IDS:
        found |= {end for key in joins if key not in parts and found & set(key) for end in key}
    return found


@given(st.sets(KEYS, max_size=3), st.lists(MOVES, min_size=12, max_size=30))
def test_no_sequence_of_verdicts_undos_and_clean_ups_removes_a_last_copy(tmp_path_factory, parts, moves):
    root = tmp_path_factory.mktemp("disk")
    with Library(root / "library.sqlite") as library:
        library.sql.execute("PRAGMA synchronous = OFF")
        disk = Disk(library, root)
        for number, content_id in enumerate([*IDS, 1, 1, 4]):
            disk.add(f"{number}.mp4", bytes([content_id]), VIDEO)
        previewed, deleted = disk.plan(), set()

        def present():
            return {data[0] for data in disk.files().values()}

        for move, *details in moves:
            before = present()
            match move, details:
                case "judge", [key, verdict]:
                    disk.judge(
                        *key, verdict, Alignment(extent=Extent.B_IN_A if key in parts else Extent.WHOLE)
                    )
                case "undo" | "redo", _:
                    getattr(labels, move)(library)
                case "preview", _:
                    previewed = disk.plan()
                case "restore", _:
                    for cleanup in journal.history(library)[:1]:
                        disk.restore(cleanup.id)
                case "keep" | "delete", [content_id]:
                    path = contents.load(library, [content_id])[content_id].path
                    if move == "keep":
                        disk.keep(content_id, path.name)
                    else:
                        path.unlink(missing_ok=True)  # By the curator, behind the library's back.
                        deleted.add(content_id)
                        continue
                case _, [link]:
                    disk.clean(disk.plan(link) if move == "clean" else previewed)
            for gone in before - present():
                assert confirmed_copies(library, parts, gone) & present()
        for cleanup in journal.history(library):
            assert not disk.restore(cleanup.id).left
        assert present() >= set(IDS) - deleted
