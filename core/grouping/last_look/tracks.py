"""Looking for each track of a spare in its keeper: sound by how it sounds, and the rest by what it says."""

import re
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

import av
import xxhash
from av.stream import Discard

from twinsight.core.grouping.last_look import sound
from twinsight.core.grouping.last_look.sound import Listener, Recording
from twinsight.core.media import video_webp
from twinsight.core.media.container import open_container
from twinsight.core.media.inventory import videos
from twinsight.core.media.video_stream import main_video
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Content
from twinsight.core.model.inventory import Track, TrackKind

_NOT_WORDS = re.compile(rb"[\s\\]+")


@dataclass(frozen=True, slots=True)
class _Tracks:
    """All but the main picture. A track that is not sound is known by a digest of its content."""

    sounds: dict[Track, Recording]
    digests: dict[Track, str]


def own_tracks(spare: Content, keeper: Content, alignment: Alignment) -> list[str]:
    own = _read(spare)
    if not (own.sounds or own.digests):
        return []
    kept = _read(keeper)
    found = [track.words for track, digest in own.digests.items() if digest not in kept.digests.values()]
    for track, recording in own.sounds.items():
        found += sound.own_sound(track, recording, kept.sounds, alignment.segments)
    return list(dict.fromkeys(found))


def _read(file: Content) -> _Tracks:
    if file.facts.format == video_webp.FORMAT:
        return _Tracks({}, {})
    tracks = {track.index_in_file: track for track in videos.take(file.path).tracks}
    with open_container(file.path) as container:
        video = main_video(container)
        video.discard = Discard.all
        del tracks[video.index]
        origin = float((video.start_time or 0) * (video.time_base or 0))
        listeners = {
            index: Listener(origin) for index, track in tracks.items() if track.kind is TrackKind.SOUND
        }
        hashers = {index: xxhash.xxh3_128() for index in tracks.keys() - listeners.keys()}
        for index, hasher in hashers.items():
            hasher.update(getattr(container.streams[index], "data", None) or b"")
        with suppress(IndexError):  # A broadcast may start a track that its header did not list.
            for packet in container.demux([container.streams[index] for index in tracks]) if tracks else ():
                if listener := listeners.get(packet.stream.index):
                    listener.hear(packet)
                elif packet.size:
                    hashers[packet.stream.index].update(_content(packet))
    empty = xxhash.xxh3_128_hexdigest(b"")
    return _Tracks(
        {tracks[index]: listener.recording() for index, listener in listeners.items()},
        {
            tracks[index]: hasher.hexdigest()
            for index, hasher in hashers.items()
            if hasher.hexdigest() != empty
        },
    )


def _content(packet: "av.Packet[Any]") -> bytes:
    """A subtitle's words stay the same when it is converted for another container."""
    if packet.stream.type == "subtitle" and packet.stream.codec_context:
        with suppress(av.FFmpegError, AttributeError):
            return _NOT_WORDS.sub(b"", b"".join(line.dialogue for line in packet.decode()))
    return bytes(packet)
