"""The small interface behind which PyAV and OpenCV grab frames."""

from collections.abc import Callable, Iterator, Sequence
from math import inf
from typing import NamedTuple, Protocol

from twinsight.core.media.frames import Pixels


class Grab(NamedTuple):
    """A decoded frame.

    Converting costs time, so `pixels(longest, grey)` does it on request, until the next grab. Only PyAV
    tells a keyframe, and a frame in which the decoder `concealed` errors.
    """

    time: float
    pixels: Callable[[int | None, bool], Pixels]
    keyframe: bool = False
    concealed: bool = False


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

    def keyframe_time(self, time: float) -> float:
        """The time of the keyframe from which `time` would be decoded. It decodes nothing."""

    def keyframe(self, time: float) -> Grab | None:
        """Decode only that keyframe."""

    def close(self) -> None: ...
