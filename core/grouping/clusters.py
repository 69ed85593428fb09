"""Clusters: files that look like whole copies of one of them, to be confirmed at once."""

from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from twinsight.core.grouping import groups, ranking
from twinsight.core.grouping.groups import Groups
from twinsight.core.library import contents, findings, links, settings
from twinsight.core.library.database import Library
from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.files import Content, Kind
from twinsight.core.model.pairs import PairKey, Verdict

# Clusters are made of this many of the closest waiting pairs of each kind. More would slow the screen's
# opening, and the rest follow as these are settled.
CLOSEST = 50_000


@dataclass(frozen=True, slots=True)
class Cluster:
    """Its files, the best first. The `odd` ones are already known to be distinct from that one."""

    members: tuple[Content, ...]
    odd: frozenset[int]


def waiting(library: Library, known: Groups) -> list[tuple[int, ...]]:
    """The content ids of each cluster with a pair still to be judged, the largest first.

    This is star clustering: every member matches its cluster's centre directly, so that a chain of
    look-alikes is never one cluster. A file whose matches are all taken waits until those are settled.
    """
    neighbours: dict[int, set[int]] = defaultdict(set)
    for kind in Kind.VIDEO, Kind.PHOTO:
        for key in links.unlabelled(library, kind, settings.threshold(library, kind), CLOSEST):
            if not known.inferred(key):
                a, b = map(known.group_of, key)
                neighbours[a].add(b)
                neighbours[b].add(a)
    found, taken = [], known.disputed
    for centre in sorted(neighbours, key=lambda group: (-len(neighbours[group]), group)):
        if centre not in taken and (free := neighbours[centre] - taken):
            taken |= {centre, *free}
            found.append(tuple(sorted(known.with_copies([centre, *free]))))
    return sorted(found, key=len, reverse=True)


def describe(library: Library, ids: Sequence[int]) -> Cluster:
    present = [content for content in contents.load(library, ids).values() if content.paths]
    members, known = tuple(ranking.ranked(present, findings.load(library, ids))), groups.around(library, ids)
    keys = {member.id: PairKey.of(members[0].id, member.id) for member in members[1:]}
    odd = (n for n, key in keys.items() if (known.labelled(key) or known.inferred(key)) is Verdict.DISTINCT)
    return Cluster(members, frozenset(odd))


def fewest_verdicts(library: Library, same: Collection[int], odd: Collection[int]) -> dict[PairKey, Verdict]:
    """The verdicts, on the closest pairs, that make `same` copies and each `odd` one distinct from them."""
    same, everything = set(same), {*same, *odd}
    known, joined = groups.around(library, everything), DisjointSets()
    keys = links.within(library, everything) + [PairKey.of(min(same), other) for other in sorted(everything)]
    given: dict[PairKey, Verdict] = {}
    judged: set[int] = set()
    for key in (key for key in keys if key.a != key.b):
        inside, label = same.intersection(key), known.labelled(key)
        if len(inside) == 2:
            kept, merged = joined.join(*map(known.group_of, key))
            if kept != merged or label is Verdict.DISTINCT:
                given[key] = Verdict.DUPLICATE
        elif inside:
            group = known.group_of(key.b if key.a in inside else key.a)
            if label is Verdict.DUPLICATE or (group not in judged and label is not Verdict.DISTINCT):
                given[key] = Verdict.DISTINCT
            judged.add(group)
    return given
