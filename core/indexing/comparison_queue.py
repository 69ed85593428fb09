"""The order of comparisons: file by file, likeliest first, and in a large group only enough to connect it."""

import heapq
from collections.abc import Mapping

from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.pairs import FULL_GROUP, PairKey

Likelihoods = dict[PairKey, float]


class ComparisonQueue:
    def __init__(self, likelihoods: Mapping[PairKey, float]) -> None:
        # The pairs of each later file, and those files by their likeliest pairs.
        self._waiting: dict[int, Likelihoods] = {}
        self._heap: list[tuple[float, int]] = []
        self._count = 0
        # Whole copies found so far, and the size of each group by its root.
        self._groups = DisjointSets()
        self._sizes: dict[int, int] = {}
        # While a file is compared with one member of a large group, its pairs with the others are deferred:
        # a match makes them needless. Keyed by the two groups' roots.
        self._deferred: dict[PairKey, Likelihoods] = {}
        self._under_way: dict[PairKey, PairKey] = {}
        self.add(likelihoods)

    def __len__(self) -> int:
        return self._count + sum(map(len, self._deferred.values()))

    def add(self, likelihoods: Mapping[PairKey, float]) -> None:
        for key in _likeliest_first(likelihoods):
            if key.b not in self._waiting:
                heapq.heappush(self._heap, (-likelihoods[key], key.b))
            pairs = self._waiting.setdefault(key.b, {})
            self._count += key not in pairs
            pairs[key] = likelihoods[key]

    def take(self, count: int) -> tuple[Likelihoods, list[PairKey]]:
        """Pairs to compare now, and those met on the way that no longer need comparing.

        A file's pairs stay together, so that it is decoded once. So there may be more than `count`.
        """
        taken: Likelihoods = {}
        needless: list[PairKey] = []
        while self._heap and len(taken) < count:
            pairs = self._waiting.pop(heapq.heappop(self._heap)[1])
            self._count -= len(pairs)
            for key in _likeliest_first(pairs):
                groups = PairKey.of(*map(self._groups.root, key))
                if max(self._sizes.get(root, 1) for root in groups) <= FULL_GROUP:
                    taken[key] = pairs[key]
                elif groups.a == groups.b:
                    needless.append(key)
                elif groups in self._deferred:
                    self._deferred[groups][key] = pairs[key]
                else:
                    self._deferred[groups], self._under_way[key] = {}, groups
                    taken[key] = pairs[key]
        return taken, needless

    def done(self, key: PairKey, whole_copies: bool) -> None:
        if whole_copies:
            kept, merged = self._groups.join(*key)
            if kept != merged:
                self._sizes[kept] = self._sizes.get(kept, 1) + self._sizes.pop(merged, 1)
        if key in self._under_way:
            self.add(self._deferred.pop(self._under_way.pop(key)))


def _likeliest_first(likelihoods: Mapping[PairKey, float]) -> list[PairKey]:
    return sorted(likelihoods, key=lambda key: (-likelihoods[key], key))
