"""Dividing labelled pairs into train, validation and test sets that share no file and no group."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.errors import TwinsightError

NAMES = ("train", "validation", "test")


@dataclass(frozen=True, slots=True)
class Split:
    """`shares` are those of train, validation and test, in any unit."""

    shares: tuple[float, ...] = (80, 10, 10)
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.shares) != len(NAMES) or min(self.shares) < 0 or not 0 < sum(self.shares) < math.inf:
            raise TwinsightError("A split is three shares, for train, validation and test, as in 80/10/10.")


class Edge(NamedTuple):
    """A labelled pair between two groups. `alike` ones must not be parted: their pictures would leak."""

    a: int
    b: int
    alike: bool


def _clustered(
    edges: Sequence[Edge], ties: Sequence[Edge], heaviest: float
) -> tuple[DisjointSets, Counter[int]]:
    """Groups that go to the same set, and the number of pairs that each cluster brings."""
    clusters, weights = DisjointSets(), Counter(edge.a for edge in edges)
    for edge in (*ties, *sorted(edges, key=lambda edge: not edge.alike)):
        a, b = clusters.root(edge.a), clusters.root(edge.b)
        if a != b and (edge.alike or weights[a] + weights[b] <= heaviest):
            kept, merged = clusters.join(a, b)
            weights[kept] += weights.pop(merged, 0)
    return clusters, weights


def assign(edges: Sequence[Edge], ties: Sequence[Edge], split: Split) -> list[str | None]:
    """Each edge's set. `ties` only hold groups together.

    Rejections can chain most of a library into one cluster, which no set could hold. Then the chain is cut,
    and a rejection whose two files land in different sets gets None.
    """
    chance = random.Random(split.seed)
    wanted = {n: len(edges) * s / sum(split.shares) for n, s in zip(NAMES, split.shares, strict=True) if s}
    shuffled = chance.sample(edges, len(edges))
    for heaviest in (math.inf, min(wanted.values()) / 2):
        clusters, weights = _clustered(shuffled, ties, heaviest)
        if max(weights.values(), default=0) <= max(wanted.values()):
            break

    roots = list(dict.fromkeys(clusters.root(end) for edge in shuffled for end in (edge.a, edge.b)))
    chance.shuffle(roots)
    # Clusters that would overfill the smallest set choose first. The others stay in random order.
    roots.sort(key=lambda root: -weights[root] * (weights[root] > min(wanted.values())))
    room, place = dict(wanted), {}
    for root in roots:
        weight = weights[root]
        fitting = [name for name in room if room[name] >= max(weight, 1)]
        best = (
            chance.choices(fitting, [room[n] for n in fitting])[0]
            if fitting
            else max(room, key=room.__getitem__)
        )
        place[root] = best
        room[best] -= weight
    ends = ((place[clusters.root(edge.a)], place[clusters.root(edge.b)]) for edge in edges)
    return [one if one == other else None for one, other in ends]
