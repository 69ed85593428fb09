"""The Review screen: the queue, the pair on show, and the verdicts."""

from functools import partial

from PySide6.QtCore import QByteArray, QEvent, QObject, Qt, QTimer
from PySide6.QtGui import QHideEvent, QKeyEvent, QShowEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractSpinBox,
    QComboBox,
    QSplitter,
    QStackedWidget,
    QWidget,
)

from twinsight.core.library import queue as stored
from twinsight.core.library.database import Library
from twinsight.core.model.filters import Filter, Show
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.model.reviewers import Agreement
from twinsight.core.review import verdicts
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.review.bar import Bar
from twinsight.gui.review.comparison import Comparison
from twinsight.gui.review.cursor import Cursor
from twinsight.gui.review.filters import Filters
from twinsight.gui.review.model import QueueModel
from twinsight.gui.review.rows import Rows
from twinsight.gui.review.welcome import Welcome, Why
from twinsight.gui.verdict_styles import VERDICT_STYLES
from twinsight.gui.widgets.controls import column, frame
from twinsight.gui.widgets.histogram import Histogram

QUEUE_WIDTH = 264
# Pairs whose pictures are fetched ahead. More would cover a faster run of verdicts, for more memory.
PAIRS_AHEAD = 3
_CONTROL_KEYS = Qt.Key.Key_Up, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Right, Qt.Key.Key_Space


class ReviewScreen(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._has_folders = self._has_pairs = self._left_waiting = False
        self._noted: tuple[PairKey | None, str] = None, ""
        self.model = QueueModel(context.library)
        self.filters, self.rows = Filters(context), Rows(context, self.model)
        self.place = Cursor(context, self.model, self.rows)
        self.comparison, self.bar = Comparison(context), Bar(context, self._finish_note)
        context.comparison = self.comparison
        self.welcome = Welcome(
            context, self.filters.clear, partial(self.filters.verdict.choose, Show.LABELLED)
        )
        self._lay_out()
        self._bind()

        self.filters.changed.connect(self._filter)
        self.filters.finished.connect(self.setFocus)
        self.model.changed.connect(self._refresh)
        self.model.replaced.connect(self._follow_selection)
        self.place.moved.connect(self._refresh)
        self.rows.selectionModel().selectionChanged.connect(self._follow_selection)
        self.comparison.stage.painted.connect(self._painted)
        self.comparison.stage.pressed.connect(self.setFocus)
        context.review_requested.connect(self.filters.select)
        context.library.pairs_changed.connect(self._survey)
        context.library.files_changed.connect(self._survey)
        context.scanning_changed.connect(self._survey)
        context.closing.connect(lambda: context.settings.setValue("review/split", self._split.saveState()))
        self._survey()
        self._refresh()
        context.library.read(verdicts.bookmark, self._start)

    def showEvent(self, event: QShowEvent) -> None:
        self.model.pause("hidden", False)
        if self.comparison.parent() is not self._centre:
            self._centre.addWidget(self.comparison)
            self.comparison.show_card(None)
            self._refresh()
        # Another screen has settled the pair on show, and the next key would overwrite its verdict.
        if self._left_waiting and not self._shows_waiting() and self.model.filter.show is Show.WAITING:
            self.place.expect(None)
            self.model.load(self.model.filter, self.model.order)

    def hideEvent(self, event: QHideEvent) -> None:
        self.model.pause("hidden", True)
        self._left_waiting = self._shows_waiting()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A control that was tabbed to keeps the keys that work it, though they are shortcuts here."""
        if (
            event.type() == QEvent.Type.ShortcutOverride
            and isinstance(event, QKeyEvent)
            and event.key() in _CONTROL_KEYS
        ):
            event.accept()
            return True
        return False

    def _lay_out(self) -> None:
        self._side = frame("side", column(self.filters, self.rows, gap=0))
        self._side.setMinimumWidth(QUEUE_WIDTH - 16)
        self._centre = QStackedWidget()
        self._centre.addWidget(self.welcome)
        self._centre.addWidget(self.comparison)
        self._split = QSplitter(childrenCollapsible=False, handleWidth=1)
        self._split.addWidget(self._side)
        self._split.addWidget(self._centre)
        self._split.setStretchFactor(1, 1)
        self._split.setSizes([QUEUE_WIDTH, 1000])
        if isinstance(state := self._context.settings.value("review/split"), QByteArray):
            self._split.restoreState(state)
        layout = column(self._split, self.bar, gap=0)
        layout.setStretch(0, 1)
        self.setLayout(layout)
        self.setFocusProxy(self.rows)
        for kind in QAbstractButton, QAbstractSpinBox, QComboBox, Histogram:
            for control in self.findChildren(kind):
                control.installEventFilter(self)

    def _bind(self) -> None:
        actions, key_queue, place = self._context.actions, self._context.key_queue, self.place
        for verdict, command in (
            *((v, mark.command) for v, mark in VERDICT_STYLES.items()),
            (None, Command.WITHDRAW),
        ):
            actions.bind(command, partial(key_queue.add, partial(self._judge, verdict), needs_pair=True))
        actions.bind(Command.NEXT, partial(key_queue.add, partial(place.step, 1)))
        actions.bind(Command.PREVIOUS, partial(key_queue.add, partial(place.step, -1)))
        actions.bind(Command.EXTEND_DOWN, partial(key_queue.add, partial(self.rows.extend, 1)))
        actions.bind(Command.EXTEND_UP, partial(key_queue.add, partial(self.rows.extend, -1)))
        actions.bind(Command.CONFIRM_IDENTICAL, partial(key_queue.add, place.confirm_identical))
        actions.bind(Command.SELECT_ALL, partial(key_queue.add, self._select_all))
        actions.bind(Command.NOTE, self.bar.note.setFocus)
        actions.bind(Command.BACK_TO_QUEUE, self._escape)

    def _start(self, bookmark: PairKey | None) -> None:
        if not self.model.started:
            self.place.expect(bookmark)
            self.model.load(self.filters.filter, self.filters.order.value, bookmark)

    def _filter(self) -> None:
        wanted, order = self.filters.filter, self.filters.order.value
        if (wanted, order) != (self.model.filter, self.model.order) or wanted.keys is not None:
            self._context.key_queue.drop()
            self.place.expect(None)
            self.model.load(wanted, order)

    def _survey(self) -> None:
        def look(library: Library) -> tuple[bool, bool]:
            return stored.has_folders(library), stored.has_pairs(library)

        def note(found: tuple[bool, bool]) -> None:
            self._has_folders, self._has_pairs = found
            self._refresh()

        self._context.library.read(look, note, slot=ReviewScreen)

    def _refresh(self) -> None:
        if self.comparison.parent() is not self._centre:  # Calibrate has it.
            return
        model, row = self.model, self.place.row
        key = model.current
        card = model.card(key) if key and row is not None else None
        if self._side.isHidden() == self._has_pairs:
            self._side.setVisible(self._has_pairs)
            self.bar.setVisible(self._has_pairs)
            if self._has_pairs and self.isVisible():
                self.rows.setFocus()
        self._show_counts()
        if card and row is not None:
            stands = model.queue.standing(row)
            self._centre.setCurrentWidget(self.comparison)
            self.comparison.show_card(card, stands, bool(model.queue.within[row]))
            self.comparison.stage.prefetch(
                [c for c in map(model.card, self.place.upcoming(PAIRS_AHEAD)) if c]
            )
            self.bar.threshold.show_kind(card.pair.kind)
            self.bar.show_verdict(None if stands.inferred else stands.verdict, True)
            # One side's note in a disagreement is not carried into the verdict that settles it.
            given = None if card.opinions.agreement is Agreement.DISPUTED else card.pair.label
            if (noted := (key, given.note if given else "")) != self._noted:
                self._noted = noted
                self.bar.note.setText(noted[1])
            return
        self.comparison.show_card(None)
        if not key or model.is_gone(key):
            self._noted = None, ""
            self.bar.note.clear()
            self.bar.show_verdict(None, False)
            self.welcome.explain(self._why())
            self._centre.setCurrentWidget(self.welcome)
            if not self._has_pairs and self.isVisible():
                self.welcome.setFocus()
            if not self.place.loading and model.complete:
                self._context.key_queue.mark_shown()

    def _shows_waiting(self) -> bool:
        return (row := self.place.row) is not None and not self.model.queue.standing(row)

    def _why(self) -> Why:
        if self.place.scanning and self.model.filter == Filter():
            return Why.SCANNING
        if self.place.loading or not self.model.complete:
            return Why.OPENING
        if not self._has_pairs:
            return Why.NO_PAIRS if self._has_folders else Why.NEW
        return Why.DONE if self.model.filter == Filter() else Why.NO_MATCH

    def _show_counts(self) -> None:
        if (selected := self.rows.selected_count()) > 1:
            self.bar.show_counts(selected, "selected", self.rows.selected_beyond(), True)
            return
        model = self.model
        within, beyond = model.queue.waiting()
        if within or beyond or model.filter.show is Show.WAITING or not model.queue:
            self.bar.show_counts(within, "left", beyond, model.complete)
        elif model.disputed:
            self.bar.show_counts(model.disputed, "to settle", 0, True)
        else:
            self.bar.show_counts(len(model.queue), "judged", 0, model.complete)

    def _follow_selection(self) -> None:
        # A new queue would lose the selection.
        self.model.pause("selection", self.rows.selected_count() > 1)
        self._show_counts()

    def _painted(self) -> None:
        # Not from inside the painting, and only once it has reached the screen.
        QTimer.singleShot(0, self, partial(self._seen, self.model.current))

    def _seen(self, key: PairKey | None) -> None:
        if key == self.model.current and self.isVisible():
            self.place.seen.update([key] if key else [])
            self._context.key_queue.mark_shown()

    def _judge(self, verdict: Verdict | None) -> None:
        if self.bar.note.hasFocus():
            self.setFocus()
        many = self.rows.selected_count() > 1
        self.place.judge(
            verdict, "" if many and not self.bar.note.isModified() else self.bar.note.text().strip()
        )

    def _finish_note(self) -> None:
        card, note = self.comparison.card, self.bar.note.text().strip()
        given = card.pair.label if card and card.opinions.agreement is not Agreement.DISPUTED else None
        if given and note != given.note and self.rows.selected_count() <= 1:
            self._context.key_queue.add(partial(self.place.annotate, note))
        self.setFocus()

    def _select_all(self) -> None:
        if not self.model.complete:
            self._context.notify("The queue is still being read.")
        elif self.model.filter.show is Show.WAITING:
            self.rows.select_waiting()  # Pairs just labelled are still listed, and must keep their verdicts.
        else:
            self.rows.selectAll()

    def _escape(self) -> None:
        if not self.rows.hasFocus():
            self.setFocus()
        elif self.rows.selected_count() > 1:
            self.place.go(self.place.row)
        elif self.model.filter != Filter():
            self.filters.clear()
