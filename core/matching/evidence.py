"""What comparing two files showed, and the distance that follows from it."""

import json
import math
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

from twinsight.core.model.alignment import Alignment
from twinsight.core.model.pairs import DEFAULT_THRESHOLD, Relation

# Pairs with evidence from an earlier version are compared again.
MATCHER_VERSION = 2
# Each doubt is scaled so that this is where a copy ends and a look-alike begins: the default threshold.
DOUBTFUL = DEFAULT_THRESHOLD
# For files that are alike for a known wrong reason, such as a shared intro.
LOOK_ALIKE = 40.0
UNRELATED = 100.0
GRID = 16


class Cells(NamedTuple):
    """Bit masks of a 16x16 grid over one file's frame: where the other shows the same, and where it
    does not.
    """

    same: int = 0
    changed: int = 0


_NO_CELLS = Cells()


class Score(NamedTuple):
    """The decision about a pair."""

    distance: float
    relation: Relation


@dataclass(frozen=True, slots=True)
class Evidence:
    """It depends on the two files alone. `distance` is before the library's templates are allowed for.

    `a` and `b` are empty for videos that move alike, since motion is what no backdrop or logo shares.
    `lined_up` says that most of the picture agrees, so that no other geometry would change the distance.
    """

    alignment: Alignment
    distance: float
    a: Cells = _NO_CELLS
    b: Cells = _NO_CELLS
    lined_up: bool = False

    @property
    def relation(self) -> Relation:
        return Relation.EDITED if self.distance <= DOUBTFUL else Relation.VARIANT

    def to_bytes(self) -> bytes:
        """All but the alignment, as a JSON array that starts with the distance."""
        masks = [f"{mask:x}" for mask in (*self.a, *self.b)]
        return json.dumps([self.distance, self.lined_up, *masks], separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes, alignment: Alignment) -> Self:
        distance, lined_up, *masks = json.loads(data)
        a_same, a_changed, b_same, b_changed = (int(mask, 16) for mask in masks)
        return cls(alignment, distance, Cells(a_same, a_changed), Cells(b_same, b_changed), lined_up)

    def swapped(self) -> Self:
        return replace(self, alignment=self.alignment.swapped(), a=self.b, b=self.a)


def distance_from(*doubts: float) -> float:
    """The largest doubt leads, and the others add a little. Never 0, which is for identical bytes."""
    return round(min(UNRELATED, max(0.1, math.hypot(*doubts))), 1)


def rising(value: float, doubtful: float, power: float = 1.0) -> float:
    """A doubt that is 0 for a value of 0, and reaches the threshold at `doubtful`."""
    return float(DOUBTFUL * (max(value, 0.0) / doubtful) ** power)
