"""The queue: which pairs are shown, and in what order."""

from collections.abc import Mapping
from dataclasses import dataclass, field, fields, replace
from enum import StrEnum
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinsight.core.library import queue as stored
from twinsight.core.library import settings
from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.filters import Filter, Show
from twinsight.core.model.pairs import Measure, PairKey, Threshold
from twinsight.core.review import standing
from twinsight.core.review.standing import Codes, Standing, Standings, decode, encode

Thresholds = Mapping[Kind, Threshold]

# While a scan adds pairs, this many after the current one stay in place: about a screenful. More would
# keep closer newcomers waiting.
STEADY_ROWS = 12


class Order(StrEnum):
    CLOSEST = "closest"
    LEAST_CERTAIN = "least certain"
    SPACE = "space"


@dataclass(frozen=True, slots=True)
class Selection:
    """Pairs that another screen asks to have reviewed: these keys in this order, or else a range."""

    title: str
    keys: tuple[PairKey, ...] | None = None
    kind: Kind | None = None
    measure: Measure = Measure.DISTANCE
    low: float | None = None
    high: float | None = None

    @property
    def filter(self) -> Filter:
        return Filter(Show.ALL, self.kind, measure=self.measure, low=self.low, high=self.high, keys=self.keys)


@dataclass(eq=False)
class Queue:
    """A column for each fact, a row for each pair. Only the standings ever change.

    Making one takes time in proportion to its length. Every method is quick on a million rows.
    """

    codes: Codes
    kinds: NDArray[np.int8]
    distances: NDArray[np.float64]
    dhash_distances: NDArray[np.float64]
    gains: NDArray[np.float64]
    standings: NDArray[np.int8]
    within: NDArray[np.bool_]
    _by_code: NDArray[np.intp] = field(init=False)

    def __post_init__(self) -> None:
        self._by_code = np.argsort(self.codes)

    def __len__(self) -> int:
        return len(self.codes)

    def key(self, row: int) -> PairKey:
        return decode(self.codes[row])

    def standing(self, row: int) -> Standing:
        return Standing(int(self.standings[row]))

    def row_of(self, key: PairKey | None) -> int | None:
        return next(iter(self.rows_of(np.array([encode(*key)]))[0].tolist()), None) if key else None

    def rows_of(self, codes: Codes) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        """The rows of those codes that are here, and which they are."""
        if not len(self):
            return np.empty(0, np.intp), np.zeros(len(codes), np.bool_)
        rows = self._by_code.take(np.searchsorted(self.codes, codes, sorter=self._by_code), mode="clip")
        here = self.codes[rows] == codes
        return rows[here], here

    def update(self, changed: Standings) -> None:
        if changed.complete:
            self.standings[:] = Standing.WAITING
        rows, here = self.rows_of(changed.codes)
        self.standings[rows] = changed.values[here]

    def next_waiting(self, after: int = -1) -> int | None:
        """The first waiting row after this one, or else from the top."""
        waiting = self.standings == Standing.WAITING.value
        for start in after + 1, 0:
            if waiting[start:].any():
                return start + int(waiting[start:].argmax())
        return None

    def waiting(self) -> tuple[int, int]:
        """How many wait within the threshold, and how many beyond it."""
        waiting = self.standings == Standing.WAITING.value
        within = int(np.count_nonzero(waiting & self.within))
        return within, int(np.count_nonzero(waiting)) - within


def empty() -> Queue:
    return _from_table(np.empty((0, 6)))


def load(
    library: Library, wanted: Filter, order: Order, also: PairKey | None = None, closest: int | None = None
) -> Queue:
    """The pairs that pass a filter, and `also` even if it does not. They still need arranging."""
    gains = order is Order.SPACE
    blocks = list(stored.rows(library, wanted, gains, closest))
    if also and not any(((block[:, 0] == also.a) & (block[:, 1] == also.b)).any() for block in blocks):
        blocks += stored.rows(library, Filter(Show.ALL, keys=(also,)), gains)
    found = _from_table(np.concatenate([np.empty((0, 6)), *blocks]))
    few = 0 < len(found) <= standing.MANY
    found.update(standing.around(library, [*map(decode, found.codes)] if few else ()))
    if wanted.keys is not None:
        asked = found.rows_of(np.array([encode(*key) for key in dict.fromkeys(wanted.keys)], np.int64))[0]
        return _taken(found, np.concatenate([asked, np.setdiff1d(np.arange(len(found)), asked)]))
    if wanted.show not in (Show.WAITING, Show.INFERRED):
        return found
    inferred = found.standings >= Standing.INFERRED_DUPLICATE.value
    passes = inferred if wanted.show is Show.INFERRED else ~inferred
    return found if passes.all() else _taken(found, passes | (found.codes == (encode(*also) if also else -1)))


def arranged(library: Library, queue: Queue, order: Order | None, thresholds: Thresholds) -> Queue:
    """Mark what is within the thresholds, and sort. With no order, the rows stay as they are."""
    values, limits = np.full(len(queue), np.inf), np.zeros(len(queue))
    columns = {Measure.DISTANCE: queue.distances, Measure.DHASH: queue.dhash_distances}
    for number, kind in enumerate(Kind):
        for measure, limit in reversed(settings.rule(library, kind, thresholds[kind])):
            decided = (queue.kinds == number) & ~np.isnan(columns[measure])
            scale = Measure.DISTANCE.limit(kind) / measure.limit(kind)
            values[decided], limits[decided] = columns[measure][decided] * scale, limit * scale
    within = values <= limits
    rows = np.arange(len(queue))
    if order is Order.LEAST_CERTAIN:
        rows = np.lexsort((queue.codes, np.abs(values - limits)))
    elif order:
        rows = np.lexsort((queue.codes, -queue.gains if order is Order.SPACE else values, ~within))
    return _taken(replace(queue, within=within), rows)


def merged(shown: Queue, current: int, fresh: Queue) -> Queue:
    """Take in a fresh queue without moving the rows up to the current one, or those about to be reviewed.

    Labelled rows among those stay. A waiting one that the fresh queue lacks has lost its file, and goes.
    """
    coming = shown.within[current + 1 : current + 1 + STEADY_ROWS]
    steady = _taken(shown, np.arange(current + 1 + int(np.logical_and.accumulate(coming).sum())))
    rows, here = fresh.rows_of(steady.codes)
    for own, new in zip(_columns(steady), _columns(fresh), strict=True):
        own[here] = new[rows]
    stays = here | (steady.standings != Standing.WAITING.value)
    rest = np.ones(len(fresh), np.bool_)
    rest[rows] = False
    columns = zip(_columns(steady), _columns(fresh), strict=True)
    return Queue(*(np.concatenate([own[stays], new[rest]]) for own, new in columns))


def _from_table(table: NDArray[np.float64]) -> Queue:
    a, b, kinds, distances, dhash_distances, gains = table.T
    codes = a.astype(np.int64) << 32 | b.astype(np.int64)
    standings, within = np.zeros(len(a), np.int8), np.zeros(len(a), np.bool_)
    return Queue(codes, kinds.astype(np.int8), distances, dhash_distances, gains, standings, within)


def _columns(queue: Queue) -> list[NDArray[Any]]:
    return [getattr(queue, column.name) for column in fields(queue) if column.init]


def _taken(queue: Queue, rows: NDArray[Any]) -> Queue:
    return Queue(*(column[rows] for column in _columns(queue)))
