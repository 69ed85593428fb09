"""The library file, when things go wrong."""

import os
import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from tests.commands import twinsight
from tests.rows import add_content, add_pair
from twinsight.core import log
from twinsight.core.library import backups, keepers, labels, reports, schema, settings
from twinsight.core.library.database import Library
from twinsight.core.model.errors import DamagedLibraryError, LibraryError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold, Verdict
from twinsight.core.review import verdicts


@pytest.fixture
def keys(library):
    first = add_content(library, "/a.jpg")
    return [add_pair(library, first, add_content(library, f"/{number}.jpg")) for number in range(8)]


def saved(path):
    with Library(path) as library:
        return [label.key for label in labels.every(library)]


def other_database(path):
    with closing(sqlite3.connect(path)) as sql:
        sql.execute("CREATE TABLE recipes (name)")


def newer_library(path):
    with Library(path) as library:
        library.sql.execute(f"PRAGMA user_version = {schema.VERSION + 1}")


@pytest.mark.parametrize(
    ("make", "words"),
    [
        (lambda path: path.write_text("path_a,path_b\n" * 50), "not a Twinsight library"),
        (lambda path: path.write_text("x"), "not a Twinsight library"),
        (other_database, "not a Twinsight library"),
        (newer_library, "newer Twinsight"),
    ],
)
def test_a_file_that_is_no_library_of_ours_is_refused_and_left_untouched(tmp_path, make, words):
    make(path := tmp_path / "file.sqlite")
    before = path.read_bytes()
    for command in (["scan", tmp_path], ["pairs"], ["recover"]):
        assert words in twinsight(*command, "--library", path, status=1).err
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_mistyped_library_or_folder_is_named(tmp_path, library):
    assert "There is no library" in twinsight("pairs", "--library", tmp_path / "typo.sqlite", status=1).err
    assert (
        "There is no folder" in twinsight("scan", tmp_path / "typo", "--library", library.path, status=1).err
    )
    assert "not a file" in twinsight("pairs", "--library", tmp_path, status=1).err


def test_an_old_sqlite_is_named_and_the_library_is_not_taken_for_damaged(library, monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 36, 0))
    assert "needs SQLite 3.37" in twinsight("recover", "--library", library.path, status=1).err


def test_several_commands_may_make_one_library_at_once(tmp_path):
    for round_ in range(5):
        with ThreadPoolExecutor(4) as threads:
            assert list(threads.map(saved, [tmp_path / f"{round_}.sqlite"] * 4)) == [[]] * 4


def test_a_full_disk_is_named_and_the_verdict_is_not_saved(library, keys):
    library.sql.execute("PRAGMA max_page_count = 1")
    with pytest.raises(LibraryError, match="disk is full"):
        verdicts.give(library, keys, Verdict.DUPLICATE, note="x" * 10_000)
    assert saved(library.path) == []
    library.sql.execute("PRAGMA max_page_count = 100000")
    verdicts.give(library, keys, Verdict.DUPLICATE)
    assert saved(library.path) == keys


def test_verdicts_are_synced_to_disk_even_after_a_scan(shelf):
    shelf.scan()
    assert shelf.library.sql.execute("PRAGMA synchronous").fetchone() == (2,)


def test_a_read_only_library_can_be_read_and_says_why_it_cannot_be_written(
    library, keys, tmp_path, monkeypatch
):
    library.close()
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)  # Permissions do not bind root.
    before = library.path.read_bytes()
    assert len(twinsight("pairs", "--library", library.path).rows) == len(keys)
    assert "read-only" in twinsight("scan", tmp_path, "--library", library.path, status=1).err
    with Library(library.path) as opened, pytest.raises(LibraryError, match="read-only"):
        verdicts.give(opened, keys, Verdict.DUPLICATE)
    assert (library.path.read_bytes(), list(tmp_path.iterdir())) == (before, [library.path])


@pytest.mark.parametrize("script", ["CREATE TABLE later (id)", "CREATE TABLE later (id); nonsense"])
def test_a_migration_is_backed_up_first_and_happens_whole_or_not_at_all(
    library, keys, tmp_path, monkeypatch, script
):
    verdicts.give(library, keys, Verdict.DUPLICATE)
    (folder := tmp_path / "migrations" / str(schema.VERSION + 1)).mkdir(parents=True)
    (folder / "later.sql").write_text(f"{script};")
    with monkeypatch.context() as patch:
        patch.setattr(schema, "_MIGRATIONS", folder.parent)
        patch.setattr(schema, "VERSION", schema.VERSION + 1)
        if "nonsense" in script:
            with pytest.raises(sqlite3.OperationalError):
                Library(library.path)
            assert not library.sql.execute("SELECT 1 FROM sqlite_schema WHERE name = 'later'").fetchall()
        else:
            assert saved(library.path) == keys
    [backup] = backups.every(library.path)
    assert saved(backup) == keys


def test_backups_rotate_and_keep_earlier_days(library, keys):
    library.back_up()
    assert backups.every(library.path) == []
    for number, key in enumerate(keys):
        verdicts.give(library, [key], Verdict.DUPLICATE)
        library.back_up(), library.back_up()
        newest = backups.every(library.path)[0]
        newest.rename(newest.with_name(f"2020-01-0{1 + number // 2}{newest.name[10:]}"))
    assert [len(saved(backup)) for backup in backups.every(library.path)] == [8, 7, 6, 5, 4, 2]


def test_a_threshold_or_a_protected_folder_is_worth_a_backup(library, keys, tmp_path):
    settings.set_threshold(library, Kind.VIDEO, Threshold(Measure.DISTANCE, 12.5))
    library.back_up()
    keepers.protect(library, tmp_path)
    library.back_up(), library.back_up()
    assert len(backups.every(library.path)) == 2


def overwrite(path, offset, length):
    with path.open("r+b") as file:
        file.seek(offset)
        file.write(b"\xff" * length)


@pytest.mark.parametrize("damage", ["header", "cut short", "emptied", "one table"])
def test_a_damaged_library_is_detected_kept_and_restored(library, keys, damage):
    verdicts.give(library, keys[:3], Verdict.DUPLICATE)
    library.back_up()
    verdicts.give(library, keys[3:], Verdict.DISTINCT)
    (page,) = library.sql.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'pairs'").fetchone()
    library.close()
    path = library.path
    match damage:
        case "header":
            overwrite(path, 0, 100)
        case "cut short" | "emptied":
            os.truncate(path, 10_000 if damage == "cut short" else 0)
        case "one table":
            overwrite(path, (page - 1) * 4096, 4096)
    damaged = path.read_bytes()
    assert "twinsight recover" in twinsight("pairs", "--library", path, status=1).err
    with pytest.raises(DamagedLibraryError):
        Library(path)
    assert "Restored the backup" in twinsight("recover", "--library", path).err
    assert saved(path) == (keys if damage == "one table" else keys[:3])
    assert [kept.read_bytes() for kept in path.parent.glob("*-damaged-*.sqlite")] == [damaged]
    assert "is not damaged" in twinsight("recover", "--library", path).err


@pytest.mark.parametrize("backed_up", [True, False])
def test_a_restore_keeps_the_work_on_files_that_came_after_the_backup(shelf, backed_up):
    library = shelf.library
    for first, second, seed in (("a.jpg", "b.jpg", 1), ("c.jpg", "d.jpg", 2)):
        if backed_up:
            library.back_up()
        shelf.photo(first, seed), shelf.photo(second, seed, quality=50)
        shelf.scan()
        shelf.label(first, second, Verdict.DUPLICATE)
    keepers.protect(library, shelf.folder)
    (page,) = library.sql.execute("SELECT rootpage FROM sqlite_schema WHERE name = 'pairs'").fetchone()
    library.close()
    overwrite(library.path, (page - 1) * 4096, 4096)
    shelf.run("recover")
    with Library(library.path) as shelf.library:
        shelf.scan()
        assert shelf.pairs() == {("a.jpg", "b.jpg"): "duplicate", ("c.jpg", "d.jpg"): "duplicate"}
        assert keepers.protected(shelf.library) == [shelf.folder]


def test_a_damaged_backup_is_passed_over(library, keys):
    for key in keys[:2]:
        verdicts.give(library, [key], Verdict.DUPLICATE)
        library.back_up()
    library.close()
    overwrite(library.path, 0, 100), overwrite(backups.every(library.path)[0], 4096, 8192)
    twinsight("recover", "--library", library.path)
    assert saved(library.path) == keys[:1]


def test_an_unexpected_error_gets_a_plain_message_and_goes_to_the_log(library, monkeypatch):
    monkeypatch.setattr(reports, "files", lambda _: 1 / 0)
    said = twinsight("files", "--library", library.path, status=1).err
    assert str(log.log_path()) in said
    assert "Traceback" not in said
    assert "ZeroDivisionError" in log.log_path().read_text()
