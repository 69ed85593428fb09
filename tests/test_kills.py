import random

import pytest

from tests.kills import WORKS, Trial


@pytest.fixture(scope="module")
def trial(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        folder = tmp_path_factory.mktemp("kills")
        for name in ("CACHE", "STATE"):
            patch.setenv(f"XDG_{name}_HOME", str(folder / name))
        return Trial(folder)


@pytest.mark.parametrize("work", WORKS)
def test_a_kill_loses_nothing_and_leaves_no_worker_behind(trial, work):
    trial.round(work, random.Random(work))
