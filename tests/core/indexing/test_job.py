"""Workers that fail, and scans that are paused, cancelled or run side by side."""

import sys
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import pytest

from tests.crashing import crash
from tests.shelf import Shelf, Watched, wait_until
from twinsight.core.jobs import workers
from twinsight.core.jobs.progress import Cancelled, Job, Progress, Stage
from twinsight.core.library import locks, problems
from twinsight.core.library.database import Library


class Unlucky(workers.LocalWorkers):
    """Real workers, in which files with certain names do what a bad decoder would."""

    def submit(self, task, seconds):
        match getattr(task, "args", [None])[0] and task.args[0].stem:
            case "crash":
                return super().submit(crash, seconds)
            case "hang":
                return super().submit(partial(time.sleep, 3600), 0.2)
            case "greedy":
                return super().submit(partial(bytearray, workers.MEMORY_LIMIT), seconds)
        return super().submit(task, seconds)


def test_a_file_that_crashes_hangs_or_exhausts_its_decoder_fails_alone(shelf):
    bad = {"crash.jpg": "crashed", "hang.jpg": "longer than its limit"}
    if sys.platform == "linux":
        bad["greedy.jpg"] = "memory"
    for seed, name in enumerate(bad, 2):
        shelf.photo(name, seed)
    shelf.photo("a.jpg", 1), shelf.photo("z.jpg", 1, quality=50)
    with Unlucky(2) as pool:
        shelf.scan(workers=pool)
    assert shelf.pairs() == {("a.jpg", "z.jpg"): ""}
    reasons = shelf.problems()
    assert reasons.keys() == bad.keys()
    assert all(words in reasons[name] for name, words in bad.items())
    problems.retry(shelf.library, [str(shelf / "hang.jpg")])
    shelf.scan()
    assert shelf.workers.opened == {"hang.jpg"}
    assert "hang.jpg" in shelf.files()


@pytest.fixture
def job():
    made = Job()
    yield made
    made.cancel()  # A failed test must not leave a paused scan behind.


def scan_elsewhere(shelf, job, pool=None):
    def scan():
        with Library(shelf.library.path) as library:
            return Shelf(library, shelf.folder).scan(job=job, workers=pool)

    threads = ThreadPoolExecutor(1)
    future = threads.submit(scan)
    threads.shutdown(wait=False)
    return future


class Pausing(Watched):
    def __init__(self, job):
        super().__init__()
        self.job, self.paused = job, threading.Event()

    def submit(self, task, seconds):
        if len(self.decoded) == 8 and not self.paused.is_set():
            self.job.pause()
            self.paused.set()
        return super().submit(task, seconds)


@pytest.mark.parametrize("cancel", [False, True])
def test_a_paused_scan_shows_its_pairs_and_ends_the_same_whether_resumed_or_cancelled(shelf, job, cancel):
    for number in range(12):
        shelf.photo(f"{number:02}.jpg", number // 2, quality=90 - 40 * (number % 2))
    pool = Pausing(job)
    scan = scan_elsewhere(shelf, job, pool)
    wait_until(pool.paused.is_set)
    assert ("00.jpg", "01.jpg") in shelf.pairs()
    assert (job.progress.stage, job.progress.total, scan.done()) == (Stage.READING, 12, False)
    if cancel:
        job.cancel()
        assert isinstance(scan.exception(), Cancelled)
        assert 0 < len(shelf.files()) < 12
        shelf.scan()
    else:
        job.resume()
        scan.result()
    assert shelf.files() == [f"{number:02}.jpg" for number in range(12)]
    assert set(shelf.pairs()) == {(f"{number:02}.jpg", f"{number + 1:02}.jpg") for number in range(0, 12, 2)}


def test_a_second_scan_says_that_it_waits_for_the_first(shelf, job):
    shelf.photo("a.jpg", 1)
    with locks.held(shelf.library, "scan", pytest.fail):
        scan = scan_elsewhere(shelf, job)
        wait_until(lambda: job.progress.stage is Stage.WAITING)
    assert scan.result().changed == 1


def test_progress_says_how_far_how_fast_and_how_long():
    progress = Progress(Stage.READING, 1204, 5310, 41.0)
    assert (progress.describe(), progress.describe_pace()) == (
        "Indexing 1,204 of 5,310",
        "41 a second, 2 min left",
    )
    assert Progress(Stage.READING, 10, 4000, 0.5).describe_pace() == "30 a minute, 2 h 13 min left"
