"""What a clean-up would move, and what it would leave and why. Nothing is touched here."""

import filecmp
import os
from collections.abc import Callable, Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path

from twinsight.core.cleanup import moving
from twinsight.core.grouping import keeping
from twinsight.core.grouping.companions import Companions
from twinsight.core.grouping.keeping import Spare
from twinsight.core.library.database import Library

Report = Callable[[int, int], object]


@dataclass(frozen=True, slots=True)
class Unit:
    """Spares that go together or not at all, and their sidecars, each with its twin beside a keeper."""

    spares: tuple[Spare, ...]
    sidecars: Mapping[Path, Path]
    linked: bool = False


@dataclass(frozen=True, slots=True)
class Plan:
    units: tuple[Unit, ...]
    held: tuple[Spare, ...]

    @property
    def going(self) -> list[Spare]:
        return [spare for unit in self.units for spare in unit.spares]

    @property
    def gain(self) -> int:
        return sum(spare.copy.content.size for spare in self.going)


def plan(
    library: Library, group_ids: Collection[int], link: bool = False, report: Report | None = None
) -> Plan:
    """With `link`, byte-identical spares are to be replaced by hard links. `report` may raise to cancel."""
    companions, spares = Companions(), {}
    for done, group in enumerate(keeping.describe(library, group_ids, companions)):
        spares.update({spare.copy.path: spare for spare in group.spares})
        if report:
            report(done, len(group_ids))
    return arrange(spares.values(), link, companions)


def arrange(spares: Iterable[Spare], link: bool, companions: Companions) -> Plan:
    """Sort spares into units that may go, as things stand on disk, and those that must stay."""
    units, held, free = [], [], {}
    for spare in spares:
        if hold := spare.hold or _obstacle(spare, link and spare.identical):
            held.append(replace(spare, hold=hold))
        elif link and spare.identical:
            units.append(Unit((spare,), {}, linked=True))  # Its name stays, so its companions lose nothing.
        else:
            free[spare.copy.path] = spare
    for path in list(free):
        if path not in free:
            continue
        family = [free.pop(path)]
        try:
            family += [free.pop(other) for other in companions.namesakes(path) if other in free]
            outcome = _unit(family, companions)
        except OSError as error:
            outcome = f"Its companions cannot be checked: {error.strerror}"
        if isinstance(outcome, Unit):
            units.append(outcome)
        else:
            held += [replace(spare, hold=outcome) for spare in family]
    return Plan(tuple(units), tuple(held))


def _obstacle(spare: Spare, link: bool) -> str | None:
    try:
        own, kept = moving.stamp(spare.copy.path), moving.stamp(spare.keeper.path)
    except OSError as error:
        return f"It or its keeper cannot be read: {error.strerror}"
    if not kept:
        return "The keeper is missing"
    if not own:
        return "It is no longer there"
    if os.path.islink(spare.copy.path):
        return "It is a link, not a copy"
    if own[:2] == kept[:2]:
        return "It is the keeper itself, under another name"
    if link and own.device != kept.device:
        return "A hard link cannot reach the keeper's drive"
    return None


def _unit(family: list[Spare], companions: Companions) -> Unit | str:
    """Spares of one name as a unit, or why they stay."""
    going = {spare.copy.path: spare.keeper.path for spare in family}
    sidecars = {}
    for spare in family:
        path = spare.copy.path
        for companion in companions.media(path):
            if companion not in going:
                return f"Belongs with {companion.name}, which stays"
            if going[companion] not in (going[path], *companions.media(going[path])):
                return f"Belongs with {companion.name}, and their keepers lie apart"
        staying = (other for other in companions.namesakes(path) if other not in going)
        still_used = {sidecar for other in staying for sidecar in companions.sidecars(other)}
        for sidecar in set(companions.sidecars(path)) - still_used:
            twins = (twin for twin in companions.sidecars(spare.keeper.path) if _is_twin(sidecar, twin))
            if not (twin := next(twins, None)):
                return f"Belongs with {sidecar.name}, which the keeper has no copy of"
            sidecars[sidecar] = twin
    return Unit(tuple(family), sidecars)


def _is_twin(sidecar: Path, other: Path) -> bool:
    separate = not sidecar.is_symlink() and not sidecar.samefile(other)
    return separate and filecmp.cmp(sidecar, other, shallow=False)
