import os
import subprocess
import sys

from tests.media import scene, write_photo

SCRIPT = """
import numpy, threadpoolctl
from twinsight.core.jobs.workers import LocalWorkers

with LocalWorkers(1) as workers:
    print(max(pool["num_threads"] for pool in workers.submit(threadpoolctl.threadpool_info, 60).result()))
"""


def test_a_worker_keeps_to_one_thread_under_a_script_that_imports_numpy_and_has_no_guard(tmp_path):
    (tmp_path / "ingest.py").write_text(SCRIPT)
    environment = os.environ | {"OPENBLAS_NUM_THREADS": "2"}
    assert subprocess.check_output([sys.executable, tmp_path / "ingest.py"], env=environment).strip() == b"1"


LOADED = """
import sys
from functools import partial
from pathlib import Path
from twinsight.core.jobs.progress import Job
from twinsight.core.indexing.scanning import Scanner
from twinsight.core.jobs.workers import LocalWorkers
from twinsight.core.library.database import Library

decoders = partial(eval, "' '.join(sorted({'av', 'cv2'} & set(__import__('sys').modules))) or 'none'", {})

if __name__ == "__main__":
    with Library(Path(sys.argv[1])) as library, LocalWorkers(1) as workers:
        Scanner(library, workers, Job()).scan([Path(sys.argv[2])])
        print(decoders(), workers.submit(decoders, 60).result(), sep=", ")
"""


def test_a_scan_of_photos_loads_opencv_in_its_workers_alone_and_ffmpeg_nowhere(tmp_path):
    (tmp_path / "ingest.py").write_text(LOADED)
    for quality in (60, 90):
        write_photo(tmp_path / "media" / f"{quality}.jpg", scene(1), quality=quality)
    command = sys.executable, tmp_path / "ingest.py", tmp_path / "library.sqlite", tmp_path / "media"
    assert subprocess.check_output(command, text=True).strip() == "none, cv2"
