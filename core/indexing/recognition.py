"""Whether a file is one that the library knows: moved, linked, copied, touched, or none of these."""

import os
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from twinsight.core.library import contents, files
from twinsight.core.library.database import Library
from twinsight.core.library.files import File
from twinsight.core.media import identity
from twinsight.core.media.identity import Stamp, stamp_at
from twinsight.core.model.errors import UnreadableError

# How many of a content's files are looked at, so that thousands of copies cost no more than a few.
_FEW = 4


@dataclass(frozen=True)
class Arrival:
    """A path that is new or has changed, as it was before anything of it was read."""

    path: Path
    stamp: Stamp
    inode: int

    @cached_property
    def fingerprint(self) -> str:
        """Read on first use. Empty if the file cannot be read."""
        with suppress(UnreadableError):
            return identity.fingerprint(self.path)
        return ""


def arrival_at(path: Path) -> Arrival | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return Arrival(path, Stamp.of(path, status), identity.inode_of(status))


def needs_reading(library: Library, path: str) -> bool:
    arrival = arrival_at(Path(path))
    return arrival is not None and same_file(library, arrival) is None


def same_file(library: Library, arrival: Arrival) -> File | None:
    """The known file that this is, with no byte read: one that it is a link to, or whose folder moved."""
    for file in files.by_inode(library, arrival.inode, arrival.stamp.size):
        if file.stamp == arrival.stamp and (is_link(arrival, file) or not os.path.exists(file.path)):
            return file
    return None


def is_link(arrival: Arrival, file: File) -> bool:
    """Whether a known path is another name for the arrival."""
    try:
        return file.path != arrival.path and identity.is_same_file(arrival.path, file.path)
    except OSError:
        return False


def keeps_its_name(file: File, link: Path) -> bool:
    """Whether the known path stays the file's name: not if it is offline, or a symbolic link to the other."""
    return not file.offline and (link.is_symlink() or not file.path.is_symlink())


def by_fingerprint(library: Library, arrival: Arrival, twins: dict[int, str | None]) -> int | None:
    """The content that the arrival holds, if its fingerprint alone is proof enough.

    It is for a file that moved or came back. A second copy, or a file edited in place, has to be hashed.
    """
    if len(twins) != 1:
        return None
    [(content_id, digest)] = twins.items()
    match files.holding(library, content_id, 2):
        case []:
            trusted = digest is None
        case [file] if file.path == arrival.path or is_link(arrival, file):
            trusted = digest is None and file.stamp.same_date(arrival.stamp)
        case [file] if not _still_there(file):
            trusted = digest is None or file.stamp.same_date(arrival.stamp)
        case _:
            trusted = False
    return content_id if trusted else None


def digests(
    library: Library,
    fingerprint: str,
    keep: bool,
    digest_of: Callable[[File], str | None] = lambda file: identity.digest(file.path),
) -> dict[int, str | None]:
    """The digests of the contents with this fingerprint. Missing ones are computed, and saved with `keep`."""
    twins = contents.digests_by_fingerprint(library, fingerprint)
    for content_id, known in twins.items():
        if known is None and (file := intact_file(library, content_id)):
            with suppress(UnreadableError):
                twins[content_id] = digest = digest_of(file)
                if keep and digest:
                    keep_digest(library, file, digest)
    return twins


def intact_file(library: Library, content_id: int) -> File | None:
    """A file that holds a content now, as it did when it was indexed."""
    return next(filter(_still_there, files.holding(library, content_id, _FEW)), None)


def keep_digest(library: Library, file: File, digest: str) -> None:
    """Save a digest that was just computed, unless the file changed meanwhile."""
    if _still_there(file):
        contents.set_digest(library, file.content_id, digest)


def known_file(library: Library, arrival: Arrival, content_id: int) -> File | None:
    """The row of a content's file that the arrival takes over or is a link to. None for a further copy."""
    here = files.at(library, arrival.path)
    others = [
        *files.by_inode(library, arrival.inode, arrival.stamp.size),
        *files.holding(library, content_id, _FEW),
    ]
    others = [file for file in others if file.content_id == content_id]
    if linked := next((file for file in others if is_link(arrival, file)), None):
        return linked
    if here and here.content_id == content_id:
        return here
    return next((file for file in others if not _still_there(file)), None)


def _still_there(file: File) -> bool:
    stamp = stamp_at(file.path)
    return stamp is not None and stamp.same_date(file.stamp)
