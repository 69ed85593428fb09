"""Search and scan at sizes that no folder at hand has. All of it is synthetic.

    python -m tests.benchmarks.scale look-up      one video signature among a million
    python -m tests.benchmarks.scale all-pairs    every pair within 5 bits among 500,000 photo hashes
    python -m tests.benchmarks.scale first-scan   time per photo at 50,000 against 5,000
    python -m tests.benchmarks.scale one-more     adding a photo to a million, or to 100,000 videos, and the
    memory that takes

Hashes are those of small pictures with a photo's spectrum and a bright middle, so they cluster as real ones
do; a video's eight drift from each other, and one in ten is a near copy of another. Photos are
`synthetic.leaves`. The million are rows in the library, with those hashes, and views made by reshuffling
those of 500 photos.
"""

import argparse
import os
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

import numpy as np

from tests.benchmarks import synthetic
from tests.commands import command_line
from twinsight.core.library.database import Library
from twinsight.core.matching.search.dhash_search import DhashIndex, pairs_within
from twinsight.core.model.alignment import Rect
from twinsight.core.model.files import Kind
from twinsight.core.signature.cosines import cosines
from twinsight.core.signature.signature import VERSION
from twinsight.core.signature.views import views_of

# Runs a command, and prints the largest memory of its own process and of any of its workers, in MB.
WITH_MEMORY = """
import atexit, resource
peak = lambda who: resource.getrusage(who).ru_maxrss // 1024
atexit.register(lambda: print(peak(resource.RUSAGE_SELF), peak(resource.RUSAGE_CHILDREN)))
"""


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


def scan(folder, library):
    """Seconds, and megabytes of the scanning process and its largest worker."""
    python, _, program, *arguments = command_line("scan", folder, "--library", library)
    start = time.perf_counter()
    run = subprocess.run([python, "-c", WITH_MEMORY + program, *arguments], check=True, capture_output=True)
    return time.perf_counter() - start, *map(int, run.stdout.split())


def look_up(_):
    hashes, index = clustered_hashes(1_000_000, 8), DhashIndex(Kind.VIDEO)
    index.add(np.arange(len(hashes)), hashes)
    seconds = []
    for row in hashes[::997, None]:
        start = time.perf_counter()
        index.near(row, 40)
        seconds.append(time.perf_counter() - start)
    print(f"look-up: median {median(seconds) * 1000:.2f} ms, mean {np.mean(seconds) * 1000:.2f} ms")


def all_pairs(_):
    hashes = clustered_hashes(500_000, 1)
    start = time.perf_counter()
    found = sum(map(len, pairs_within(Kind.PHOTO, np.arange(len(hashes)), hashes, 5)))
    print(f"all pairs: {time.perf_counter() - start:.1f} s, {found:,} found")


def first_scan(scratch):
    each = []
    for count in (5000, 50_000):
        synthetic.write_photos(scratch / str(count), count)
        seconds, own, worker = scan(scratch / str(count), scratch / f"{count}.sqlite")
        each.append(seconds / count)
        print(f"first scan of {count:,}: {each[-1] * 1000:.2f} ms a photo, {own} MB, {worker} MB a worker")
    print(f"ratio: {each[1] / each[0]:.2f}")


def one_more(scratch):
    add_one(scratch / "photos", 1_000_000, Kind.PHOTO, slots=1, each=37)
    add_one(scratch / "videos", 100_000, Kind.VIDEO, slots=8, each=250)


def add_one(scratch, count, kind, slots, each):
    rng, hashes = np.random.default_rng(1), clustered_hashes(count, slots)
    real = np.concatenate(
        [views_of(synthetic.leaves(seed)[..., 1].copy(), Rect(), 32) for seed in range(500)]
    )

    def views(_):
        made = real[rng.integers(len(real), size=each)]
        # Each bit comes from one of two real codes: bits and buckets stay about as uneven as real ones.
        mask = rng.integers(0, 2**64, each, np.uint64)
        made["code"] = made["code"] & mask | real["code"][rng.integers(len(real), size=each)] & ~mask
        return made.tobytes()

    with Library(scratch / "library.sqlite") as library:
        library.sql.create_function("views", 1, views)
        library.sql.create_function("hash", 1, lambda n: hashes[n - 1].tobytes())
        library.sql.executescript(f"""
            BEGIN;
            WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < {count})
            INSERT INTO contents
                (id, fingerprint, size, last_path, kind, width, height, format, has_sound, damaged)
            SELECT i, i, i, CAST('/archive/' || i AS BLOB), '{kind}', 640, 480, 'JPEG', 0, 0 FROM n;
            INSERT INTO files (path, content_id, size, modified_ns)
            SELECT last_path, id, size, 0 FROM contents;
            INSERT INTO signatures
            SELECT id, {VERSION}, id, hash(id), NULL, x'{np.array(Rect()).tobytes().hex()}'
            FROM contents;
            INSERT INTO signature_views SELECT id, views(id) FROM contents;
            COMMIT;
        """)
    for number, name in enumerate(("building the search index", "with the index saved")):
        synthetic.write(scratch / f"new-{number}", 100_000 + number)
        seconds, own, worker = scan(scratch / f"new-{number}", library.path)
        print(f"one more for {count:,} {kind}s, {name}: {seconds:.1f} s, {own} MB, {worker} MB a worker")


def main():
    runs = {run.__name__.replace("_", "-"): run for run in (look_up, all_pairs, first_scan, one_more)}
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("run", choices=runs)
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        runs[parser.parse_args().run](Path(scratch))


if __name__ == "__main__":
    main()
