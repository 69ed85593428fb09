"""Dividing labelled pairs into train, validation and test sets that share no file and no group."""

import math
import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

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


class _Clusters:
    """Groups that go to the same set, each cluster with the number of pairs that it brings."""

    def __init__(self, edges: Sequence[Edge]) -> None:
        self._parent: dict[int, int] = {}
        self.weight = Counter(edge.a for edge in edges)

    def root(self, group: int) -> int:
        while (parent := self._parent.get(group, group)) != group:
            self._parent[group] = group = self._parent.get(parent, parent)
        return group

    def join(self, edge: Edge, heaviest: float = math.inf) -> None:
        a, b = self.root(edge.a), self.root(edge.b)
        if a != b and self.weight[a] + self.weight[b] <= heaviest:
            self._parent[b] = a
            self.weight[a] += self.weight.pop(b, 0)


def assign(edges: Sequence[Edge], ties: Sequence[Edge], split: Split) -> list[str | None]:
    """Each edge's set. `ties` only hold groups together.

    Rejections can chain most of a library into one cluster, which no set could hold. Then the chain is cut,
    and a rejection whose two files land in different sets gets None.
    """
    chance = random.Random(split.seed)
    wanted = {n: len(edges) * s / sum(split.shares) for n, s in zip(NAMES, split.shares, strict=True) if s}
    shuffled = chance.sample(edges, len(edges))
    for heaviest in (math.inf, min(wanted.values()) / 2):
        clusters = _Clusters(edges)
        for edge in (*ties, *(edge for edge in edges if edge.alike)):
            clusters.join(edge)
        for edge in shuffled:
            clusters.join(edge, heaviest)
        if max(clusters.weight.values(), default=0) <= max(wanted.values()):
            break

    roots = list(dict.fromkeys(clusters.root(end) for edge in shuffled for end in (edge.a, edge.b)))
    chance.shuffle(roots)
    # Clusters that would overfill the smallest set choose first. The others stay in random order.
    roots.sort(key=lambda root: -clusters.weight[root] * (clusters.weight[root] > min(wanted.values())))
    room, place = dict(wanted), {}
    for root in roots:
        weight = clusters.weight[root]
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
