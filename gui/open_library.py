"""The library that a window shows. All work on it happens on background threads."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from queue import SimpleQueue
from threading import Thread
from typing import Any, TypeVar

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from twinsight.core.library import settings
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey, Threshold, Verdict
from twinsight.core.review import verdicts

Result = TypeVar("Result")
Failed = Callable[[str], object]

# Enough that the next pair is not stuck behind a slow count, an export and a regrouping at once.
READERS = 5
# A dragged threshold is saved once it rests this long, rather than synced to disk at every step.
THRESHOLD_REST_MS = 250
UNEXPECTED = "Something unexpected went wrong."


@dataclass(frozen=True, slots=True)
class _Job:
    work: Callable[[Library], Any]
    done: Callable[[Any], object] | None
    failed: Failed | None
    slot: Hashable | None = None


def read_thresholds(path: Path, converting: Callable[[], object] = lambda: None) -> dict[Kind, Threshold]:
    """Open, make or migrate a library, and return what a window needs before it can show it."""
    with Library(path, converting) as library:
        return {kind: settings.threshold(library, kind) for kind in Kind}


class OpenLibrary(QObject):
    """Runs functions of a `Library`, and calls `done(result)` or `failed(message)` on the window's thread.

    Without `failed`, the message goes to `error`, which the window shows. Whoever writes emits the
    signal that says what changed.
    """

    labels_changed = Signal(object)  # list[PairKey]; empty when any label may have changed
    pairs_changed = Signal()
    files_changed = Signal()
    threshold_changed = Signal(object, object)  # Kind, Threshold
    error = Signal(str)
    _finished = Signal(object)

    def __init__(self, path: Path, thresholds: dict[Kind, Threshold]) -> None:
        super().__init__()
        self.path = path.absolute()
        self.thresholds = thresholds
        self.reviewer: str | None = None
        self._unsaved: list[tuple[Kind, Threshold]] = []
        self._rest = QTimer(self, singleShot=True, interval=THRESHOLD_REST_MS)
        self._rest.timeout.connect(self._save_thresholds)
        self._slots: dict[Hashable, _Job | None] = {}
        self._unfinished = 0
        self.closed = False
        self._reads: SimpleQueue[_Job | None] = SimpleQueue()
        self._writes: SimpleQueue[_Job | None] = SimpleQueue()
        self._finished.connect(self._deliver, Qt.ConnectionType.QueuedConnection)
        self._writer = Thread(target=self._serve, args=(self._writes,), name="library writer", daemon=True)
        self._readers = [
            Thread(target=self._serve, args=(self._reads,), name="library reader", daemon=True)
            for _ in range(READERS)
        ]
        for thread in (self._writer, *self._readers):
            thread.start()

    @property
    def idle(self) -> bool:
        """Whether everything asked for has been done and delivered."""
        return not self._unfinished and not self._unsaved

    def read(
        self,
        work: Callable[[Library], Result],
        done: Callable[[Result], object] | None = None,
        failed: Failed | None = None,
        slot: Hashable | None = None,
    ) -> None:
        """Run beside other work. Of the reads in one `slot`, one runs and only the newest waits."""
        job = _Job(work, done, failed, slot)
        if slot in self._slots:
            self._slots[slot] = job
            return
        if slot is not None:
            self._slots[slot] = None
        self._submit(self._reads, job)

    def write(
        self,
        work: Callable[[Library], Result],
        done: Callable[[Result], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Run after every earlier write. Verdicts wait behind it, so long work belongs in `read`."""
        self._submit(self._writes, _Job(work, done, failed))

    def give(
        self,
        keys: Sequence[PairKey],
        verdict: Verdict,
        note: str = "",
        done: Callable[[], object] | None = None,
        failed: Failed | None = None,
    ) -> None:
        """Label pairs as one undo step. `done` and `labels_changed` follow once it is on disk."""

        def saved(_: None) -> None:
            if done:
                done()
            self.labels_changed.emit(list(keys))

        self.write(lambda library: verdicts.give(library, keys, verdict, note), saved, failed)

    def set_threshold(self, kind: Kind, threshold: Threshold) -> None:
        """Announce a threshold at once, and save it shortly. Cheap enough for every step of a drag."""
        if self.thresholds[kind] == threshold:
            return
        self.thresholds[kind] = threshold
        self.thresholds[Kind.LISTING] = self.thresholds[Kind.PHOTO]
        others = [(k, t) for k, t in self._unsaved if (k, t.measure) != (kind, threshold.measure)]
        self._unsaved = [*others, (kind, threshold)]
        self._rest.start()
        self.threshold_changed.emit(kind, threshold)

    def close(self) -> None:
        """Finish the writes, abandon the reads, and deliver nothing more."""
        if self.closed:
            return
        self._save_thresholds()
        self._writes.put(None)
        self._writer.join()
        self.closed = True
        for _ in self._readers:
            self._reads.put(None)

    def _save_thresholds(self) -> None:
        for kind, threshold in self._unsaved:
            self.write(partial(settings.set_threshold, kind=kind, chosen=threshold))
        self._unsaved = []

    def _submit(self, queue: SimpleQueue[_Job | None], job: _Job) -> None:
        if not self.closed:
            self._unfinished += 1
            queue.put(job)

    def _serve(self, queue: SimpleQueue[_Job | None]) -> None:
        library = None
        outcome: tuple[_Job, Any, Exception | None]
        while (job := queue.get()) and not self.closed:
            try:
                library = library or Library(self.path)
                library.reviewer = self.reviewer
                with library.explaining():
                    outcome = job, job.work(library), None
            except Exception as error:
                outcome = job, None, error
            if not self.closed:
                self._finished.emit(outcome)
            del job, outcome
        if library:
            library.close()

    def _deliver(self, outcome: tuple[_Job, Any, Exception | None]) -> None:
        job, result, error = outcome
        self._unfinished -= 1
        if self.closed:
            return
        if waiting := self._slots.pop(job.slot, None):
            self.read(waiting.work, waiting.done, waiting.failed, waiting.slot)
        if error is None:
            if job.done:
                job.done(result)
        elif isinstance(error, TwinsightError):
            (job.failed or self.error.emit)(str(error))
        else:
            if job.failed:
                job.failed(UNEXPECTED)
            raise error
