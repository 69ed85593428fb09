"""The one object that a scan and whoever watches it share."""

import threading
from dataclasses import dataclass, replace
from enum import StrEnum
from typing import Any


class Stage(StrEnum):
    IDLE = "Idle"
    WAITING = "Waiting for another scan"
    LISTING = "Looking for files"
    READING = "Indexing"
    COMPARING = "Comparing"
    HASHING = "Checking labelled files"


@dataclass(frozen=True, slots=True)
class Progress:
    """How far a scan is. `done`, `total` and `rate` (a second) count what its stage works on.

    `revision` rises whenever a scan has changed the library: reload what you show when it does.
    `error` says why the last scan stopped early.
    """

    stage: Stage = Stage.IDLE
    done: int = 0
    total: int = 0
    rate: float = 0.0
    revision: int = 0
    error: str | None = None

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
    """Ends a scan from wherever it is. What it saved so far stays."""


class Job:
    """Progress to poll, and the switches to pause and cancel. Any thread may use it; none waits."""

    def __init__(self) -> None:
        self.progress = Progress()
        self.cancelled = False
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

    def report(self, **changes: Any) -> None:
        """For the scan: publish new progress."""
        self.progress = replace(self.progress, **changes)

    def checkpoint(self) -> bool:
        """For the scan: wait while paused, and end if cancelled. Returns whether it waited."""
        waited = self.paused
        self._going.wait()
        if self.cancelled:
            raise Cancelled
        return waited
