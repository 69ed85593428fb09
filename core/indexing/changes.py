"""The first stage of a scan: what differs between the disk and the library."""

import os
import time
from collections import Counter
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from twinsight.core.jobs.progress import Job
from twinsight.core.library import files, folders, left_out, problems
from twinsight.core.library.database import Library
from twinsight.core.media.discover import Exclusions, Walk, is_offline

_REPORT_EVERY = 256


@dataclass(frozen=True, slots=True)
class Changes:
    """`changed` is in order of path. `gone` are to be forgotten, unless they turn up among those."""

    unchanged: int
    changed: list[str]
    gone: list[str]
    offline: int
    returned: bool
    seconds: float
    left_out: dict[str, int]


def find_changes(library: Library, paths: Sequence[Path], job: Job, unsettled: Container[str]) -> Changes:
    """Look at everything under these paths. Files that are not found are marked offline for now."""
    roots, started = outermost(paths), time.monotonic()
    # Hashes of the stamps, which take a fifth of their memory.
    unseen = {path: hash(stamp) for root in roots for path, stamp in files.stamps(library, root)}
    failed = {path: stamp for root in roots for path, stamp in problems.stamps(library, root).items()}
    offline = {path for root in roots for path in files.offline_under(library, root)}
    walk = Walk(roots, Exclusions(folders.exclusions(library)))
    changed, unchanged = [], 0
    for count, (path, stamp) in enumerate(walk, 1):
        # A known file that is unchanged stays in `failed`, so that its passing problem is cleared below.
        if unseen.pop(path, None) == hash(stamp) or failed.pop(path, None) == stamp:
            unchanged += 1
        elif path not in unsettled:
            changed.append(path)
        if count % _REPORT_EVERY == 0:
            job.advance(count)

    folders.add_mounts(library, walk.mounts)
    returned = offline - unseen.keys()
    files.set_offline(library, returned, False)
    files.set_offline(library, unseen.keys() - offline, True)
    problems.clear(library, *failed.keys() - walk.failed.keys())
    for path, error in walk.failed.items():
        problems.save(library, path, _reason(path, error))
    away = _out_of_reach(library, walk) if unseen else ()
    gone = [path for path in unseen if not os.path.join(path, "").startswith(away)]
    left_out.save(library, roots, walk.left_out)
    passed = Counter[str]()
    for (_, extension), count in walk.left_out.items():
        passed[extension] += count
    seconds = time.monotonic() - started
    return Changes(
        unchanged, sorted(changed), gone, len(unseen) - len(gone), bool(returned), seconds, dict(passed)
    )


def outermost(paths: Iterable[Path]) -> list[Path]:
    distinct = set(paths)
    return sorted(path for path in distinct if distinct.isdisjoint(path.parents))


def _out_of_reach(library: Library, walk: Walk) -> tuple[str, ...]:
    """The places whose files may well be there still, each ending in a separator."""
    volumes = [*folders.paths(library), *folders.mounts(library)]
    return tuple(os.path.join(place, "") for place in (*map(str, filter(is_offline, volumes)), *walk.failed))


def _reason(path: str, error: OSError) -> str:
    if isinstance(error, PermissionError):
        return "You have no permission to look at it."
    if os.path.islink(path):
        return "It is a link that leads to no file."
    return f"It cannot be looked at: {error.strerror}."
