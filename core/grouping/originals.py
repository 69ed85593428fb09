"""Which file each file is a duplicate of: the one definition, for stored files and checked ones.

Byte-identical and confirmed whole copies form a group, which counts as one file. Groups are ranked: those
with a keeper first, then in the order of first sight. A group's original is the closest better-ranked group
that it matches directly and that holds all of it; or that group's own original, if it matches that too.
Since only better-ranked groups count, a change spreads one way and ends.
"""

import math
import time
from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import NamedTuple

from twinsight.core.grouping import groups
from twinsight.core.library import files, keepers, links, stale
from twinsight.core.library.database import Library
from twinsight.core.library.files import File
from twinsight.core.library.links import Link
from twinsight.core.library.stale import Stale
from twinsight.core.model.alignment import Extent
from twinsight.core.model.pairs import PairKey, Verdict

# Contents worked out in one transaction. More are quicker, and keep a verdict waiting longer.
_BATCH = 100


def refresh(library: Library, seconds: float = math.inf) -> None:
    """Bring the stored `duplicate_of` up to date, or work at it for about this long."""
    if library.read_only:
        return
    stale.note_moved_thresholds(library)
    end = time.monotonic() + seconds
    while time.monotonic() < end and any(stale.earliest(library, s, 1) for s in (Stale.RANK, Stale.ORIGINAL)):
        with library.transaction():
            reranked = stale.take(library, Stale.RANK, _BATCH)
            _update(library, {*reranked, *stale.take(library, Stale.ORIGINAL, _BATCH)}, reranked)


def among(library: Library, holders: Mapping[int, float]) -> File | None:
    """The original of a file from outside the library, given the distances of the contents that hold it."""
    ranking = _Ranking(library, holders)
    closest_last = sorted(holders, key=holders.__getitem__, reverse=True)
    return ranking.original({ranking.groups.group_of(n): holders[n] for n in closest_last})


def holds(link: Link, holder: int) -> bool:
    """Whether one end of a link holds all of the other."""
    if link.verdict != Verdict.DUPLICATE:
        return False
    if link.extent is None and not groups.joins(link):
        return holder == (link.a if (link.a_duration or 0) > (link.b_duration or 0) else link.b)
    return link.extent in (None, Extent.WHOLE, Extent.B_IN_A if holder == link.a else Extent.A_IN_B)


class _Rank(NamedTuple):
    """Lower is better. `file_id` is the file that stands for the group: its keeper, or its earliest."""

    has_no_keeper: bool
    file_id: int


class _Ranking:
    """The groups of some contents, and the rank of each that has a file."""

    def __init__(self, library: Library, ids: Collection[int]) -> None:
        self._library = library
        self.groups = groups.around(library, ids)
        self.ranks: dict[int, _Rank] = {}
        first = files.first_of(library, self.groups.with_copies(ids))
        for content_id, path in keepers.chosen(library, first).items():
            file = files.at(library, path)
            chosen = file.id if file and file.content_id == content_id else first[content_id]
            self.ranks.setdefault(self.groups.group_of(content_id), _Rank(False, chosen))
        for content_id in sorted(first, key=first.__getitem__):
            self.ranks.setdefault(self.groups.group_of(content_id), _Rank(True, first[content_id]))

    def file_of(self, group: int) -> File:
        return files.by_id(self._library, self.ranks[group].file_id)

    def outranks(self, one: int, other: int) -> bool:
        return one in self.ranks and self.ranks[one] < self.ranks[other]

    def original(self, holders: Mapping[int, float]) -> File | None:
        """Among groups, each with its distance."""
        present = sorted((holders[group], self.ranks[group]) for group in holders if group in self.ranks)
        matched = {rank.file_id for _, rank in present}
        chosen, next_id = None, present[0][1].file_id if present else None
        while next_id is not None and next_id in matched:
            matched.remove(next_id)
            chosen = files.by_id(self._library, next_id)
            next_id = chosen.duplicate_of
        return chosen


def _update(library: Library, ids: set[int], reranked: Collection[int]) -> None:
    """Store the originals of these contents' groups, and note the groups that may depend on the result."""
    members = groups.around(library, ids).with_copies(ids)
    touching = links.touching(library, members) + links.matches(library, members)
    ranking = _Ranking(library, members.union(*((link.a, link.b) for link in touching)))
    known, ranks = ranking.groups, ranking.ranks
    neighbours: dict[int, set[int]] = defaultdict(set)
    rejected: dict[int, set[int]] = defaultdict(set)
    holders: dict[int, dict[int, float]] = defaultdict(dict)
    for link in touching:
        for near, far in ((link.a, link.b), (link.b, link.a)):
            group, other = known.group_of(near), known.group_of(far)
            if group == other:
                continue
            neighbours[group].add(other)
            if link.verdict == Verdict.DISTINCT:
                rejected[group].add(other)
            elif holds(link, far):
                distance = math.inf if link.distance is None else link.distance
                holders[group][other] = min(distance, holders[group].get(other, math.inf))

    again = {other for content_id in reranked for other in neighbours[known.group_of(content_id)]}
    for group in sorted(ranks.keys() & map(known.group_of, ids), key=ranks.__getitem__):
        again.discard(group)
        eligible = {
            other: distance
            for other, distance in holders[group].items()
            if ranks[group].has_no_keeper and ranking.outranks(other, group) and other not in rejected[group]
        }
        original = ranking.original(eligible) or ranking.file_of(group)
        for member in known.copies_of(group):
            # A rejection inside a group: a contradiction, or identical copies that were labelled distinct.
            distinct = known.labelled(PairKey.of(member, original.content_id)) is Verdict.DISTINCT
            if files.set_original(library, member, None if distinct else original.id):
                again.update(other for other in neighbours[group] if not ranking.outranks(other, group))
    stale.note(library, Stale.ORIGINAL, again)
