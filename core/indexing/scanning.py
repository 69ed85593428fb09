"""A scan, from folders to pairs."""

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING

from twinsight.core.indexing import derived
from twinsight.core.indexing.hashing import hash_labelled
from twinsight.core.indexing.line import Line
from twinsight.core.indexing.recognition import needs_reading
from twinsight.core.indexing.survey import Survey, survey
from twinsight.core.indexing.tasks import Tasks
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.jobs.workers import LocalWorkers, Workers
from twinsight.core.library import files, folders, locks, problems
from twinsight.core.library.database import Library
from twinsight.core.model.files import Decoder

if TYPE_CHECKING:
    from twinsight.core.indexing.pairing import Pairing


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

    def scan(self, paths: Sequence[Path] | None = None, unsettled: Container[str] = ()) -> Summary:
        """Bring the library up to date with these folders and files, or with all of its own.

        The `unsettled` paths are left for later. Raises Cancelled if the job is, and the next scan
        goes on from wherever this one ended.
        """
        library = self._library
        try:
            with locks.held(library, "scan", self._wait), library.unsynced():
                return self._take_in(folders.everything(library) if paths is None else paths, unsettled)
        finally:
            self._job.begin(Stage.IDLE)

    @cached_property
    def pairing(self) -> "Pairing":
        from twinsight.core.indexing.pairing import Pairing

        return Pairing(self._library, self._decoder)

    def _wait(self) -> None:
        self._job.begin(Stage.WAITING)
        self._job.checkpoint()

    def _take_in(self, paths: Sequence[Path], unsettled: Container[str]) -> Summary:
        library, job = self._library, self._job
        job.begin(Stage.LISTING)
        with self._noting_changes():
            found = survey(library, paths, job, unsettled)
        if any(needs_reading(library, path) for path in found.changed):
            self._workers.start()
        links = self._index(found)
        with self._noting_changes():
            gone = files.forget_offline(library, found.gone)
        with self._noting_changes():
            derived.refresh(library)
        hash_labelled(library, job, Stage.HASHING)
        offline = sum(len(files.offline_under(library, path)) for path in paths) if found.offline else 0
        changed = len(found.changed) - links
        return Summary(changed, found.unchanged, gone, offline, problems.count(library), found.seconds)

    def _index(self, found: Survey) -> int:
        """Returns how many of the changed paths were only links."""
        # These load NumPy, while the workers start.
        from twinsight.core.indexing.dispatch import Dispatch
        from twinsight.core.indexing.intake import Intake
        from twinsight.core.library import signatures

        library, pairing, tasks = self._library, self.pairing, Tasks(self._workers)
        pairing.resume()
        intake, outdated = Intake(library, pairing, self._decoder), signatures.outdated(library)
        line = Line(
            tasks, chain(map(intake.sign_again, outdated), map(intake.take, map(Path, found.changed)))
        )
        dispatch = Dispatch(library, self._job, tasks, pairing)
        dispatch.read(line, len(outdated) + len(found.changed))
        dispatch.compare()
        if intake.recognised or found.returned:
            # Comparisons were put off while these files were not where the library had them.
            pairing.resume()
            dispatch.compare()
        if intake.renamed:
            folders.forget_vacated(library)
        return intake.links

    @contextmanager
    def _noting_changes(self) -> Iterator[None]:
        before = self._library.changes
        yield
        if self._library.changes != before:
            self._job.note_change()
