import shutil
from contextlib import closing

import pytest

from tests.shelf import Watched, wait_until
from tests.systems import not_on_wine
from twinsight.core.indexing import watching
from twinsight.core.indexing.scanning import Scanner
from twinsight.core.jobs.progress import Job
from twinsight.core.library import folders


@pytest.fixture
def until(shelf, monkeypatch):
    """Keep the shelf's library up to date until a condition holds."""
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 0.05)
    monkeypatch.setattr(watching, "_FOLDERS_SECONDS", 0.05)
    shelf.photo("first.jpg", 1)
    folders.add(shelf.library, shelf.folder)
    shelf.workers = Watched()
    with closing(watching.Watcher(shelf.library, Scanner(shelf.library, shelf.workers, Job()))) as watch:
        watch.step()
        yield lambda condition: wait_until(lambda: (watch.step(), condition())[1])


@not_on_wine("it reports a file in a renamed folder under the folder's old name")
def test_files_that_arrive_move_and_go_are_picked_up(shelf, until, tmp_path):
    shelf.photo("._litter.jpg", 2), shelf.photo("@eaDir/litter.jpg", 2)
    shelf.photo("../outside/new/copy.jpg", 1, quality=50)
    (tmp_path / "outside" / "new").rename(shelf / "new")
    until(lambda: shelf.pairs() == {("first.jpg", "new/copy.jpg"): ""})
    assert shelf.originals() == {"new/copy.jpg": "first.jpg"}
    (shelf / "new").rename(shelf / "old")
    until(lambda: shelf.files() == ["first.jpg", "old/copy.jpg"])
    (shelf / "old" / "copy.jpg").unlink()
    until(lambda: shelf.files() == ["first.jpg"])
    assert shelf.workers.decoded == ["first.jpg", "copy.jpg"]


def test_a_file_is_not_read_until_it_has_stopped_growing(shelf, tmp_path, monkeypatch):
    whole = shelf.photo("../whole.jpg", 2).read_bytes()
    monkeypatch.setattr(watching, "SETTLE_SECONDS", 3600)
    growing, workers = shelf / "growing.jpg", Watched()
    with closing(watching.FileEvents([shelf.folder])) as watch:
        growing.write_bytes(whole[:1000])
        wait_until(lambda: str(growing) in watch)
        Scanner(shelf.library, workers, Job()).scan([shelf.folder], unsettled=watch)
        assert (workers.opened, watch.settled(watching.Exclusions())) == (set(), [])
        growing.write_bytes(whole)
        monkeypatch.setattr(watching, "SETTLE_SECONDS", 0)
        assert wait_until(lambda: watch.settled(watching.Exclusions())) == [growing]


def test_a_share_that_sends_no_events_is_rescanned(shelf, monkeypatch, request):
    monkeypatch.setattr(watching.FileEvents, "on_any_event", lambda *_: None)
    monkeypatch.setattr(watching, "RESCAN_SECONDS", 0.05)
    until = request.getfixturevalue("until")
    shelf.photo("silent.jpg", 2)
    until(lambda: "silent.jpg" in shelf.files())


def test_a_folder_that_is_deleted_and_made_again_is_still_watched(shelf, until):
    shutil.rmtree(shelf.folder)
    shelf.photo("second.jpg", 2)
    until(lambda: shelf.files() == ["second.jpg"])
    shelf.photo("third.jpg", 3)
    until(lambda: "third.jpg" in shelf.files())
