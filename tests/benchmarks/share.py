"""Scans through a slow file system that counts what is asked of it. It needs Debian's fuse3, and mfusepy.

    python -m tests.benchmarks.share FOLDER...

It stands for a disk behind gigabit Ethernet. It serves one request at a time, at 100 MB/s. Opening a file
takes 2 ms, and a seek 8 ms: that is a read which does not go on from the last one of its file. As with sshfs,
the kernel reads ahead, and forgets a file's pages each time that it is opened.
"""

import argparse
import os
import subprocess
import tempfile
import threading
import time
from collections import Counter
from contextlib import contextmanager
from pathlib import Path

import mfusepy

from tests.benchmarks.speed import read_through, scan

BYTES_A_SECOND, OPEN_SECONDS, SEEK_SECONDS = 100e6, 0.002, 0.008
_STATUS = "st_mode", "st_nlink", "st_size", "st_uid", "st_gid"


class Share(mfusepy.Operations):
    use_ns = True

    def __init__(self, folder):
        self.folder, self.counts, self._ends = str(folder.resolve()), Counter(), {}

    def getattr(self, path, fh=None):
        status = os.stat(self.folder + path)
        return {name: getattr(status, name) for name in _STATUS} | {"st_mtime": status.st_mtime_ns}

    def readdir(self, path, fh):
        return os.listdir(self.folder + path)

    def open(self, path, flags):
        self._wait(OPEN_SECONDS, opens=1)
        return os.open(self.folder + path, os.O_RDONLY)

    def release(self, path, fh):
        os.close(fh)
        return 0

    def read(self, path, size, offset, fh):
        data, seeks = os.pread(fh, size, offset), offset != self._ends.get(path, 0)
        self._ends[path] = offset + len(data)
        self._wait(len(data) / BYTES_A_SECOND + seeks * SEEK_SECONDS, bytes=len(data), seeks=seeks)
        return data

    def _wait(self, seconds, **counts):
        self.counts.update(counts, seconds=seconds)
        time.sleep(seconds)


@contextmanager
def mounted(share):
    with tempfile.TemporaryDirectory() as place:
        options = {"foreground": True, "nothreads": True, "ro": True}
        server = threading.Thread(target=mfusepy.FUSE, args=(share, place), kwargs=options, daemon=True)
        server.start()
        while not os.path.ismount(place):
            if not server.is_alive():
                raise SystemExit("FUSE cannot mount here.")
            time.sleep(0.01)
        try:
            yield Path(place)
        finally:
            subprocess.run(["fusermount3", "-uz", place], check=True)
            server.join()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folders", type=Path, nargs="+")
    for folder in parser.parse_args().folders:
        sizes, share = [path.stat().st_size for path in folder.iterdir()], Share(folder)
        read_through(folder)
        with mounted(share) as place:
            taken = scan(place)
        counts = share.counts
        opens, seeks, read = (counts[name] / len(sizes) for name in ("opens", "seeks", "bytes"))
        print(
            f"{folder.name}: {taken.wall:.1f} s, of which the share was busy for {counts['seconds']:.1f} s. "
            f"A file has {opens:.1f} opens, {seeks:.1f} seeks, and "
            f"{read / 1e6:.1f} MB read: {counts['bytes'] / sum(sizes):.0%} of its size.",
            flush=True,
        )


if __name__ == "__main__":
    main()
