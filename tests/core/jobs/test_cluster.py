"""A real Dask scheduler and two workers on loopback."""

import os
import signal
from functools import partial
from pathlib import Path

import distributed
import psutil
import pytest

from tests.media import film, write_video
from tests.shelf import Shelf
from tests.systems import not_on_wine
from twinsight.core.indexing.candidates import Finder
from twinsight.core.jobs.cluster import ClusterWorkers
from twinsight.core.library import signatures
from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind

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


@pytest.fixture
def shard_every_few_photos(monkeypatch):
    for name, value in {
        "indexing.candidates._SAVE_AFTER": 100,
        "indexing.candidates._MOST_UNSAVED": 100,
        "indexing.index_cache._FULL": 100,
        "matching.search.segment.MAPPED_BYTES": 0,
    }.items():
        monkeypatch.setattr(f"twinsight.core.{name}", value)


def shards(cluster):
    with distributed.Client(cluster, set_as_default=False) as client:
        folders = client.run(lambda dask_worker: dask_worker.local_directory)
    return {worker: sorted(Path(folder).glob("twinsight/*")) for worker, folder in folders.items()}


def test_the_search_is_shared_out_with_the_same_pairs(
    shelf, local, cluster, shard_every_few_photos, monkeypatch
):
    with monkeypatch.context() as patch:  # Only the workers can read the index.
        patch.setattr("twinsight.core.matching.search.segment.FileSegment.read", None)
        shelf.run("scan", shelf.folder, "--scheduler", cluster.scheduler_address)
    assert tables(shelf) == local
    one, other = shards(cluster).values()
    assert one and other and not {path.name for path in one} & {path.name for path in other}

    def candidates(workers=None):
        finder = Finder(shelf.library, workers)
        return [
            finder.candidates(Kind.PHOTO, each)
            for each in signatures.load(shelf.library, range(1, 13)).values()
        ]

    with ClusterWorkers(cluster.scheduler_address, []) as workers:
        assert candidates(workers) == candidates()
        one, other = shards(cluster).values()
        sound, kept = one[0].read_bytes(), other[0].stat().st_mtime_ns
        one[0].write_bytes(bytes(len(sound)))
        assert candidates(workers) == candidates()
    assert (one[0].read_bytes(), other[0].stat().st_mtime_ns) == (sound, kept)


def test_a_killed_worker_and_a_crashed_decoder_change_nothing(shelf, local, cluster, shard_every_few_photos):
    victim = cluster.workers[0].pid

    class Unlucky(ClusterWorkers):
        submitted, killed = 0, False

        def submit(self, task, seconds):
            self.submitted += 1
            return super().submit(partial(os._exit, 139) if self.submitted == 2 else task, seconds)

        def on_shards(self, tasks):
            results = super().on_shards(tasks)
            if len(results) > 1 and not self.killed:
                self.killed = True
                os.kill(victim, getattr(signal, "SIGKILL", signal.SIGTERM))
            return results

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
