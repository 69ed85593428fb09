"""The saved search index, with limits so small that a few dozen photos fill several files."""

import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from tests.media import scene
from tests.rows import add_content
from twinsight.core.indexing import index_cache
from twinsight.core.indexing.candidates import Finder
from twinsight.core.library import signatures
from twinsight.core.library.database import Library
from twinsight.core.media import cache as caches
from twinsight.core.model.alignment import Rect
from twinsight.core.model.files import Kind
from twinsight.core.signature.hashes import dhash
from twinsight.core.signature.signature import Signature
from twinsight.core.signature.views import views_of

SEEDS = range(1, 41)


@pytest.fixture(autouse=True, params=["mapped", "read"])
def small_limits(request, monkeypatch):
    for name, value in {
        "indexing.candidates._SAVE_AFTER": 100,
        "indexing.candidates._MOST_UNSAVED": 300,
        "indexing.index_cache._RUN": 400,
        "indexing.index_cache._FULL": 1200,
        "matching.search.segment._MERGED_AT_ONCE": 1000,
        "matching.search.segment.MAPPED_BYTES": 1 << 30 if request.param == "mapped" else 0,
    }.items():
        monkeypatch.setattr(f"twinsight.core.{name}", value)


@cache
def signed(seed):
    grey = np.ascontiguousarray(scene(seed, (160, 120))[..., 1])
    return Signature((dhash(grey),), None, Rect(), views_of(grey, Rect(), 32, oriented=24))


def add(library, *seeds):
    """Returns their content ids."""
    ids = []
    with library.transaction():
        for seed in seeds:
            ids.append(add_content(library, f"/{seed}.jpg"))
            signatures.save(library, ids[-1], signed(seed))
            signatures.mark_searched(library, ids[-1])
    return ids


def answers(finder, seeds=SEEDS[::4]):
    return [finder.candidates(Kind.PHOTO, signed(seed)) for seed in seeds]


def best(finder, seeds):
    return [max(found, key=found.get, default=None) for found in answers(finder, seeds)]


def saved():
    return {path: path.stat().st_mtime_ns for path in sorted(caches.root().glob("search/*"))}


def test_an_index_built_at_once_answers_as_one_that_grew_and_one_in_memory(library, monkeypatch):
    growing, ids = Finder(library), []
    for seed in SEEDS:
        ids += add(library, seed)
        assert best(growing, [seed]) == ids[-1:]
    assert len(saved()) > 1
    grown = answers(growing)
    caches.empty()
    assert answers(Finder(library)) == grown
    monkeypatch.setattr("twinsight.core.indexing.candidates._MOST_UNSAVED", 10**9)
    monkeypatch.setattr("twinsight.core.indexing.index_cache.load", lambda _: [])
    assert answers(Finder(library)) == grown


@pytest.mark.parametrize("count", [14, 17, 18, 19])
def test_a_first_build_leaves_few_files_however_small_its_last_run(library, monkeypatch, count):
    """Each small file is mapped, so many of them would take much memory."""
    monkeypatch.setattr("twinsight.core.indexing.index_cache._FULL", 10**9)
    add(library, *SEEDS[:count])
    index_cache.extend(library, 1)
    assert len(saved()) == 1


def test_one_more_photo_rewrites_nothing_and_the_files_are_private(library):
    add(library, *SEEDS)
    answers(Finder(library), [1])
    before, finder = saved(), Finder(library)
    assert add(library, 50) == best(finder, [50])
    finder.save()
    assert saved().items() >= {next(iter(before.items()))} and len(saved().keys() - before.keys()) <= 1
    if sys.platform != "win32":
        assert not any(path.stat().st_mode & 0o077 for path in [*before, caches.root() / "search"])


def zeroed(data):
    return bytes(4096) + data[4096:]


def flipped(data, at=100):
    return data[:at] + bytes([data[at] ^ 4]) + data[at + 1 :]


@pytest.mark.skipif(sys.platform == "win32", reason="Windows lets nobody cut a file that is mapped")
@pytest.mark.parametrize(
    "damage",
    [
        zeroed,
        flipped,
        lambda data: flipped(data, len(data) - 1000),
        lambda data: data[:5000],
        lambda _: b"",
        None,
    ],
)
def test_a_damaged_or_missing_file_is_made_again_also_while_it_is_in_use(library, damage):
    add(library, *SEEDS[:12])
    for in_use in (True, False):
        caches.empty()
        running = Finder(library)
        wanted, (path,) = answers(running, SEEDS[:12]), saved()
        path.write_bytes(damage(path.read_bytes())) if damage else path.unlink()
        assert answers(running if in_use else Finder(library), SEEDS[:12]) == wanted
    assert saved() and path not in saved()


def test_a_library_that_was_restored_and_went_another_way_gets_its_own_index(tmp_path):
    path, backup = tmp_path / "own.sqlite", tmp_path / "backup.sqlite"
    with Library(path) as library:
        add(library, *SEEDS[:10])
    shutil.copy(path, backup)
    for middle in (11, 12):
        shutil.copy(backup, path)
        with Library(path) as library:
            ids = add(library, middle, *SEEDS[20:30])
            assert best(Finder(library), [middle]) == ids[:1]
            assert set(saved()) == {each.segment.path for each in index_cache.load(library)}


def test_processes_that_build_it_at_once_all_answer_rightly(library):
    ids = add(library, *SEEDS)

    def search(_):
        with Library(library.path) as own:
            return best(Finder(own), SEEDS[::4])

    with ThreadPoolExecutor(3) as pool:
        assert list(pool.map(search, range(3))) == [ids[::4]] * 3


def test_files_that_cannot_be_deleted_do_no_harm(library, monkeypatch):
    """As on Windows, while another process has them mapped."""
    ids = add(library, *SEEDS[:20])
    answers(Finder(library), [1])
    held, unlink = set(saved()), Path.unlink

    def refuse(path):
        if path in held:
            raise PermissionError

    monkeypatch.setattr(Path, "unlink", lambda path, **more: refuse(path) or unlink(path, **more))
    ids += add(library, *SEEDS[20:])
    assert best(Finder(library), SEEDS[::4]) == ids[::4]
    for path in saved():
        with path.open("r+b") as file:
            file.write(bytes(20_000))
        held.add(path)
    assert best(Finder(library), SEEDS[::4]) == ids[::4]
    assert index_cache.load(library)[0].segment.path not in held


def test_without_a_cache_that_can_be_written_it_still_answers(library):
    ids = add(library, *SEEDS)
    caches.root().mkdir(parents=True, exist_ok=True)
    (caches.root() / "search").touch()
    assert best(Finder(library), SEEDS[::4]) == ids[::4]


def test_removing_a_folder_deletes_the_index(shelf):
    for seed in range(4):
        shelf.photo(f"{seed}.jpg", seed)
    shelf.scan()
    assert saved()
    shelf.run("folders", "--remove", shelf.folder)
    assert not saved()
