"""Watching folders, and scanning the files that arrive, move or go: for the window and `scan --watch`."""

import logging
import os
import threading
import time
from collections.abc import Iterable, Sequence
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from twinsight.core.indexing.scanning import Scanner, Summary
from twinsight.core.library import folders
from twinsight.core.library.database import Library
from twinsight.core.media.discover import Exclusions
from twinsight.core.media.formats import is_media_name
from twinsight.core.media.identity import Stamp, stamp_at

# Seconds between whole rescans, for network shares and whatever else sends no events. A slow
# library is left alone for longer, so that at most a twentieth of the time goes into listing it.
RESCAN_SECONDS = 300.0
_RESCAN_SHARE = 0.05
# Seconds between looks for drives that were plugged in or out, and for folders added or removed.
_FOLDERS_SECONDS = 2.0
# A file is read once it has been left alone this long. Less would read downloads that stall for a moment.
SETTLE_SECONDS = 2.0
# Not the opening and closing of files, which the scan itself would set off.
_EVENTS: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
]


class Watcher:
    """Follows the library's folders, or `only` these. Call `step` a few times a second."""

    def __init__(self, library: Library, scanner: Scanner, only: Sequence[Path] | None = None) -> None:
        self._library = library
        self._scanner = scanner
        self._only = only
        self._events: FileEvents | None = None
        self._states: dict[Path, tuple[int, int] | None] = {}
        self._folders_due = 0.0
        self._rescan_due = time.monotonic() + RESCAN_SECONDS

    def step(self, asked: Sequence[Path] = ()) -> Summary | None:
        """Scan whatever is due, and these paths. At first every folder is due."""
        paths = list(asked)
        if asked or time.monotonic() >= self._folders_due:
            paths += self._follow_folders()
        assert self._events
        paths += self._events.settled(Exclusions(folders.exclusions(self._library)))
        if whole := time.monotonic() >= self._rescan_due:
            paths += self._states
            self._rescan_due = time.monotonic() + RESCAN_SECONDS
        if not paths:
            return None
        summary = self._scanner.scan(paths, unsettled=self._events)
        if whole:
            self._rescan_due = time.monotonic() + max(RESCAN_SECONDS, summary.listing_seconds / _RESCAN_SHARE)
        return summary

    def close(self) -> None:
        if self._events:
            self._events.close()

    def _follow_folders(self) -> list[Path]:
        """Watch the folders that are there now, and return those that came, went or were replaced."""
        self._folders_due = time.monotonic() + _FOLDERS_SECONDS
        states = {folder: _state(folder) for folder in self._only or folders.paths(self._library)}
        if self._events and self._events.broken:
            self._states = {}  # The new folder may well have the inode of the old one.
        changed = [folder for folder in states if self._states.get(folder, ()) != states[folder]]
        if self._events is None or states != self._states:
            earlier, self._events = self._events, FileEvents(folder for folder in states if states[folder])
            if earlier:
                self._events.take_over(earlier)
        self._states = states
        return changed


def _state(folder: Path) -> tuple[int, int] | None:
    """Differs when a drive is mounted on the folder, which no event tells."""
    try:
        status = folder.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


class FileEvents(events.FileSystemEventHandler):
    """Collects file-system events until their files stop growing.

    A folder that the system will not watch is left to the periodic rescan.

    `broken` is set once one of the folders is deleted: a new one of that name is not watched.
    """

    def __init__(self, watched: Iterable[Path]) -> None:
        self._folders = list(watched)
        self.broken = False
        self._lock = threading.Lock()
        self._changing: dict[str, tuple[float, Stamp | None]] = {}
        self._observer = Observer()
        self._observer.start()
        for folder in self._folders:
            try:
                self._observer.schedule(self, str(folder), recursive=True, event_filter=_EVENTS)
            except OSError as error:
                logging.getLogger(__name__).warning("Cannot watch %s: %s", folder, error)

    def on_any_event(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.DirDeletedEvent) and Path(os.fsdecode(event.src_path)) in self._folders:
            self.broken = True
        now = time.monotonic()
        for path in map(os.fsdecode, filter(None, (event.src_path, event.dest_path))):
            # Windows cannot tell whether what was deleted was a folder.
            if event.is_directory or is_media_name(path) or not os.path.lexists(path):
                stamp = stamp_at(Path(path))
                with self._lock:
                    self._changing[path] = now, stamp

    def __contains__(self, path: object) -> bool:
        """Whether a path is still being written."""
        return path in self._changing

    def settled(self, exclusions: Exclusions) -> list[Path]:
        """The paths that changed and have come to rest. Each is given once."""
        now, found = time.monotonic(), []
        with self._lock:
            for name, (since, stamp) in list(self._changing.items()):
                if now - since < SETTLE_SECONDS:
                    continue
                path = Path(name)
                if not os.path.isdir(path) and (latest := stamp_at(path)) != stamp:
                    self._changing[name] = now, latest
                    continue
                del self._changing[name]
                found.append(path)
        return [path for path in found if self._wanted(path, exclusions)]

    def _wanted(self, path: Path, exclusions: Exclusions) -> bool:
        if os.path.isfile(path) and not is_media_name(path.name):
            return False
        return any(
            path.is_relative_to(folder) and not exclusions.hide(path, folder) for folder in self._folders
        )

    def take_over(self, earlier: "FileEvents") -> None:
        """Close an earlier one, and go on waiting for the paths that it had heard of."""
        earlier.close()
        with self._lock:
            self._changing = earlier._changing | self._changing

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
