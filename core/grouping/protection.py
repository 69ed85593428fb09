"""Folders from which a clean-up removes nothing."""

import os
from contextlib import suppress
from pathlib import Path

from twinsight.core.library import keepers
from twinsight.core.library.database import Library
from twinsight.core.media.identity import on_disk


def _names(folder: Path) -> set[object]:
    """A folder's path, and its identity on disk, which links, mounts and letter case do not change."""
    names: set[object] = {folder}
    with suppress(OSError):
        names.add(on_disk(folder))
    return names


class Protected:
    """Says whether a path is `in` a protected folder, however either is reached."""

    def __init__(self, library: Library) -> None:
        self._names = {name for folder in keepers.protected(library) for name in _names(folder)}

    def __contains__(self, path: Path) -> bool:
        if not self._names:
            return False
        folders = {*path.parents, *Path(os.path.realpath(path)).parents}
        return any(self._names & _names(folder) for folder in folders)
