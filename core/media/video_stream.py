"""A video's packets: where its keyframes are, and how long it really is."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain

import av
from av.container import InputContainer
from av.stream import Discard, Disposition

from twinsight.core.media import elementary
from twinsight.core.media.elementary import CountedFrames
from twinsight.core.media.joins import Joins, Packet
from twinsight.core.model.errors import UnreadableError

# Twice an 8K frame.
MAX_FRAME_PIXELS = 70_000_000
# These state their length, so falling short of it by more than a second and 2% is damage. Others guess it.
_STATE_THEIR_LENGTH = ("mov", "matroska", "avi", "flv", "asf")
# H.264's picture parameter set, after a start code or a length, and how it begins for one reference.
_PICTURE_PARAMETERS = re.compile(rb"\x00\x00(?:\x01|\x00[\x02-\x7f])[\x28\x48\x68](.)", re.DOTALL)
_ONE_REFERENCE = b"\xce\xcf\xee\xef"


def main_video(container: InputContainer) -> av.VideoStream:
    moving = [s for s in container.streams.video if not s.disposition & Disposition.attached_pic]
    if not moving:
        raise UnreadableError("It has sound, but no moving picture.")
    return max(moving, key=lambda s: (bool(s.disposition & Disposition.default), s.frames > 1))


class VideoStream:
    """Times are seconds from the first frame."""

    def __init__(self, container: InputContainer) -> None:
        self.container, self.stream = container, main_video(container)
        if self.stream.codec_context is None or not self.stream.time_base:
            raise UnreadableError("Its video is in a codec that is not supported.")
        if self.stream.width * self.stream.height > MAX_FRAME_PIXELS:
            raise UnreadableError(f"Its frames are over the limit of {MAX_FRAME_PIXELS // 10**6} megapixels.")
        self.rate = float(self.stream.guessed_rate or self.stream.average_rate or 25)
        self._tick = float(self.stream.time_base)
        # These two kinds of stream have no clock that FFmpeg can seek by.
        clock = CountedFrames if container.format.name in elementary.FORMATS else Joins
        self._clock = clock(container, self.stream, round(1 / self.rate / self._tick))
        opening = next(self._demux(), None)
        first = _stamp(opening) if opening else None
        # x264 writes its settings ahead of the first frame. So does x265, whose B-frames cannot be skipped.
        h264 = self.stream.codec_context.name == "h264"
        self._states_one_reference = h264 and opening is not None and b" ref=1 " in _head(opening)
        self.untimed = container.format.name in ("avi", "asf", *elementary.FORMATS)
        self._origin = self.stream.start_time if self.stream.start_time is not None else first or 0
        self.duration, self.cut_short = self._measure()
        for other in container.streams:
            if other is not self.stream:
                other.discard = Discard.all

    def has_one_reference(self, keyframe: Packet) -> bool:
        """Whether each P-frame from here on refers only to the one before it, as with x264's quick presets.

        A video that was joined without encoding brings other parameters with its later keyframes.
        """
        self._states_one_reference &= not keyframe.has_sidedata("new_extradata")
        own = _PICTURE_PARAMETERS.search(_head(keyframe))
        return self._states_one_reference and (own is None or own[1] in _ONE_REFERENCE)

    def seconds(self, stamp: int) -> float:
        return (stamp - self._origin) * self._tick

    def time(self, packet: Packet) -> float | None:
        stamp = _stamp(packet)
        return None if stamp is None else self.seconds(stamp)

    def packets(self, time: float) -> Iterator[Packet]:
        """From a keyframe at or before `time`. Broadcast formats seek loosely, so step back until one is."""
        back = 0.0
        while time - back > 0 and self._seek(time - back):
            packets = self._demux()
            key = next((packet for packet in packets if packet.is_keyframe), None)
            if key is not None and (self.time(key) or 0) <= time:
                return chain([key], packets)
            back = back * 3 + 0.5
        self._rewind()
        return self._demux()

    def _seek(self, time: float) -> bool:
        try:
            stamp = self._origin + round(time / self._tick)
            if self._clock:
                self._clock.seek(stamp)
            else:
                self.container.seek(stamp, stream=self.stream)
        except (av.FFmpegError, OverflowError):
            return False
        return True

    def _rewind(self) -> None:
        # A stream's first packets are decoded before its first frame is shown, so aim earlier first.
        if not self._seek(-1.0):
            self._seek(0.0)

    def _demux(self) -> Iterator[Packet]:
        """What is there, up to any damage."""
        with suppress(av.FFmpegError, IndexError):
            packets = (packet for packet in self.container.demux(self.stream) if packet.size)
            yield from self._clock.retimed(packets) if self._clock else packets

    def _measure(self) -> tuple[float, bool]:
        """The end of the last packet, since headers can be missing, absurd or written before a download
        broke off.
        """
        if isinstance(self._clock, CountedFrames):
            return max(self.seconds(self._clock.end_stamp), 1 / self.rate), False
        stated = (self.container.duration or 0) / av.time_base
        own = (self.stream.duration or 0) * self._tick
        end = 1 / self.rate
        near_end = (
            self.seconds(self._clock.last_stamp) if self._clock else min(own or stated, stated or own) - 0.1
        )
        for packet in self.packets(near_end):
            end = max(end, (self.time(packet) or 0) + ((packet.duration or 0) * self._tick or 1 / self.rate))
        if not self.container.format.name.startswith(_STATE_THEIR_LENGTH):
            return end, False
        if self.container.format.name.startswith("mov"):
            stated = own
        # What is stated may be the length of sound or subtitles that outlast the picture.
        return end, stated * 0.98 - 1 > end and stated * 0.98 - 1 > self._end_of_other_tracks()

    def _end_of_other_tracks(self) -> float:
        """From the start, since a subtitle that begins there may be the last to end."""
        end, others = 0.0, [other for other in self.container.streams if other is not self.stream]
        if others:
            self._rewind()
            with suppress(av.FFmpegError, IndexError):
                for packet in self.container.demux(others):
                    end = max(end, float(((packet.pts or 0) + (packet.duration or 0)) * packet.time_base))
        return end


def _head(packet: Packet) -> bytes:
    return bytes(memoryview(packet)[:1024])


def _stamp(packet: Packet) -> int | None:
    return packet.pts if packet.pts is not None else packet.dts
