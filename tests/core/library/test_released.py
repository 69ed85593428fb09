"""Libraries that released versions wrote open whole.

Both dumps are the work of version 0.2.0. `version-1-cleaned` is `version-1` after a clean-up into a folder,
with a protected folder, listings, a deleted file, and a pair that waits to be compared.
"""

import os
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest

from tests.commands import twinsight
from tests.disk import Disk
from twinsight.core.library import backups, contents, keepers, labels, pairs, settings
from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey, Verdict

KEPT_AS_THEY_ARE = """
    contents files folders exclusions settings steps label_history labels keepers protected_folders
    cleanups journal listings listing_photos video_signatures duplicates
"""


def released(name, folder):
    dump = (Path(__file__).parent / "released" / f"{name}.sql").read_text(encoding="utf-8")
    with closing(sqlite3.connect(path := folder / "old.sqlite")) as sql:
        sql.executescript(dump.replace(b"/ROOT".hex().upper(), os.fsencode(folder).hex()))
    return path


@pytest.mark.parametrize("name", ["version-1", "version-1-cleaned"])
def test_every_row_that_cannot_be_recomputed_is_kept_and_backed_up(name, tmp_path):
    path, before = released(name, tmp_path), {}
    with closing(sqlite3.connect(path)) as sql:
        for table in KEPT_AS_THEY_ARE.split():
            rows = sql.execute(f"SELECT * FROM {table}")
            query = f"SELECT {', '.join(column[0] for column in rows.description)} FROM {table}"
            before[query] = set(rows)
        # Their stamps are dropped, so that files in formats that are now read are tried again.
        query = "SELECT path, reason FROM problems"
        before[query] = set(sql.execute(query))
    with Library(path) as library:
        assert {query: set(library.sql.execute(query)) for query in before} == before
        assert backups.is_sound(library.sql)
        assert library.sql.execute("PRAGMA foreign_key_check").fetchall() == []
    assert ["version-1" in backup.name for backup in backups.every(path)] == [True]


def test_labels_their_history_thresholds_and_keepers_still_work(tmp_path):
    path = released("version-1", tmp_path)
    twinsight("export", tmp_path / "labels.csv", "--library", path)
    assert (tmp_path / "labels.csv").read_text(encoding="utf-8").count("a note, with é") == 1
    names = [Path(row["path"]).name for row in twinsight("files", "--library", path).rows]
    assert names == ["b.jpg", "c.jpg", "clip.mp4", "other.jpg", "a.jpg"]
    listed = [
        (r["distance"], r["verdict"], r["relation"]) for r in twinsight("pairs", "--library", path).rows
    ]
    assert listed == [("0.0", "", "identical"), ("0.5", "duplicate", "")]
    with Library(path) as library:
        labels.redo(library)
        assert [label.verdict for label in labels.every(library)] == [Verdict.DUPLICATE, Verdict.DISTINCT]
        assert settings.threshold(library, Kind.VIDEO).value == 12.5
        assert [path.name for path in keepers.chosen(library, range(10)).values()] == ["c.jpg"]


def test_its_clean_up_can_be_restored_and_its_listings_and_waiting_pairs_are_there(tmp_path):
    path = released("version-1-cleaned", tmp_path)
    assert [row["duplicate_of_id"] for row in twinsight("listings", "--library", path).rows] == ["", "1"]
    with Library(path) as library:
        disk = Disk(library, tmp_path)
        assert keepers.protected(library) == [disk.root / "masters"]
        disk.write("keep.jpg", b"the keeper")
        place = contents.to_path(library.sql.execute("SELECT place FROM journal").fetchone()[0])
        place.parent.mkdir(parents=True, exist_ok=True)
        place.write_bytes(b"spare")
        disk.restore()
        assert disk.files() == {"keep.jpg": b"the keeper", "spare.jpg": b"spare"}

        waiting, shelved = PairKey(2, 4), PairKey(5, 7)
        assert [pair.distance for pair in pairs.load(library, [waiting, shelved])] == [None]
        contents.add_file(library, 7, disk.root / "gone.jpg", 4, 0)
        assert [pair.distance for pair in pairs.load(library, [shelved])] == [7.5]


def test_a_read_only_one_can_be_viewed_and_stays_as_it_is(tmp_path, monkeypatch):
    path = released("version-1", tmp_path)
    monkeypatch.setattr(os, "access", lambda _, mode: mode != os.W_OK)  # Permissions do not bind root.
    before = path.read_bytes()
    assert len(twinsight("pairs", "--library", path).rows) == 2
    assert (path.read_bytes(), list(tmp_path.iterdir())) == (before, [path])


def test_a_command_says_that_it_converts_a_library_and_says_so_once(tmp_path):
    path = released("version-1", tmp_path)
    assert ["being converted" in twinsight("files", "--library", path).err for _ in range(2)] == [True, False]
