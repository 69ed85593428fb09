"""Finding the media files under folders, without opening any."""

import fnmatch
import os
import re
from collections import Counter, deque
from collections.abc import Iterable, Iterator
from pathlib import Path

from twinsight.core.media.companions import SIDECARS
from twinsight.core.media.formats import is_media_name, suffix_of
from twinsight.core.media.identity import Stamp, on_disk

SYSTEM_FILES = (
    "._*",
    ".@__thumb",
    ".AppleDouble",
    ".cache",
    ".DocumentRevisions-V100",
    ".fseventsd",
    ".git",
    ".local/share/Trash",
    ".snapshot",
    ".snapshots",
    ".Spotlight-V100",
    ".TemporaryItems",
    ".thumbnails",
    ".Trash*",
    ".zfs",
    "#recycle",
    "#snapshot",
    "$RECYCLE.BIN",
    "*.lrdata",
    "@eaDir",
    "@Recycle",
    "__MACOSX",
    "lost+found",
    "RECYCLER",
    "System Volume Information",
    "Twinsight spares*",
)

# Not worth a mention when left out: the indexes of file managers, cameras and discs, and our own files.
_LITTER = re.compile(
    r"\..*|.*\.(?:bdmv?|bup|clpi|cpi|ctg|db|ifo|ini|lnk|moi|mpls?|sqlite|tmp)|.*-(?:wal|shm|scan|cleanup)|Icon\r",
    re.IGNORECASE | re.DOTALL,
)
_EXTENSION = re.compile(r"\.[a-z0-9]{1,10}")


class Exclusions:
    """System files, and the user's globs. One with a slash matches the end of a path, others a name."""

    def __init__(self, patterns: Iterable[str] = ()) -> None:
        cleaned = [pattern.replace(os.sep, "/").strip("/") for pattern in (*SYSTEM_FILES, *patterns)]
        self._names = _any_of(pattern for pattern in cleaned if "/" not in pattern)
        self._paths = _any_of(f"*/{pattern}" for pattern in cleaned if "/" in pattern)

    def match(self, path: str, name: str) -> bool:
        return bool(self._names.match(name) or self._paths.match("/" + path.replace(os.sep, "/")))

    def hide(self, path: Path, folder: Path) -> bool:
        """Whether a walk from `folder` would stop on its way down to `path`."""
        steps = (path, *path.parents)[: len(path.parts) - len(folder.parts)]
        return any(self.match(str(step), step.name) for step in steps)


def _any_of(patterns: Iterable[str]) -> re.Pattern[str]:
    return re.compile("|".join(map(fnmatch.translate, patterns)), re.IGNORECASE)


class Walk:
    """Iterates over the paths and stamps of media files. Paths are strings, since there may be millions.

    Each folder is entered once, by its real path if that is among the roots' own. Afterwards `failed`
    holds what could not be looked at, `mounts` the mount points of other drives, and `left_out` the number of
    other files by folder and extension.
    """

    def __init__(self, roots: Iterable[Path], exclusions: Exclusions) -> None:
        self.failed: dict[str, OSError] = {}
        self.mounts: list[str] = []
        self.left_out = Counter[tuple[str, str]]()
        self._roots = [str(root) for root in roots]
        self._exclusions = exclusions
        self._entered: set[object] = set()
        self._folders: deque[tuple[str, int | None]] = deque()

    def __iter__(self) -> Iterator[tuple[str, Stamp]]:
        for root in self._roots:
            if os.path.isdir(root):
                self._folders.append((root, None))
            elif os.path.lexists(root):
                yield from self._file(root)
        while self._folders:
            folder, outer_device = self._folders.popleft()
            try:
                yield from self._folder(folder, outer_device)
            except OSError as error:
                self.failed[folder] = error

    def _folder(self, folder: str, outer_device: int | None) -> Iterator[tuple[str, Stamp]]:
        if (identity := on_disk(folder)) in self._entered:
            return
        self._entered.add(identity)
        status = os.stat(folder)
        if outer_device not in (None, status.st_dev):
            self.mounts.append(folder)
        with os.scandir(folder) as listing:
            entries = sorted(listing, key=lambda entry: entry.name)
        for entry in entries:
            linked = entry.is_symlink()
            is_folder = os.path.isdir(entry) if linked else entry.is_dir()
            if self._exclusions.match(entry.path, entry.name):
                continue
            if not is_folder:
                if is_media_name(entry.name):
                    yield from self._file(entry.path)
                elif (suffix := suffix_of(entry.name)) not in SIDECARS and not _LITTER.fullmatch(entry.name):
                    self.left_out[folder, suffix if _EXTENSION.fullmatch(suffix) else ""] += 1
            elif not linked:
                self._folders.appendleft((entry.path, status.st_dev))
            elif not _links_to_ancestor(entry.path):
                self._folders.append((entry.path, status.st_dev))

    def _file(self, path: str) -> Iterator[tuple[str, Stamp]]:
        try:
            yield path, Stamp.of(path)
        except OSError as error:
            if not isinstance(error, FileNotFoundError) or os.path.islink(path):
                self.failed[path] = error


def _links_to_ancestor(link: str) -> bool:
    """Following a link to a parent folder would scan that folder's other subfolders too."""
    return Path(os.path.realpath(os.path.dirname(link))).is_relative_to(os.path.realpath(link))


def is_offline(volume: Path) -> bool:
    """Whether a folder looks like an unplugged drive: missing, unreadable or an empty mount point."""
    try:
        with os.scandir(volume) as entries:
            return next(entries, None) is None
    except OSError:
        return True
