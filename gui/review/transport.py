"""What is under two videos: the controls that play them, their timelines and their film strips."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import Qt, QTimer
from PySide6.QtGui import QHideEvent
from PySide6.QtWidgets import QWidget

from twinsight.core.review.cards import Card
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.icons import icon
from twinsight.gui.review.player import Player, Shown
from twinsight.gui.review.stage import Stage
from twinsight.gui.review.strip import CAPTION_HEIGHT, Strip
from twinsight.gui.review.timeline import Timeline
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import action_button, column, label, row

# The players' processes start once a video has been on show this long, so as not to delay its pictures.
WARM_UP_MS = 1200
# The film strips' share of the height. More would take it from the large pictures.
STRIP_SHARE = 0.14
_HEARD = {0: "A", 1: "B", None: "Off"}


class Transport(QWidget):
    def __init__(self, context: Context, stage: Stage) -> None:
        super().__init__()
        self._context, self._stage = context, stage
        self._card: Card | None = None
        self._state: tuple[bool, int | None] | None = None
        self.player = player = Player(self, context.pictures.playback_decoders, stage.longest)
        player.heard = next((k for k, v in _HEARD.items() if v == context.settings.value("review/sound")), 0)
        self.timeline, self.strip = Timeline(), Strip(context.pictures)
        self._commands: dict[Command, Callable[[], object]] = {
            Command.STEP_BACK: partial(player.step, -1),
            Command.PLAY: player.toggle,
            Command.STEP_FORWARD: partial(player.step, 1),
            Command.NUDGE_BACK: partial(player.nudge, -1),
            Command.NUDGE_FORWARD: partial(player.nudge, 1),
            Command.SOUND: self._next_sound,
            Command.JUMP_BACK: partial(self._jump, -1),
            Command.JUMP_FORWARD: partial(self._jump, 1),
            Command.STRIPS: self._toggle_strips,
        }
        for command, run in self._commands.items():
            context.actions.bind(command, run)
        context.actions[Command.STRIPS].setChecked(bool(context.settings.value("review/strips", True, bool)))
        back, play, forward, earlier, later, self._sound = (
            action_button(context.actions[command]) for command in list(self._commands)[:6]
        )
        self._sound.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        self._sound.setFixedWidth(58)
        self._nudge = label(role="small")
        self._nudge.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._nudge.setFixedWidth(48)
        controls = (
            row(back, play, forward, gap=0),
            self.timeline,
            row(earlier, self._nudge, later, self._sound, gap=0),
        )
        self.setLayout(column(row(*controls), self.strip, gap=GAP // 2))

        self._warm_up = QTimer(self, singleShot=True, interval=WARM_UP_MS)
        for decoder in context.pictures.playback_decoders:
            self._warm_up.timeout.connect(decoder.start)
        player.frames.connect(self._show_frames)
        player.changed.connect(self._follow)
        self.timeline.scrubbed.connect(player.seek)
        self.strip.chosen.connect(player.seek)
        stage.resolution_changed.connect(player.refresh)
        context.closing.connect(lambda: player.show_card(None))

    def show_card(self, card: Card | None) -> None:
        self._card = card
        self.player.show_card(card)
        self.strip.show_card(card)
        if card:
            moves = any(self.player.timing.durations)
            for command in self._commands:
                self._context.actions.enable(command, moves)
            for command in Command.NUDGE_BACK, Command.NUDGE_FORWARD:
                self._context.actions.enable(command, all(self.player.timing.durations))
            self.strip.setVisible(bool(card.strip) and self._context.actions[Command.STRIPS].isChecked())
            self.setVisible(moves)
            if moves and not self._warm_up.isActive():
                self._warm_up.start()

    def fit(self, height: int) -> None:
        self.strip.setFixedHeight(round(height * STRIP_SHARE) + CAPTION_HEIGHT)

    def hideEvent(self, event: QHideEvent) -> None:
        self.player.pause()
        self.player.release()

    def _show_frames(self, shown: dict[int, Shown]) -> None:
        for side, frame in shown.items():
            self._stage.show_frame(side, frame.image, frame.notice)

    def _follow(self) -> None:
        player, actions = self.player, self._context.actions
        self.timeline.show_position(player.timing, player.position)
        self.strip.set_position(player.position)
        self._nudge.setText(f"{player.timing.nudge:+.2f} s" if abs(player.timing.nudge) > 1e-6 else "Offset")
        if (state := (player.playing, player.heard)) != self._state:
            self._state = state
            actions[Command.PLAY].setIcon(icon("pause" if player.playing else "play"))
            actions[Command.SOUND].setIcon(icon("mute" if player.heard is None else "sound"))
            actions[Command.SOUND].setIconText(_HEARD[player.heard])

    def _next_sound(self) -> None:
        sides = list(_HEARD)
        self.player.hear(sides[(sides.index(self.player.heard) + 1) % len(sides)])
        self._context.settings.setValue("review/sound", _HEARD[self.player.heard])

    def _jump(self, direction: int) -> None:
        player = self.player
        times = [frame.times[0] for frame in self._card.strip] if self._card else []
        ahead = [
            t
            for t in (*times, *player.timing.span())
            if (t - player.position) * direction > player.timing.frame
        ]
        if ahead:
            player.seek(min(ahead, key=lambda t: t * direction))

    def _toggle_strips(self) -> None:
        wanted = self._context.actions[Command.STRIPS].isChecked()
        self._context.settings.setValue("review/strips", wanted)
        self.strip.setVisible(wanted and bool(self._card and self._card.strip))
