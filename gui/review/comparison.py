"""One pair on show: what the matcher says of it, the two pictures, and each file's facts."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QActionGroup, QResizeEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure
from twinsight.core.review.cards import Card
from twinsight.core.review.explain import explain
from twinsight.core.review.standing import Standing
from twinsight.gui import files
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.listings.panel import ListingPanel
from twinsight.gui.review.facts import FileFacts
from twinsight.gui.review.inventory import PairInventory
from twinsight.gui.review.opinions import OpinionsBar
from twinsight.gui.review.stage import Stage
from twinsight.gui.review.stepping import Stepper
from twinsight.gui.review.transport import Transport
from twinsight.gui.review.views import View
from twinsight.gui.theme import GAP
from twinsight.gui.verdict_styles import VERDICT_STYLES
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, action_button, column, label, plain_tip, row
from twinsight.gui.widgets.empty import Emblem

ZOOM_STEP = 2**0.5
PAN_STEP = 80
WIPE_STEP = 0.04
_VIEWS = {
    View.SIDE_BY_SIDE: Command.SIDE_BY_SIDE,
    View.FLICKER: Command.FLICKER,
    View.WIPE: Command.WIPE,
    View.DIFFERENCE: Command.DIFFERENCE,
}
_PANS = {
    Command.PAN_LEFT: (-1, 0),
    Command.PAN_RIGHT: (1, 0),
    Command.PAN_UP: (0, -1),
    Command.PAN_DOWN: (0, 1),
}
_FILE_COMMANDS = (
    {Command.OPEN_A: files.open_file, Command.REVEAL_A: files.reveal, Command.COPY_A: files.copy_path},
    {Command.OPEN_B: files.open_file, Command.REVEAL_B: files.reveal, Command.COPY_B: files.copy_path},
)


class Comparison(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.card: Card | None = None
        self.stage = Stage(context.pictures)
        self.transport = Transport(context, self.stage)
        self.stepper = Stepper(context, self.stage, self.transport.player)
        self.facts = [
            FileFacts(
                side,
                [context.actions.bind(c, partial(self._on_file, run, side)) for c, run in commands.items()],
            )
            for side, commands in enumerate(_FILE_COMMANDS)
        ]
        self.inventory = PairInventory(context, self.facts)
        context.actions.bind(Command.INVENTORY, self.inventory.open_sheet)
        self.listings = ListingPanel(context.pictures)
        self.listings.painted.connect(self.stage.painted)
        self.distance, self.dhash = label(role="heading"), label(role="muted")
        self.status, self._emblem = ElidedLabel(cut=Qt.TextElideMode.ElideRight), Emblem("check", 16)
        self.sentence = label(wrap=True)
        self.sentence.setAlignment(Qt.AlignmentFlag.AlignTop)
        self.sentence.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)
        self.sentence.setFixedHeight(2 * self.sentence.fontMetrics().lineSpacing() + 2)

        self.opinions = OpinionsBar()

        self._bind_views()
        tools = [
            action_button(context.actions[c])
            for c in (*_VIEWS.values(), Command.NEXT_DIFFERENCE, Command.ALIGNED, Command.REAL_PIXELS)
        ]
        self._confirm_all = action_button(context.actions[Command.CONFIRM_IDENTICAL])
        self._confirm_all.setProperty("role", "link")
        status = row(self._emblem, self.status, self._confirm_all, gap=GAP // 2)
        toolbar = row(row(*tools[:4], gap=2), row(*tools[4:], gap=2), gap=2 * GAP)
        header = column(
            row(self.distance, self.dhash, status, STRETCH, toolbar, gap=12), self.sentence, gap=0
        )
        layout = column(
            header, self.opinions, self.stage, row(*self.facts), self.listings, self.transport, gap=GAP // 2
        )
        layout.setContentsMargins(12, GAP, 12, GAP)
        self.setLayout(layout)

    def show_card(
        self, card: Card | None, stands: Standing = Standing.WAITING, within: bool = True, blind: bool = False
    ) -> None:
        """The pictures, and any playing, go on undisturbed if only the words have changed.

        When `blind`, what the matcher makes of the pair is not shown.
        """
        before, self.card = self.card, card
        if not (before and card and _looks(before) == _looks(card)):
            self.transport.show_card(None)
            staged = card if card and card.has_pictures else None
            self.stage.setVisible(staged is card)
            self.stage.show_card(staged)
            self.transport.show_card(staged)
            self.stepper.show_card(staged)
        if not card:
            return
        pair = card.pair
        if before != card:
            self.opinions.show_opinions(card.opinions)
            self.listings.setVisible(bool(card.listings))
            for facts in self.facts:
                facts.setVisible(not card.listings)
            if card.listings:
                self.listings.show_pair(card.listings)
            else:
                self.inventory.show_pair(pair)
        self.distance.setText("Not compared" if pair.distance is None else f"Distance {pair.distance:.1f}")
        bits = (
            "none"
            if pair.dhash_distance is None
            else f"{pair.dhash_distance}/{Measure.DHASH.limit(pair.kind)}"
        )
        self.dhash.setText(f"dHash {bits}" + ("" if within else "  ·  beyond the threshold"))
        self.sentence.setText(card.listings.sentence if card.listings else explain(pair, within))
        self.sentence.setToolTip(plain_tip(self.sentence.text()))
        self._confirm_all.setVisible(pair.identical and not stands and not blind)
        for verdict_of_matcher in self.distance, self.dhash, self.sentence:
            verdict_of_matcher.setVisible(not blind)
        self._emblem.setVisible(bool(stands))
        if stands.verdict:
            self._emblem.set(VERDICT_STYLES[stands.verdict].icon, VERDICT_STYLES[stands.verdict].color)
        self.status.setText(_status(card, stands))

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.transport.fit(self.height())

    def _bind_views(self) -> None:
        actions, stage, group = self._context.actions, self.stage, QActionGroup(self)
        for view, command in _VIEWS.items():
            group.addAction(actions.bind(command, partial(self._set_view, view)))
        saved = next(
            (view for view in View if view == self._context.settings.value("review/view")), View.SIDE_BY_SIDE
        )
        actions[_VIEWS[saved]].setChecked(True)
        stage.set_view(saved)
        actions.bind(Command.ALIGNED, self._toggle_aligned).setChecked(True)
        actions.bind(Command.REAL_PIXELS, stage.toggle_real_pixels)
        actions.bind(Command.ZOOM_IN, partial(stage.zoom_by, ZOOM_STEP))
        actions.bind(Command.ZOOM_OUT, partial(stage.zoom_by, 1 / ZOOM_STEP))
        actions.bind(Command.WIPE_LEFT, lambda: stage.move_wipe(stage.lens.wipe - WIPE_STEP))
        actions.bind(Command.WIPE_RIGHT, lambda: stage.move_wipe(stage.lens.wipe + WIPE_STEP))
        for command, direction in _PANS.items():
            actions.bind(command, partial(stage.pan, QPointF(*direction) * PAN_STEP))

    def _set_view(self, view: View) -> None:
        self._context.settings.setValue("review/view", view.value)
        self.stage.set_view(view)

    def _toggle_aligned(self) -> None:
        aligned = self._context.actions[Command.ALIGNED].isChecked()
        self.stage.set_aligned(aligned)
        self.transport.strip.set_aligned(aligned)

    def _on_file(self, run: Callable[[Context, Path], None], side: int) -> None:
        if self.card and self.card.pair.sides[side].facts.kind is not Kind.LISTING:
            run(self._context, self.card.pair.paths[side])


def _looks(card: Card) -> object:
    return card.pair.key, card.pair.paths, card.pair.alignment, card.strip, card.has_pictures


def _status(card: Card, stands: Standing) -> str:
    if not stands.verdict:
        return ""
    if stands.inferred:
        return f"Inferred {stands.verdict}: it follows from other verdicts"
    given = card.pair.label
    by = f" · {given.reviewer}, {given.time.astimezone():%d %b %Y %H:%M}" if given else ""
    return stands.verdict.capitalize() + ", in bulk" * bool(given and given.in_bulk) + by
