"""A scan, from folders to pairs. `Scanner._run` lists its stages."""

import time
from collections.abc import Container, Sequence
from dataclasses import dataclass, field
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING

from twinsight.core.grouping import originals
from twinsight.core.indexing import derived
from twinsight.core.indexing.changes import find_changes
from twinsight.core.indexing.hashing import hash_labelled
from twinsight.core.indexing.recognition import arrival_at, needs_reading
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.jobs.tasks import Runner
from twinsight.core.jobs.workers import LocalWorkers, Workers
from twinsight.core.library import files, folders, locks, problems
from twinsight.core.library.database import Library
from twinsight.core.model.files import Decoder
from twinsight.core.model.text import by_extension

if TYPE_CHECKING:
    from twinsight.core.indexing.candidates import Finder
    from twinsight.core.indexing.comparing import Comparer

# Seconds. More often keeps `duplicate_of` fresher for readers, and works the same files out more times.
_REFRESH_EVERY, _REFRESH_FOR = 2.0, 0.1


@dataclass(frozen=True, slots=True)
class Summary:
    """How many files a scan found in each state. `problems` are the whole library's.

    `left_out` counts by extension the files of other formats, except for sidecars and litter.
    """

    changed: int
    unchanged: int
    gone: int
    offline: int
    problems: int
    listing_seconds: float
    left_out: dict[str, int] = field(default_factory=dict)

    def describe(self) -> str:
        counts = {
            "new or changed": self.changed,
            "unchanged": self.unchanged,
            "gone": self.gone,
            "offline": self.offline,
        }
        found = ", ".join(f"{count:,} {state}" for state, count in counts.items() if count)
        text = f"Files: {found}." if found else "No videos or photos found."
        if self.left_out:
            text += f" Left out, as formats that are not read: {by_extension(self.left_out)}."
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
        self._writes, self._refreshed = library.changes, time.monotonic()

    @cached_property
    def finder(self) -> "Finder":
        from twinsight.core.indexing.candidates import Finder

        return Finder(self._library, self._workers)

    def scan(self, paths: Sequence[Path] | None = None, unsettled: Container[str] = ()) -> Summary:
        """Bring the library up to date with these folders and files, or with all of its own.

        The `unsettled` paths are left for later. Raises Cancelled if the job is, and the next scan
        goes on from wherever this one ended.
        """
        library = self._library
        try:
            with locks.held(library, "scan", self._job.wait_for_turn), library.unsynced():
                return self._run(folders.everything(library) if paths is None else paths, unsettled)
        finally:
            self._note_writes()
            self._job.begin(Stage.IDLE)

    def _run(self, paths: Sequence[Path], unsettled: Container[str]) -> Summary:
        library, job, runner = self._library, self._job, Runner(self._workers, self._job)

        # 1. List the files that are new, changed or missing.
        job.begin(Stage.LISTING)
        found = find_changes(library, paths, job, unsettled)
        if any(needs_reading(library, path) for path in found.changed):
            self._workers.start()

        # Imported here, so that NumPy loads while the workers start.
        from twinsight.core.indexing.comparing import Comparer
        from twinsight.core.indexing.storing import Writer

        # 2. Replace signatures of an earlier version.
        writer = Writer(library, runner, self._decoder)
        writer.sign_outdated(job)

        # 3. Workers read the files, and they are stored here in order, so that ids do not depend on timing.
        #    Each new content is searched for at once, and its candidates are compared between the reads.
        comparer = Comparer(library, runner, self.finder, self._decoder)
        arrivals = filter(None, (arrival_at(Path(path)) for path in found.changed))
        job.begin(Stage.READING, len(found.changed))
        readings = runner.in_order(arrivals, writer.task_for, partial(self._compare_meanwhile, comparer))
        for done, (arrival, reading) in enumerate(readings, 1):
            if content_id := writer.store(arrival, reading):
                comparer.search(content_id)
            self._advance(done)

        # 4. Compare the rest, and then those that had to wait for a file that has now turned up.
        job.begin(Stage.COMPARING, comparer.pending)
        for done, total in comparer.finish(second_round=writer.recognised or found.returned):
            self._advance(done, total)
        self.finder.save()

        # 5. Forget the missing files that did not turn up elsewhere.
        gone = files.forget_offline(library, found.gone)
        if writer.renamed:
            folders.forget_vacated(library)

        # 6. Score pairs against the library's templates, and work out each file's original.
        derived.refresh(library)
        self._note_writes()

        # 7. Hash labelled files in full.
        hash_labelled(library, job, Stage.HASHING)

        offline = sum(len(files.offline_under(library, path)) for path in paths) if found.offline else 0
        changed = len(found.changed) - writer.links
        return Summary(
            changed, found.unchanged, gone, offline, problems.count(library), found.seconds, found.left_out
        )

    def _compare_meanwhile(self, comparer: "Comparer", reading_is_held_up: bool) -> None:
        comparer.step(fill=reading_is_held_up)
        self._note_writes()

    def _advance(self, done: int, total: int | None = None) -> None:
        if time.monotonic() - self._refreshed > _REFRESH_EVERY:
            originals.refresh(self._library, _REFRESH_FOR)
            self._refreshed = time.monotonic()
        self._note_writes()
        self._job.advance(done, total)

    def _note_writes(self) -> None:
        if self._writes != self._library.changes:
            self._writes = self._library.changes
            self._job.note_change()
