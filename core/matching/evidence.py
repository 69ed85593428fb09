"""What comparing two files showed, and the decision about them."""

import json
from base64 import b85encode
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from twinsight.core.matching.network import Measurements
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.pairs import DEFAULT_THRESHOLD, Relation

# Pairs with evidence from an earlier version are compared again.
MATCHER_VERSION = 4
UNRELATED = 100.0
GRID = 16


class Cells(NamedTuple):
    """Bit masks of a 16x16 grid over one file's frame: where the other shows the same, and where it
    does not.
    """

    same: int = 0
    changed: int = 0


_NO_CELLS = Cells()
_UNMEASURED = Measurements({}, ())


class Score(NamedTuple):
    """The decision about a pair."""

    distance: float
    relation: Relation


def as_look_alike(distance: float) -> Score:
    """For a pair that is alike for a known wrong reason, such as a shared intro. The order is kept."""
    return Score(max(distance, round(1.5 * DEFAULT_THRESHOLD + distance / 4, 1)), Relation.VARIANT)


@dataclass(frozen=True, slots=True)
class Evidence:
    """It depends on the two files alone: `distance` and `relation` do not allow for the library's templates.

    `measurements` are what the model decided on. `a` and `b` are empty for videos that move alike, since no
    backdrop or logo shares motion. `lined_up` says that most of the picture agrees, and `mostly_shared`
    that the segments are most of both videos, or nearly all of one.
    """

    alignment: Alignment
    distance: float
    relation: Relation
    measurements: Measurements = _UNMEASURED
    a: Cells = _NO_CELLS
    b: Cells = _NO_CELLS
    lined_up: bool = False
    mostly_shared: bool = False

    def to_bytes(self) -> bytes:
        """A JSON array that starts with the distance. The alignment is stored apart.

        It ends with the pair's measurements, as 32-bit floats cut to their upper half, in order of name.
        """
        masks = [f"{mask:x}" for mask in (*self.a, *self.b)]
        values = np.array([value for _, value in sorted(self.measurements.pair.items())], "<f4")
        packed = b85encode(values.view("<u2")[1::2].tobytes()).decode()
        parts = [self.distance, self.relation, self.lined_up, self.mostly_shared, *masks, packed]
        return json.dumps(parts, separators=(",", ":")).encode()

    @classmethod
    def from_bytes(cls, data: bytes, alignment: Alignment) -> Self:
        """Without the measurements, which scoring does not need."""
        distance, relation, lined_up, mostly_shared, *masks, _ = json.loads(data)
        a_same, a_changed, b_same, b_changed = (int(mask, 16) for mask in masks)
        cells = Cells(a_same, a_changed), Cells(b_same, b_changed)
        return cls(alignment, distance, Relation(relation), _UNMEASURED, *cells, lined_up, mostly_shared)

    def swapped(self) -> Self:
        return replace(self, alignment=self.alignment.swapped(), a=self.b, b=self.a)
