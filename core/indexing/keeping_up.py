"""Keeping a library up to date for as long as someone wants: for the window, and for `scan --watch`."""

import time
from collections.abc import Sequence
from pathlib import Path

from twinsight.core.indexing.scanning import Scanner, Summary
from twinsight.core.indexing.watching import Watch
from twinsight.core.library import folders
from twinsight.core.library.database import Library
from twinsight.core.media.discover import Exclusions

# Seconds between whole rescans, for network shares and whatever else sends no events. A slow
# library is left alone for longer, so that at most a twentieth of the time goes into listing it.
RESCAN_SECONDS = 300.0
_RESCAN_SHARE = 0.05
# Seconds between looks for drives that were plugged in or out, and for folders added or removed.
_FOLDERS_SECONDS = 2.0


class KeepingUp:
    """Follows the library's folders, or `only` these. Call `step` a few times a second."""

    def __init__(self, library: Library, scanner: Scanner, only: Sequence[Path] | None = None) -> None:
        self._library = library
        self._scanner = scanner
        self._only = only
        self._watch: Watch | None = None
        self._states: dict[Path, tuple[int, int] | None] = {}
        self._folders_due = 0.0
        self._rescan_due = time.monotonic() + RESCAN_SECONDS

    def step(self, asked: Sequence[Path] = ()) -> Summary | None:
        """Scan whatever is due, and these paths. At first every folder is due."""
        paths = list(asked)
        if asked or time.monotonic() >= self._folders_due:
            paths += self._follow_folders()
        assert self._watch
        paths += self._watch.settled(Exclusions(folders.exclusions(self._library)))
        if whole := time.monotonic() >= self._rescan_due:
            paths += self._states
            self._rescan_due = time.monotonic() + RESCAN_SECONDS
        if not paths:
            return None
        summary = self._scanner.scan(paths, unsettled=self._watch)
        if whole:
            self._rescan_due = time.monotonic() + max(RESCAN_SECONDS, summary.listing_seconds / _RESCAN_SHARE)
        return summary

    def close(self) -> None:
        if self._watch:
            self._watch.close()

    def _follow_folders(self) -> list[Path]:
        """Watch the folders that are there now, and return those that came, went or were replaced."""
        self._folders_due = time.monotonic() + _FOLDERS_SECONDS
        states = {folder: _state(folder) for folder in self._only or folders.paths(self._library)}
        if self._watch and self._watch.broken:
            self._states = {}  # The new folder may well have the inode of the old one.
        changed = [folder for folder in states if self._states.get(folder, ()) != states[folder]]
        if self._watch is None or states != self._states:
            earlier, self._watch = self._watch, Watch(folder for folder in states if states[folder])
            if earlier:
                self._watch.take_over(earlier)
        self._states = states
        return changed


def _state(folder: Path) -> tuple[int, int] | None:
    """Differs when a drive is mounted on the folder, which no event tells."""
    try:
        status = folder.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino
