"""Which of a video's packets have to be decoded on the way to some of its frames."""

from collections.abc import Iterator, Sequence
from itertools import chain, pairwise
from math import inf
from typing import Literal, NamedTuple

from twinsight.core.media.frames import HELD_SECONDS, TIME_SLACK
from twinsight.core.media.joins import Packet
from twinsight.core.media.video_stream import VideoStream

# What the decoder may pass over: nothing, a frame that no other refers to, or any B-frame.
Skip = Literal["DEFAULT", "NONREF", "BIDIR"]

# Below this rate every frame is decoded: the frames that others depend on would be too few to follow motion.
_SKIP_FROM_RATE = 20
# Encoders put at most 16 B-frames in a row, each in one or two packets. More is a jump in the time stamps.
_LONGEST_MINI_GOP = 34


class _MiniGop(NamedTuple):
    """A frame, then the B-frames that are stored after it and shown before it."""

    packets: list[Packet]
    times: list[float]


def plan_decoding(
    video: VideoStream, start: float, needed: Sequence[float], until: float, hurried: bool, interlaced: bool
) -> Iterator[tuple[Packet, Skip]]:
    """The packets for `Grabber.run`, each with what the decoder may do about it.

    Ending at `until` skips the frames that a decoder would buffer before it returns the last needed one.
    """
    p_frames_suffice = False
    moments, reached = [moment - TIME_SLACK for moment in needed], -inf
    ended, timed = _MiniGop([], [inf]), not video.stream.codec_context.has_b_frames
    for ((packets, times), soon), (_, later) in pairwise(
        pairwise(chain(_mini_gops(video, start), [ended] * 2))
    ):
        if hurried and packets[0].is_keyframe:
            p_frames_suffice = video.has_one_reference(packets[0])
        # In AVI, times follow the order of storing, and say nothing of which packet is shown when.
        timed = timed or (not video.untimed and max(len(packets), len(soon.packets), len(later.packets)) > 1)
        wanted = {min(t for t in times if t >= moment) for moment in moments if reached < moment <= times[0]}
        # A packet may hold half a frame, or have no time of its own.
        if inexact := interlaced or packets[0].pts is None:
            wanted |= {t for t in times for moment in moments if 0 <= (t - moment) * video.rate < 1.5}
        # Skipping across a wider gap would look like a frame that is held on screen.
        narrow = times[0] - reached <= 2 * HELD_SECONDS
        last, reached = timed and not inexact and times[0] >= until, times[0]
        # FFmpeg makes up a stand-in for a skipped reference, which the next B-frames would then refer to.
        horizon = (soon if len(soon.packets) > 1 else later).times[0]
        passing = p_frames_suffice and narrow and not any(reached < moment <= horizon for moment in moments)
        for index, packet in enumerate(packets):
            if video.rate < _SKIP_FROM_RATE or not timed or times[index] in wanted or (last and not index):
                yield packet, "DEFAULT"
            else:
                yield packet, "BIDIR" if passing and index and wanted.isdisjoint(times[index:]) else "NONREF"
        if last:
            return


def _mini_gops(video: VideoStream, start: float) -> Iterator[_MiniGop]:
    group = _MiniGop([], [])
    for packet in video.packets(start):
        time = video.time(packet) or 0.0
        if group.packets and (time >= group.times[0] or len(group.packets) == _LONGEST_MINI_GOP):
            yield group
            group = _MiniGop([], [])
        group.packets.append(packet)
        group.times.append(time)
    if group.packets:
        yield group
