"""Moving files so that nothing is overwritten, and a whole copy exists at every moment."""

import errno
import os
import shutil
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from twinsight.core.media import identity
from twinsight.core.model.errors import TwinsightError


class Stamp(NamedTuple):
    """What a rename keeps, and writing to a file or replacing it does not."""

    device: int
    inode: int
    size: int
    modified_ns: int


def stamp(path: Path) -> Stamp | None:
    """None where there is no regular file."""
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        return None
    found = Stamp(status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns)
    return found if stat.S_ISREG(status.st_mode) else None


def holds(path: Path, size: int, digest: str) -> bool:
    found = stamp(path)
    return found is not None and found.size == size and identity.digest(path) == digest


def free_name(path: Path, note: str = "") -> Path:
    """The path itself, or else such as `a (note).jpg`, `a (note 2).jpg`, whichever is not taken."""
    notes = chain([note] if note else [], (f"{note} {n}".strip() for n in count(2)))
    # Cut so that a name which was already near the file system's limit still fits.
    stem = path.stem[:50] if len(os.fsencode(path.stem)) > 200 else path.stem
    free = path
    while os.path.lexists(free):
        free = path.with_name(f"{stem} ({next(notes)}){path.suffix}")
    return free


def rename(source: Path, target: Path) -> None:
    """Rename within one drive, or raise FileExistsError."""
    if sys.platform == "win32":
        source.rename(target)  # Only Windows' rename refuses a name that is taken.
        return
    try:
        os.link(source, target)  # Unlike a rename, it refuses a name that is taken.
    except OSError as error:
        if error.errno in (errno.EEXIST, errno.EXDEV, errno.ENOENT):
            raise
        _rename_if_free(source, target)  # This drive has no hard links.
    else:
        _sync(target.parent)
        source.unlink()


def remove_empty_folders(folder: Path, up_to: Path) -> None:
    """From `folder` upwards, `up_to` included, as far as they are empty."""
    with suppress(OSError):
        for empty in (folder, *folder.parents)[: len(folder.parts) - len(up_to.parts) + 1]:
            if os.path.lexists(empty):
                empty.rmdir()


def unlink(path: Path) -> None:
    """Windows refuses to unlink a read-only file."""
    if sys.platform == "win32":
        path.chmod(stat.S_IWRITE)
    path.unlink()


def _rename_if_free(source: Path, target: Path) -> None:
    if os.path.lexists(target):
        raise FileExistsError(errno.EEXIST, os.strerror(errno.EEXIST), target)
    source.rename(target)


class Mover:
    """Moves one file. Its `tag` names what lies about meanwhile, so that it is found again after a kill."""

    def __init__(self, tag: str) -> None:
        self._tag = tag

    def for_another(self) -> "Mover":
        """For a file that moves along with this one. Under one tag, each would be taken for the other."""
        return Mover(f"{self._tag}-with")

    def away(self, source: Path, target: Path, digest: str) -> None:
        """From among the user's files to a folder of ours.

        A true rename, since linking and unlinking could unlink a file that was saved in between.
        """
        self._move(source, target, digest, _rename_if_free)

    def back(self, source: Path, target: Path) -> None:
        self._move(source, target, None, rename)

    def across(self, source: Path, target: Path, digest: str) -> None:
        """From among the user's files to among others, so it guards against both a save and a taken name."""

        def by_way_of_aside(source: Path, target: Path) -> None:
            _rename_if_free(source, aside := self._beside(source, "aside"))
            try:
                rename(aside, target)
            finally:
                self._return_aside(source)

        self._move(source, target, digest, by_way_of_aside)

    def write(self, path: Path, data: bytes) -> None:
        """Make or replace a small file, whole or not at all."""
        part = self._beside(path, "copy")
        try:
            with part.open("xb") as writing:
                writing.write(data)
                writing.flush()
                os.fsync(writing.fileno())
            part.replace(path)
        finally:
            self.tidy(path)
        _sync(path.parent)

    def discard(self, path: Path, is_surplus: Callable[[Path], bool]) -> bool:
        """Unlink a name whose bytes are safe elsewhere, judging it only once nobody else can replace it."""
        aside = self._beside(path, "aside")
        _rename_if_free(path, aside)
        gone = False
        try:
            if is_surplus(aside):
                unlink(aside)  # On Windows its name may linger until the last reader has closed it.
                gone = True
            return gone
        finally:
            if not gone:
                self._return_aside(path)

    def tidy(self, path: Path) -> None:
        """Undo what a kill left beside this path."""
        self._return_aside(path)
        if os.path.lexists(part := self._beside(path, "copy")):
            unlink(part)

    def _return_aside(self, path: Path) -> None:
        if not os.path.lexists(aside := self._beside(path, "aside")):
            return
        if stamp(path) and not path.is_symlink() and identity.is_same_file(aside, path):
            unlink(aside)  # It was on its way back already.
        else:
            rename(aside, free_name(path, "restored"))

    def _beside(self, path: Path, kind: str) -> Path:
        return path.with_name(f".{self._tag}-{kind}.twinsight-part")

    def _move(
        self, source: Path, target: Path, digest: str | None, within: Callable[[Path, Path], None]
    ) -> None:
        target.parent.mkdir(parents=True, exist_ok=True)
        try:
            within(source, target)
            return
        except OSError as error:
            if error.errno != errno.EXDEV:
                raise
        before = identity.Stamp.of(source)
        self._copy(source, target, digest or identity.digest(source))
        if not self.discard(source, lambda aside: before.same_date(identity.Stamp.of(aside))):
            raise TwinsightError("It changed while it was being moved")

    def _copy(self, source: Path, target: Path, digest: str) -> None:
        part = self._beside(target, "copy")
        with source.open("rb") as reading, part.open("xb") as writing:
            try:
                shutil.copyfileobj(reading, writing)
                writing.flush()
                os.fsync(writing.fileno())
                writing.close()
                with suppress(OSError):  # Not every drive keeps times and permissions.
                    shutil.copystat(source, part)
                if identity.digest(part) != digest:
                    raise TwinsightError("Its copy on the other drive does not match it")
                rename(part, target)
            except (OSError, TwinsightError):
                with suppress(OSError):
                    writing.close()
                with suppress(FileNotFoundError):
                    unlink(part)
                raise
        for folder in target.parents:
            _sync(folder)


def _sync(folder: Path) -> None:
    """Make a new name survive a power cut, where the system can sync a folder."""
    with suppress(OSError):
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
