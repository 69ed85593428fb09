"""Which file each file is a duplicate of.

A group of confirmed copies has one original. That is the curator's keeper; else the original of the best
placed group that holds all of it; else its own earliest file. Keepers are placed first, and the rest in
the order of first sight. Only a better placed group counts, so a change spreads one way and ends.
"""

import time
from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from twinsight.core.grouping import groups
from twinsight.core.library import files, keepers, links, originals
from twinsight.core.library.database import Library
from twinsight.core.library.links import Link
from twinsight.core.library.originals import Original
from twinsight.core.model.alignment import Extent
from twinsight.core.model.pairs import PairKey, Verdict

# Contents worked out in one transaction. More are quicker, and keep a verdict waiting longer.
_BATCH = 100


def refresh(library: Library, seconds: float = float("inf")) -> None:
    """Bring `duplicate_of` up to date with all that has changed, or work at it for about this long."""
    if library.read_only:
        return
    originals.follow_thresholds(library)
    end = time.monotonic() + seconds
    while originals.any_stale(library) and time.monotonic() < end:
        with library.transaction():
            stale = originals.take_stale(library, _BATCH)
            _Neighbourhood(library, {content_id for content_id, _ in stale}).settle(stale)


def best_placed(library: Library, holders: Iterable[int]) -> Original | None:
    """The original of a file from outside the library that these contents hold."""
    ids = set(holders)
    places = _places(library, groups.around(library, ids), ids)
    return originals.of_file(library, min(places.values()).file_id) if places else None


class _Place(NamedTuple):
    """Of a group, with the file that stands for it."""

    unchosen: bool
    file_id: int


def _places(library: Library, near: groups.Groups, ids: set[int]) -> dict[int, _Place]:
    """For each group of these contents that has a file."""
    members = {member for group in set(map(near.group_of, ids)) for member in near.copies_of(group)}
    first = files.first_of(library, members)
    places: dict[int, _Place] = {}
    for content_id, path in keepers.chosen(library, first).items():
        file = files.at(library, path)
        chosen = file.id if file and file.content_id == content_id else first[content_id]
        places.setdefault(near.group_of(content_id), _Place(False, chosen))
    for content_id in sorted(first, key=first.__getitem__):
        places.setdefault(near.group_of(content_id), _Place(True, first[content_id]))
    return places


def holds(link: Link, holder: int) -> bool:
    """Whether one end of a link holds all of the other."""
    if link.verdict != Verdict.DUPLICATE:
        return False
    if link.extent is None and not groups.joins(link):
        return holder == (link.a if (link.a_duration or 0) > (link.b_duration or 0) else link.b)
    return link.extent in (None, Extent.WHOLE, Extent.B_IN_A if holder == link.a else Extent.A_IN_B)


class _Neighbourhood:
    """The groups of some contents, and the groups next to those."""

    def __init__(self, library: Library, ids: set[int]) -> None:
        self._library = library
        own = groups.around(library, ids)
        members = {member for group in set(map(own.group_of, ids)) for member in own.copies_of(group)}
        touching = links.touching(library, members) + originals.matched(library, members)
        ends = members.union(*((link.a, link.b) for link in touching))
        self._groups = groups.around(library, ends)
        self._places = _places(library, self._groups, ends)
        self._neighbours: dict[int, set[int]] = defaultdict(set)
        self._holders: dict[int, set[int]] = defaultdict(set)
        self._apart: dict[int, set[int]] = defaultdict(set)
        for link in touching:
            for near, far in ((link.a, link.b), (link.b, link.a)):
                group, other = self._groups.group_of(near), self._groups.group_of(far)
                if group == other:
                    continue
                self._neighbours[group].add(other)
                if link.verdict == Verdict.DISTINCT:
                    self._apart[group].add(other)
                elif holds(link, far):
                    self._holders[group].add(other)

    def settle(self, stale: list[tuple[int, bool]]) -> None:
        wanted = {self._groups.group_of(content_id) for content_id, _ in stale}
        moved = {self._groups.group_of(content_id) for content_id, around in stale if around}
        again = {other for group in moved for other in self._neighbours[group]}
        for group in sorted(wanted & self._places.keys(), key=self._places.__getitem__):
            again.discard(group)
            if self._point(group):
                again |= self._neighbours[group] - self._before(group, self._neighbours[group])
        originals.note_stale(self._library, again)

    def _before(self, group: int, others: set[int]) -> set[int]:
        return {
            other for other in others if other in self._places and self._places[other] < self._places[group]
        }

    def _point(self, group: int) -> bool:
        original, changed = self._original(group), False
        for member in self._groups.copies_of(group):
            # In a group with a contradiction, and for identical copies that were rejected.
            rejected = self._groups.labelled(PairKey.of(member, original.content_id)) is Verdict.DISTINCT
            changed |= originals.point(self._library, member, None if rejected else original.id)
        return changed

    def _original(self, group: int) -> Original:
        place, apart = self._places[group], self._apart[group]
        holders = self._before(group, self._holders[group] - apart) if place.unchosen else set()
        for holder in sorted(holders, key=self._places.__getitem__):
            original = originals.of_file(self._library, self._places[holder].file_id)
            if self._groups.group_of(original.content_id) not in apart:
                return original
        return originals.itself(self._library, place.file_id)
