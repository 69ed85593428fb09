"""A scan, from folders to pairs."""

import time
from collections.abc import Container, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from twinsight.core.indexing.hashing import hash_labelled
from twinsight.core.indexing.line import Line
from twinsight.core.indexing.progress import Job, Stage
from twinsight.core.indexing.recognition import needs_reading
from twinsight.core.indexing.survey import survey
from twinsight.core.indexing.tasks import Task, Tasks
from twinsight.core.indexing.workers import LocalWorkers, Workers
from twinsight.core.library import contents, files, folders, locks, problems
from twinsight.core.library.database import Library
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Decoder
from twinsight.core.review import originals

if TYPE_CHECKING:
    from twinsight.core.indexing.pairing import Comparisons, Pairing, Results

# While files wait to be read, one task in this many may be a comparison. Fewer would show pairs
# sooner, and decode more for candidates that a later file would have settled.
_ONE_COMPARISON_IN = 4
# Comparisons are watched for a hang as if they read this much.
_COMPARISON_BYTES = 2 * 10**9
# Seconds. More often keeps `duplicate_of` fresher for readers, and works the same files out more times.
_REFRESH_EVERY, _REFRESH_FOR = 2.0, 0.1


@dataclass(frozen=True, slots=True)
class Summary:
    """How many files a scan found in each state. `problems` are the whole library's."""

    changed: int
    unchanged: int
    gone: int
    offline: int
    problems: int
    listing_seconds: float

    def describe(self) -> str:
        counts = {
            "new or changed": self.changed,
            "unchanged": self.unchanged,
            "gone": self.gone,
            "offline": self.offline,
        }
        found = ", ".join(f"{count:,} {state}" for state, count in counts.items() if count)
        text = f"Files: {found}." if found else "No videos or photos found."
        return (
            f"{text} Problems: {self.problems:,}, listed by `twinsight problems`." if self.problems else text
        )


def scan(library: Library, paths: Sequence[Path] | None = None, job: Job | None = None) -> Summary:
    """Scan once, with workers on this machine."""
    with LocalWorkers() as workers:
        return Scanner(library, workers, job or Job()).scan(paths)


class Scanner:
    """Keeps the search index between scans, so that one more file costs no more in a large library."""

    def __init__(self, library: Library, workers: Workers, job: Job, decoder: Decoder = Decoder.AUTO) -> None:
        self._library = library
        self._workers = workers
        self._job = job
        self._decoder = decoder
        self._pairing: Pairing | None = None
        self._newest = 0

    def scan(self, paths: Sequence[Path] | None = None, unsettled: Container[str] = ()) -> Summary:
        """Bring the library up to date with these folders and files, or with all of its own.

        The `unsettled` paths are left for later. Raises Cancelled if the job is, and the next scan
        goes on from wherever this one ended.
        """
        library, job = self._library, self._job
        try:
            with locks.held(library, "scan", self._wait), library.unsynced():
                job.begin(Stage.LISTING)
                paths = folders.everything(library) if paths is None else paths
                before = library.changes
                found = survey(library, paths, job, unsettled)
                if library.changes != before:
                    job.note_change()
                if any(needs_reading(library, path) for path in found.changed):
                    self._workers.start()
                if found.returned:
                    self._pairing = None  # A new one takes up the comparisons that waited for them.
                links = self._index(found.changed)
                if gone := files.forget_offline(library, found.gone):
                    job.note_change()
                offline = (
                    sum(len(files.offline_under(library, path)) for path in paths) if found.offline else 0
                )
                originals.refresh(library)
                hash_labelled(library, job, Stage.HASHING)
        except BaseException:
            self._pairing = None
            raise
        finally:
            job.begin(Stage.IDLE)
        return Summary(
            len(found.changed) - links, found.unchanged, gone, offline, problems.count(library), found.seconds
        )

    def pairing(self) -> "Pairing":
        """The search index, made again only if another scan has added to the library."""
        from twinsight.core.indexing.pairing import Pairing

        newest = contents.newest(self._library)
        if self._pairing is None or newest != self._newest:
            self._pairing, self._newest = Pairing(self._library, self._decoder), newest
        return self._pairing

    def _wait(self) -> None:
        self._job.begin(Stage.WAITING)
        self._job.checkpoint()

    def _index(self, changed: list[str]) -> int:
        """Returns how many of the paths were links."""
        # Imported only now, so that workers start meanwhile.
        from twinsight.core.indexing.intake import Intake
        from twinsight.core.library import signatures

        pairing, tasks = self.pairing(), Tasks(self._workers)
        intake = Intake(self._library, pairing, self._decoder)
        outdated = signatures.outdated(self._library)
        line = Line(tasks, chain(map(intake.sign_again, outdated), map(intake.take, map(Path, changed))))
        _Run(self._library, self._job, tasks, pairing).through(line, len(outdated) + len(changed))
        self._newest = contents.newest(self._library)
        if intake.renamed:
            folders.forget_vacated(self._library)
        return intake.links


class _Run:
    """Keeps the workers busy with reading and comparing until nothing is left of either."""

    def __init__(self, library: Library, job: Job, tasks: Tasks, pairing: "Pairing") -> None:
        self._library = library
        self._job = job
        self._tasks = tasks
        self._pairing = pairing
        self._comparing = 0
        self._changes = library.changes
        self._refreshed = time.monotonic()

    def through(self, line: Line, total: int) -> None:
        job, tasks, pairing = self._job, self._tasks, self._pairing
        share = max(tasks.capacity // _ONE_COMPARISON_IN, 1)
        job.begin(Stage.READING, total)
        while not line.empty:
            self._look_up(line.served)
            if not (tasks.has_room and self._start_one(line, share)) and not line.serve():
                tasks.wait()
        job.begin(Stage.COMPARING, pairing.pending)
        done = 0
        while True:
            self._look_up(done, done + pairing.pending)
            before = pairing.pending
            if not (tasks.has_room and self._compare()):
                if not tasks.running:
                    break
                tasks.wait()
            done += max(before - pairing.pending, 0)
        pairing.finish()
        self._look_up(done)

    def _start_one(self, line: Line, share: int) -> bool:
        return (self._comparing < share and self._compare()) or line.admit() or self._compare()

    def _compare(self) -> bool:
        if (task := self._pairing.next_task()) is None:
            return False
        self._comparing += 1
        self._tasks.start(
            Task(task, _COMPARISON_BYTES), partial(self._accept, task), partial(self._fail, task)
        )
        return True

    def _accept(self, task: "Comparisons", results: "Results") -> None:
        self._comparing -= 1
        self._pairing.accept(task, results)

    def _fail(self, task: "Comparisons", error: UnreadableError) -> None:
        self._comparing -= 1
        self._pairing.fail(task, str(error))

    def _look_up(self, done: int, total: int | None = None) -> None:
        """Tell the job how far the scan is, and heed it."""
        if self._changes != self._library.changes:
            self._changes = self._library.changes
            self._job.note_change()
        if time.monotonic() - self._refreshed > _REFRESH_EVERY:
            originals.refresh(self._library, _REFRESH_FOR)
            self._refreshed = time.monotonic()
        self._job.advance(done, total)
