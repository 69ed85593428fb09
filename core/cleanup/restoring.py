"""Bringing files back: when asked to, and from a clean-up or restore that was killed halfway."""

import os
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from itertools import groupby
from pathlib import Path

from twinsight.core.cleanup import carrying, moving, vacating
from twinsight.core.cleanup.moving import Mover
from twinsight.core.cleanup.trash import Trash
from twinsight.core.jobs.progress import Cancelled, Job, Stage
from twinsight.core.library import contents, emptied, files, folders, journal, locks
from twinsight.core.library.database import Library
from twinsight.core.library.journal import Entry, State
from twinsight.core.media import identity
from twinsight.core.model.errors import LibraryError, TwinsightError

# Windows' ERROR_SHARING_VIOLATION and ERROR_LOCK_VIOLATION.
_IN_USE = (32, 33)


@dataclass
class Outcome:
    """The files that were moved, those that were left and why, and why the work stopped early.

    `folders` counts those that were emptied and removed.
    """

    # The folder that took the spares, since the trash could not promise to keep them.
    instead_of_trash: Path | None = field(default=None, kw_only=True)
    done: list[Entry] = field(default_factory=list)
    left: dict[Path, str] = field(default_factory=dict)
    stopped: str | None = None
    folders: int = 0


def reason(error: Exception) -> str:
    if getattr(error, "winerror", None) in _IN_USE:
        return "It is open in another program. Close it there, and try again"
    return (error.strerror if isinstance(error, OSError) else None) or str(error)


def mover(entry: Entry) -> Mover:
    return Mover(f"{entry.id}-{entry.digest[-16:]}")


def _refuse() -> None:
    raise TwinsightError("Another window is cleaning up this library. Try again when it has finished.")


@contextmanager
def alone(library: Library, trash: Trash, outcome: Outcome) -> Iterator[None]:
    """Be the only one to move this library's files, after settling what an earlier kill left open."""
    with locks.held(library, "cleanup", _refuse):
        try:
            _bring_all(library, trash, journal.unfinished(library), Outcome(left=outcome.left), Job())
            yield
        except TwinsightError as error:
            outcome.stopped = str(error)
        except Cancelled:
            outcome.stopped = "Stopped before the end."


def recover(library: Library, trash: Trash) -> Outcome:
    """Put back the files of a unit that was being moved when the app was killed."""
    outcome = Outcome()
    if journal.unfinished(library):
        with alone(library, trash, outcome):
            pass
    return outcome


def restore(
    library: Library,
    trash: Trash,
    cleanup_id: int,
    units: Collection[int] | None = None,
    job: Job | None = None,
) -> Outcome:
    """Restore a clean-up, or some of its units."""
    outcome = Outcome()
    with alone(library, trash, outcome):
        away = [
            entry
            for entry in journal.entries(library, cleanup_id)
            if entry.state is State.MOVED and (units is None or entry.unit in units)
        ]
        _bring_all(library, trash, away, outcome, job or Job())
        for folder in emptied.by(library, cleanup_id) if units is None else ():
            with suppress(TwinsightError, OSError):  # These had no file of their own.
                vacating.make_again(library, folder)
        if any(entry.merged for entry in outcome.done):
            folders.forget_vacated(library)
    return outcome


def _bring_all(library: Library, trash: Trash, entries: list[Entry], outcome: Outcome, job: Job) -> None:
    job.begin(Stage.RESTORING, len(entries))
    for _, unit in groupby(entries, lambda entry: (entry.cleanup_id, entry.unit)):
        job.advance(len(outcome.done))
        # All of a unit is journalled at once, so that after a kill its companions follow.
        with library.unsynced(), library.transaction():
            begun = [
                journal.update(library, e, state=State.RESTORING) if e.state is State.MOVED else e
                for e in unit
            ]
        for entry in begun:
            try:
                outcome.done.append(bring_back(library, trash, entry))
            except LibraryError:
                raise
            except (TwinsightError, OSError) as error:
                outcome.left[entry.origin] = reason(error)


def put_back(library: Library, trash: Trash, entries: list[Entry]) -> None:
    """Undo a unit that failed. What cannot be put back now stays open in the journal, for later."""
    for entry in entries:
        with suppress(TwinsightError, OSError):
            bring_back(library, trash, entry)


def reindex(library: Library, entry: Entry, old: Path, new: Path) -> None:
    """A file that was merged keeps its id, and so its place in the order of first sight."""
    if entry.content_id is None:
        return
    status, file = new.stat(), files.at(library, old) if entry.merged else None
    if file and file.content_id == entry.content_id:
        files.move(library, file, new, identity.Stamp.of(new, status), identity.inode_of(status))
    else:
        contents.add_file(
            library, entry.content_id, new, *identity.Stamp.of(new, status), identity.inode_of(status)
        )


def bring_back(library: Library, trash: Trash, entry: Entry) -> Entry:
    """Return a file that is MOVING or RESTORING from wherever it has got to. It is safe to repeat."""
    for path in filter(None, (entry.origin, entry.place)):
        mover(entry).tidy(path)
    if (
        entry.target
        and moving.holds(entry.target, entry.size, entry.digest)
        and not _is_our_link(entry, entry.target)
    ):
        _remove_stray(library, trash, entry, entry.target)
        return _settle(library, entry, entry.target)
    stands_in = _is_our_link(entry, entry.origin)
    if not stands_in and moving.holds(entry.origin, entry.size, entry.digest):
        _remove_stray(library, trash, entry, entry.origin)
        return _settle(library, entry, entry.origin)
    place = _find(library, trash, entry)
    if not place:
        if entry.state is State.MOVING and not stands_in and os.path.lexists(entry.origin):
            return _settle(library, entry, entry.origin)  # It never left.
        journal.update(library, entry, state=State.MOVED)
        raise TwinsightError(
            f"It has left {entry.place}, or was changed there"
            if entry.place
            else "It was not found in the trash"
        )
    if stands_in:
        mover(entry).discard(entry.origin, lambda aside: _is_our_link(entry, aside))
    target = moving.free_name(entry.origin, "restored")
    with suppress(LibraryError):  # A full disk must not keep a file from going back.
        entry = journal.update(library, entry, place=place, target=target)
    try:
        vacating.make_again(library, target.parent)
        mover(entry).back(place, target)
    except (OSError, TwinsightError):
        if entry.state is State.RESTORING and os.path.lexists(place):
            journal.update(library, entry, state=State.MOVED)  # Else every start would try again.
        raise
    trash.forget(place)
    return _settle(library, entry, target)


def _remove_stray(library: Library, trash: Trash, entry: Entry, home: Path) -> None:
    """The file is whole at `home`. A move that failed halfway may have left a second one at its place."""

    def is_surplus(aside: Path) -> bool:
        return home.exists() and not home.is_symlink() and moving.holds(aside, entry.size, entry.digest)

    stray = _find(library, trash, entry) if entry.place else None
    if stray and mover(entry).discard(stray, is_surplus):
        trash.forget(stray)


def _is_our_link(entry: Entry, path: Path) -> bool:
    """Whether this is a second name of the keeper, rather than the only one or the file that it points to."""
    if not entry.linked or path.is_symlink() or not (path.exists() and entry.keeper.exists()):
        return False
    return (
        identity.is_same_file(path, entry.keeper)
        and path.stat().st_nlink > 1
        and entry.keeper.resolve() != path.resolve()
    )


def _find(library: Library, trash: Trash, entry: Entry) -> Path | None:
    if entry.place:
        # An emptied trash gives the same place to the next file of that name.
        ours = moving.stamp(entry.place) and entry.state is State.MOVING
        return entry.place if ours or moving.holds(entry.place, entry.size, entry.digest) else None
    matching = (
        place for place in trash.places(entry.origin) if moving.holds(place, entry.size, entry.digest)
    )
    return next((place for place in matching if not journal.claims(library, place)), None)


def _settle(library: Library, entry: Entry, path: Path) -> Entry:
    """Note that a file is back. One that never finished leaving is still indexed where it was."""
    with suppress(OSError):  # A sidecar that cannot be changed says too much, which loses nothing.
        carrying.take_back(library, entry.id, mover(entry))
    if entry.merged:
        with suppress(OSError):
            carrying.follow(library, entry.keeper, path, mover(entry))
        vacating.unmake(library, entry.keeper.parent)
    elif entry.place and (shelf := journal.folder_of(library, entry.cleanup_id)):
        moving.remove_empty_folders(entry.place.parent, shelf)
    with library.unsynced(), library.transaction():
        if entry.state is State.MOVING:
            return journal.update(library, entry, state=State.CANCELLED, target=path)
        reindex(library, entry, entry.keeper, path)
        return journal.update(library, entry, state=State.RESTORED, target=path)
