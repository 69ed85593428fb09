"""Which pairs the queue holds."""

from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import NamedTuple

from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, PairKey, Relation


class Show(StrEnum):
    """A filter on verdicts. A waiting pair has neither a label nor an inferred verdict."""

    WAITING = "waiting"
    ALL = "all"
    LABELLED = "labelled"
    DUPLICATE = "duplicate"
    DISTINCT = "distinct"
    UNSURE = "unsure"
    INFERRED = "inferred"


class Between(NamedTuple):
    """Two folders, such as a training set and its test set. A file under both is the inner one's."""

    first: Path
    second: Path


@dataclass(frozen=True, slots=True)
class Filter:
    """A pair passes when it meets all that is set. `folder` and `text` need hold for only one of its files.

    `low` and `high` are values of `measure`, and both are included. `whole` is False for parts.
    """

    show: Show = Show.WAITING
    kind: Kind | None = None
    whole: bool | None = None
    folder: Path | None = None
    text: str = ""
    measure: Measure = Measure.DISTANCE
    low: float | None = None
    high: float | None = None
    keys: tuple[PairKey, ...] | None = None
    relation: Relation | None = None
    between: Between | None = None
