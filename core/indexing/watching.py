"""Hearing of files that arrive, move or go, and waiting until they have stopped growing."""

import logging
import os
import threading
import time
from collections.abc import Iterable
from pathlib import Path

from watchdog import events
from watchdog.observers import Observer

from twinsight.core.media.discover import Exclusions
from twinsight.core.media.formats import is_media_name
from twinsight.core.media.identity import Stamp, stamp_at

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


class Watch(events.FileSystemEventHandler):
    """A folder that the system will not watch is left to the periodic rescan.

    `broken` is set once one of the folders is deleted: a new one of that name is not watched.
    """

    def __init__(self, folders: Iterable[Path]) -> None:
        self._folders = list(folders)
        self.broken = False
        self._lock = threading.Lock()
        self._stirring: dict[str, tuple[float, Stamp | None]] = {}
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
                    self._stirring[path] = now, stamp

    def __contains__(self, path: object) -> bool:
        """Whether a path is still being written."""
        return path in self._stirring

    def settled(self, exclusions: Exclusions) -> list[Path]:
        """The paths that changed and have come to rest. Each is given once."""
        now, found = time.monotonic(), []
        with self._lock:
            for name, (since, stamp) in list(self._stirring.items()):
                if now - since < SETTLE_SECONDS:
                    continue
                path = Path(name)
                if not os.path.isdir(path) and (latest := stamp_at(path)) != stamp:
                    self._stirring[name] = now, latest
                    continue
                del self._stirring[name]
                found.append(path)
        return [path for path in found if self._wanted(path, exclusions)]

    def _wanted(self, path: Path, exclusions: Exclusions) -> bool:
        if os.path.isfile(path) and not is_media_name(path.name):
            return False
        return any(
            path.is_relative_to(folder) and not exclusions.hide(path, folder) for folder in self._folders
        )

    def take_over(self, earlier: "Watch") -> None:
        """Close another watch, and go on waiting for the paths that it had heard of."""
        earlier.close()
        with self._lock:
            self._stirring = earlier._stirring | self._stirring

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
