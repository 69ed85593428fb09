"""The few trees that a curator thinks of a library as, such as a phone's folder and a backup."""

import os
from pathlib import Path

from twinsight.core.library import files, folders, keepers
from twinsight.core.library.database import Library


class Trees:
    """`tops` are the library's folders. If it has one, they are the subfolders where that first branches.

    A folder in the order of preference counts as a tree too.
    """

    def __init__(self, library: Library) -> None:
        self._roots = found = folders.paths(library)
        while len(found) == 1 and (below := files.subfolders(library, found[0])):
            # A folder with files of its own and no rival is one tree, as is one of years or months.
            if _is_calendar(below) or (
                len(below) == 1
                and folders.count(library, below[0]).files < folders.count(library, found[0]).files
            ):
                break
            found = below
        self.tops = found
        self.preferred = keepers.preferred(library)
        self._deepest_first = sorted(map(str, [*self.preferred, *found]), key=len, reverse=True)
        bases = self._roots if len(self._roots) == 1 else [root.parent for root in self._roots]
        self._bases = sorted((os.path.join(base, "") for base in bases), key=len)

    def of(self, folder: str) -> str:
        """The tree that a folder lies in, or else itself."""
        within = (tree for tree in self._deepest_first if f"{folder}{os.sep}".startswith(tree + os.sep))
        return next(within, folder)

    def name(self, folder: Path | str) -> str:
        """Its path without the part that all of the library's have in common."""
        text = str(folder)
        short = (text.removeprefix(base) for base in self._bases if text.startswith(base))
        return next(short, None) or (os.path.basename(text) if Path(text) in self._roots else text)


def _is_calendar(subfolders: list[Path]) -> bool:
    return all(folder.name[0].isdigit() for folder in subfolders)
