"""Grabbing the frames of an animated WebP with Pillow, since FFmpeg cannot decode one."""

import io
from collections.abc import Iterator, Sequence
from functools import partial
from itertools import accumulate
from math import inf

import cv2
import numpy as np
from PIL import Image

from twinsight.core.media.colour import eight_bit
from twinsight.core.media.frames import BROKEN, Pixels, check_size, fit
from twinsight.core.media.grabber import Grab
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Facts, Kind

FORMAT = "webp"
# Browsers show a frame that asks for 10 ms or less for 100.
_TOO_SHORT_MS, _USUAL_MS = 10, 100


def is_webp(head: bytes) -> bool:
    return head.startswith(b"RIFF") and head[8:12] == b"WEBP"


class WebpGrabber:
    """Each frame is drawn over the one before, so every run starts from the first."""

    def __init__(self, data: bytes) -> None:
        try:
            self._image = Image.open(io.BytesIO(data), formats=["WEBP"])
        except BROKEN as error:
            raise UnreadableError("The animation is damaged.") from error
        check_size(*self._image.size)
        *self._times, duration = accumulate(_durations(data), initial=0.0)
        if not self._times:
            raise UnreadableError("The picture is damaged.")
        self.facts = Facts(Kind.VIDEO, *self._image.size, FORMAT, duration, len(self._times) / duration)
        self.faults = 0

    def run(
        self, start: float, needed: Sequence[float] | None = None, hurried: bool = False, until: float = inf
    ) -> Iterator[Grab]:
        for number, time in enumerate(self._times):
            yield Grab(time, partial(self._pixels, number))

    def keyframe_time(self, time: float) -> float:
        return 0.0

    def keyframe(self, time: float) -> Grab | None:
        return next(self.run(0.0))

    def close(self) -> None:
        self._image.close()

    def _pixels(self, number: int, longest: int | None, grey: bool) -> Pixels:
        try:
            self._image.seek(number)
            pixels = np.asarray(eight_bit(self._image).convert("L" if grey else "RGB"))
        except BROKEN as error:
            raise UnreadableError("The animation is damaged.") from error
        return cv2.resize(pixels, fit(*self._image.size, longest), interpolation=cv2.INTER_AREA)


def _durations(data: bytes) -> Iterator[float]:
    """From the frames' headers. Pillow tells a frame's only once it has decoded it."""
    start = 12
    while start + 8 <= len(data):
        if data[start : start + 4] == b"ANMF":
            milliseconds = int.from_bytes(data[start + 20 : start + 23], "little")
            yield (milliseconds if milliseconds > _TOO_SHORT_MS else _USUAL_MS) / 1000
        size = int.from_bytes(data[start + 4 : start + 8], "little")
        start += 8 + size + size % 2
