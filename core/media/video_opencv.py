"""Grabbing frames with OpenCV, which decodes every frame on its way."""

import io
import os
from collections.abc import Iterator, Sequence
from math import inf

import cv2

from twinsight.core.media.display import Display
from twinsight.core.media.frames import Pixels
from twinsight.core.media.grabber import Grab
from twinsight.core.media.source import Readable, open_source
from twinsight.core.model.errors import UnreadableError

os.environ.setdefault("OPENCV_FFMPEG_LOGLEVEL", "-8")  # Damage is reported once, as the file's problem.
cv2.utils.logging.setLogLevel(cv2.utils.logging.LOG_LEVEL_SILENT)


class OpenCVGrabber:
    """Only for a file that `open_container` has let through: OpenCV would follow a playlist."""

    def __init__(self, path: Readable, display: Display, rate: float) -> None:
        self.faults = 0
        self._step = 1 / rate
        self._display = display
        self._source = open_source(path)
        self._capture = cv2.VideoCapture()
        try:
            self._rewind()
        except UnreadableError:
            self.close()
            raise

    def run(
        self, start: float, needed: Sequence[float] | None = None, hurried: bool = False, until: float = inf
    ) -> Iterator[Grab]:
        self._seek(start)
        grab = self._grabbed()
        yield grab
        while self._capture.grab():
            # A frame without a time stamp, as the last ones of MPEG streams are, is reported at 0.
            time = self._grabbed().time
            grab = Grab(time if time > grab.time else grab.time + self._step, self._pixels)
            yield grab

    def keyframe_time(self, time: float) -> float:
        return time

    def keyframe(self, time: float) -> Grab | None:
        return next(self.run(time))

    def close(self) -> None:
        self._capture.release()
        self._source.close()

    def _seek(self, time: float) -> None:
        """Grab a frame at or before `time`.

        OpenCV's seek assumes a constant rate, so check where it lands.
        """
        back = 0.05
        while time - back > 0:
            self._capture.set(cv2.CAP_PROP_POS_MSEC, (time - back) * 1000)
            if self._capture.grab() and 0 < self._grabbed().time <= time:
                return
            back = back * 3 + 0.5
        self._rewind()

    def _rewind(self) -> None:
        self._source.seek(0)
        assert isinstance(self._source, io.BufferedIOBase)
        self._capture = cv2.VideoCapture(self._source, cv2.CAP_FFMPEG, [cv2.CAP_PROP_N_THREADS, 1])  # type: ignore[call-overload]
        self._capture.set(cv2.CAP_PROP_ORIENTATION_AUTO, 0)
        if not self._capture.grab():
            raise UnreadableError("OpenCV cannot decode it. Scan it with the default decoder.")
        self._origin = self._capture.get(cv2.CAP_PROP_POS_MSEC)

    def _grabbed(self) -> Grab:
        return Grab((self._capture.get(cv2.CAP_PROP_POS_MSEC) - self._origin) / 1000, self._pixels)

    def _pixels(self, longest: int | None, grey: bool) -> Pixels:
        found, stored = self._capture.retrieve()
        if not found:
            raise UnreadableError("OpenCV cannot decode it. Scan it with the default decoder.")
        coloured = cv2.cvtColor(stored, cv2.COLOR_BGR2GRAY if grey else cv2.COLOR_BGR2RGB)
        size = self._display.stored_size(longest)
        return self._display.show(cv2.resize(coloured, size, interpolation=cv2.INTER_AREA))
