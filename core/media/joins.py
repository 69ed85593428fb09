"""MPEG streams that were joined byte by byte, so that their time stamps start again at each join."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from contextlib import suppress
from typing import NamedTuple, TypeAlias

import av
from av.container import InputContainer

Packet: TypeAlias = "av.Packet[av.VideoStream]"

# The time is read at this many places. More find the joins of shorter recordings, and cost a seek each.
_PROBES = 32
# MPEG's clock has 33 bits, and FFmpeg may take a restart for its overflow.
_CLOCK = 1 << 33
# A transport packet: no finer position can be sought.
_GRAIN_BYTES = 188


class _Probe(NamedTuple):
    position: int
    stamp: int


class Joins:
    """Puts all the recordings of a file on the first one's clock. It is false if there is only one.

    `last_stamp` is a time on that clock near the end of the file.
    """

    def __init__(self, container: InputContainer, stream: av.VideoStream, frame_ticks: int) -> None:
        self._container, self._stream, self._size = container, stream, container.size or 0
        self._starts, self._offsets = [0], [0]
        self._origin = self.last_stamp = stream.start_time or 0
        if container.format.name not in ("mpegts", "mpeg"):
            return
        before = None
        for probe in filter(None, map(self._probe, range(0, self._size, self._size // _PROBES + 1))):
            while before and probe.stamp < before.stamp and probe.position > before.position:
                last, before = self._join_between(before, probe)
                self._starts.append(before.position)
                self._offsets.append(self._offsets[-1] + last.stamp + frame_ticks - before.stamp)
            before, self.last_stamp = probe, probe.stamp + self._offsets[-1]
        container.seek(0, unsupported_byte_offset=True)

    def __bool__(self) -> bool:
        return len(self._starts) > 1

    def retimed(self, packets: Iterator[Packet]) -> Iterator[Packet]:
        offset = 0
        for packet in packets:
            offset = offset if packet.pos is None else self._offset(packet.pos)
            if packet.pts is not None:
                packet.pts = self._unwrapped(packet.pts) + offset
            if packet.dts is not None:
                packet.dts = self._unwrapped(packet.dts) + offset
            yield packet

    def seek(self, stamp: int) -> None:
        """Go to about the packet with this time, or to the last one."""

        def reached(position: int) -> bool:
            probe = self._probe(position)
            return probe is None or probe.stamp + self._offset(probe.position) >= stamp

        positions = range(0, self._size, _GRAIN_BYTES)
        found = positions[max(bisect_left(positions, True, key=reached) - 1, 0)]
        self._container.seek(found, unsupported_byte_offset=True)

    def _join_between(self, before: _Probe, after: _Probe) -> tuple[_Probe, _Probe]:
        """The last packet of one recording, and the first of the next."""
        low, high = before.position, after.position
        while high - low > _GRAIN_BYTES:
            probe = self._probe(middle := (low + high) // 2) or after
            if probe.stamp >= before.stamp:
                low, before = middle, probe
            else:
                high, after = middle, probe
        return before, after

    def _probe(self, position: int) -> _Probe | None:
        with suppress(av.FFmpegError, IndexError):
            self._container.seek(position, unsupported_byte_offset=True)
            for packet in self._container.demux(self._stream):
                if packet.pos is not None and packet.dts is not None:
                    return _Probe(packet.pos, self._unwrapped(packet.dts))
        return None

    def _offset(self, position: int) -> int:
        return self._offsets[bisect_right(self._starts, position) - 1]

    def _unwrapped(self, stamp: int) -> int:
        return (stamp - self._origin + _CLOCK // 2) % _CLOCK - _CLOCK // 2 + self._origin
