import os
import subprocess
import sys

SCRIPT = """
import numpy, threadpoolctl
from twinsight.core.indexing.workers import LocalWorkers

if __name__ == "__main__":
    with LocalWorkers(1) as workers:
        print(max(pool["num_threads"] for pool in workers.submit(threadpoolctl.threadpool_info, 60).result()))
"""


def test_a_worker_keeps_to_one_thread_when_the_callers_script_imports_numpy(tmp_path):
    (tmp_path / "ingest.py").write_text(SCRIPT)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, tmp_path / "ingest.py"], env=environment).strip() == b"1"
