"""What the window asks of its indexing process, and what it does with the reports."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, Qt, QTimer, Signal

from twinsight.core.indexing.background import Background
from twinsight.core.indexing.messages import Check, Checked, Report, Scan
from twinsight.core.indexing.removal import remove_folder
from twinsight.core.jobs.process import Failed, Status, Switch
from twinsight.core.jobs.progress import Stage
from twinsight.core.library import folders, overview, problems
from twinsight.core.library.database import Library
from twinsight.gui.context import Context

# Screens reload at most this often during a scan. More often shows pairs sooner, and costs more queries.
RELOAD_MS = 400


class Indexing(QObject):
    status_changed = Signal(object)  # Status
    checked = Signal(object)  # Checked
    _heard = Signal(object)

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.status = Status()
        self._context = context
        self._announced = 0
        self._begun = False
        self._resting = QTimer(self, singleShot=True, interval=RELOAD_MS)
        self._resting.timeout.connect(self._announce)
        self._heard.connect(self._hear, Qt.ConnectionType.QueuedConnection)
        self._background = Background(context.library.path, self._heard.emit)
        context.closing.connect(self._background.close)
        context.folders_added.connect(self.add)
        # Importing listings scans by itself, and may be the first thing done to a library.
        context.library.files_changed.connect(self._begin)
        context.library.read(lambda library: library.read_only, self._say_if_read_only)
        self._begin()

    @property
    def scanning(self) -> bool:
        return self.status.progress.stage is not Stage.IDLE

    def add(self, paths: list[Path]) -> None:
        """Index folders, which join the library, or single files."""
        self._change(lambda library: folders.add(library, *paths))

    def rescan(self) -> None:
        self._change(folders.everything)

    def remove(self, folder: Path, new_place: Path | None = None) -> None:
        """Take a folder out. Its files are followed to `new_place` if it moved."""

        def work(library: Library) -> list[Path]:
            if new_place:
                folders.relocate(library, folder, new_place)
            else:
                remove_folder(library, folder)
            return folders.paths(library)

        self.cancel()
        self._change(work)

    def exclude(self, pattern: str) -> None:
        self._change(partial(_then_rescan, partial(folders.exclude, pattern=pattern)))

    def include(self, pattern: str) -> None:
        self._change(partial(_then_rescan, partial(folders.include, pattern=pattern)))

    def retry(self, paths: list[str]) -> None:
        def work(library: Library) -> list[Path]:
            problems.retry(library, paths)
            return [path for path in map(Path, paths) if path.is_absolute()]

        self._change(work)

    def check(self, path: Path) -> None:
        self._background.ask(Check(path))

    def pause_or_resume(self) -> None:
        self._background.ask(Switch.RESUME if self.status.paused else Switch.PAUSE)

    def cancel(self) -> None:
        self._background.ask(Switch.CANCEL)

    def _say_if_read_only(self, read_only: bool) -> None:
        if read_only:
            self._context.warn("This library is read-only: you can look and export, but not label or scan.")

    def _begin(self) -> None:
        """Start the process once there is something for it to keep up to date."""

        def start(wanted: bool) -> None:
            if wanted and not self._begun:
                self._scan([])

        if not self._begun:
            self._context.library.read(overview.was_ever_scanned, start, slot=Indexing)

    def _scan(self, paths: list[Path]) -> None:
        self._begun = True
        self._background.ask(Scan(paths))

    def _change(self, work: Callable[[Library], list[Path]]) -> None:
        """Change what the library covers, then scan the paths that `work` returns."""

        def checked(library: Library) -> list[Path]:
            library.require_writable()
            return work(library)

        def scan(paths: list[Path]) -> None:
            self._scan(paths)
            self._emit_changes()

        # As a read, since it may wait for a scan or a slow drive, and verdicts must not wait behind it.
        self._context.library.read(checked, scan)

    def _hear(self, report: Report) -> None:
        if self._context.library.closed:
            return
        match report:
            case Failed(message):
                self._context.warn(message)
            case Checked():
                self.checked.emit(report)
            case Status():
                was_scanning, self.status = self.scanning, report
                self.status_changed.emit(report)
                if not (self._resting.isActive() and self.scanning):
                    self._announce()
                if was_scanning != self.scanning:
                    self._context.scanning_changed.emit(self.scanning)

    def _announce(self) -> None:
        if self._announced != self.status.revision:
            self._announced = self.status.revision
            self._resting.start()
            self._emit_changes()

    def _emit_changes(self) -> None:
        self._context.library.files_changed.emit()
        self._context.library.pairs_changed.emit()


def _then_rescan(change: Callable[[Library], None], library: Library) -> list[Path]:
    change(library)
    return folders.paths(library)
