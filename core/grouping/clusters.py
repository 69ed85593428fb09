"""Clusters: files that look like whole copies of one of them, to be confirmed at once."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinsight.core.grouping import groups, ranking
from twinsight.core.grouping.groups import Groups
from twinsight.core.library import contents, findings, links, settings
from twinsight.core.library.database import Library
from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.files import Content, Facts, Kind
from twinsight.core.model.pairs import PairKey, Relation, Verdict
from twinsight.core.model.text import folded

# Clusters are made of this many of the closest waiting pairs of each kind. More would slow the screen's
# opening, and the rest follow as these are settled.
CLOSEST = 50_000
_NO_COPIES = Relation.VARIANT, Relation.UNRELATED


@dataclass(frozen=True, slots=True)
class Cluster:
    """Its files, the best first, and two ways to part them, each a number for every file's id.

    `proposed` parts what is known or likely to differ. `settled` joins only what has been confirmed.
    """

    members: tuple[Content, ...]
    proposed: dict[int, int]
    settled: dict[int, int]


class Waiting(NamedTuple):
    """What a cluster is sorted and searched by. `id` is its contents' ids, and `text` its folded paths."""

    id: tuple[int, ...]
    size: int
    kind: str
    all_same: bool
    text: str


def overview(library: Library) -> list[Waiting]:
    known = groups.load(library)
    found, held, same = waiting(library, known), defaultdict(list), DisjointSets()
    for file in links.holdings(library, {n for ids in found for n in ids}):
        held[file.content_id].append(file)
    for link in links.related(library, Relation.SAME):
        same.join(known.group_of(link.a), known.group_of(link.b))
    return [
        Waiting(
            ids,
            sum(file.size for file in files),
            files[0].kind,
            len({same.root(known.group_of(n)) for n in ids}) == 1,
            folded("\n".join(file.path for file in files)),
        )
        for ids in found
        if (files := [file for n in ids for file in held[n]])
    ]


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
    """Copies are joined closest first, but never across a variant, a burst or a distinct verdict."""
    present = {n: content for n, content in contents.load(library, ids).items() if content.paths}
    members = tuple(ranking.ranked(list(present.values()), findings.load(library, ids)))
    known, relations = groups.around(library, ids), links.relations(library, present)

    def differ(a: int, b: int) -> bool:
        key = PairKey.of(a, b)
        if verdict := known.labelled(key) or known.inferred(key):
            return verdict is not Verdict.DUPLICATE
        return relations.get(key) in _NO_COPIES or _two_shots(present[a].facts, present[b].facts)

    settled = {n: known.group_of(n) for n in present}
    proposed, parts = dict(settled), defaultdict(list)
    for n, part in proposed.items():
        parts[part].append(n)
    for key in links.within(library, present):
        kept, merged = proposed[key.a], proposed[key.b]
        if kept != merged and not any(differ(a, b) for a in parts[kept] for b in parts[merged]):
            proposed |= dict.fromkeys(parts[merged], kept)
            parts[kept] += parts.pop(merged)
    return Cluster(members, proposed, settled)


def _two_shots(a: Facts, b: Facts) -> bool:
    return bool(a.camera and a.camera == b.camera and a.taken and b.taken and a.taken != b.taken)


def fewest_verdicts(library: Library, part_of: Mapping[int, int]) -> dict[PairKey, Verdict]:
    """The verdicts, on the closest pairs, that make each part copies, and distinct from the other parts."""
    known, joined = groups.around(library, part_of), DisjointSets()
    first = {part: n for n, part in sorted(part_of.items(), reverse=True)}
    keys = links.within(library, part_of) + [
        PairKey.of(first[part], n) for n, part in sorted(part_of.items())
    ]
    # A group that is being split no longer joins its members.
    split = {
        known.group_of(n)
        for n in part_of
        for other in known.copies_of(n)
        if part_of.get(other, part_of[n]) != part_of[n]
    }
    given: dict[PairKey, Verdict] = {}
    judged: set[PairKey] = set()
    for key in (key for key in keys if key.a != key.b):
        parts, label = PairKey.of(part_of[key.a], part_of[key.b]), known.labelled(key)
        if parts.a == parts.b:
            kept, merged = joined.join(*(n if known.group_of(n) in split else known.group_of(n) for n in key))
            if (kept != merged and label is not Verdict.DUPLICATE) or label is Verdict.DISTINCT:
                given[key] = Verdict.DUPLICATE
        else:
            if label is Verdict.DUPLICATE or (parts not in judged and label is not Verdict.DISTINCT):
                given[key] = Verdict.DISTINCT
            judged.add(parts)
    return given
