"""Dividing labelled pairs into train, validation and test sets that share no file and no group."""

import math
import random
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import PairKey, Verdict

# In order of precedence: a picture that has been trained on must never be tested on.
NAMES = ("train", "validation", "test")
# Costs, beside the chi-square of the sets' counts: of a row that is left out, and of a set without a verdict.
_LOST_ROW, _LACKING = 0.25, 25.0
# Rejections are cut only for a set that has less than this share of what it should of a verdict.
_SHORT = 0.75
# A group with more rejected neighbours than this is not moved: that would lose too many rows.
_MOST_NEIGHBOURS = 64


@dataclass(frozen=True, slots=True)
class Split:
    """`shares` are those of train, validation and test, in any unit."""

    shares: tuple[float, ...] = (80, 10, 10)
    seed: int = 0

    def __post_init__(self) -> None:
        if len(self.shares) != len(NAMES) or min(self.shares) < 0 or not 0 < sum(self.shares) < math.inf:
            raise TwinsightError("A split is three shares, for train, validation and test, as in 80/10/10.")

    def __str__(self) -> str:
        """What the library knows it by."""
        return (
            f"{'/'.join(f'{100 * share / sum(self.shares):.4g}' for share in self.shares)}, seed {self.seed}"
        )


class Sets(NamedTuple):
    """Each content's set. A `leaked` one had a later set, and has since been tied to an earlier one."""

    names: dict[int, str]
    leaked: set[int]


def assign(
    rows: Sequence[tuple[PairKey, Verdict]], ties: Iterable[PairKey], kept: Mapping[int, str], split: Split
) -> Sets:
    """Place the rows' contents, so that each set has its share of each verdict.

    `ties`, and rows that are no rejections, hold contents together. `kept` are the sets of earlier exports.
    """
    tied = DisjointSets()
    for key in (*ties, *(key for key, verdict in rows if verdict is not Verdict.DISTINCT)):
        tied.join(*key)
    fixed = {tied.root(n): name for n, name in sorted(kept.items(), key=lambda row: -NAMES.index(row[1]))}
    placing = _Placing([(*map(tied.root, key), verdict) for key, verdict in rows], fixed, split)  # type: ignore[misc]
    placing.place_whole()
    placing.cut_rejections()
    names = {end: placing.place[tied.root(end)] for key, _ in rows for end in key}
    return Sets(names, {end for end, name in names.items() if kept.get(end, name) != name})


class _Placing:
    """A greedy search over groups. A row counts for a set when both its groups are there, else for None."""

    def __init__(
        self, rows: Sequence[tuple[int, int, Verdict]], fixed: Mapping[int, str], split: Split
    ) -> None:
        self.place: dict[int, str] = {}
        self._fixed = fixed
        self._links: dict[int, Counter[tuple[int, Verdict]]] = defaultdict(Counter)
        for a, b, verdict in rows:
            self._links[a][b, verdict] += 1
            self._links[b][a, verdict] += a != b
        self._groups = sorted(self._links.keys() - fixed.keys())
        random.Random(split.seed).shuffle(self._groups)
        shares = {name: share / sum(split.shares) for name, share in zip(NAMES, split.shares, strict=True)}
        self._names = [name for name in NAMES if shares[name]]
        totals = Counter(verdict for _, _, verdict in rows)
        self._wanted = {
            (name, v): shares[name] * total for name in self._names for v, total in totals.items()
        }
        self._needed = {
            v for v, total in totals.items() if total >= len(self._names) and v is not Verdict.UNSURE
        }
        self._counts = Counter[tuple[str | None, Verdict]]()
        for group in self._links.keys() & fixed.keys():
            self._move([group], fixed[group])
        self._chains = self._find_chains()

    def place_whole(self) -> None:
        """Keep groups that rejections chain together in one set: that of their placed neighbours, if any."""
        small = min(self._wanted.values(), default=0)
        # Long chains choose first. The rest stay in random order.
        for chain in sorted(self._chains, key=lambda chain: -len(chain) * (len(chain) > max(small, 2))):
            beside = {self.place[n] for group in chain for n, _ in self._links[group] if n in self.place}
            names = [name for name in NAMES if name in beside] or self._names
            self._move(chain, min(names, key=lambda name: self._move(chain, name)))

    def cut_rejections(self) -> None:
        """Fill a set that is still short from the others. Rejections across the cuts are lost."""
        for (name, verdict), wanted in sorted(self._wanted.items(), key=lambda item: item[1]):
            if self._counts[name, verdict] >= _SHORT * wanted:
                continue
            # In the order of the chains, so that each move extends the one before.
            ends = (
                (a, b) for chain in self._chains for a in chain for b, v in self._links[a] if v is verdict
            )
            moves = [{*two} for two in ends if all(self._movable(group, name) for group in two)]
            if moves and not self._counts[name, verdict]:
                cheapest = min(range(len(moves)), key=lambda n: self._try(moves[n], name, keep=False))
                moves = moves[cheapest:] + moves[:cheapest][::-1]
            for groups in moves:
                if self._counts[name, verdict] < wanted:
                    self._try(groups, name, keep=True)

    def _movable(self, group: int, name: str) -> bool:
        free = group not in self._fixed and len(self._links[group]) <= _MOST_NEIGHBOURS
        return free or self.place[group] == name

    def _try(self, groups: Collection[int], name: str, keep: bool) -> float:
        """The cost after a move, which is taken back unless it is to be kept and gains."""
        before, cost = {group: self.place[group] for group in groups}, self._cost()
        if (after := self._move(groups, name)) >= cost or not keep:
            for group, earlier in before.items():
                self._move([group], earlier)
        return after

    def _move(self, groups: Iterable[int], name: str) -> float:
        for group in groups:
            if self.place.get(group) != name:
                self._count(group, -1)
                self.place[group] = name
                self._count(group, 1)
        return self._cost()

    def _count(self, group: int, sign: int) -> None:
        if name := self.place.get(group):
            for (other, verdict), rows in self._links[group].items():
                if other in self.place:
                    self._counts[name if self.place[other] == name else None, verdict] += sign * rows

    def _cost(self) -> float:
        cost = _LOST_ROW * self._counts[None, Verdict.DISTINCT]
        for key, wanted in self._wanted.items():
            count = self._counts[key]
            cost += (count - wanted) ** 2 / max(wanted, 1) + _LACKING * (not count and key[1] in self._needed)
        return cost

    def _find_chains(self) -> list[list[int]]:
        """The connected components of the groups that are still free, each in depth-first order."""
        chains, seen = [], set(self._fixed)
        for start in self._groups:
            chain, waiting = [], [start]
            while waiting:
                if (group := waiting.pop()) not in seen:
                    seen.add(group)
                    chain.append(group)
                    waiting += [other for other, _ in self._links[group]]
            chains += [chain] if chain else []
        return chains
