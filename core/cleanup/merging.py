"""Moving what is only in one folder into another. Nothing is overwritten, and every move is journalled."""

import math
import os
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from itertools import count
from pathlib import Path
from typing import NamedTuple

from twinsight.core.cleanup import carrying, links, litter, moving, restoring, vacating
from twinsight.core.cleanup.restoring import Outcome
from twinsight.core.cleanup.trash import Trash
from twinsight.core.grouping.overlap import Copies
from twinsight.core.grouping.protection import FolderRules
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.library import contents, emptied, files, folders, journal
from twinsight.core.library.database import Library
from twinsight.core.library.journal import Entry, State
from twinsight.core.library.links import Holding
from twinsight.core.media import identity
from twinsight.core.media.companions import Companions, shots_of
from twinsight.core.media.discover import Exclusions
from twinsight.core.media.formats import is_media_name
from twinsight.core.model.errors import LibraryError, TwinsightError

OWN, BESIDE = "It is only here", "It belongs with a file that moves"
COPIED, NOT_MEDIA = "It has a copy elsewhere", "It is not an indexed photo or video"
TAKEN = "Its name is taken, so it goes into a subfolder"
# A Takeout names each album in this file.
_ALBUM = "metadata.json"


class Move(NamedTuple):
    """One file, which stays without a `target`. Those of one `unit` move together. `copy` lies elsewhere."""

    path: str
    target: str | None
    reason: str
    size: int = 0
    content_id: int | None = None
    unit: int = 0
    copy: Holding | None = None


@dataclass(frozen=True, slots=True)
class Merge:
    source: Path
    into: Path
    moves: list[Move]
    subfolders: list[Path]


def plan(library: Library, source: Path, into: Path, job: Job, everything: bool = False) -> Merge:
    """No file is touched. With `everything`, files with copies elsewhere and other kinds of file move too."""
    source, into = folders.existing(library, source), folders.real_path(into)
    if into.is_relative_to(source):
        raise TwinsightError(f"{source} cannot be merged into itself, or into one of its own subfolders.")
    if not os.path.isdir(into) and (os.path.lexists(into) or not os.path.isdir(into.parent)):
        raise TwinsightError(f"{into} is not a folder, and none can be made there.")
    planner, moves, subfolders = _Planner(library, source, job, everything), [], []
    for folder, names in _walk(source, Exclusions(folders.exclusions(library))):
        job.checkpoint()
        if not planner.rules.protects(folder / "any file"):
            subfolders.append(folder)
        moves += planner.moves(folder, names, into / folder.relative_to(source))
    return Merge(source, into, moves, subfolders)


def _walk(source: Path, excluded: Exclusions) -> Iterator[tuple[Path, list[str]]]:
    for folder, below, names in os.walk(source):
        below[:] = sorted(name for name in below if not excluded.match(os.path.join(folder, name), name))
        listed = (name for name in names if not excluded.match(os.path.join(folder, name), name))
        yield Path(folder), sorted(name for name in listed if not litter.is_litter(name))


class _Planner:
    def __init__(self, library: Library, source: Path, job: Job, everything: bool) -> None:
        self._library, self._everything, self._subfolder = library, everything, f"From {source.name}"
        side = Copies(library).side(source)
        self._indexed = {file.path: file for file in (*side.own, *(file for file, _ in side.shared))}
        self._copies = {file.path: copy for file, copy in side.shared}
        self.rules, self._links = FolderRules(library), links.find(library, job)
        self._companions, self._units = Companions(math.inf), count()
        self._taken: dict[Path, set[str]] = {}

    def moves(self, folder: Path, names: list[str], destination: Path) -> list[Move]:
        found: list[Move] = []
        for family in self._families(folder, names):
            stays = not self._everything and not any(map(self._is_own, family))
            is_album = [path.name for path in family] == [_ALBUM]
            if is_album and {bool(move.target) for move in found if is_media_name(move.path)} == {True}:
                stays = False
            bar = None if stays else next(filter(None, map(self._bar, family)), None)
            place = None if stays or bar else self._place(family, destination)
            unit = next(self._units)
            for path in family:
                file = self._indexed.get(str(path))
                reason = OWN if self._is_own(path) else COPIED if file else NOT_MEDIA
                if reason != OWN and (place or not file) and (len(family) > 1 or (is_album and place)):
                    reason = BESIDE if place else "It belongs with a file that stays"
                about = file.size if file else _size(path), file.content_id if file else None
                reason = bar or (TAKEN if place and place != destination else reason)
                target = str(place / path.name) if place else None
                found.append(Move(str(path), target, reason, *about, unit, self._copies.get(str(path))))
        for promised in (Path(move.target) for move in found if move.target):
            self._taken_in(promised.parent).update(_claims(promised.name))
        return found

    def _is_own(self, path: Path) -> bool:
        return str(path) in self._indexed and str(path) not in self._copies

    def _families(self, folder: Path, names: list[str]) -> list[list[Path]]:
        """Each shot's files with their sidecars, and then the other files, one by one."""
        family_of: dict[str, list[str]] = {}
        for name in filter(is_media_name, names):
            path, family = folder / name, family_of.setdefault(name, [name])
            for other in (*self._companions.media(path), *self._companions.sidecars(path)):
                if other.name not in family:
                    joined = family_of.get(other.name, [other.name])
                    family += joined
                    family_of |= dict.fromkeys(joined, family)
        families = [
            *{id(f): f for f in family_of.values()}.values(),
            *([n] for n in names if n not in family_of),
        ]
        return [[folder / name for name in sorted(f, key=lambda n: not is_media_name(n))] for f in families]

    def _bar(self, path: Path) -> str | None:
        if not path.is_file() or path.is_symlink():
            return f"{path.name} is a link, or no ordinary file"
        if self.rules.protects(path):
            return "In a protected folder"
        if self._links and (link := self._links.get(os.path.realpath(path))):
            return f"The link {link} points to {path.name}"
        return None if os.access(path.parent, os.W_OK) else "Its folder is read-only"

    def _place(self, family: list[Path], destination: Path) -> Path:
        """Files keep their names, which tie them together. They must not take a stranger for a companion."""
        shots = {shot for path in family for shot in _claims(path.name)}
        numbered = (destination / f"{self._subfolder} {n}".removesuffix(" 1") for n in count(1))
        place = destination
        while not shots.isdisjoint(self._taken_in(place)):
            place = next(numbered)
        return place

    def _taken_in(self, folder: Path) -> set[str]:
        if folder not in self._taken:
            self._taken[folder] = _claimed(folder)
        return self._taken[folder]


def _size(path: Path) -> int:
    with suppress(OSError):
        return path.lstat().st_size
    return 0


def _claims(name: str) -> set[str]:
    return shots_of(name) | {name.casefold()}


def _claimed(folder: Path) -> set[str]:
    with suppress(OSError):
        return {claim for name in os.listdir(folder) for claim in _claims(name)}
    return set()


def run(library: Library, merge: Merge, trash: Trash, job: Job | None = None) -> Outcome:
    """A unit that fails stays, and the others go on. The trash is only for settling an earlier kill."""
    outcome, job = Outcome(), job or Job()
    units = defaultdict(list)
    for move in merge.moves:
        if move.target:
            units[move.unit].append(move)
    with restoring.alone(library, trash, outcome):
        if not units:
            return outcome
        cleanup_id = journal.begin(library, merge.into, merge.source)
        mover = _Mover(library, trash, cleanup_id, merge.into, links.find(library, job))
        job.begin(Stage.MERGING, len(units))
        try:
            for done, unit in enumerate(units.values()):
                job.advance(done)
                try:
                    outcome.done += mover.move(unit)
                except LibraryError:
                    raise
                except (TwinsightError, OSError) as error:
                    outcome.left |= {Path(move.path): restoring.reason(error) for move in unit}
        finally:
            if outcome.done:
                outcome.folders = vacating.remove(library, cleanup_id, merge.subfolders)
    return outcome


class _Mover:
    def __init__(
        self, library: Library, trash: Trash, cleanup_id: int, into: Path, found: links.Links
    ) -> None:
        self._library, self._trash, self._id, self._links = library, trash, cleanup_id, found
        self._companions, self._into = Companions(), into

    def move(self, unit: list[Move]) -> list[Entry]:
        """Move all of a unit's files, or put back those that were."""
        library, entries = self._library, []
        self._check(unit)
        written = (carrying.sidecar_for(Path(move.path)) for move in unit if is_media_name(move.path))
        ours = {sidecar for sidecar in written if carrying.is_ours(library, sidecar)}
        try:
            for move in unit:
                origin, place = Path(move.path), Path(move.target or "")
                # A sidecar that a clean-up wrote changes with its restore, so it follows its file instead.
                if origin in ours:
                    continue
                entry, before = self._entry(move.unit, origin, place)
                with library.transaction():
                    entries.append(journal.add(library, entry))
                    emptied.note_made(library, (above for above in place.parents if not above.exists()))
                restoring.mover(entries[-1]).across(origin, place, entry.digest)
                if moving.stamp(place) != before and not moving.holds(place, entry.size, entry.digest):
                    raise TwinsightError("It changed at the last moment")
                carrying.follow(library, origin, place, restoring.mover(entries[-1]))
            with library.unsynced(), library.transaction():
                folders.add(library, self._into)
                for entry in entries:
                    restoring.reindex(library, entry, entry.origin, entry.keeper)
                return [journal.update(library, entry, state=State.MOVED) for entry in entries]
        except Exception:
            restoring.put_back(library, self._trash, entries)
            raise

    def _check(self, unit: list[Move]) -> None:
        rules, paths = FolderRules(self._library), {Path(move.path) for move in unit}
        for move in unit:
            path = Path(move.path)
            if os.path.lexists(move.target or ""):
                raise TwinsightError(f"{move.target} has appeared since the preview")
            if (
                path.is_symlink()
                or rules.protects(path)
                or (self._links and os.path.realpath(path) in self._links)
            ):
                raise TwinsightError("It has been protected or linked since the preview")
            if is_media_name(path.name):
                beside = *self._companions.media(path), *self._companions.sidecars(path)
                if not paths.issuperset(beside):
                    raise TwinsightError("Its companions have changed since the preview")

    def _entry(self, unit: int, origin: Path, place: Path) -> tuple[Entry, moving.Stamp]:
        """A file that has changed since it was indexed moves without a content, for the next scan to read."""
        if not (before := moving.stamp(origin)):
            raise TwinsightError(f"{origin.name} is no longer there")
        file = files.at(self._library, origin)
        known = file.content_id if file and file.stamp == identity.stamp_at(origin) else None
        stored = contents.load(self._library, [known])[known].digest if known else None
        about = origin, before.size, stored or identity.digest(origin), known, None, place
        return Entry(self._id, unit, State.MOVING, *about, False, place), before
