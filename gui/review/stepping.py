"""Outlining where the two files differ, and stepping through those places."""

from functools import partial

from PySide6.QtCore import QObject

from twinsight.core.review.cards import Card
from twinsight.core.review.differences import Stop, stops
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.review.player import Player
from twinsight.gui.review.stage import Stage

# A place in a video is outlined for this long around the moment at which it was seen.
_SHOWN_SECONDS = 0.5


class Stepper(QObject):
    """After the last difference comes the whole picture, and then the first again."""

    def __init__(self, context: Context, stage: Stage, player: Player) -> None:
        super().__init__(stage)
        self._actions, self._stage, self._player = context.actions, stage, player
        self._stops: list[Stop] = []
        self._at = 0
        context.actions.bind(Command.NEXT_DIFFERENCE, partial(self._step, 1))
        context.actions.bind(Command.PREVIOUS_DIFFERENCE, partial(self._step, -1))
        context.actions.bind(Command.OUTLINES, self._outline).setChecked(True)
        player.changed.connect(self._outline)

    def show_card(self, card: Card | None) -> None:
        self._stops = stops(card.pair) if card else []
        self._at = len(self._stops)
        for command in (Command.NEXT_DIFFERENCE, Command.PREVIOUS_DIFFERENCE) if card else ():
            self._actions.enable(command, bool(self._stops))
        self._outline()

    def _step(self, by: int) -> None:
        self._at = (self._at + by) % (len(self._stops) + 1)
        stop = self._stops[self._at] if self._at < len(self._stops) else None
        self._stage.zoom_to(stop.place.a if stop and stop.place else None)
        if stop:
            self._player.pause()
            self._player.seek(stop.position)
        self._outline()

    def _outline(self) -> None:
        moves = any(self._player.timing.durations)
        now = [
            s for s in self._stops if not moves or abs(s.position - self._player.position) <= _SHOWN_SECONDS
        ]
        places = [stop.place for stop in now if stop.place and self._actions[Command.OUTLINES].isChecked()]
        count, caption = len(self._stops), ""
        if self._at < count and self._stops[self._at] in now:
            caption = f"{self._at + 1} of {count}: {self._stops[self._at].words}"
        elif count:
            key = Command.NEXT_DIFFERENCE.value.keys[0]
            caption = (
                f"{key} shows the difference" if count == 1 else f"{key} steps through {count} differences"
            )
        self._stage.outline([place.a for place in places], [place.b for place in places], caption)
