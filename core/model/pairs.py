"""Pairs, their distances and their labels."""

from dataclasses import dataclass
from datetime import datetime
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Content, Kind

# The `distance` at which a copy ends and a look-alike begins, unless a library sets its own.
DEFAULT_THRESHOLD = 20.0
# A group up to this size has every pair listed. A file gets no more candidates than this of each kind,
# so that a larger group costs in proportion to its size.
FULL_GROUP = 32


class Verdict(StrEnum):
    DUPLICATE = "duplicate"
    DISTINCT = "distinct"
    UNSURE = "unsure"


class Relation(StrEnum):
    """What differs between two files. The first three are copies."""

    IDENTICAL = "identical"  # The same bytes.
    SAME = "same"  # Only re-encoded, resized or converted.
    EDITED = "edited"  # Cropped, marked, filtered, framed, turned, re-timed or cut.
    VARIANT = "variant"  # Alike, but each shows something of its own.
    UNRELATED = "unrelated"


def is_match(verdict: str | None, within: bool) -> bool:
    """Two files match within the threshold, and a person's verdict overrides that either way."""
    return verdict == Verdict.DUPLICATE or (within and verdict != Verdict.DISTINCT)


class Measure(StrEnum):
    """The values are the names of the columns, in the library and in every export."""

    DISTANCE = "distance"
    DHASH = "dhash_distance"

    def limit(self, kind: Kind) -> int:
        """The largest possible value."""
        if self is Measure.DISTANCE:
            return 100
        return 512 if kind is Kind.VIDEO else 64

    def default_threshold(self, kind: Kind) -> float:
        if self is Measure.DISTANCE:
            return DEFAULT_THRESHOLD
        return 40.0 if kind is Kind.VIDEO else 5.0


class Threshold(NamedTuple):
    """A pair is within it when its value of the measure is at most `value`."""

    measure: Measure
    value: float


class PairKey(NamedTuple):
    """Two content ids, the earlier first. They are equal for byte-identical copies."""

    a: int
    b: int

    @classmethod
    def of(cls, one: int, other: int) -> "PairKey":
        return cls(min(one, other), max(one, other))


class Role(StrEnum):
    """What a verdict is, where it is not simply a reviewer's own and the pair's label."""

    ASIDE = "aside"  # A reviewer's own, kept beside the pair's label.
    SETTLEMENT = "settlement"  # The pair's label, which ends a disagreement.


@dataclass(frozen=True, slots=True)
class Label:
    """A person's verdict, with the distances that they saw."""

    key: PairKey
    verdict: Verdict
    reviewer: str
    time: datetime
    note: str = ""
    distance: float | None = None
    dhash_distance: int | None = None
    matcher_version: int | None = None
    role: Role | None = None
    in_bulk: bool = False  # Nobody looked at the pair.


@dataclass(frozen=True, slots=True)
class Pair:
    """Two candidates. `kind` says whose threshold applies: VIDEO only when both are videos.

    `distance`, `relation` and `alignment` are None until the two have been compared. `alignment` stays None
    if they could not be lined up.
    """

    a: Content
    b: Content
    kind: Kind
    distance: float | None
    dhash_distance: int | None
    alignment: Alignment | None
    matcher_version: int
    label: Label | None
    relation: Relation | None = None

    @property
    def key(self) -> PairKey:
        return PairKey(self.a.id, self.b.id)

    @property
    def sides(self) -> tuple[Content, Content]:
        return self.a, self.b

    @property
    def identical(self) -> bool:
        return self.a.id == self.b.id

    @property
    def paths(self) -> tuple[Path, Path]:
        """The two files to show for this pair."""
        if self.identical and len(self.a.paths) > 1:
            return self.a.paths[0], self.a.paths[1]
        return self.a.path, self.b.path
