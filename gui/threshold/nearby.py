"""The pairs just inside and just outside the threshold, to judge by eye and label in place."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QMouseEvent
from PySide6.QtWidgets import QWidget

from twinsight.core.library import pairs, tally
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Scale
from twinsight.core.model.pairs import Measure, Pair, Verdict
from twinsight.core.review.queue import Selection
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.icons import icon
from twinsight.gui.theme import GAP
from twinsight.gui.verdict_styles import VERDICT_STYLES
from twinsight.gui.widgets.controls import STRETCH, column, icon_button, label, plain_tip, row
from twinsight.gui.widgets.thumbnail import Thumbnail

# Pairs on each side. More would leave the pictures too small to judge in a window 720 pixels high.
EACH_SIDE = 3


def shared_times(pair: Pair) -> tuple[float | None, float | None]:
    """The two videos' times in the middle of their longest shared stretch."""
    if not pair.alignment or not pair.alignment.segments:
        a, b = pair.a.facts.duration, pair.b.facts.duration
        return a and a / 2, b and b / 2
    segment = max(pair.alignment.segments, key=lambda segment: segment.a_end - segment.a_start)
    a_time = (segment.a_start + segment.a_end) / 2
    return pair.a.facts.duration and a_time, pair.b.facts.duration and segment.b_time(a_time)


def show_pair(thumbnails: Sequence[Thumbnail], pair: Pair) -> None:
    for thumbnail, content, path, at in zip(
        thumbnails, (pair.a, pair.b), pair.paths, shared_times(pair), strict=True
    ):
        thumbnail.show_content(content, path, at)
        thumbnail.setToolTip(plain_tip(wording.shown(path)))


class PairRow(QWidget):
    opened = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.pair: Pair | None = None
        self._context = context
        self._thumbnails = Thumbnail(context.pictures), Thumbnail(context.pictures)
        self._value = label(role="strong")
        self._value.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.buttons = {
            verdict: icon_button(mark.icon, verdict.capitalize(), partial(self._give, verdict))
            for verdict, mark in VERDICT_STYLES.items()
        }
        for verdict, made in self.buttons.items():
            made.setCheckable(True)
            made.setIcon(icon(VERDICT_STYLES[verdict].icon, VERDICT_STYLES[verdict].color))
        layout = row(
            *self._thumbnails,
            column(STRETCH, self._value, row(*self.buttons.values(), gap=0), STRETCH, gap=2),
            gap=GAP // 2,
        )
        layout.setStretch(0, 1)
        layout.setStretch(1, 1)
        self.setLayout(layout)
        policy = self.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.setSizePolicy(policy)
        self.hide()

    def show_pair(self, pair: Pair | None, measure: Measure) -> None:
        self.pair = pair
        self.setVisible(pair is not None)
        if pair:
            show_pair(self._thumbnails, pair)
            self._value.setText(f"{getattr(pair, measure):.{1 if measure is Measure.DISTANCE else 0}f}")
            self._show_verdict()

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.opened.emit()

    def _show_verdict(self) -> None:
        for verdict, made in self.buttons.items():
            made.setChecked(bool(self.pair and self.pair.label and self.pair.label.verdict is verdict))

    def _give(self, verdict: Verdict) -> None:
        # The button shows a verdict only once it comes back from the library.
        self._show_verdict()
        if self.pair:
            self._context.library.give([self.pair.key], verdict)


class Nearby(QWidget):
    """Distance grows from top to bottom, so the threshold lies between the two halves."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.inside, self.outside = ([PairRow(context) for _ in range(EACH_SIDE)] for _ in range(2))
        self._headings = label("Just inside", "strong"), label("Just outside", "strong")
        hint = label("Double-click a pair to see it in Review", "small")
        self.caveat = label(role="small")
        inside, outside = row(self._headings[0], STRETCH, hint), row(self._headings[1], STRETCH, self.caveat)
        layout = column(inside, *self.inside, outside, *self.outside, gap=6)
        for pair_row in (*self.inside, *self.outside):
            layout.setStretchFactor(pair_row, 1)
            pair_row.opened.connect(partial(self._open, pair_row))
        self.setLayout(layout)

    def follow(self, scale: Scale, threshold: float, complete_to: float) -> None:
        """Past `complete_to`, closer pairs than those shown may not have been searched for."""

        def load(library: Library) -> list[list[Pair]]:
            sides = (
                tally.beside(library, scale.kind, scale.measure, threshold, side, EACH_SIDE)
                for side in (True, False)
            )
            return [pairs.load(library, keys) for keys in sides]

        self._context.library.read(load, partial(self._show, scale.measure, complete_to), slot=self)

    def _show(self, measure: Measure, complete_to: float, sides: list[list[Pair]]) -> None:
        partly = any(getattr(pair, measure) > complete_to for pair in sides[1])
        self.caveat.setText(f"Past {complete_to:g}, only the pairs found so far" if partly else "")
        for rows, found, heading, name in zip(
            (self.inside[::-1], self.outside), sides, self._headings, ("inside", "outside"), strict=True
        ):
            heading.setText(f"Just {name}" if found else f"Nothing {name}")
            for n, pair_row in enumerate(rows):
                pair_row.show_pair(found[n] if n < len(found) else None, measure)

    def _open(self, first: PairRow) -> None:
        keys = dict.fromkeys(each.pair.key for each in (first, *self.inside, *self.outside) if each.pair)
        self._context.review(Selection("Around the threshold", tuple(keys)))
