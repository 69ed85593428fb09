"""One archive with every case in it is scanned, confirmed, cleaned up and restored by the real commands."""

import csv
from pathlib import Path
from types import SimpleNamespace

import pytest

from tests.commands import twinsight
from tests.core.cleanup.cases import CASES, Folder, a_link_to_a_spare
from tests.disk import tree
from tests.systems import WINE


@pytest.fixture(scope="module")
def archive(tmp_path_factory):
    root = tmp_path_factory.mktemp("archive")
    media, library = root / "media", ("--library", root / "library.sqlite")
    folders = {build: Folder(media / str(n), 100 + 10 * n) for n, build in enumerate(CASES)}
    for build, folder in folders.items():
        build(folder)
    with (root / "labels.csv").open("w", newline="") as table:
        rows = [
            (f.path / f.names[0], f.path / name, "duplicate")
            for f in folders.values()
            for name in f.names[1:]
        ]
        csv.writer(table).writerows([("path_a", "path_b", "verdict"), *rows])
    with pytest.MonkeyPatch.context() as patch:
        for name in ("DATA", "CACHE", "STATE"):
            patch.setenv(f"XDG_{name}_HOME", str(root / name))
        patch.setenv("WIN_PD_OVERRIDE_LOCAL_APPDATA", str(root))
        twinsight("scan", media, *library)
        twinsight("import-labels", root / "labels.csv", *library)
        found = SimpleNamespace(folders=folders, before=tree(media), plan=twinsight("cleanup", *library).rows)
        found.previewed = tree(media)
        found.done = twinsight("cleanup", "--run", "--to", media, *library).rows
        found.after = {
            name: data for name, data in tree(media).items() if not name.startswith("Twinsight spares")
        }
        found.again = twinsight("cleanup", *library).rows
        twinsight("restore", *library)
        found.restored, found.top = tree(media), {path.name for path in media.iterdir()}
        found.files = {Path(row["path"]).name: row for row in twinsight("files", *library).rows}
    return found


@pytest.mark.parametrize("build", CASES, ids=lambda build: build.__name__)
def test_the_right_file_is_kept_and_nothing_is_lost(archive, build):
    if WINE and build is a_link_to_a_spare:
        pytest.skip("Wine 8 makes no symbolic links")
    folder = archive.folders[build]
    rows = {
        Path(row["path"]).relative_to(folder.path).as_posix(): row
        for row in archive.done
        if Path(row["path"]).is_relative_to(folder.path)
    }
    assert rows.keys() == folder.expected.keys()
    for name, (action, reason) in folder.expected.items():
        assert rows[name]["action"] == (action or rows[name]["action"]), rows[name]["reason"]
        assert reason in rows[name]["reason"]
    before, after = (
        {
            name.partition("/")[2]: data
            for name, data in files.items()
            if name.startswith(f"{folder.path.name}/")
        }
        for files in (archive.before, archive.after)
    )
    assert set(folder.names) - after.keys() == {name for name, row in rows.items() if row["action"] == "go"}
    assert after.keys() - before.keys() == folder.written.keys()
    assert all(after[name] == before[name] for name in after.keys() & before.keys())
    for name, texts in folder.written.items():
        assert [text for text in texts if text.encode() not in after[name]] == []


def test_the_plan_changes_nothing_and_is_what_then_happens(archive):
    assert archive.previewed == archive.before
    assert sorted(map(repr, archive.plan)) == sorted(map(repr, archive.done))
    assert {row["action"] for row in archive.again} == {"stay"}


def test_no_sidecar_is_left_without_its_file(archive):
    assert [Path(name).name for name in archive.after if "Trip/" in name] == ["metadata.json"]


def test_a_restore_gives_the_tree_back_byte_for_byte(archive):
    assert archive.restored == archive.before
    assert archive.top == {folder.path.name for folder in archive.folders.values()}


def test_time_stamps_that_restart_do_not_shorten_a_video(archive):
    assert float(archive.files["both.mts"]["duration"]) == pytest.approx(8, abs=0.1)
