"""Taking a folder out of the library, and out of the cache."""

from collections.abc import Callable
from pathlib import Path

from twinsight.core.indexing import index_cache
from twinsight.core.library import folders, forgetting, locks
from twinsight.core.library.database import Library
from twinsight.core.media import cache


def remove_folder(library: Library, folder: Path, while_waiting: Callable[[], object] = lambda: None) -> None:
    """Labels and the clean-up journal stay, and the media is not touched.

    It waits for a scan that is running, which would put the files back. The folder is listed until all else
    is done, so that a removal which was cut short can be repeated.
    """
    folder = folders.real_path(folder)
    with locks.held(library, "scan", while_waiting):
        if folders.forget_files(library, folder):
            orphans = forgetting.orphans(library, folder)
            cache.forget(name for names in orphans.values() for name in names if name)
            index_cache.forget(library.path)
            inner = [other for other in folders.paths(library) if folder in other.parents]
            forgetting.forget(library, folder, list(orphans), inner)
        folders.unlist(library, folder)
        forgetting.scrub(library)
