"""Which pair is on show, and how verdicts, undo and a changing queue move that."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QModelIndex, QObject, QTimer, Signal

from twinsight.core.library.database import Library
from twinsight.core.model.filters import Show
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review import standing, summary, verdicts
from twinsight.core.review.standing import Standings, decode
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.review.model import QueueModel
from twinsight.gui.review.rows import Rows

# The place is saved once the curator has stayed this long, so that it does not delay a run of verdicts.
BOOKMARK_REST_MS = 2000


class Cursor(QObject):
    moved = Signal()

    def __init__(self, context: Context, model: QueueModel, rows: Rows) -> None:
        super().__init__(rows)
        self._context, self._model, self._rows = context, model, rows
        self.scanning = False
        self.loading = True
        self.seen: set[PairKey] = set()
        self._sought: PairKey | None = None
        self._rest = QTimer(self, singleShot=True, interval=BOOKMARK_REST_MS)
        self._rest.timeout.connect(self._save_place)
        model.replaced.connect(self._find_place)
        rows.selectionModel().currentRowChanged.connect(self._follow_rows)
        context.history_moved.connect(lambda keys: self.seek(keys[0]))
        context.scanning_changed.connect(self._follow_scan)
        context.closing.connect(self._save_place)

    @property
    def row(self) -> int | None:
        return self._model.queue.row_of(self._model.current)

    def go(self, row: int | None, scroll: bool = True) -> None:
        self._show(None if row is None else self._model.queue.key(row))
        self._rows.go(row, scroll)

    def step(self, by: int) -> None:
        if (row := self.row) is not None:
            self.go(min(max(row + by, 0), len(self._model.queue) - 1))
        elif self._model.queue:
            self.go(0 if by > 0 else len(self._model.queue) - 1)

    def seek(self, key: PairKey) -> None:
        """Show this pair, whatever the filter."""
        if (row := self._model.queue.row_of(key)) is not None and not self.loading:
            self.go(row)
        else:
            self.expect(key)
            self._model.load(self._model.filter, self._model.order, key)

    def expect(self, key: PairKey | None) -> None:
        """A new queue is on its way, in which to go to this pair, or else to the first that waits."""
        self._sought, self.loading = key, True
        self._show(None)
        self._rows.go(None)

    def upcoming(self, count: int) -> list[PairKey]:
        queue, row = self._model.queue, self.row
        found: list[PairKey] = []
        revisiting = row is not None and bool(queue.standing(row))
        while row is not None and len(found) < count and (row := self._after(row, revisiting)) is not None:
            found.append(queue.key(row))
        return found

    def judge(self, verdict: Verdict | None, note: str) -> None:
        """Label the selected pairs, or take their labels away. It moves on once that is on disk."""
        if (row := self.row) is None:
            return
        codes, shown = self._rows.selected_codes(), self._model.queue.key(row)
        seen = {shown, *self.seen} if len(codes) > 1 else {shown}
        revisiting = bool(self._model.queue.standing(row))

        def save(library: Library) -> list[PairKey]:
            keys = list(map(decode, codes)) if len(codes) > 1 else [shown]
            if verdict:
                return summary.give_selected(library, keys, seen, verdict, note)
            verdicts.withdraw(library, keys)
            return keys

        def move_on(keys: list[PairKey]) -> None:
            if len(codes) > 1:
                said = f"{wording.count(len(keys), 'pair')}: {verdict or 'verdict withdrawn'}."
                if left := len(codes) - len(keys):
                    said += f" {left:,} not: only identical and same pairs are confirmed without a look."
                self._context.notify(said)
            if verdict and self._model.current == shown and (at := self.row) is not None:
                self._advance(at, revisiting and len(keys) == 1)

        self._write(save, move_on)

    def annotate(self, note: str) -> None:
        """Change the note of the verdict on show, and stay."""
        if key := self._model.current:

            def save(library: Library) -> list[PairKey]:
                verdicts.annotate(library, key, note)
                return [key]

            self._write(save, lambda _: self._context.notify("Note saved."))

    def confirm_identical(self) -> None:
        def report(keys: list[PairKey]) -> None:
            confirmed = f"Confirmed {wording.count(len(keys), 'set')} of byte-identical copies."
            self._context.notify(confirmed if keys else "No byte-identical copies are waiting.")
            if self._model.current in keys and (row := self.row) is not None:
                self._advance(row, False)

        self._write(verdicts.confirm_identical, report)

    def _write(
        self, save: Callable[[Library], list[PairKey]], then: Callable[[list[PairKey]], object]
    ) -> None:
        context = self._context

        def work(library: Library) -> tuple[list[PairKey], Standings]:
            with library.transaction():
                keys = save(library)
                verdicts.set_bookmark(library, None)
                return keys, standing.around(library, keys)

        def saved(result: tuple[list[PairKey], Standings]) -> None:
            keys, standings = result
            try:
                self._model.take_in(standings, keys)
                then(keys)
                self._model.announce(keys)
            finally:
                self._model.pause("saving", False)
                context.key_queue.release()

        def failed(message: str) -> None:
            self._model.pause("saving", False)
            context.key_queue.fail()
            context.warn(f"The verdict was not saved. {message}")

        self._model.pause("saving", True)
        context.key_queue.hold()
        context.library.write(work, saved, failed)

    def _after(self, row: int, revisiting: bool) -> int | None:
        if revisiting and self._model.filter.show is not Show.WAITING:
            return row + 1 if row + 1 < len(self._model.queue) else None
        return self._model.queue.next_waiting(row)

    def _advance(self, row: int, revisiting: bool) -> None:
        queue, after = self._model.queue, self._after(row, revisiting)
        if after is None and revisiting and self._model.filter.show is not Show.WAITING:
            after = row
        if after is not None and queue.within[row] and not queue.within[after] and not queue.waiting()[0]:
            if self.scanning:
                after = None
            elif not revisiting:
                self._context.notify(
                    "No pair within the threshold is left. Those that follow are less alike."
                )
        self.go(after)

    def _find_place(self, first: bool) -> None:
        queue = self._model.queue
        if first:
            self.loading = False
            row = queue.row_of(self._sought)
            row = self._first() if row is None else row
            self.go(0 if row is None and queue and self._model.filter.show is not Show.WAITING else row)
        elif (row := self.row) is not None:
            self.go(row, scroll=not self._rows.keep_place())
        elif self._model.current and (key := self._model.current) and not self._model.is_gone(key):
            self.seek(key)
        else:
            self._rows.keep_place()
            self.go(self._first())

    def _first(self) -> int | None:
        """While a scan runs, a pair beyond the threshold is not put forward: closer ones are coming."""
        queue = self._model.queue
        row = queue.next_waiting()
        return None if self.scanning and not queue.waiting()[0] else row

    def _follow_scan(self, scanning: bool) -> None:
        self.scanning = scanning
        if not self._model.current and not self.loading:
            self.go(self._first())

    def _follow_rows(self, index: QModelIndex) -> None:
        if index.isValid() and self._model.queue.key(index.row()) != self._model.current:
            self.loading = False
            self._show(self._model.queue.key(index.row()))

    def _show(self, key: PairKey | None) -> None:
        if key != self._model.current:
            self._model.current = key
            self._context.key_queue.pair_shown = False
            self._rest.start()
        self.moved.emit()

    def _save_place(self) -> None:
        if not self.loading:
            save = partial(verdicts.set_bookmark, key=self._model.current)
            # A read-only library can still be looked through, and has no need to say so at each pair.
            self._context.library.write(save, failed=lambda _: None)
