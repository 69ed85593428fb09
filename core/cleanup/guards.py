"""The last check before a unit is moved: the labels, the disk and every byte must be as planned."""

from dataclasses import dataclass
from pathlib import Path

from twinsight.core.cleanup import moving
from twinsight.core.cleanup.links import Links
from twinsight.core.cleanup.moving import Stamp
from twinsight.core.cleanup.planning import Planner, Unit
from twinsight.core.grouping import keeping
from twinsight.core.grouping.spares import Copy, Spare
from twinsight.core.library import contents, files, findings, keepers
from twinsight.core.library.database import Library
from twinsight.core.media import identity
from twinsight.core.media.companions import Companions
from twinsight.core.model.errors import TwinsightError


@dataclass(frozen=True, slots=True)
class Seen:
    """A file as it was when all of it was read."""

    path: Path
    stamp: Stamp
    digest: str

    @property
    def unchanged(self) -> bool:
        return moving.stamp(self.path) == self.stamp


@dataclass(frozen=True, slots=True)
class Cleared:
    """A file that may go, and the one that stays in its stead. `spare` is None for a sidecar."""

    file: Seen
    keeper: Seen
    spare: Spare | None


class Guard:
    """Clears the units of one clean-up. It reads a keeper once, however many spares it has."""

    def __init__(self, library: Library, links: Links) -> None:
        self._library = library
        self._planner = Planner(library, Companions(), links)
        self._keepers: dict[Path, Seen] = {}
        self._allowed: tuple[object, dict[Path, Spare]] = None, {}

    def clear(self, unit: Unit) -> tuple[Unit, list[Cleared]]:
        """The unit as it is now, and its files. Raises TwinsightError with the reason why it must stay."""
        cleared = []
        for spare in self._check_rules(unit).spares:
            kept = self._keepers.get(spare.keeper.path)
            if not kept or not kept.unchanged:
                kept = self._keepers[spare.keeper.path] = self._indexed(spare.keeper, "The keeper")
            cleared.append(Cleared(self._indexed(spare.copy, "It"), kept, spare))
            if spare.identical:
                _check_identical(cleared[-1])
        for own, twin in unit.sidecars.items():
            cleared.append(
                Cleared(_read(own, own.name), _read(twin, twin.name) if twin else cleared[0].keeper, None)
            )
            if twin:
                _check_identical(cleared[-1])
        return self._check_rules(unit), cleared  # Again, as reading a long video leaves time for an undo.

    def _check_rules(self, unit: Unit) -> Unit:
        spares = [self._current(spare) for spare in unit.spares]
        ends = {copy.content.id for spare in spares for copy in (spare.copy, spare.keeper)}
        now = self._planner.arrange_spares(
            spares, findings.load(self._library, ends).inventories, unit.linked
        )
        if now.held:
            raise TwinsightError(now.held[0].hold)
        if now.units[0].sidecars != unit.sidecars:
            raise TwinsightError("Its companions have changed since the preview")
        return now.units[0]

    def _current(self, planned: Spare) -> Spare:
        """The same spare under today's labels, keepers and protected folders."""
        keeper = planned.keeper
        key = keeper, keepers.revision(self._library)
        if self._allowed[0] != key:
            (group,) = keeping.describe(self._library, [keeper.content.id], self._planner.companions, keeper)
            self._allowed = key, {spare.copy.path: spare for spare in group.spares}
        spare = self._allowed[1].get(planned.copy.path)
        if not spare or _who(spare) != _who(planned):
            raise TwinsightError("Its group or keeper has changed since the preview")
        return spare

    def _indexed(self, copy: Copy, name: str) -> Seen:
        """Read a file that must still hold the content that was judged."""
        seen = _read(copy.path, name)
        if copy.content.digest:
            same = seen.digest == copy.content.digest
        else:
            file = files.at(self._library, copy.path)
            same = file is not None and file.stamp == identity.stamp_at(copy.path)
        if not same:
            raise TwinsightError(f"{name} has changed since it was indexed")
        if not copy.content.digest:
            contents.set_digest(self._library, copy.content.id, seen.digest)
        return seen


def _check_identical(one: Cleared) -> None:
    if one.file.digest != one.keeper.digest:
        raise TwinsightError("It is not byte-identical to the keeper")


def _who(spare: Spare) -> tuple[int, int, Path]:
    return spare.copy.content.id, spare.keeper.content.id, spare.keeper.path


def _read(path: Path, name: str) -> Seen:
    if not (before := moving.stamp(path)):
        raise TwinsightError(f"{name} is missing")
    seen = Seen(path, before, identity.digest(path))
    if not seen.unchanged:
        raise TwinsightError(f"{name} is being written to")
    return seen
