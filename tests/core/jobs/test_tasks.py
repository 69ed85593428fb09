import time
from functools import partial

from tests.crashing import crash
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.tasks import Task, run_in_order
from twinsight.core.jobs.workers import LocalWorkers


def test_results_come_in_order_and_a_crash_fails_alone():
    runs = [partial(time.sleep, 0.2), crash, *(partial(abs, -n) for n in range(9))]
    with LocalWorkers(2) as workers:
        slow, crashed, *rest = run_in_order(workers, map(Task, runs), Job())
    assert (slow, rest) == (None, list(range(9)))
    assert "crashed" in str(crashed)
