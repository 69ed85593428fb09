import os
import shutil
import sqlite3
from contextlib import closing
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from tests.commands import twinsight
from tests.media import scene, write_photo
from tests.shelf import Watched
from tests.systems import not_on_windows
from twinsight.core import log
from twinsight.core.indexing.scanning import Scanner
from twinsight.core.jobs.progress import Job
from twinsight.core.library import backups, contents, labels, recovery
from twinsight.core.library.database import Library, uri
from twinsight.core.media import cache, screen_images
from twinsight.core.media.requests import THUMBNAIL_SIDE, ImageRequest
from twinsight.core.model.pairs import Verdict

with_modes = not_on_windows("it has access lists, not modes")


def open_to_others(*paths):
    return [path.name for path in paths if path.stat().st_mode & 0o077]


def stored_bytes(library):
    own = [path for path in library.path.parent.glob(f"{library.path.name}*") if path.is_file()]
    return b"".join(
        path.read_bytes() for path in own + backups.every(library.path) if "-shm" not in path.name
    )


@with_modes
def test_nothing_that_names_or_shows_a_file_is_open_to_other_users(shelf, library):
    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 1, quality=50)
    shelf.scan()
    shelf.label("a.jpg", "b.jpg", Verdict.DISTINCT)
    library.back_up()
    log.start()
    (backup,) = backups.every(library.path)
    cached = [path for path in cache.root().rglob("*") if path.is_file()]
    assert cached
    assert not open_to_others(library.path, library.beside("wal"), backup, log.log_path(), *cached)
    library.close()
    library.path.write_bytes(b"damaged" * 1000)
    recovery.recover(library.path)
    assert not open_to_others(library.path)


@with_modes
@pytest.mark.parametrize(("before", "after"), [(0o644, 0o600), (0o660, 0o660)])
def test_an_older_library_becomes_private_unless_it_was_shared(tmp_path, before, after):
    path = tmp_path / "old.sqlite"
    with closing(sqlite3.connect(path)) as sql:
        sql.executescript(Path(__file__).with_name("released").joinpath("version-1.sql").read_text())
    path.chmod(before)
    Library(path).close()
    assert [one.stat().st_mode & 0o777 for one in (path, *backups.every(path))] == [after, after]


def test_a_removed_folder_leaves_only_its_labels(shelf, library, tmp_path):
    shelf.photo("secret-1.jpg", 1), shelf.photo("secret-2.jpg", 1, quality=50), shelf.photo("secret-3.jpg", 3)
    shelf.photo("judged-1.jpg", 2), shelf.photo("judged-2.jpg", 2, quality=50)
    (shelf / "secret-folder").mkdir()
    (shelf / "secret-folder/a.pdf").touch()
    (shelf / "secret-4.jpg").write_text("broken")
    shelf.photo("secret-5.jpg", 5)
    (tmp_path / "other").mkdir()
    shutil.copy(shelf / "secret-3.jpg", tmp_path / "other/twin.jpg")
    shelf.scan(shelf.folder, tmp_path / "other")
    (shelf / "secret-5.jpg").unlink()
    shelf.scan()
    shelf.label("judged-1.jpg", "judged-2.jpg", Verdict.DUPLICATE)
    shelf.run("cleanup")
    shown = contents.load(library, [shelf.content("judged-1.jpg")]).popitem()[1]
    screen_images.load(ImageRequest(shown.path, shown.fingerprint, shown.digest, None, THUMBNAIL_SIDE))
    assert library.sql.execute("SELECT * FROM findings").fetchall() and backups.every(library.path)
    assert b"secret" in stored_bytes(library)

    shelf.run("folders", "--remove", shelf.folder)
    assert b"secret" not in stored_bytes(library)
    assert not library.sql.execute("SELECT * FROM findings").fetchall()
    assert (len(labels.every(library)), len(backups.every(library.path))) == (1, 1)
    assert len([path for path in cache.root().rglob("*") if path.is_file()]) == 1, "The twin's picture stays."

    shelf.scan()
    assert shelf.pairs() == {
        ("judged-1.jpg", "judged-2.jpg"): "duplicate",
        ("secret-1.jpg", "secret-2.jpg"): "",
        ("../other/twin.jpg", "secret-3.jpg"): "",
    }


def test_a_scanner_that_outlives_a_removal_finds_the_new_pairs(shelf, library, tmp_path):
    scanner = Scanner(library, Watched(), Job())
    shelf.scan()
    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 2), shelf.photo("c.jpg", 3)
    scanner.scan()
    shelf.run("folders", "--remove", shelf.folder)
    (tmp_path / "other").mkdir()
    for quality in (90, 50):
        write_photo(tmp_path / f"other/{quality}.jpg", scene(1), quality=quality)
    scanner.scan([tmp_path / "other"])
    assert list(shelf.pairs()) == [("../other/50.jpg", "../other/90.jpg")]


def test_the_cache_is_measured_and_emptied(shelf):
    shelf.photo("a.jpg", 1)
    shelf.scan()
    assert int(twinsight("cache").rows[0]["size"]) > 1000
    assert twinsight("cache", "--empty").rows == [{"path": os.fspath(cache.root()), "size": "0"}]


@pytest.mark.parametrize(
    ("path", "address"),
    [
        (PureWindowsPath(r"\\nas\photos\a b.sqlite"), "file:////nas/photos/a%20b.sqlite"),
        (PureWindowsPath(r"C:\100%?.sqlite"), "file:///C:/100%25%3F.sqlite"),
        (PurePosixPath("/é#.sqlite"), "file:///%C3%A9%23.sqlite"),
    ],
)
def test_a_library_on_a_share_has_an_address_without_a_host(path, address):
    assert uri(path) == address
