"""A real Dask scheduler and two workers on loopback."""

import os
import signal
from functools import partial

import distributed
import psutil
import pytest

from tests.media import film, write_video
from tests.shelf import Shelf
from tests.systems import not_on_wine
from twinsight.core.jobs.cluster import ClusterWorkers
from twinsight.core.library.database import Library

pytestmark = not_on_wine("Dask's own LocalCluster never starts there")


@pytest.fixture(scope="module")
def cluster():
    options = {"host": "127.0.0.1", "scheduler_port": 0, "dashboard_address": "127.0.0.1:0"}
    with distributed.LocalCluster(n_workers=2, threads_per_worker=1, silence_logs=50, **options) as running:
        yield running


@pytest.fixture
def local(shelf, tmp_path):
    """The same media, scanned on this machine."""
    for number in range(12):
        shelf.photo(f"{number:02}.jpg", number % 5, quality=90 - 4 * number)
    write_video(shelf / "a.mp4", film(1, seconds=2)), write_video(shelf / "b.mp4", film(1, seconds=2), crf=30)
    (shelf / "broken.jpg").write_text("<html>")
    with Library(tmp_path / "local.sqlite") as library:
        Shelf(library, shelf.folder).scan()
        return tables(Shelf(library, shelf.folder))


def tables(shelf):
    return [shelf.run(*command).out for command in (["files"], ["pairs", "--all"], ["problems"])]


def test_a_scan_on_a_cluster_equals_a_local_one(shelf, local, cluster):
    shelf.run("scan", shelf.folder, "--scheduler", cluster.scheduler_address)
    assert tables(shelf) == local
    assert len(shelf.pairs()) >= 10


def test_it_does_so_also_when_a_worker_is_killed_and_a_decoder_crashes(shelf, local, cluster):
    victim = cluster.workers[0].pid

    class Unlucky(ClusterWorkers):
        submitted = 0

        def submit(self, task, seconds):
            self.submitted += 1
            future = super().submit(partial(os._exit, 139) if self.submitted == 2 else task, seconds)
            if self.submitted == 6:
                os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
            return future

    with Unlucky(cluster.scheduler_address, [shelf.folder]) as workers:
        shelf.scan(workers=workers)
    assert not psutil.pid_exists(victim) or psutil.Process(victim).status() == psutil.STATUS_ZOMBIE
    assert tables(shelf) == local


def test_a_wrong_address_is_named(shelf):
    shelf.photo("a.jpg", 1)
    assert (
        "Cannot use the Dask scheduler at nowhere://"
        in shelf.run("scan", shelf.folder, "--scheduler", "nowhere://x", status=1).err
    )
    assert shelf.problems() == {}
