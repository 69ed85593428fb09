"""Grabbing frames with PyAV, which can stop at a keyframe and skip what nothing depends on."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import chain, islice
from math import inf

import av
import cv2
import numpy as np
from av.video.reformatter import Colorspace, VideoReformatter
from PIL import Image

from twinsight.core.media.colour import eight_bit
from twinsight.core.media.display import Display
from twinsight.core.media.frames import TIME_SLACK, Pixels
from twinsight.core.media.grabber import Grab
from twinsight.core.media.joins import Packet
from twinsight.core.media.skipping import Skip, plan_decoding
from twinsight.core.media.video_stream import VideoStream
from twinsight.core.model.errors import UnreadableError

# How many packets may pass before a first picture, as in a recording that starts between keyframes.
_LEAD_IN_PACKETS = 600
# Keyframes to go back by for a whole picture. Past that, the video is damaged there.
_MOST_STEPS_BACK = 3
# The colour matrices of ITU-T H.273 that FFmpeg's scaler knows. It is told that any other is BT.2020's, which
# keeps the brightness exact, and the colours of ICtCp and of constant luminance close.
_KNOWN_MATRICES = (0, 1, 2, 4, 5, 6, 7, 9)
_YCGCO, _YCGCO_TO_RGB = 8, np.array([[1, -1, 1, 0], [1, 1, 0, -128], [1, -1, -1, 256]], np.float32)
_FULL_RANGE = 2  # AVCOL_RANGE_JPEG
_PLAIN_LUMA = ("yuv420p", "yuvj420p", "yuv422p", "yuvj422p", "nv12")
_DRAIN: tuple[None, Skip] = None, "DEFAULT"


class PyAVGrabber:
    def __init__(self, video: VideoStream, draft: bool) -> None:
        self.faults = 0
        self._video = video
        self._codec = video.stream.codec_context
        self._scalers: dict[tuple[int | None, bool], VideoReformatter] = {}
        if draft:
            self._codec.thread_count = 1
            self._codec.options = {"skip_loop_filter": "all"}
        self._first = self._keyframe(video.packets(0.0))
        if self._first is None:
            raise UnreadableError("None of its frames can be decoded: it is damaged or encrypted.")
        self.faults = 0
        self._interlaced = self._first.interlaced_frame
        self._transparent = self._first.format.has_palette or any(
            c.is_alpha for c in self._first.format.components
        )
        self.display = Display.of(self._first, float(video.stream.sample_aspect_ratio or 1))

    def run(
        self, start: float, needed: Sequence[float] | None = None, hurried: bool = False, until: float = inf
    ) -> Iterator[Grab]:
        # With intra refresh, a picture builds up over the frames after a keyframe, so go back until one has.
        entry, first = start, next(grabs := self._run(start, needed, hurried, until), None)
        for _ in range(_MOST_STEPS_BACK):
            if entry <= 0 or (first and first.time <= start + TIME_SLACK):
                break
            entry = self.keyframe_time(entry) - 2 * TIME_SLACK
            first = next(grabs := self._run(entry, needed, hurried, until), None)
        yield from chain([first] if first else [], grabs)

    def _run(
        self, start: float, needed: Sequence[float] | None, hurried: bool, until: float
    ) -> Iterator[Grab]:
        steps = (
            _every(self._video.packets(start))
            if needed is None
            else plan_decoding(self._video, start, needed, until, hurried, self._interlaced)
        )
        time = -1 / self._video.rate
        for frame in self._decode(steps):
            stamp = frame.best_effort_timestamp
            time = time + 1 / self._video.rate if stamp is None else self._video.seconds(stamp)
            yield Grab(time, partial(self._pixels, frame), frame.key_frame, frame.is_corrupt)

    def keyframe_time(self, time: float) -> float:
        return max(next(map(self._video.time, self._video.packets(time)), None) or 0.0, 0.0)

    def keyframe(self, time: float) -> Grab | None:
        entry = self.keyframe_time(time)
        frame = self._keyframe(self._video.packets(time)) if entry else self._first
        if frame is None:
            return None
        stamp = None if frame.key_frame or not entry else frame.best_effort_timestamp
        return Grab(entry if stamp is None else self._video.seconds(stamp), partial(self._pixels, frame))

    def close(self) -> None:
        pass

    def _keyframe(self, packets: Iterator[Packet]) -> av.VideoFrame | None:
        """One packet is nearly always a whole picture, and draining the decoder spares the ones after it."""
        first = list(islice(packets, 1))
        frame = next(self._decode(_every(first)), None)
        if frame is None or frame.interlaced_frame:
            frame = next(self._decode(_every(chain(first, islice(packets, _LEAD_IN_PACKETS)))), None)
        return frame

    def _decode(self, steps: Iterable[tuple[Packet, Skip]]) -> Iterator[av.VideoFrame]:
        self._codec.flush_buffers()
        for packet, skip in chain(steps, [_DRAIN]):
            self._codec.skip_frame = skip
            try:
                yield from self._codec.decode(packet)
            except av.FFmpegError:
                self.faults += 1

    def _pixels(self, frame: av.VideoFrame, longest: int | None, grey: bool) -> Pixels:
        width, height = self.display.stored_size(longest)
        scaler = self._scalers.setdefault((longest, grey), VideoReformatter())
        if grey and frame.format.name in _PLAIN_LUMA and not frame.interlaced_frame:
            frame = _halved_luma(frame, width, height)
        matrix = None if frame.colorspace in _KNOWN_MATRICES else Colorspace.BT2020
        scale = partial(
            scaler.reformat,
            frame,
            width,
            height,
            src_colorspace=matrix,
            dst_colorspace=matrix,
            interpolation="AREA",
            src_color_range=frame.color_range,
            dst_color_range=_FULL_RANGE,
            threads=1,
        )
        if self._transparent:
            flat = eight_bit(Image.fromarray(scale(format="rgba").to_ndarray()))
            pixels: Pixels = np.asarray(flat.convert("L") if grey else flat)
        elif frame.colorspace == _YCGCO and not grey:
            planes = scale(format="yuv444p").to_ndarray()
            pixels = cv2.transform(cv2.merge(list(planes)), _YCGCO_TO_RGB)
        else:
            pixels = scale(format="gray" if grey else "rgb24").to_ndarray()
        if frame.interlaced_frame and height > frame.height / 2:
            pixels = cv2.GaussianBlur(pixels, (1, 3), 0)  # Blends the two fields, which would show as combs.
        return self.display.show(pixels)


def _halved_luma(frame: av.VideoFrame, width: int, height: int) -> av.VideoFrame:
    """Down to twice that size at least. OpenCV halves several times as fast as FFmpeg's scaler shrinks."""
    rows = np.frombuffer(memoryview(frame.planes[0]), np.uint8).reshape(frame.height, -1)
    luma: Pixels = rows[:, : frame.width]
    while all(
        side % 2 == 0 and side >= 4 * wanted for side, wanted in zip(luma.shape, (height, width), strict=True)
    ):
        luma = cv2.resize(luma, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    if len(luma) == frame.height:
        return frame
    if frame.color_range != _FULL_RANGE:
        luma = cv2.addWeighted(luma, 255 / 219, luma, 0, -16 * 255 / 219)
    halved = av.VideoFrame.from_numpy_buffer(luma, "gray")
    halved.color_range = _FULL_RANGE
    return halved


def _every(packets: Iterable[Packet]) -> Iterator[tuple[Packet, Skip]]:
    return ((packet, "DEFAULT") for packet in packets)
