"""Carrying out a plan, one unit at a time: check it, journal it, move it, and check again.

Only the entry that comes before a move waits for the disk, here and in a merge or restore. It syncs the
earlier ones too, and a power cut that loses the last leaves a unit that the next start settles.
"""

import os
from collections import Counter
from dataclasses import dataclass, replace
from datetime import datetime
from itertools import takewhile
from pathlib import Path

from twinsight.core.cleanup import carrying, links, moving, restoring, vacating
from twinsight.core.cleanup.guards import Cleared, Guard
from twinsight.core.cleanup.planning import Plan, Unit
from twinsight.core.cleanup.restoring import Outcome
from twinsight.core.cleanup.trash import Trash
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.library import carried, contents, folders, journal
from twinsight.core.library.database import Library
from twinsight.core.library.journal import Entry, State
from twinsight.core.model.errors import LibraryError, TwinsightError


def run(
    library: Library, plan: Plan, trash: Trash, folder: Path | None = None, job: Job | None = None
) -> Outcome:
    """Move a plan's spares to the trash, or into a new folder inside `folder`.

    A unit that fails stays, and the others go on. Cancelling the job stops it between two units.
    """
    outcome, job = Outcome(), job or Job()
    with restoring.alone(library, trash, outcome):
        if not plan.units:
            return outcome
        guard = Guard(library, links.find(library, job))
        if not folder:
            folder = outcome.instead_of_trash = _instead_of_trash(library, plan, trash)
        shelf = _Shelf(folder, plan) if folder else None
        cleanup = _Cleanup(library, trash, shelf, journal.begin(library, shelf.folder if shelf else None))
        job.begin(Stage.MOVING, len(plan.units))
        # A folder at a time, so that each is listed once.
        units = sorted(plan.units, key=lambda unit: str(unit.spares[0].keeper.path))
        try:
            for number, unit in enumerate(units):
                job.advance(number)
                try:
                    outcome.done += cleanup.move(number, *guard.clear(unit))
                except LibraryError:
                    raise
                except (TwinsightError, OSError) as error:
                    outcome.left.update({spare.copy.path: restoring.reason(error) for spare in unit.spares})
        finally:
            outcome.folders = vacating.remove(library, cleanup.id, (e.origin.parent for e in outcome.done))
            if shelf:
                moving.remove_empty_folders(shelf.folder, shelf.folder)
    return outcome


def _instead_of_trash(library: Library, plan: Plan, trash: Trash) -> Path | None:
    """Where the trash cannot promise to keep all spares: the library's folder with most of their bytes."""
    sizes = {path: 0 for unit in plan.units for path in unit.sidecars}
    sizes |= {spare.copy.path: spare.copy.content.size for spare in plan.going}
    known, totals = set(folders.paths(library)), Counter[Path]()
    for path in trash.unsafe_for(sizes):
        totals[next((above for above in path.parents if above in known), path.parent)] += sizes[path]
    return totals.most_common(1)[0][0] if totals else None


class _Shelf:
    """A new folder for one clean-up's spares, in which they keep the folders that they came from."""

    def __init__(self, parent: Path, plan: Plan) -> None:
        self.folder = moving.free_name(parent.absolute() / f"Twinsight spares {datetime.now():%Y-%m-%d %H%M}")
        levels = zip(*{spare.copy.path.parent.parts for spare in plan.going}, strict=False)
        self._depth = len(list(takewhile(lambda names: len(set(names)) == 1, levels)))
        try:
            parent.mkdir(exist_ok=True)
            self.folder.mkdir()
        except OSError as error:
            raise TwinsightError(f"Cannot make a folder in {parent}: {error.strerror}.") from error

    def place(self, origin: Path) -> Path:
        drive = origin.drive.replace(":", "").strip("\\") if not self._depth else ""
        return moving.free_name(self.folder.joinpath(drive, *origin.parts[max(self._depth, 1) :]))


@dataclass
class _Cleanup:
    library: Library
    trash: Trash
    shelf: _Shelf | None
    id: int

    def move(self, number: int, unit: Unit, files: list[Cleared]) -> list[Entry]:
        """Move all of a unit's files, or put back those that were."""
        entries = []
        try:
            for one in files:
                carriage = unit.carriages.get(one.file.path)
                with self.library.transaction():
                    entries.append(journal.add(self.library, self._entry(number, unit, one)))
                    if carriage:
                        carried.add(self.library, entries[-1].id, carriage.sidecar, carriage.tags)
                if carriage:
                    carrying.write(self.library, carriage.sidecar, restoring.mover(entries[-1]))
                if not (one.file.unchanged and one.keeper.unchanged):
                    raise TwinsightError("It or its keeper changed at the last moment")
                entries[-1] = self._put_away(entries[-1])
                if entries[-1].place and not self.shelf:
                    with self.library.unsynced():  # Without its place, it is found by its digest.
                        journal.update(self.library, entries[-1], place=entries[-1].place)
                self._confirm(one, entries[-1])
                if unit.linked:
                    os.link(one.keeper.path.resolve(), one.file.path)
            with self.library.unsynced(), self.library.transaction():
                for entry in entries:
                    contents.remove_file(self.library, entry.origin)
                return [journal.update(self.library, entry, state=State.MOVED) for entry in entries]
        except Exception:
            restoring.put_back(self.library, self.trash, entries)
            raise

    def _entry(self, number: int, unit: Unit, one: Cleared) -> Entry:
        file = one.file
        own, kept = (one.spare.copy.content.id, one.spare.keeper.content.id) if one.spare else (None, None)
        place = self.shelf.place(file.path) if self.shelf else None
        about = file.path, file.stamp.size, file.digest
        return Entry(self.id, number, State.MOVING, *about, own, kept, one.keeper.path, unit.linked, place)

    def _put_away(self, entry: Entry) -> Entry:
        if entry.place:
            restoring.mover(entry).away(entry.origin, entry.place, entry.digest)
            return entry
        return replace(entry, place=self.trash.put(entry.origin))

    def _confirm(self, one: Cleared, entry: Entry) -> None:
        """The keeper can vanish with the spare: two mounts of one share look like two files until then."""
        if not one.keeper.unchanged:
            raise TwinsightError("The keeper changed at the last moment")
        if moving.stamp(entry.origin) == one.file.stamp:
            raise TwinsightError("It could not be removed from its folder")
        if not entry.place:
            return
        renamed = moving.stamp(entry.place) == one.file.stamp
        if not renamed and not moving.holds(entry.place, entry.size, entry.digest):
            raise TwinsightError("It changed at the last moment")
