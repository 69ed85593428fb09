import os
from functools import partial

import pytest

from twinsight.core.jobs.process import run_in_process
from twinsight.core.jobs.progress import Cancelled, Job
from twinsight.core.library.database import call_with
from twinsight.core.listings import importing
from twinsight.core.model.errors import TwinsightError


def endless(job):
    while True:
        job.advance(1)


def crash(job):
    os._exit(1)


def test_an_import_in_its_own_process_gives_its_result_or_its_message(library, tmp_path):
    work = partial(call_with, library.path, importing.run, table=tmp_path / "cars.csv")
    with pytest.raises(TwinsightError, match=r"No such file|not found|cannot find"):
        run_in_process(work, Job())
    (tmp_path / "cars.csv").write_text("source,id\nsite,7\n")
    assert [outcome.id for outcome in run_in_process(work, Job()).outcomes] == ["7"]


def test_it_ends_when_cancelled_and_says_so_when_it_crashes():
    (job := Job()).cancel()
    with pytest.raises(Cancelled):
        run_in_process(endless, job)
    with pytest.raises(TwinsightError, match="stopped unexpectedly"):
        run_in_process(crash, Job())
