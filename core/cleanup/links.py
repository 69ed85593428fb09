"""The symbolic links in a library's folders, which must not be left dangling."""

import os
from contextlib import suppress
from pathlib import Path

from twinsight.core.jobs.progress import Job
from twinsight.core.library import folders
from twinsight.core.library.database import Library
from twinsight.core.media.discover import Exclusions

Links = dict[str, Path]


def find(library: Library, job: Job) -> Links:
    """A link to each file that has one, by that file's real path. A scan keeps no record of them."""
    found: Links = {}
    litter, entered = Exclusions(), set[str]()
    waiting = [str(folder) for folder in folders.paths(library)]
    while waiting:
        job.checkpoint()
        with suppress(OSError), os.scandir(waiting.pop()) as entries:
            for entry in entries:
                if entry.is_symlink() and not os.path.isdir(entry):
                    found[os.path.realpath(entry)] = Path(entry)
                elif entry.is_dir() and not litter.match(entry.path, entry.name):
                    real = os.path.realpath(entry)
                    # A link to a folder above would bring in all that lies beside the library.
                    if real not in entered and not Path(os.path.realpath(Path(entry).parent)).is_relative_to(
                        real
                    ):
                        entered.add(real)
                        waiting.append(entry.path)
    return found
