"""The review status of pairs: waiting, labelled by a person, or settled by inference."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from twinsight.core.grouping import groups
from twinsight.core.library import labels, queue
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey, Verdict

Codes = NDArray[np.int64]

# Past this many changed pairs, reading every label is quicker than looking around each.
MANY = 1000


class Standing(IntEnum):
    WAITING = 0
    DUPLICATE = 1
    DISTINCT = 2
    UNSURE = 3
    INFERRED_DUPLICATE = 4
    INFERRED_DISTINCT = 5

    @property
    def inferred(self) -> bool:
        return self >= Standing.INFERRED_DUPLICATE

    @property
    def verdict(self) -> Verdict | None:
        return Verdict[self.name.removeprefix("INFERRED_")] if self else None


_LABELLED: Mapping[str, Standing] = {verdict: Standing[verdict.name] for verdict in Verdict}
_INFERRED = {each.verdict: each for each in Standing if each.inferred or not each}


@dataclass(frozen=True, eq=False)
class Standings:
    """Some pairs' standings. When `complete`, every pair that is not among them waits."""

    codes: Codes
    values: NDArray[np.int8]
    complete: bool


def encode(a: int, b: int) -> int:
    """A pair's key as one number."""
    return a << 32 | b


def decode(code: int) -> PairKey:
    return PairKey(*divmod(int(code), 1 << 32))


def every(library: Library) -> Standings:
    found = {encode(*key): _INFERRED[verdict] for key, verdict in groups.inferred(library).items()}
    found.update((encode(a, b), _LABELLED[verdict]) for a, b, verdict in queue.labelled(library))
    return _packed(found, complete=True)


def around(library: Library, keys: Sequence[PairKey]) -> Standings:
    """All that can have changed with these pairs' labels. With no keys, anything can have."""
    if not 0 < len(keys) <= MANY:
        return every(library)
    inferred = dict.fromkeys(keys) | groups.inferred_around(library, keys)
    found = {encode(*key): _INFERRED[verdict] for key, verdict in inferred.items()}
    found.update({encode(*key): _LABELLED[it.verdict] for key, it in labels.load(library, inferred).items()})
    return _packed(found, complete=False)


def _packed(found: Mapping[int, Standing], complete: bool) -> Standings:
    return Standings(np.fromiter(found, np.int64), np.fromiter(found.values(), np.int8), complete)
