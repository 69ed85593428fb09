"""Raw H.264 and HEVC, which have neither time stamps nor an index."""

from bisect import bisect_right
from collections.abc import Iterator
from contextlib import suppress

import av
from av.container import InputContainer

from twinsight.core.media.joins import Packet

FORMATS = ("h264", "hevc")


class CountedFrames:
    """Times each keyframe by counting the frames before it. Those after it are timed as they are decoded."""

    def __init__(self, container: InputContainer, stream: av.VideoStream, frame_ticks: int) -> None:
        self._container = container
        self._stamps: dict[int, int] = {}  # Of keyframes, by their place in the file.
        self.end_stamp = 0
        with suppress(av.FFmpegError):
            for packet in filter(lambda packet: packet.size, container.demux(stream)):
                if packet.is_keyframe and packet.pos is not None:
                    self._stamps[packet.pos] = self.end_stamp
                self.end_stamp += frame_ticks
        self._positions = list(self._stamps) or [0]
        self.seek(0)

    def retimed(self, packets: Iterator[Packet]) -> Iterator[Packet]:
        for packet in packets:
            packet.pts, packet.dts = self._stamps.get(-1 if packet.pos is None else packet.pos), None
            yield packet

    def seek(self, stamp: int) -> None:
        after = bisect_right(self._positions, stamp, key=lambda position: self._stamps.get(position, 0))
        self._container.seek(self._positions[max(after - 1, 0)], unsupported_byte_offset=True)
