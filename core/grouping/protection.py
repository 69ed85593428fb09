"""The curator's rules for folders: which are protected, and whose copies are preferred."""

import os
from collections.abc import Iterable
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


class FolderRules:
    """It knows a folder however that is reached, and remembers its answers: make a new one to look again."""

    def __init__(self, library: Library) -> None:
        self._protected = set(_ranks(keepers.protected(library)))
        order = keepers.preferred(library)
        self._preferred, self._last = _ranks(order), len(order)
        self._lineages: dict[str, list[object]] = {}

    def protects(self, path: Path) -> bool:
        """Also a link that leads into a protected folder."""
        if not self._protected:
            return False
        target = os.path.realpath(path) if os.path.islink(path) else str(path)
        folders = {os.path.dirname(path), os.path.dirname(target)}
        return any(not self._protected.isdisjoint(self._names_upwards(folder)) for folder in folders)

    def rank(self, folder: str) -> int:
        """The place, in the order of preference, of the nearest folder that has one. The others come last."""
        names = self._names_upwards(folder) if self._preferred else ()
        return next((self._preferred[name] for name in names if name in self._preferred), self._last)

    def _names_upwards(self, folder: str) -> list[object]:
        if folder not in self._lineages:
            starts = dict.fromkeys((Path(folder), Path(os.path.realpath(folder))))
            self._lineages[folder] = [
                name for start in starts for above in (start, *start.parents) for name in _names(above)
            ]
        return self._lineages[folder]


def _ranks(folders: Iterable[Path]) -> dict[object, int]:
    return {name: rank for rank, folder in enumerate(folders) for name in _names(folder)}
