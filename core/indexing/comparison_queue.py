"""The order of comparisons: likeliest first, and in a large group only enough to keep it connected."""

import heapq
from collections.abc import Mapping

from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.pairs import FULL_GROUP, PairKey


class ComparisonQueue:
    def __init__(self, likelihoods: Mapping[PairKey, float]) -> None:
        self._heap: list[tuple[float, PairKey]] = []
        # Whole copies found so far, and the size of each group by its root.
        self._groups = DisjointSets()
        self._sizes: dict[int, int] = {}
        # While a file is compared with one member of a large group, its pairs with the others are deferred:
        # a match makes them needless. Keyed by the two groups' roots.
        self._deferred: dict[PairKey, list[tuple[float, PairKey]]] = {}
        self._under_way: dict[PairKey, PairKey] = {}
        self.add(likelihoods)

    def __len__(self) -> int:
        return len(self._heap) + sum(map(len, self._deferred.values()))

    def add(self, likelihoods: Mapping[PairKey, float]) -> None:
        for key, likelihood in likelihoods.items():
            heapq.heappush(self._heap, (-likelihood, key))

    def take(self, count: int) -> tuple[list[PairKey], list[PairKey]]:
        """Up to so many to compare now, and those met on the way that no longer need comparing."""
        taken: list[PairKey] = []
        needless: list[PairKey] = []
        while self._heap and len(taken) < count:
            entry = heapq.heappop(self._heap)
            key = entry[1]
            groups = PairKey.of(*map(self._groups.root, key))
            if max(self._sizes.get(root, 1) for root in groups) <= FULL_GROUP:
                taken.append(key)
            elif groups.a == groups.b:
                needless.append(key)
            elif groups in self._deferred:
                self._deferred[groups].append(entry)
            else:
                self._deferred[groups], self._under_way[key] = [], groups
                taken.append(key)
        return taken, needless

    def done(self, key: PairKey, whole_copies: bool) -> None:
        if whole_copies:
            kept, merged = self._groups.join(*key)
            if kept != merged:
                self._sizes[kept] = self._sizes.get(kept, 1) + self._sizes.pop(merged, 1)
        if key in self._under_way:
            for entry in self._deferred.pop(self._under_way.pop(key)):
                heapq.heappush(self._heap, entry)
