"""Groups of confirmed whole copies, the verdicts that follow from them, and their contradictions.

Nothing here is stored: it is worked out from the current labels, so it goes when its reason is undone.
"""

import math
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby

from twinsight.core.library import links
from twinsight.core.library.database import Library
from twinsight.core.library.links import Link
from twinsight.core.model.alignment import Extent
from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey, Verdict

# Seconds by which two videos that were never lined up may differ and still be whole copies. Re-encoding
# shifts the length by a few frames; any more could be a clip.
SAME_LENGTH = 0.5


@dataclass(frozen=True, slots=True)
class Contradiction:
    """Two files labelled distinct, and the confirmations that lead from one to the other.

    The chain is empty when byte-identical copies are labelled distinct.
    """

    distinct: PairKey
    chain: tuple[PairKey, ...]


def joins(link: Link) -> bool:
    """Whether a label makes two contents whole copies. Sharing a part is not transitive: it joins nothing."""
    if link.verdict != Verdict.DUPLICATE or link.a_kind != link.b_kind:
        return False
    if link.extent is not None:
        return link.extent == Extent.WHOLE
    if link.a_kind == Kind.PHOTO:
        return True
    one, other = link.a_duration, link.b_duration
    return bool(one and other and math.isclose(one, other, abs_tol=SAME_LENGTH))


class Groups:
    """The groups that follow from some labels. A group's id is that of its earliest content."""

    def __init__(self, labelled: Iterable[Link]) -> None:
        self._verdicts: dict[tuple[int, int], str] = {}
        self._joined: dict[int, list[int]] = defaultdict(list)
        sets, loose = DisjointSets(), []
        for link in labelled:
            self._verdicts[link.a, link.b] = link.verdict
            if not joins(link):
                loose.append(link)
            elif link.a != link.b:
                sets.join(link.a, link.b)
                self._joined[link.a].append(link.b)
                self._joined[link.b].append(link.a)

        self._group = {member: sets.root(member) for member in sorted(self._joined)}
        by_group = groupby(sorted(self._group, key=self.group_of), self.group_of)
        self.members = {group: tuple(members) for group, members in by_group}

        self._apart: dict[PairKey, list[PairKey]] = defaultdict(list)
        self._parts: dict[PairKey, PairKey] = {}
        for link in loose:
            key = PairKey(link.a, link.b)
            if link.verdict == Verdict.DISTINCT:
                self._apart[self._between(key)].append(key)
            elif link.verdict == Verdict.DUPLICATE:
                self._parts[self._between(key)] = key

        self._disputes: dict[int, list[PairKey]] = defaultdict(list)
        for between, keys in self._apart.items():
            if between.a == between.b or between in self._parts:
                for group in set(between):
                    self._disputes[group] += keys

    def group_of(self, content_id: int) -> int:
        """A content without copies is a group of its own."""
        return self._group.get(content_id, content_id)

    def copies_of(self, content_id: int) -> tuple[int, ...]:
        """The members of its group, itself among them."""
        return self.members.get(self.group_of(content_id), (content_id,))

    def with_copies(self, content_ids: Iterable[int]) -> set[int]:
        """All members of these contents' groups."""
        return {member for group in set(map(self.group_of, content_ids)) for member in self.copies_of(group)}

    def labelled(self, key: PairKey) -> Verdict | None:
        verdict = self._verdicts.get(key)
        return Verdict(verdict) if verdict else None

    def is_unsure(self, one: int, other: int) -> bool:
        return self._verdicts.get((one, other) if one <= other else (other, one)) == Verdict.UNSURE

    def inferred(self, key: PairKey) -> Verdict | None:
        """What follows for a pair that no person labelled. Nothing follows from a contradiction."""
        between = self._between(key)
        if key.a == key.b or key in self._verdicts or any(group in self._disputes for group in between):
            return None
        if between.a == between.b:
            return Verdict.DUPLICATE
        return Verdict.DISTINCT if between in self._apart else None

    @property
    def disputed(self) -> set[int]:
        """The groups that have a contradiction."""
        return set(self._disputes)

    def is_disputed(self, content_id: int) -> bool:
        return self.group_of(content_id) in self._disputes

    def contradictions(self, content_id: int) -> list[Contradiction]:
        """Those of this content's group."""
        keys = sorted(self._disputes.get(self.group_of(content_id), ()))
        return [Contradiction(key, self._confirmations(key)) for key in keys]

    def _between(self, key: PairKey) -> PairKey:
        return PairKey.of(self.group_of(key.a), self.group_of(key.b))

    def _confirmations(self, key: PairKey) -> tuple[PairKey, ...]:
        if self.group_of(key.a) == self.group_of(key.b):
            return self._chain(*key)
        part = self._parts[self._between(key)]
        near, far = part if self.group_of(part.a) == self.group_of(key.a) else reversed(part)
        return *self._chain(key.a, near), part, *self._chain(far, key.b)

    def _chain(self, start: int, end: int) -> tuple[PairKey, ...]:
        """The shortest, by breadth-first search."""
        toward_end, queue, chain = {end: end}, [end], []
        for one in queue:
            for other in self._joined.get(one, ()):
                if other not in toward_end:
                    toward_end[other] = one
                    queue.append(other)
        while start != end:
            chain.append(PairKey.of(start, toward_end[start]))
            start = toward_end[start]
        return tuple(chain)


def load(library: Library) -> Groups:
    """Every group of the library."""
    return Groups(links.every(library))


def around(library: Library, content_ids: Iterable[int]) -> Groups:
    """The same answers as `load` for these contents, their copies and all their pairs, at a local cost."""
    found: set[Link] = set()
    seen: set[int] = set()
    frontier = set(content_ids)
    # Their own groups; the groups that those are labelled against; and the ones that could dispute these.
    for _ in range(3):
        beyond: set[int] = set()
        while frontier:
            seen |= frontier
            touching = links.touching(library, frontier)
            found.update(touching)
            beyond.update(end for link in touching for end in (link.a, link.b))
            frontier = {end for link in touching if joins(link) for end in (link.a, link.b)} - seen
        frontier = beyond - seen
    return Groups(sorted(found, key=lambda link: (link.a, link.b)))


def inferred(library: Library, groups: Groups | None = None) -> dict[PairKey, Verdict]:
    """Every candidate pair whose verdict follows from people's labels."""
    groups = groups or load(library)
    keys = links.candidates(library, (member for members in groups.members.values() for member in members))
    return {key: verdict for key in keys if (verdict := groups.inferred(key))}


def inferred_around(library: Library, changed: Iterable[PairKey]) -> dict[PairKey, Verdict | None]:
    """What `inferred` now says of each candidate that these pairs' new labels can have touched.

    Call it after a verdict, an undo or a redo, or for pairs that a scan has just found.
    """
    ends = {end for key in changed for end in key}
    near = around(library, ends)
    members = near.with_copies(ends)
    # A confirmed part can start or end a contradiction in the group at its other end.
    parts = (link for link in links.touching(library, members) if link.verdict == Verdict.DUPLICATE)
    if beyond := {end for link in parts for end in (link.a, link.b)} - members:
        near = around(library, members | beyond)
        members |= near.with_copies(beyond)
    return {key: near.inferred(key) for key in links.candidates(library, members)}
