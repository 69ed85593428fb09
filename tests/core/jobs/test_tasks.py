import os
import time
from functools import partial

import pytest
from pebble.pool.process import TaskManager

from tests.crashing import crash
from tests.shelf import wait_until
from twinsight.core.jobs import pool
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.tasks import Task, run_in_order
from twinsight.core.jobs.workers import LocalWorkers


def test_results_come_in_order_and_a_crash_fails_alone():
    runs = [partial(time.sleep, 0.2), crash, *(partial(abs, -n) for n in range(9))]
    with LocalWorkers(2) as workers:
        slow, crashed, *rest = run_in_order(workers, map(Task, runs), Job())
    assert (slow, rest) == (None, list(range(9)))
    assert "crashed" in str(crashed)


class DiesWhenRead:
    def __reduce__(self):
        return os._exit, (139,)


@pytest.mark.parametrize("task", [crash, DiesWhenRead()], ids=["on starting", "on reading"])
def test_a_worker_that_dies_before_the_pool_knows_its_task_is_a_crash_not_a_time_out(monkeypatch, task):
    def late(*arguments, start=TaskManager.task_start):
        time.sleep(0.2)
        start(*arguments)

    monkeypatch.setattr(pool, "_STUCK_SECONDS", 1)
    with LocalWorkers(2) as workers:
        busy = workers.submit(partial(time.sleep, 60), 60)
        wait_until(busy.running)
        monkeypatch.setattr(TaskManager, "task_start", late)
        assert isinstance(workers.submit(task, 60).exception(30), workers.crashes)
        assert workers.submit(partial(abs, -1), 60).result(30) == 1
