"""The queue: which pairs are shown, and in what order."""

from dataclasses import dataclass

from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, PairKey


@dataclass(frozen=True, slots=True)
class Selection:
    """Pairs that another screen asks to have reviewed: these keys in this order, or else a range."""

    title: str
    keys: tuple[PairKey, ...] | None = None
    kind: Kind | None = None
    measure: Measure = Measure.DISTANCE
    low: float | None = None
    high: float | None = None
