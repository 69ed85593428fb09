"""A folder of media beside a library, scanned in the test's own process."""

import os
import time
from pathlib import Path

from tests.commands import twinsight
from tests.media import scene, write_photo
from twinsight.core.indexing.reading_task import read
from twinsight.core.indexing.scanning import Scanner
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.workers import InlineWorkers
from twinsight.core.library import files, folders
from twinsight.core.model.pairs import PairKey
from twinsight.core.review import verdicts

PATIENCE_SECONDS = 60


def wait_until(condition):
    end = time.monotonic() + PATIENCE_SECONDS
    while not (found := condition()):
        assert time.monotonic() < end, "It never happened."
        time.sleep(0.02)
    return found


class Watched(InlineWorkers):
    """Notes the names of the files that it reads at all, and of those that it decodes."""

    def __init__(self):
        self.opened, self.decoded = set(), []

    def submit(self, task, seconds):
        if arguments := getattr(task, "args", None):
            self.opened.add(arguments[0].name)
            if task.func is read:
                self.decoded.append(arguments[0].name)
        return super().submit(task, seconds)


class Shelf:
    def __init__(self, library, folder):
        self.library, self.folder = library, folder
        folder.mkdir(exist_ok=True)

    def __truediv__(self, name):
        return self.folder / name

    def photo(self, name, seed, quality=90):
        """The same seed at another quality gives a copy."""
        return write_photo(self / name, scene(seed), quality=quality)

    def scan(self, *paths, workers=None, job=None):
        self.workers = workers or Watched()
        scanner = Scanner(self.library, self.workers, job or Job())
        return scanner.scan(folders.add(self.library, *paths or [self.folder]))

    def run(self, *arguments, status=0):
        return twinsight(*arguments, "--library", self.library.path, status=status)

    def name(self, path):
        return Path(os.path.relpath(path, self.folder)).as_posix()

    def files(self):
        return [self.name(row["path"]) for row in self.run("files").rows]

    def pairs(self):
        """Each pair's two names, in order of name, with its verdict."""
        rows = self.run("pairs").rows
        return {
            tuple(sorted((self.name(row["path_a"]), self.name(row["path_b"])))): row["verdict"]
            for row in rows
        }

    def problems(self):
        return {self.name(row["path"]): row["reason"] for row in self.run("problems").rows}

    def content(self, name):
        return files.at(self.library, self / name).content_id

    def label(self, one, other, verdict):
        verdicts.give(self.library, [PairKey.of(self.content(one), self.content(other))], verdict)

    def originals(self):
        """What the documented view says of each file that is a duplicate."""
        query = "SELECT path, duplicate_of_path FROM duplicates WHERE duplicate_of"
        return {self.name(path): self.name(original) for path, original in self.library.sql.execute(query)}
