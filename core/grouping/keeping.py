"""A group as the curator sees it: its keeper, the reason, its spares, and which of them must stay.

Nothing is decoded here. It uses what `examining` has stored, and says what is still to be found.
"""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from twinsight.core.grouping import groups, ranking, spares
from twinsight.core.grouping.groups import Contradiction, Groups
from twinsight.core.grouping.places import Place, Places
from twinsight.core.grouping.ranking import Contest
from twinsight.core.grouping.spares import Copy, Spare
from twinsight.core.library import contents, findings, keepers, links, listings
from twinsight.core.library.database import Library
from twinsight.core.library.findings import Question, Step
from twinsight.core.library.links import Holding
from twinsight.core.media.companions import Companions, belong_together, is_edit
from twinsight.core.model.files import Content
from twinsight.core.model.inventory import Inventory
from twinsight.core.model.pairs import PairKey, Relation
from twinsight.core.model.text import folded

KEPT_TOO, PROTECTED = "You chose to keep it too", "In a protected folder"
# Groups read from the library at once. More are quicker, and keep the first one waiting longer.
_BATCH = 250
# Past this many groups, reading every label is quicker than looking around each.
_MANY = 2000


@dataclass(frozen=True, slots=True)
class Group:
    """`keeper` is None when none of its files is left. `questions` are what is to be found out next."""

    id: int
    keeper: Copy | None
    reason: str
    spares: tuple[Spare, ...]
    contradictions: tuple[Contradiction, ...]
    inventories: dict[int, Inventory]
    questions: tuple[Question, ...] = ()

    @property
    def keeper_name(self) -> str:
        """With as many of its folders as tell it from every spare."""
        parts = self.keeper.path.parts if self.keeper else ()
        others = [spare.copy.path.parts for spare in self.spares]
        told = (n for n in range(1, len(parts)) if all(other[-n:] != parts[-n:] for other in others))
        return str(Path(*parts[-next(told, len(parts)) :]))


class Listed(NamedTuple):
    """What a group is sorted and searched by. `path` is its largest file's, and `text` has all, folded."""

    id: int
    disputed: bool
    gain: int
    spares: int
    kind: str
    taken: str
    path: str
    text: str


def overview(library: Library) -> list[Listed]:
    """The groups with spares, those with a contradiction first and then the largest.

    It reads no folder, so it counts spares that a clean-up may yet hold back, but not companions.
    """
    known = groups.load(library)
    files: dict[int, list[Holding]] = {}
    disputed = known.disputed
    for file in links.holdings(
        library, known.with_copies([*known.members, *disputed, *links.with_twins(library)])
    ):
        files.setdefault(known.group_of(file.content_id), []).append(file)
    found = [Listed(group, True, 0, 0, "", "", "", "") for group in disputed - files.keys()]
    for group, held in files.items():
        largest, *others = sorted(held, key=lambda file: -file.size)
        sizes = [file.size for file in others if not belong_together(largest.path, file.path)]
        if sizes or group in disputed:
            about = largest.kind, next((file.taken for file in held if file.taken), ""), largest.path
            text = folded("\n".join(file.path for file in held))
            found.append(Listed(group, group in disputed, sum(sizes), len(sizes), *about, text))
    return sorted(found, key=lambda each: (not each.disputed, -each.gain, each.id))


def choose(library: Library, keeper: Copy) -> None:
    """Make this file the keeper of its group."""
    with library.transaction():
        copies = groups.around(library, [keeper.content.id]).copies_of(keeper.content.id)
        keepers.choose(library, keeper.content.id, keeper.path, instead_of=copies)


def keep_too(library: Library, spare: Spare) -> None:
    keepers.override(library, spare.copy.content.id, spare.copy.path, spare.keeper.content.id, None)


def let_go(library: Library, spare: Spare) -> None:
    """Accept the losses that this spare was shown with. Any other loss, or another keeper, holds it again."""
    drop_override(library, spare)
    keepers.override(library, spare.copy.content.id, spare.copy.path, spare.keeper.content.id, spare.losses)


def drop_override(library: Library, spare: Spare) -> None:
    keepers.drop_override(library, spare.copy.content.id, spare.copy.path, spare.copy.content.paths)


def describe(
    library: Library,
    content_ids: Iterable[int],
    companions: Companions | None,
    keeper: Copy | None = None,
) -> Iterator[Group]:
    """The group of each of these contents. A given `keeper` stands in for the proposal, not for a choice.

    Without `companions` no folder is read, and only the keeper and its spares are given. That is several
    times quicker, and may propose another keeper.
    """
    places, wanted = Places(library, companions), list(content_ids)
    known = groups.load(library) if len(wanted) > _MANY else groups.around(library, wanted)
    for start in range(0, len(wanted), _BATCH):
        stored = _Stored(library, known, ids := wanted[start : start + _BATCH])
        for content_id in ids:
            members = stored.groups.copies_of(content_id)
            disputes = tuple(stored.groups.contradictions(content_id))
            present = {n: each for n in members if (each := stored.contents[n]).paths}
            if not present:
                yield Group(members[0], None, "", (), disputes, {})
                continue
            judge = _Judge(present, stored, places, companions)
            chosen = judge.chosen()
            kept = chosen or keeper or judge.proposed()
            found = tuple(judge.spares(kept))
            if not companions:
                yield Group(members[0], kept, "", found, disputes, {})
                continue
            reason = "your choice" if chosen else judge.reason()
            taken = {n: stored.findings.inventories[n] for n in present if n in stored.findings.inventories}
            yield Group(members[0], kept, reason, found, disputes, taken, tuple(judge.questions(kept, found)))


class _Stored:
    """All that the library knows of some contents' groups."""

    def __init__(self, library: Library, known: Groups, content_ids: list[int]) -> None:
        self.groups = known
        ids = self.groups.with_copies(content_ids)
        self.contents = contents.load(library, ids)
        self.findings = findings.load(library, ids)
        self.chosen = keepers.chosen(library, ids)
        self.overrides = keepers.overrides(library, ids)
        self.advertised = listings.shown_by_listings(library, ids)
        self.relations = links.relations(library, ids)


class _Judge:
    """The files of one group."""

    def __init__(
        self, present: dict[int, Content], stored: _Stored, places: Places, companions: Companions | None
    ) -> None:
        self._present, self._stored, self._places, self._companions = present, stored, places, companions
        self.findings, self._ranked = stored.findings, list(present.values())
        self._paths = {n: sorted(content.paths, key=places.of) for n, content in present.items()}
        self._contests: dict[tuple[int, int], Contest] = {}
        if len(present) > 1:
            self._ranked = ranking.ranked(self._ranked, self.findings, self._best_place)

    def chosen(self) -> Copy | None:
        """The curator's choice follows its content when the file is moved."""
        for content_id, path in self._stored.chosen.items():
            if content := self._present.get(content_id):
                return Copy(content, path if path in content.paths else self._paths[content_id][0])
        return None

    def proposed(self) -> Copy:
        return Copy(self._ranked[0], self._paths[self._ranked[0].id][0])

    def reason(self) -> str:
        """Why that is the proposal."""
        best, *others = self._ranked
        home, *twins = self._paths[best.id]
        contests = (self._contest(best, other) for other in others)
        merits = list(
            dict.fromkeys(merit.winner for each in contests if each.odds > 0 for merit in each.merits)
        )
        if not merits and (rivals := [*twins, *(self._paths[other.id][0] for other in others)]):
            equal = "as good as any" if others else "byte-identical"
            merits = [equal, self._places.of(home).reason_over(min(map(self._places.of, rivals)))]
        return ", ".join(merits)

    def spares(self, keeper: Copy) -> Iterator[Spare]:
        for content in self._ranked:
            paths = self._paths[content.id]
            if content.id == keeper.content.id:
                yield from (self._spare(Copy(content, path), keeper) for path in paths if path != keeper.path)
                continue
            found = [self._spare(Copy(content, path), keeper) for path in paths]
            # Where a file stays for what it holds, one is enough, and its twins are its own spares.
            staying = (s.copy for s in found if s.bar == KEPT_TOO or s.can_be_let_go)
            second = next(staying, None)
            yield from (self._spare(s.copy, second) if second and s.copy != second else s for s in found)

    def questions(self, keeper: Copy, found: tuple[Spare, ...]) -> Iterator[Question]:
        """Only those whose answers cannot be made useless by the others'."""
        kept, stored = keeper.content.id, self.findings
        others = [n for n in self._present if n != kept]
        needed = (
            self._present if others or any(self._has_sidecars(spare.copy.path) for spare in found) else ()
        )
        first = [Question(Step.INVENTORY, n, n) for n in needed if n not in stored.inventories]
        first += [
            Question(Step.LINEAGE, *PairKey.of(n, kept)) for n in others if (n, kept) not in stored.lineages
        ]
        unexamined = {spare.copy.content.id for spare in found if spare.bar == spares.NOT_EXAMINED}
        yield from first or (Question(Step.LAST_LOOK, n, kept) for n in sorted(unexamined))

    def _contest(self, a: Content, b: Content) -> Contest:
        if (key := (a.id, b.id)) not in self._contests:
            self._contests[key] = ranking.contest(a, b, self.findings)
        return self._contests[key]

    def _best_place(self, content: Content) -> Place:
        return self._places.of(self._paths[content.id][0])

    def _has_sidecars(self, path: Path) -> bool:
        with suppress(OSError):
            return bool(self._companions and self._companions.sidecars(path))
        return False

    def _spare(self, copy: Copy, keeper: Copy) -> Spare:
        own, kept = copy.content, keeper.content
        if own.id == kept.id:
            spare = Spare(copy, keeper, bar=self._bar(copy, keeper), relation=Relation.IDENTICAL)
        else:
            contest = self._contest(kept, own)
            relation = self._stored.relations.get(PairKey.of(own.id, kept.id))
            spare = Spare(
                copy,
                keeper,
                relation=relation,
                flaws=tuple(merit.loser for merit in contest.merits if contest.odds > 0),
                bar=self._bar(copy, keeper) or spares.bar(own, kept, self.findings),
                losses=(*self._as_edit(copy), *spares.losses(own, kept, self.findings, relation)),
            )
        for override in self._stored.overrides.get(own.id, ()):
            # A choice to keep a file follows it when it is moved.
            if override.losses is None and copy.path == (
                override.path if override.path in own.paths else self._paths[own.id][0]
            ):
                return replace(spare, bar=KEPT_TOO)
            if (override.path, override.keeper_id) == (copy.path, kept.id):
                spare = replace(spare, accepted=frozenset(override.losses or ()))
        return spare

    def _as_edit(self, copy: Copy) -> tuple[str, ...]:
        with suppress(OSError):
            originals = self._companions.media(copy.path) if self._companions and is_edit(copy.path) else ()
            return tuple(f"It is its owner's edit of {original.name}" for original in islice(originals, 1))
        return ()

    def _bar(self, copy: Copy, keeper: Copy) -> str | None:
        """Why the curator's rules and labels do not let a spare go."""
        own, kept, known = copy.content.id, keeper.content.id, self._stored.groups
        if not self._places.of(copy.path).unprotected:
            return PROTECTED
        if own in self._stored.advertised:
            return "A listing shows it"
        if kept in self._stored.advertised:
            return "The keeper is a listing's photo, which may be only a download"
        if known.is_disputed(kept):
            return "Its group has a contradiction"
        if known.is_unsure(own, kept) or known.is_unsure(own, own):
            return "Marked unsure"
        return None
