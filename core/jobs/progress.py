"""Progress, pause and cancel: the one object that long work shares with whoever watches it."""

import threading
import time
from collections import deque
from dataclasses import dataclass, replace
from enum import StrEnum

# The rate is taken over this many marks. More steady the time left, and follow a change of pace later.
_MARKS = 40
_MARK_SECONDS = 0.5


class Stage(StrEnum):
    IDLE = "Idle"
    WAITING = "Waiting for another scan"
    DOWNLOADING = "Downloading"
    LISTING = "Looking for files"
    READING = "Indexing"
    COMPARING = "Comparing"
    HASHING = "Checking labelled files"
    PLANNING = "Looking at the groups"
    EXAMINING = "Comparing spares with their keepers"
    MOVING = "Checking every byte, and moving"
    MERGING = "Moving"
    RESTORING = "Restoring"


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a job is. `done`, `total` and `rate` (a second) count what its stage works on."""

    stage: Stage = Stage.IDLE
    done: int = 0
    total: int = 0
    rate: float = 0.0

    @property
    def seconds_left(self) -> float | None:
        return (self.total - self.done) / self.rate if self.rate and self.total else None

    def describe(self) -> str:
        """For example "Indexing 1,204 of 5,310"."""
        if self.total:
            return f"{self.stage} {self.done:,} of {self.total:,}"
        return f"{self.stage}: {self.done:,}" if self.done else self.stage.value

    def describe_pace(self) -> str:
        """For example "41 a second, 2 min left"."""
        if (left := self.seconds_left) is None:
            return ""
        rate = f"{self.rate:,.0f} a second" if self.rate >= 2 else f"{self.rate * 60:.0f} a minute"
        hours, minutes = divmod(round(left / 60), 60)
        time = f"{hours} h {minutes} min" if hours else f"{minutes} min" if left >= 90 else f"{left:.0f} s"
        return f"{rate}, {time} left"


class Cancelled(Exception):
    """Ends a job from wherever it is. What it saved so far stays."""


class Job:
    """Progress to poll, and the switches to pause and cancel. Any thread may use it; none waits.

    `revision` rises whenever the job has changed the library: reload what you show when it does.
    """

    def __init__(self) -> None:
        self.progress = Progress()
        self.revision = 0
        self.cancelled = False
        self._marks = deque([(time.monotonic(), 0)], _MARKS)
        self._going = threading.Event()
        self._going.set()

    @property
    def paused(self) -> bool:
        return not self._going.is_set()

    def pause(self) -> None:
        self._going.clear()

    def resume(self) -> None:
        self._going.set()

    def cancel(self) -> None:
        self.cancelled = True
        self._going.set()

    # The rest is for the thread that does the work.

    def reset(self) -> None:
        """A cancel or pause holds for one scan."""
        self.cancelled = False
        self._going.set()

    def begin(self, stage: Stage, total: int = 0) -> None:
        self._marks = deque([(time.monotonic(), 0)], _MARKS)
        self.progress = replace(self.progress, stage=stage, done=0, total=total, rate=0.0)

    def advance(self, done: int, total: int | None = None) -> None:
        """Publish how far the stage is, then pass a checkpoint."""
        now, rate = time.monotonic(), self.progress.rate
        if now - self._marks[-1][0] >= _MARK_SECONDS:
            self._marks.append((now, done))
            rate = (done - self._marks[0][1]) / (now - self._marks[0][0])
        if (done, rate) != (self.progress.done, self.progress.rate):
            self.progress = replace(self.progress, done=done, total=total or self.progress.total, rate=rate)
        self.checkpoint()

    def checkpoint(self) -> None:
        """Wait while paused, and end if cancelled."""
        if self.paused:
            self._going.wait()
            self._marks = deque([(time.monotonic(), self.progress.done)], _MARKS)
        if self.cancelled:
            raise Cancelled

    def wait_for_turn(self) -> None:
        """Call it over and over while another scan holds the library."""
        self.begin(Stage.WAITING)
        self.checkpoint()

    def note_change(self) -> None:
        self.revision += 1
