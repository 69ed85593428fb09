"""The small interface behind which PyAV and OpenCV grab frames."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple, Protocol

from twinsight.core.media.frames import Pixels


class Grab(NamedTuple):
    """A decoded frame.

    Converting costs time, so `pixels(longest, grey)` does it on request, until the next grab.
    """

    time: float
    pixels: Callable[[int | None, bool], Pixels]


class Grabber(Protocol):
    faults: int
    """How many packets could not be decoded."""

    def run(
        self, start: float, needed: Sequence[float] | None = None, hurried: bool = False, until: float = inf
    ) -> Iterator[Grab]:
        """Frames in order, from one at or before `start` to the end.

        Given `needed` times, other frames that nothing depends on may be left out, and the run may end
        with one at or after `until`. When `hurried`, it may leave out all that the needed ones do not
        depend on.
        """

    def entry(self, time: float) -> float:
        """When the frame is that a run to `time` would start from. Nothing is decoded to tell."""

    def enter(self, time: float) -> Grab | None:
        """That frame alone: the cheapest one to reach at or before `time`."""

    def close(self) -> None: ...
