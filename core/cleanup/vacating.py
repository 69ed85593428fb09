"""Removing the folders that have been emptied, and making them again for a restore."""

import os
import stat
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

from twinsight.core.cleanup import litter, moving
from twinsight.core.library import emptied, folders
from twinsight.core.library.database import Library
from twinsight.core.library.emptied import Emptied, Litter
from twinsight.core.media.discover import is_offline
from twinsight.core.media.identity import inode_of
from twinsight.core.model.errors import TwinsightError


def remove(library: Library, cleanup_id: int, left: Iterable[Path]) -> int:
    """Remove these folders and those above, as far as the library's, if empty but for litter.

    Returns how many.
    """
    roots, removed = set(folders.paths(library)), 0
    inside = {
        above
        for folder in set(left)
        for above in (folder, *folder.parents)
        if not roots.isdisjoint((above, *above.parents))
    }
    for folder in sorted(inside, reverse=True):  # Each before the one that it lies in.
        with suppress(OSError):
            if folder.is_symlink() or os.path.ismount(folder) or (held := litter.read(folder)) is None:
                continue
            mode, parent = stat.S_IMODE(folder.stat().st_mode), inode_of(folder.parent.stat())
            emptied.add(library, folder, Emptied(cleanup_id, mode, parent, folder in roots), held)
            _remove(folder, held)
            removed += 1
    if removed:
        folders.forget_vacated(library)
    return removed


def _remove(folder: Path, held: list[Litter]) -> None:
    try:
        for file in held:
            moving.unlink(folder / file.name)
        if sys.platform == "win32":  # Explorer marks a folder with a desktop.ini as read-only.
            folder.chmod(stat.S_IWRITE)
        folder.rmdir()
    except OSError:
        litter.put_back(folder, held)
        raise


def make_again(library: Library, folder: Path) -> None:
    """Whoever removed it. But not in an empty mount point, where its drive would hide it."""
    upwards = (folder, *folder.parents)
    missing = [above for above in upwards if not above.exists()]
    if missing:
        nearest, known = missing[-1].parent, emptied.at(library, missing[-1])
        as_left = known and nearest.exists() and known.parent_inode == inode_of(nearest.stat())
        if is_offline(nearest) and not as_left and not emptied.at(library, nearest):
            raise TwinsightError(f"{folder} is missing. Connect its drive, or make the folder again")
    for above in reversed(upwards):
        if above in missing:
            above.mkdir()
    for above in upwards:
        if known := emptied.at(library, above):
            litter.put_back(above, emptied.litter_of(library, above))
            with suppress(OSError):  # Not every drive keeps permissions.
                above.chmod(known.mode)
            if known.was_library_folder:
                folders.add(library, above)
            emptied.forget(library, above)


def unmake(library: Library, folder: Path) -> None:
    """Remove what a merge made, from this folder upwards, as far as it is empty."""
    with suppress(OSError):
        for above in (folder, *folder.parents):
            if not emptied.was_made(library, above):
                return
            if os.path.lexists(above):
                above.rmdir()
            emptied.forget(library, above)
