"""Playing two videos in step."""

import time
from collections.abc import Callable
from dataclasses import replace
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QObject, Qt, QTimer, Signal
from PySide6.QtGui import QImage

from twinsight.core.media import worker_tasks
from twinsight.core.media.requests import ImageRequest, ScreenImage
from twinsight.core.model.pairs import Pair
from twinsight.core.model.timing import Timing
from twinsight.core.review.cards import Card
from twinsight.gui.decoders import Decoders, to_image
from twinsight.gui.review.speaker import Speaker

# When frames come later than this, the clock waits for them. Skipping further would make the next one
# later still, as it has more to decode.
LATE_SECONDS = 0.4


class Shown(NamedTuple):
    """One side's frame. `notice` says why it is not the one that goes with the other side's."""

    time: float
    image: QImage | None
    notice: str


class Player(QObject):
    """Both sides decode the frames for one position, and the two are shown together, so they cannot drift.

    A slow machine shows fewer positions.
    """

    frames = Signal(object)  # dict[side, Shown]
    changed = Signal()  # position, timing, or whether it plays

    def __init__(
        self, parent: QObject, decoders: tuple[Decoders, Decoders], longest: Callable[[int], int | None]
    ) -> None:
        super().__init__(parent)
        self._decoders, self._longest = decoders, longest
        self._pair: Pair | None = None
        self.timing = Timing((None, None), (1.0, 1.0), ())
        self.position = 0.0
        self.playing = False
        self.heard: int | None = 0
        self.speaker = Speaker(self)
        self._started: float | None = None  # when, by the system's clock, position 0 was
        self._request: object | None = None
        self._again = self._used = False
        self._due: tuple[float, dict[int, Shown]] | None = None
        self._timer = QTimer(self, singleShot=True, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self._present)

    def show_card(self, card: Card | None) -> None:
        self.pause()
        self.release()
        self._pair = card.pair if card else None
        if card:
            self.timing, self.position = Timing.of(card.pair), card.position
        self.changed.emit()

    def release(self) -> None:
        """Let go of the files."""
        self._request, self._again = None, False
        if self._used:
            self._used = False
            for decoder in self._decoders:
                decoder.run(worker_tasks.release)

    def toggle(self) -> None:
        if self.playing:
            self.pause()
        elif self._pair and any(self.timing.durations):
            self.playing = True
            ended = self.position >= self.timing.span()[1] - self.timing.frame / 2
            self.seek(self.timing.start() if ended else self.position)

    def pause(self) -> None:
        if self.playing:
            self.playing, self._request, self._again = False, None, False
            self._stop_clock()
            self.changed.emit()

    def seek(self, position: float) -> None:
        if not self._pair or not any(self.timing.durations):
            return
        first, last = self.timing.span()
        self.position = min(max(position, first), last)
        self._stop_clock()
        self._again = self._request is not None
        if not self._again:
            self._ask(self.position)
        self.changed.emit()

    def step(self, frames: int) -> None:
        self.pause()
        self.seek((round(self.position / self.timing.frame) + frames) * self.timing.frame)

    def nudge(self, frames: int) -> None:
        """Move B against A by some of its frames."""
        if all(self.timing.durations):
            self.timing = replace(self.timing, nudge=self.timing.nudge + frames / self.timing.rates[1])
            self.seek(self.position)

    def hear(self, side: int | None) -> None:
        self.heard = side
        self.speaker.stop()
        self.changed.emit()

    def refresh(self) -> None:
        """Fetch the frames on show again, as at another size."""
        if self._used and not self.playing:
            self.seek(self.position)

    def _stop_clock(self) -> None:
        self._started = self._due = None
        self._timer.stop()
        self.speaker.stop()

    def _ask(self, position: float) -> None:
        if not (pair := self._pair):
            return
        self._request, self._used = (request := object()), True
        shown: dict[int, Shown] = {}
        sides = {side: duration for side, duration in enumerate(self.timing.durations) if duration}

        def arrive(side: int, frame: Shown) -> None:
            shown[side] = frame
            if request is self._request and len(shown) == len(sides):
                self._arrived(position, shown)

        def decoded(side: int, notice: str, frame: tuple[float, ScreenImage]) -> None:
            arrive(side, Shown(frame[0], to_image(frame[1]), notice))

        def failed(side: int, reason: str) -> None:
            arrive(side, Shown(0.0, None, f"This file cannot be played.\n{reason}"))

        for side, duration in sides.items():
            half = 0.5 / self.timing.rates[side]
            at = self.timing.time(side, position) + half * 0.99  # The nearest frame, not the one before.
            notice = "Has not begun yet" if at < -half else "Has ended" if at > duration + half else ""
            wanted = ImageRequest.of(
                pair.sides[side], pair.paths[side], min(max(at, 0.0), duration), self._longest(side)
            )
            self._decoders[side].run(
                partial(worker_tasks.play, wanted), partial(decoded, side, notice), partial(failed, side)
            )

    def _arrived(self, position: float, shown: dict[int, Shown]) -> None:
        self._request = None
        if self._again or not self.playing:
            self.frames.emit(shown)
            if self._again:
                self._again = False
                self._ask(self.position)
            return
        now = time.monotonic()
        if self._started is None or now - self._started - position > LATE_SECONDS:
            self._started = now - position
            self.speaker.stop()
        self._due = position, shown
        self._timer.start(max(round((self._started + position - now) * 1000), 0))

    def _present(self) -> None:
        if not self._due or self._started is None:
            return
        self.position, shown = self._due
        step, last = self.timing.frame, self.timing.span()[1]
        if self.position >= last or not any(frame.image for frame in shown.values()):
            self.pause()
        else:
            now = time.monotonic() - self._started
            self._ask(min((round(max(now, self.position) / step) + 1) * step, last))
            self._keep_sound(now)
        self.frames.emit(shown)
        self.changed.emit()

    def _keep_sound(self, position: float) -> None:
        side = self.heard
        if side is not None and self._pair and self._pair.sides[side].facts.has_sound:
            at, speed = self.timing.time(side, position), self.timing.speed(side, position)
            self.speaker.follow(self._decoders[side], self._pair.paths[side], at, speed)
