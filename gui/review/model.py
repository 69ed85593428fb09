"""The queue as Qt's model. It is built in the background, and a pair's details only when it is in sight."""

import time
from collections import OrderedDict
from collections.abc import Callable, Sequence
from enum import IntEnum
from functools import partial

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, Qt, QTimer, Signal

from twinsight.core.library.database import Library
from twinsight.core.listings import cards
from twinsight.core.model.filters import Filter
from twinsight.core.model.pairs import PairKey
from twinsight.core.review import agreement, queue, standing
from twinsight.core.review.cards import Card
from twinsight.core.review.queue import Order, Queue
from twinsight.core.review.standing import Standings
from twinsight.gui import wording
from twinsight.gui.open_library import OpenLibrary

Index = QModelIndex | QPersistentModelIndex

# Of each kind, this many of the closest pairs are shown while the rest is still being read.
FIRST_ROWS = 200
KEPT_CARDS = 1000
# During a scan, the queue rests this many times as long as it took to read, so that a huge one
# leaves the cores to the scan.
REST_FACTOR = 8


class _Need(IntEnum):
    MERGE = 1
    ARRANGE = 2


class QueueModel(QAbstractListModel):
    """`current` is the pair on show, which the queue never moves away from or drops by itself."""

    replaced = Signal(bool)  # whether it is the first answer to a new filter or order
    changed = Signal()  # standings or cards

    def __init__(self, library: OpenLibrary) -> None:
        super().__init__()
        self._library = library
        self.queue = queue.empty()
        self.filter, self.order = Filter(), Order.CLOSEST
        self.current: PairKey | None = None
        self.complete = False
        self.disputed = 0  # Of pairs that were asked for by key, those on which reviewers still disagree.
        self._busy = self._announcing = False
        self._pauses: set[str] = set()
        self._held_back: Callable[[], None] | None = None
        self._needs: set[_Need] = set()
        self._generation = 0
        self._since_asked: list[Standings] = []
        self._cards: OrderedDict[PairKey, Card | None] = OrderedDict()
        self._fresh: set[PairKey] = set()
        self._wanted: list[PairKey] = []
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._read_cards)
        self._rest = QTimer(self, singleShot=True)
        self._rest.timeout.connect(self._proceed)
        library.pairs_changed.connect(self._outdate)
        library.files_changed.connect(self._outdate)
        library.threshold_changed.connect(self._rearrange)
        library.labels_changed.connect(self._relabel)
        library.labels_changed.connect(self._count_disputes)
        self.replaced.connect(self._count_disputes)

    @property
    def started(self) -> bool:
        return self._generation > 0

    def rowCount(self, parent: Index | None = None) -> int:
        return len(self.queue)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> str | None:
        if role != Qt.ItemDataRole.AccessibleTextRole or not (card := self.card(self.queue.key(index.row()))):
            return None
        a, b = (wording.shown(path.name) for path in card.pair.paths)
        stands = self.queue.standing(index.row()).name.replace("_", " ").lower()
        distance = "not compared" if card.pair.distance is None else f"distance {card.pair.distance:.1f}"
        return ", ".join(filter(None, (f"{a} and {b}", distance, card.pair.relation, stands)))

    def card(self, key: PairKey) -> Card | None:
        """What is known of a pair now. If that is nothing or old, `changed` follows."""
        if key not in self._fresh:
            self._fresh.add(key)
            self._wanted.append(key)
            self._soon.start()
        return self._cards.get(key)

    def is_gone(self, key: PairKey) -> bool:
        return key in self._cards and self._cards[key] is None

    def load(self, wanted: Filter, order: Order, also: PairKey | None = None) -> None:
        """Start afresh. `also` is in the new queue even if the filter would leave it out."""
        self.filter, self.order, self.complete = wanted, order, False
        self._generation += 1
        self._needs.clear()
        self.disputed = 0
        if order is Order.CLOSEST and wanted in (Filter(wanted.show), Filter(wanted.show, wanted.kind)):
            self._build(also=also, first=True, closest=FIRST_ROWS)
        else:
            self._build(also=also, first=True)

    def pause(self, reason: str, paused: bool) -> None:
        """While there is any reason to, the rows stay as they are, unless a new queue is asked for."""
        (self._pauses.add if paused else self._pauses.discard)(reason)
        if not self._pauses and (self._needs or self._held_back):
            QTimer.singleShot(0, self, self._proceed)

    def take_in(self, changed: Standings, keys: Sequence[PairKey]) -> None:
        self.queue.update(changed)
        if self._busy:
            self._since_asked.append(changed)
        self._fresh.difference_update(keys if keys and not changed.complete else list(self._fresh))
        self.changed.emit()

    def announce(self, keys: list[PairKey]) -> None:
        """Tell the other screens of labels that this one has taken in already."""
        self._announcing = True
        self._library.labels_changed.emit(keys if len(keys) <= standing.MANY else [])
        self._announcing = False

    def _relabel(self, keys: list[PairKey]) -> None:
        if self._announcing:
            return
        # As a write, so that its answer cannot arrive after that of a later verdict.
        self._library.write(partial(standing.around, keys=keys), partial(self.take_in, keys=keys))
        if not keys or len(keys) > standing.MANY or any(self.queue.row_of(key) is None for key in keys):
            self._need(_Need.MERGE)

    def _count_disputes(self) -> None:
        """It reads all labels, so not while there are waiting pairs to count instead."""

        def counted(disputed: int) -> None:
            if self.filter.keys is keys:
                self.disputed = disputed
                self.changed.emit()

        if (keys := self.filter.keys) and self.queue.next_waiting() is None:
            self._library.read(
                lambda library: len(agreement.disputes(library).keys() & keys),
                counted,
                slot=(self, "disputes"),
            )

    def _outdate(self) -> None:
        self._need(_Need.MERGE)

    def _rearrange(self) -> None:
        self._need(_Need.ARRANGE)

    def _need(self, need: _Need) -> None:
        self._needs.add(need)
        self._proceed()

    def _proceed(self) -> None:
        if not self._pauses and (held_back := self._held_back):
            self._held_back = None
            held_back()
        if self._pauses or self._busy or not self.started:
            return
        if _Need.ARRANGE in self._needs:
            self._needs.discard(_Need.ARRANGE)
            self._build(reuse=True)
        elif _Need.MERGE in self._needs and not self._rest.isActive():
            self._needs.discard(_Need.MERGE)
            self._build(merge=True)

    def _build(
        self,
        also: PairKey | None = None,
        first: bool = False,
        closest: int | None = None,
        reuse: bool = False,
        merge: bool = False,
    ) -> None:
        shown, wanted, order, generation = self.queue, self.filter, self.order, self._generation
        thresholds, began = dict(self._library.thresholds), time.monotonic()
        current = shown.row_of(self.current) if merge else None
        scanned = merge and self.complete
        as_asked = wanted.keys is not None and order is Order.CLOSEST

        def work(library: Library) -> Queue:
            found = shown if reuse else queue.load(library, wanted, order, also, closest)
            found = queue.arranged(library, found, None if as_asked else order, thresholds)
            return found if current is None else queue.merged(shown, current, found)

        def done(built: Queue) -> None:
            if generation != self._generation:
                return
            if self._pauses and not first:
                self._held_back = partial(done, built)
                return
            for changed in self._since_asked:
                built.update(changed)
            self._busy, self.complete = False, closest is None
            if not reuse:
                self._fresh.clear()
                self._rest.start(round((time.monotonic() - began) * REST_FACTOR * 1000) if scanned else 0)
            self.beginResetModel()
            self.queue = built
            self.endResetModel()
            self.replaced.emit(first)
            if closest and generation == self._generation:
                self._build(also=also, merge=also is None)
            self._proceed()

        def failed(message: str) -> None:
            self._busy = False
            self._library.error.emit(message)

        self._busy, self._since_asked = True, []
        self._library.read(work, done, failed, slot=(QueueModel, closest))

    def _read_cards(self) -> None:
        # Those asked for last are the ones still in sight.
        self._fresh.difference_update(self._wanted[: -KEPT_CARDS // 4])
        keys, self._wanted = self._wanted[-KEPT_CARDS // 4 :], []

        def keep(found: list[Card]) -> None:
            for key, card in (dict.fromkeys(keys) | {card.pair.key: card for card in found}).items():
                self._cards[key] = card
                self._cards.move_to_end(key)
            while len(self._cards) > KEPT_CARDS:
                self._fresh.discard(self._cards.popitem(last=False)[0])
            self.changed.emit()

        self._library.read(partial(cards.load, keys=keys), keep)
