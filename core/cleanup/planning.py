"""What a clean-up would move, and what it would leave and why. No file is touched here."""

import filecmp
import math
import os
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path

from twinsight.core.cleanup import carrying, links, moving
from twinsight.core.cleanup.carrying import Carriage, Carrier
from twinsight.core.cleanup.links import Links
from twinsight.core.grouping import examining, keeping
from twinsight.core.grouping.examining import Failures
from twinsight.core.grouping.groups import load as load_groups
from twinsight.core.grouping.keeping import Group
from twinsight.core.grouping.spares import NOT_EXAMINED, Spare
from twinsight.core.jobs.progress import Job, Stage
from twinsight.core.jobs.workers import Workers
from twinsight.core.library.database import Library
from twinsight.core.media.companions import Companions, belong_together, shots_of
from twinsight.core.media.identity import is_same_file
from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.inventory import Inventory
from twinsight.core.model.metadata import Metadata
from twinsight.core.model.text import listed


@dataclass(frozen=True, slots=True)
class Unit:
    """Spares that go together or not at all, with their sidecars and the metadata that they leave behind.

    Each sidecar has its byte-identical twin beside a keeper, or None. `carriages` are by the spare's path.
    """

    spares: tuple[Spare, ...]
    sidecars: Mapping[Path, Path | None] = field(default_factory=dict)
    carriages: Mapping[Path, Carriage] = field(default_factory=dict)
    linked: bool = False

    def reason(self, spare: Spare) -> str:
        """Why one of its spares may go, and what goes or is saved with it."""
        parts = [spare.reason]
        if carriage := self.carriages.get(spare.copy.path):
            parts.append(f"{carriage.sidecar.name} gets its {listed(carriage.words)}")
        if self.sidecars:
            parts.append(f"Goes with {listed([path.name for path in self.sidecars])}")
        return ". ".join(parts)


@dataclass(frozen=True, slots=True)
class Plan:
    """`unexamined` are the groups about whose files there is more to find out."""

    units: tuple[Unit, ...] = ()
    held: tuple[Spare, ...] = ()
    unexamined: tuple[int, ...] = ()

    @property
    def going(self) -> list[Spare]:
        return [spare for unit in self.units for spare in unit.spares]

    @property
    def gain(self) -> int:
        return sum(spare.copy.content.size for spare in self.going)


def plan(
    library: Library, group_ids: Collection[int], workers: Workers, job: Job, link: bool = False
) -> Plan:
    """Take the last full look, and plan. With `link`, byte-identical spares are to become hard links."""
    first = draft(library, group_ids, job, link)
    return complete(library, first, workers, job, link)


def complete(library: Library, drafted: Plan, workers: Workers, job: Job, link: bool = False) -> Plan:
    """Examine what a draft has left open."""
    if not drafted.unexamined:
        return drafted
    failures = examining.examine(library, drafted.unexamined, workers, job)
    return replace(revise(library, drafted, drafted.unexamined, job, link, failures), unexamined=())


def outline(library: Library, group_ids: Collection[int], job: Job) -> Plan:
    """A first sight of the plan from the library alone. It reads no folder, so it is only for showing."""
    going, held = [], []
    job.begin(Stage.PLANNING)
    for group in keeping.describe(library, group_ids, None):
        job.checkpoint()
        for spare in group.spares:
            if spare.hold or belong_together(spare.copy.path, spare.keeper.path):
                held.append(spare if spare.hold else replace(spare, bar=NOT_EXAMINED))
            else:
                going.append(Unit((spare,)))
    return Plan(tuple(going), tuple(held))


def draft(
    library: Library,
    group_ids: Collection[int],
    job: Job,
    link: bool = False,
    failures: Failures | None = None,
) -> Plan:
    """The plan from what is known so far, in which a spare that has not been examined stays."""
    job.begin(Stage.PLANNING, len(group_ids))
    planner, groups = Planner(library, Companions(math.inf), links.find(library, job)), {}
    for done, group in enumerate(keeping.describe(library, group_ids, planner.companions)):
        groups[group.id] = _explained(group, failures) if failures else group
        job.advance(done)
    unexamined = tuple(group.id for group in groups.values() if group.questions)
    return replace(planner.arrange(groups.values(), link), unexamined=unexamined)


def revise(
    library: Library,
    old: Plan,
    content_ids: Iterable[int],
    job: Job,
    link: bool = False,
    failures: Failures | None = None,
) -> Plan:
    """Draft the groups of these contents again, with those of their files' namesakes, and keep the rest."""
    known = load_groups(library)
    by_shot: dict[tuple[str, str], int] = {}
    tied = DisjointSets()
    for spare in (*old.going, *old.held):
        group = known.group_of(spare.copy.content.id)
        for folder, name in map(os.path.split, (spare.copy.path, spare.keeper.path)):
            for shot in shots_of(name):
                if (other := by_shot.setdefault((folder, shot), group)) != group:
                    tied.join(group, other)
    asked = set(map(known.group_of, content_ids))
    roots = set(map(tied.root, asked))
    again = asked | {known.group_of(s.copy.content.id) for s in (*old.going, *old.held)}
    again = {group for group in again if tied.root(group) in roots}
    new = draft(library, sorted(again), job, link, failures)
    return Plan(
        (*(u for u in old.units if known.group_of(u.spares[0].copy.content.id) not in again), *new.units),
        (*(s for s in old.held if known.group_of(s.copy.content.id) not in again), *new.held),
        (*(group for group in old.unexamined if group not in again), *new.unexamined),
    )


def _explained(group: Group, failures: Failures) -> Group:
    """Say why a spare could not be examined."""

    def explained(spare: Spare) -> Spare:
        ends = {spare.copy.content.id, spare.keeper.content.id}
        why = (failures[q] for q in group.questions if q in failures and {q.a, q.b} <= ends)
        if spare.bar == NOT_EXAMINED and (reason := next(why, None)):
            return replace(spare, bar=f"It cannot be compared in full with the keeper. {reason.rstrip('.')}")
        return spare

    return replace(group, spares=tuple(map(explained, group.spares)))


@dataclass(frozen=True, slots=True)
class Planner:
    """Sorts spares into units that may go, as things stand on disk, and those that must stay."""

    library: Library
    companions: Companions
    links: Links = field(default_factory=dict)

    def arrange(self, groups: Collection[Group], link: bool = False) -> Plan:
        spares = {spare.copy.path: spare for group in groups for spare in group.spares}
        inventories = {n: inventory for group in groups for n, inventory in group.inventories.items()}
        return self.arrange_spares(spares.values(), inventories, link)

    def arrange_spares(
        self, spares: Iterable[Spare], inventories: Mapping[int, Inventory], link: bool
    ) -> Plan:
        units, held, free = [], [], {}
        for spare in spares:
            linked = link and spare.identical
            if bar := _obstacle(spare, linked) if spare.bar in (None, NOT_EXAMINED) else None:
                held.append(replace(spare, bar=bar))
            elif spare.bar:
                held.append(spare)
            elif linked:
                units.append(Unit((spare,), linked=True))  # Its name stays, so nothing else loses anything.
            else:
                free[spare.copy.path] = spare
        carrier = Carrier(self.library, self.companions, inventories)
        for path in list(free):
            if path not in free:
                continue
            family = [free.pop(path)]
            try:
                family += [free.pop(other) for other in self.companions.namesakes(path) if other in free]
                unit, staying = self._settle(family, carrier)
            except OSError as error:
                unit = Unit(())
                staying = [
                    replace(s, bar=f"Its companions cannot be checked: {error.strerror}") for s in family
                ]
            units += [unit] if unit.spares else []
            held += staying
        return Plan(tuple(units), tuple(held))

    def _settle(self, family: list[Spare], carrier: Carrier) -> tuple[Unit, list[Spare]]:
        """Spares that are named for one shot. Each that has to stay may hold back others."""
        staying: list[Spare] = []
        while True:
            unit = self._unit(family, carrier)
            held = [spare for spare in unit.spares if spare.hold]
            if not held:
                for carriage in unit.carriages.values():
                    carrier.promise(carriage)
                return unit, staying
            staying += held
            family = [spare for spare, judged in zip(family, unit.spares, strict=True) if not judged.hold]

    def _unit(self, family: list[Spare], carrier: Carrier) -> Unit:
        """The unit if they all went, each spare with all that would be lost."""
        going = {spare.copy.path: spare.keeper.path for spare in family}
        spares, sidecars, carriages = [], dict[Path, Path | None](), dict[Path, Carriage]()
        for spare in family:
            path, own = spare.copy.path, self._own_sidecars(spare, going)
            losses = [*self._partings(path, going), *self._dangling([path, *own])]
            tags: Metadata = ()
            for sidecar, twin in own.items():
                if (said := carrying.read_sidecar(sidecar)) is not None:
                    tags += said
                elif not twin:
                    losses.append(f"Belongs with {sidecar.name}, which the keeper has no copy of")
            carriage, loss = carrier.work_out(spare, tags)
            sidecars |= own
            carriages |= {path: carriage} if carriage else {}
            losses += filter(None, [loss])
            spares.append(replace(spare, losses=(*spare.losses, *losses)) if losses else spare)
        return Unit(tuple(spares), sidecars, carriages)

    def _partings(self, path: Path, going: dict[Path, Path]) -> Iterator[str]:
        for companion in self.companions.media(path):
            if companion not in going:
                yield f"Belongs with {companion.name}, which stays"
            elif going[companion] not in (going[path], *self.companions.media(going[path])):
                yield f"Belongs with {companion.name}, and their keepers lie apart"

    def _dangling(self, paths: list[Path]) -> Iterator[str]:
        for path in paths if self.links else ():
            if link := self.links.get(os.path.realpath(path)):
                yield f"The link {link} points to {path.name}"

    def _own_sidecars(self, spare: Spare, going: Collection[Path]) -> dict[Path, Path | None]:
        """Those that no file which stays uses, each with its twin beside the keeper if it has one."""
        path, sidecars = spare.copy.path, self.companions.sidecars
        if not (own := sidecars(path)):
            return {}
        still_used = {
            s for other in self.companions.namesakes(path) if other not in going for s in sidecars(other)
        }
        kept = sidecars(spare.keeper.path)
        return {
            sidecar: next((twin for twin in kept if _is_twin(sidecar, twin)), None)
            for sidecar in own
            if sidecar not in still_used and sidecar not in kept
        }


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
    if own[:2] == kept[:2] and is_same_file(spare.copy.path, spare.keeper.path):
        return "It is the keeper itself, under another name"
    if not os.access(os.path.dirname(spare.copy.path), os.W_OK):
        return "Its folder is read-only"
    if link and own.device != kept.device:
        return "A hard link cannot reach the keeper's drive"
    return None


def _is_twin(sidecar: Path, other: Path) -> bool:
    separate = not sidecar.is_symlink() and not is_same_file(sidecar, other)
    return separate and filecmp.cmp(sidecar, other, shallow=False)
