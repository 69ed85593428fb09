"""Search and scan at sizes that no folder at hand has.

    python -m tests.benchmarks.scale million PHOTOS WORK   recall, memory and `check` among a million photos
    python -m tests.benchmarks.scale videos FOLDER         what the search for a video costs among 400,000
    python -m tests.benchmarks.scale all-pairs             every pair within 5 bits among 500,000 photo hashes
    python -m tests.benchmarks.scale first-scan            time per photo at 50,000 against 5,000

PHOTOS is a labelled library (`media/` and `truth.csv`), or a folder of distinct photos from which one is
built. Half of its originals are scanned before the million others are added, half after them, and then the
edited copies. WORK keeps the library without the copies, and needs 12 GB. The others are rows without media:
`others.py` says how they are drawn. Memory is the peak resident size of the command's own process.

The hashes of `all-pairs` are those of small pictures with a photo's spectrum and a bright middle, so they
cluster as real ones do, and one in ten is a near copy of another. `first-scan` draws `synthetic.leaves`.
"""

import argparse
import csv
import io
import json
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import mean, median
from typing import NamedTuple

import numpy as np

from tests.benchmarks import edited_library, synthetic
from tests.benchmarks.others import Others, of_crops
from tests.benchmarks.truth import Truth
from tests.commands import command_line
from twinsight.core.indexing.candidates import Finder
from twinsight.core.library.database import Library
from twinsight.core.matching.search.dhash_search import pairs_within
from twinsight.core.media import cache, identity
from twinsight.core.model.files import Kind
from twinsight.core.signature.cosines import cosines
from twinsight.core.signature.signing import sign

CHECKS = 9
# Runs a command, and prints its own peak memory and that of its largest worker in kB, and their CPU seconds.
# A process's `ru_maxrss` starts at its parent's, so the first is read from /proc.
WITH_USAGE = """
import atexit, os, resource, sys
own = lambda: next(line.split()[1] for line in open("/proc/self/status") if line.startswith("VmHWM"))
workers = lambda: resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
atexit.register(lambda: print(own(), workers(), sum(os.times()[:4]), file=sys.stderr))
"""


class Run(NamedTuple):
    out: str
    seconds: float
    cpu_seconds: float
    megabytes: int
    worker_megabytes: int


def run(library, *arguments):
    """The cache is beside the library."""
    python, _, program, *arguments = command_line(*arguments, "--library", library)
    environment, start = os.environ | {"XDG_CACHE_HOME": str(library.parent / "cache")}, time.perf_counter()
    command = [python, "-c", WITH_USAGE + program, *arguments]
    done = subprocess.run(command, check=True, capture_output=True, text=True, env=environment)
    own, worker, cpu = map(float, done.stderr.split()[-3:])
    return Run(done.stdout, time.perf_counter() - start, cpu, round(own / 1000), round(worker / 1000))


def reported(library):
    rows = csv.DictReader(io.StringIO(run(library, "pairs").out))
    return {frozenset(Path(row[side]).name for side in ("path_a", "path_b")) for row in rows}


def prepare(media, truth, work, count):
    """The photos in `early`, `late` and `copies`, and a library of all but the copies."""
    originals = sorted(name for name, edit in truth.edits.items() if edit == "original")
    parts = {"early": originals[::2], "late": originals[1::2], "copies": truth.edits.keys() - set(originals)}
    for part, names in parts.items():
        shutil.rmtree(work / part, ignore_errors=True)
        (work / part).mkdir(parents=True)
        for name in names:
            shutil.copy(media / name, work / part)
    library = fresh(work / "library.sqlite")
    run(library, "scan", work / "early")
    with Library(library) as opened:
        Others(of_crops([media / name for name in originals])).add_to(opened, count)
    run(library, "scan", work / "late")
    library.rename(work / f"{count}.sqlite")


def fresh(library):
    for path in library.parent.glob(f"{library.name}*"):
        shutil.rmtree(path) if path.is_dir() else path.unlink()
    shutil.rmtree(library.parent / "cache", ignore_errors=True)
    return library


def million(photos, work, count=1_000_000):
    """Rows of what was measured, and the result."""
    work = work.resolve()
    if not (photos / "truth.csv").exists():
        if not (work / "labelled" / "truth.csv").exists():
            shutil.rmtree(work / "labelled", ignore_errors=True)
            edited_library.build(photos, work / "labelled")
        photos = work / "labelled"
    truth = Truth(photos)
    if not (work / f"{count}.sqlite").exists():
        prepare(photos / "media", truth, work, count)

    library = fresh(work / "library.sqlite")
    for part in ("early", "late", "copies"):
        run(library, "scan", work / part)
    alone = reported(library)

    shutil.copy(work / f"{count}.sqlite", fresh(library))
    synthetic.write(work / "new", 0)
    building = run(library, "scan", work / "new")
    copies = sorted((work / "copies").iterdir())
    checks = [run(library, "check", path) for path in copies[:CHECKS]]
    scanning = run(library, "scan", work / "copies")
    among = reported(library)
    synthetic.write(work / "newer", 1)
    adding = run(library, "scan", work / "newer")

    def recall(part):
        names = {path.name for folder in part for path in (work / folder).iterdir()}
        wanted = [pair for pair in truth.wanted if pair & names]
        return " against ".join(f"{mean(pair in found for pair in wanted):.3f}" for found in (among, alone))

    named = sum(bool(json.loads(each.out)["duplicate_of"]) for each in checks)
    return [
        (
            f"recall of edited photos among {count:,} others, against among none",
            f"{recall(['early', 'late'])}; of originals added before the others {recall(['early'])},"
            f" after them {recall(['late'])}",
        ),
        (
            f"memory of a scan or `check` with {count:,} photos",
            f"{building.megabytes} MB building the index, in {building.seconds:.0f} s;"
            f" {scanning.megabytes} MB scanning {len(copies)} photos, in {scanning.seconds:.0f} s;"
            f" {adding.megabytes} MB adding one, in {adding.seconds:.2f} s;"
            f" {max(each.megabytes for each in checks)} MB in `check`",
        ),
        (
            f"`check` of one photo against {count:,}, as a whole command",
            f"{median(each.seconds for each in checks):.2f} s, and"
            f" {median(each.cpu_seconds for each in checks):.2f} CPU seconds; {named} of {len(checks)} named",
        ),
    ]


def videos(folder, work, count=400_000):
    """The others are drawn from the signatures of the folder's videos."""
    import distributed

    from twinsight.core.jobs.cluster import ClusterWorkers

    os.environ["XDG_CACHE_HOME"] = str(work)
    signed = [sign(path, identity.fingerprint(path)).signature for path in sorted(folder.iterdir())]

    def search(finder):
        """The answers, and the cost of each once the index is ready."""
        finder.candidates(Kind.VIDEO, signed[0])
        cpu, start = time.process_time(), time.perf_counter()
        found = [finder.candidates(Kind.VIDEO, each) for each in signed]
        cpu, seconds = time.process_time() - cpu, time.perf_counter() - start
        return found, f"{seconds / len(signed):.3f} s, {cpu / len(signed):.3f} CPU seconds in this process"

    rows, others = [("views of a video", f"{mean(len(each.views) for each in signed):.0f}")], Others(signed)
    with Library(work / "library.sqlite") as library:
        for held in (count // 2, count):
            others.add_to(library, count // 2)
            found, cost = search(Finder(library))
            sizes = [path.stat().st_size for path in cache.root().glob("search/*")]
            rows.append(
                (f"search among {held:,}", f"{cost}; {sum(sizes) / 1e9:.1f} GB in {len(sizes)} files")
            )
        options = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": str(work)}
        with (
            distributed.LocalCluster(
                n_workers=2, threads_per_worker=1, silence_logs=50, **options
            ) as cluster,
            ClusterWorkers(cluster.scheduler_address, []) as workers,
        ):
            shared, cost = search(Finder(library, workers))
    assert shared == found
    return [*rows, ("the same on two Dask workers, with the scheduler in this process", cost)]


def clustered_hashes(count, slots):
    rng, blocks = np.random.default_rng(1), []
    spectrum = (1 / np.maximum(np.hypot(*np.indices((8, 9))), 1) ** 1.15).astype(np.float32)
    for _ in range(count // 50_000):
        terms = rng.standard_normal((50_000, slots, 8, 9), np.float32)
        terms[:, 1:] *= rng.uniform(0.02, 1, (50_000, 1, 1, 1))
        terms = terms.cumsum(1)
        terms[::10] = terms[1::10] + 0.1 * terms[::10]
        terms[..., 0, 2] -= 1  # A bright middle, as lenses and photographers make it.
        grids = cosines(8, 8).T.astype(np.float32) @ (terms * spectrum) @ cosines(9, 9).astype(np.float32)
        bits = (grids[..., :-1] > grids[..., 1:]).reshape(-1, slots, 64)
        blocks.append(np.packbits(bits, axis=2).view(np.uint64)[..., 0])
    return np.concatenate(blocks)


def all_pairs(work):
    hashes = clustered_hashes(500_000, 1)
    start = time.perf_counter()
    found = sum(map(len, pairs_within(Kind.PHOTO, np.arange(len(hashes)), hashes, 5)))
    return [("all pairs", f"{time.perf_counter() - start:.1f} s, {found:,} found")]


def first_scan(work):
    rows = []
    for count in (5000, 50_000):
        synthetic.write_photos(work / str(count), count)
        scan = run(work / f"{count}.sqlite", "scan", work / str(count))
        memory = f"{scan.megabytes} MB, {scan.worker_megabytes} MB a worker"
        rows.append((f"first scan of {count:,}", f"{scan.seconds / count * 1000:.2f} ms a photo, {memory}"))
    return rows


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    commands = parser.add_subparsers(required=True)
    for benchmark, *paths in ((million, "photos", "work"), (videos, "folder"), (all_pairs,), (first_scan,)):
        command = commands.add_parser(benchmark.__name__.replace("_", "-"))
        command.set_defaults(benchmark=benchmark)
        for name in paths:
            command.add_argument(name, type=Path)
        if paths:
            command.add_argument("--count", type=int, default=argparse.SUPPRESS, help="of the others")
    options = vars(parser.parse_args())
    with tempfile.TemporaryDirectory() as scratch:
        for what, measured in options.pop("benchmark")(**{"work": Path(scratch), **options}):
            print(f"{what}: {measured}")


if __name__ == "__main__":
    main()
