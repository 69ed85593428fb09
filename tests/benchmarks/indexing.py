"""How quickly a library is kept up to date.

    python -m tests.benchmarks.indexing rescan [--files 100000]
    python -m tests.benchmarks.indexing copies [--files 5000]
    python -m tests.benchmarks.indexing first-pair FOLDER
    python -m tests.benchmarks.indexing check FOLDER
    python -m tests.benchmarks.indexing costs FOLDER
    python -m tests.benchmarks.indexing stall FOLDER

`rescan` times the whole command on unchanged files. They are synthetic: a few bytes each, a hundred to a
folder, entered in the library with their real stamps and one photo's signature. `copies` scans byte-
identical copies of one photo. `first-pair` runs from the start of the command until a pair within the
threshold can be read. `check` indexes half of a folder, then looks up files of the other half. `costs`
are those of one file in a first scan, from which larger installations can be estimated. `stall` is the
longest that the window's thread is held up while it indexes a folder.
"""

import argparse
import os
import shutil
import subprocess
import tempfile
import time
from pathlib import Path
from statistics import median

from tests.benchmarks.on_screen import run_until, running_window
from tests.commands import command_line
from tests.media import scene, write_photo
from twinsight.core.indexing.checking import Checker
from twinsight.core.indexing.scanning import scan
from twinsight.core.library import contents, folders, reports, signatures
from twinsight.core.library.database import Library
from twinsight.core.media.identity import Stamp, inode_of
from twinsight.core.signature.signature import VIEW
from twinsight.core.signature.signing import sign

RUNS = 3
CHECKED = 40


def timed(*arguments):
    start = time.perf_counter()
    said = subprocess.run(command_line(*arguments), check=True, capture_output=True, text=True).stderr
    return time.perf_counter() - start, said.splitlines()[-1]


def rescan(scratch, options):
    facts, signature = sign(write_photo(scratch / "photo.jpg", scene(0)), "")
    with Library(scratch / "library.sqlite") as library, library.transaction():
        for number in range(options.files):
            path = scratch / "media" / f"{number // 100:04}" / f"IMG_{number:06}.jpg"
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(str(number))
            status = path.stat()
            content_id = contents.add(library, path, status.st_size, str(number), None, facts)
            contents.add_file(library, content_id, path, *Stamp.of(path, status), inode_of(status))
            signatures.save(library, content_id, signature)
            signatures.mark_searched(library, content_id)
        folders.add(library, scratch / "media")
    runs = sorted(timed("scan", scratch / "media", "--library", library.path) for _ in range(RUNS))
    print("rescan: {:.2f} s. {}".format(*runs[RUNS // 2]))


def copies(scratch, options):
    photo = write_photo(scratch / "media" / "0.jpg", scene(0))
    for number in range(1, options.files):
        shutil.copy(photo, photo.with_stem(str(number)))
    print(
        "copies: {:.2f} s. {}".format(*timed("scan", photo.parent, "--library", scratch / "library.sqlite"))
    )


def first_pair(scratch, options):
    seconds = []
    for run in range(RUNS):
        os.environ["XDG_CACHE_HOME"] = str(scratch / f"cache-{run}")
        with Library(scratch / f"{run}.sqlite") as library:
            start = time.perf_counter()
            with subprocess.Popen(
                command_line("scan", options.folder, "--library", library.path), stderr=subprocess.DEVNULL
            ) as scanning:
                while not list(reports.pairs(library, beyond_threshold=False)):
                    assert scanning.poll() is None, "The scan ended without a pair."
                    time.sleep(0.02)
                seconds.append(time.perf_counter() - start)
                scanning.kill()
    print(f"first pair: {median(seconds):.2f} s")


def check(scratch, options):
    paths = sorted(options.folder.resolve().iterdir())
    with Library(scratch / "library.sqlite") as library:
        scan(library, paths[::2])
    with Checker(library.path) as checker:
        for add in (False, True):
            seconds = []
            for path in paths[1::2][:CHECKED]:
                start = time.perf_counter()
                checker.check(path, add)
                seconds.append(time.perf_counter() - start)
            print(f"Checker.check(add={add}): median {median(seconds) * 1000:.0f} ms")
    start = time.perf_counter()
    subprocess.run(
        command_line("check", paths[-1], "--library", library.path), check=True, capture_output=True
    )
    print(f"twinsight check, one file: {time.perf_counter() - start:.2f} s")


def costs(scratch, options):
    with Library(scratch / "library.sqlite") as library:
        empty, before = library.sql.execute("PRAGMA page_count").fetchone()[0], os.times()
        scan(library, [options.folder.resolve()])
        own, workers = (sum(os.times()[n : n + 2]) - sum(before[n : n + 2]) for n in (0, 2))
        stored = (library.sql.execute("PRAGMA page_count").fetchone()[0] - empty) * 4096
        count, seconds = library.sql.execute("SELECT count(*), avg(duration) FROM contents").fetchone()
        (views,) = library.sql.execute("SELECT avg(length(views)) FROM signature_views").fetchone()
    print(f"{count} files, of {seconds or 0:.0f} s on average. Each costs:")
    print(f"{workers / count:.2f} CPU seconds in workers, and {own / count:.3f} in the scanning process")
    print(f"{stored / count / 1000:.1f} kB of library, and {views / VIEW.itemsize:.0f} indexed views")


def stall(scratch, options):
    with running_window(scratch / "library.sqlite", scratch) as window:
        indexing = window.screens["Library"].indexing
        window.context.folders_added.emit([options.folder])
        run_until(lambda: indexing.scanning)
        print(f"longest stall during the scan: {run_until(lambda: not indexing.scanning) * 1000:.0f} ms")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    commands = parser.add_subparsers(required=True)
    for run, files in (
        (rescan, 100_000),
        (copies, 5000),
        (first_pair, None),
        (check, None),
        (costs, None),
        (stall, None),
    ):
        command = commands.add_parser(run.__name__.replace("_", "-"))
        command.set_defaults(run=run)
        if files:
            command.add_argument("--files", type=int, default=files)
        else:
            command.add_argument("folder", type=Path)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        os.environ["XDG_CACHE_HOME"] = scratch
        options.run(Path(scratch).resolve(), options)


if __name__ == "__main__":
    main()
