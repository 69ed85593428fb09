"""The comparisons that wait: likeliest first, and no more than it takes to keep a large group connected."""

import heapq
from collections.abc import Mapping

from twinsight.core.indexing.candidates import FULL_GROUP
from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.pairs import PairKey


class Agenda:
    def __init__(self, likelihoods: Mapping[PairKey, float]) -> None:
        self._heap: list[tuple[float, PairKey]] = []
        # Whole copies found so far, and the size of each group by its root.
        self._groups = DisjointSets()
        self._sizes: dict[int, int] = {}
        # For a comparison under way between a file and a large group: the others that wait for its result.
        self._behind: dict[PairKey, list[tuple[float, PairKey]]] = {}
        self._under_way: dict[PairKey, PairKey] = {}
        self.add(likelihoods)

    def __len__(self) -> int:
        return len(self._heap) + sum(map(len, self._behind.values()))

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
            elif groups in self._behind:
                self._behind[groups].append(entry)
            else:
                self._behind[groups], self._under_way[key] = [], groups
                taken.append(key)
        return taken, needless

    def done(self, key: PairKey, whole_copies: bool) -> None:
        if whole_copies:
            kept, merged = self._groups.join(*key)
            if kept != merged:
                self._sizes[kept] = self._sizes.get(kept, 1) + self._sizes.pop(merged, 1)
        if key in self._under_way:
            for entry in self._behind.pop(self._under_way.pop(key)):
                heapq.heappush(self._heap, entry)
