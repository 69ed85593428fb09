"""Pairs counted by both measures at once, and single pairs picked by their distances."""

import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from twinsight.core.library import settings
from twinsight.core.library.database import DISTANCE_OR_FARTHEST, Library
from twinsight.core.library.distribution import STEPS_PER_UNIT, Counts
from twinsight.core.model.arrays import Array
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, PairKey, Verdict

NO_DHASH = -1
_PER_UNIT = STEPS_PER_UNIT[Measure.DISTANCE]
_STEPS = {
    Measure.DISTANCE: f"CAST({DISTANCE_OR_FARTHEST} * {_PER_UNIT} + 0.999999999 AS INTEGER)",
    Measure.DHASH: f"coalesce(dhash_distance, {NO_DHASH})",
}
_BOTH = ", ".join(_STEPS.values())
_UNLABELLED = "NOT EXISTS (SELECT 1 FROM seen_labels l WHERE l.a = listed_pairs.a AND l.b = listed_pairs.b)"


@dataclass(frozen=True, eq=False)
class Tally:
    """Each row is a step of `distance`, a step of `dhash_distance`, and how many pairs lie at both."""

    distance: Counts
    dhash: Counts
    count: Counts

    def steps(self, measure: Measure) -> Counts:
        return self.distance if measure is Measure.DISTANCE else self.dhash


def _tally(library: Library, source: str, *values: str) -> Tally:
    rows = library.sql.execute(f"SELECT {_BOTH}, count(*) FROM {source} GROUP BY 1, 2", values)
    return Tally(*np.fromiter(rows, np.dtype((np.int64, 3))).T)


def of_pairs(library: Library, kind: Kind) -> Tally:
    return _tally(library, "listed_pairs_in_bulk WHERE kind = ?", kind)


def of_labels(library: Library, kind: Kind) -> dict[Verdict, Tally]:
    source = "seen_labels CROSS JOIN listed_pairs USING (a, b) WHERE kind = ? AND verdict = ?"
    return {verdict: _tally(library, source, kind, verdict) for verdict in Verdict}


def unlabelled_at(
    library: Library, kind: Kind, distance_step: int, dhash_step: int, shuffle: int
) -> PairKey | None:
    """One of the unlabelled pairs at these steps, picked by a random number."""
    width = 1 / _PER_UNIT
    near = "distance BETWEEN ? AND ?"
    if distance_step * width >= Measure.DISTANCE.limit(kind):
        near = f"({near} OR distance IS NULL)"
    row = library.sql.execute(
        f"SELECT a, b FROM listed_pairs WHERE kind = ? AND {near} AND ({_BOTH}) = (?, ?)"
        f" AND {_UNLABELLED} ORDER BY (a * 40503 + b) % 2147483647 * ? % 2147483647 LIMIT 1",
        (
            kind.value,
            (distance_step - 2) * width,
            (distance_step + 1) * width,
            distance_step,
            dhash_step,
            shuffle,
        ),
    ).fetchone()
    return PairKey(*row) if row else None


def beside(
    library: Library, kind: Kind, measure: Measure, value: float, inside: bool, most: int
) -> list[PairKey]:
    """The pairs nearest to a threshold on one side of it, nearest first."""
    side, order = ("<=", "DESC") if inside else (">", "ASC")
    rows = library.sql.execute(
        f"SELECT a, b FROM listed_pairs WHERE kind = ? AND {measure} {side} ?"
        f" ORDER BY {measure} {order}, id {order} LIMIT ?",
        (kind.value, value, most),
    )
    return list(map(PairKey._make, rows))


def misjudged(library: Library, kind: Kind, measure: Measure, value: float) -> list[PairKey]:
    """Rejected pairs within a threshold and confirmed ones beyond it, closest first."""
    rows = library.sql.execute(
        f"SELECT a, b FROM labels CROSS JOIN listed_pairs USING (a, b) WHERE kind = ?"
        f" AND {measure} IS NOT NULL"
        f" AND verdict = iif({measure} <= ?, 'distinct', 'duplicate') ORDER BY {measure}, a, b",
        (kind.value, value),
    )
    return list(map(PairKey._make, rows))


def distances(library: Library, keys: Sequence[Sequence[int]]) -> list[float]:
    """The `distance` of each of these pairs that is a candidate."""
    rows = library.sql.execute(
        f"SELECT {DISTANCE_OR_FARTHEST} FROM json_each(?) wanted"
        " JOIN listed_pairs"
        " ON a = json_extract(wanted.value, '$[0]') AND b = json_extract(wanted.value, '$[1]')",
        (json.dumps(keys),),
    )
    return [distance for (distance,) in rows]


class Edges(NamedTuple):
    """Pairs of two different contents, a column for each fact."""

    a: Array
    b: Array
    distance: Array
    within: Array
    whole: Array
    confirmed: Array
    rejected: Array
    labelled: Array


def edges(library: Library, kind: Kind | None, seen_only: bool = False) -> Edges:
    """With `seen_only`, a verdict that was given in bulk counts as none."""
    labels = "seen_labels" if seen_only else "labels"
    rows = library.sql.execute(
        f"SELECT a, b, {DISTANCE_OR_FARTHEST}, {settings.within_thresholds(library)}, extent IS 'whole',"
        " verdict IS 'duplicate', verdict IS 'distinct', verdict NOTNULL"
        f" FROM listed_pairs LEFT JOIN {labels} USING (a, b) WHERE kind = coalesce(?, kind) AND a < b",
        (kind,),
    )
    table = np.fromiter(rows, np.dtype("i8,i8,f8,?,?,?,?,?"))
    return Edges._make(np.ascontiguousarray(table[name]) for name in table.dtype.names or ())
