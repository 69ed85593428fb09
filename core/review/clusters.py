"""Clusters: files that look like whole copies of each other, to be confirmed at once."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from twinsight.core.grouping import groups, quality
from twinsight.core.grouping.groups import Groups
from twinsight.core.library import contents, links, pairs, settings
from twinsight.core.library.database import Library
from twinsight.core.model.alignment import Extent
from twinsight.core.model.files import Content, Kind
from twinsight.core.model.pairs import Pair, PairKey, Verdict
from twinsight.core.review import verdicts

# Clusters are made of this many of the closest waiting pairs of each kind. More would slow the screen's
# opening, and the rest follow as these are settled.
CLOSEST = 50_000


@dataclass(frozen=True, slots=True)
class Cluster:
    """Its files, the best first. The `odd` ones are already known to be distinct from that one."""

    members: tuple[Content, ...]
    odd: frozenset[int]


def waiting(library: Library, known: Groups) -> list[tuple[int, ...]]:
    """The content ids of each cluster with a pair still to be judged, the largest first."""
    neighbours: dict[int, list[int]] = defaultdict(list)
    for kind in Kind.VIDEO, Kind.PHOTO:
        for key in links.unlabelled(library, kind, settings.threshold(library, kind), CLOSEST):
            if not known.inferred(key):
                a, b = map(known.group_of, key)
                neighbours[a].append(b)
                neighbours[b].append(a)
    found, seen = [], set[int]()
    for first in neighbours:
        if first not in seen and not known.is_disputed(first):
            reached = groups.reach(neighbours, first)
            seen.update(reached)
            found.append(tuple(member for group in reached for member in known.copies_of(group)))
    return sorted(found, key=len, reverse=True)


def describe(library: Library, ids: Sequence[int]) -> Cluster:
    present = [content for content in contents.load(library, ids).values() if content.paths]
    members = tuple(best.content for best in quality.ranked(present, _pairs(library, ids)))
    known = groups.around(library, ids)
    keys = {member.id: PairKey.of(members[0].id, member.id) for member in members[1:]}
    odd = (n for n, key in keys.items() if (known.labelled(key) or known.inferred(key)) is Verdict.DISTINCT)
    return Cluster(members, frozenset(odd))


def confirm(library: Library, same: Collection[int], odd: Collection[int]) -> list[PairKey]:
    """Label `same` as copies and each `odd` one as distinct from them, in one undo step.

    It takes as few labels as say so, on the closest pairs; the rest is inferred. Returns their keys.
    """
    same, odd = set(same), set(odd)
    known = groups.around(library, same | odd)
    compared = sorted(_pairs(library, same | odd), key=lambda pair: (not _whole(pair), pair.distance))
    first = min(same)
    keys = [pair.key for pair in compared] + [PairKey.of(first, other) for other in sorted(same | odd)]
    joined = {group: {group} for group in map(known.group_of, same)}
    given: dict[PairKey, Verdict] = {}
    judged: set[int] = set()
    for key in (key for key in keys if key.a != key.b):
        inside, label = same.intersection(key), known.labelled(key)
        if len(inside) == 2:
            one, other = sorted((joined[known.group_of(end)] for end in key), key=len)
            if one is not other or label is Verdict.DISTINCT:
                given[key] = Verdict.DUPLICATE
            if one is not other:
                other |= one
                joined.update(dict.fromkeys(one, other))
        elif inside:
            group = known.group_of(key.b if key.a in inside else key.a)
            if label is Verdict.DUPLICATE or (group not in judged and label is not Verdict.DISTINCT):
                given[key] = Verdict.DISTINCT
            judged.add(group)
    verdicts.give_each(library, given)
    return list(given)


def _pairs(library: Library, ids: Collection[int]) -> list[Pair]:
    return pairs.load(library, links.within(library, ids))


def _whole(pair: Pair) -> bool:
    return pair.alignment is not None and pair.alignment.extent is Extent.WHOLE
