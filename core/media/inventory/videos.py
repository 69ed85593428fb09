"""The inventory of a video, from its headers and its first frame."""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING

import av
from av.container import InputContainer
from av.stream import Disposition, Stream

from twinsight.core.media.colour import HIGH_RANGE
from twinsight.core.media.container import open_container
from twinsight.core.media.metadata import embedded
from twinsight.core.media.video_stream import main_video
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.inventory import Inventory, Item, Part, Track, TrackKind

if TYPE_CHECKING:
    from av.container.core import Chapter

_KINDS = {
    "video": TrackKind.VIDEO,
    "audio": TrackKind.SOUND,
    "subtitle": TrackKind.SUBTITLES,
    "attachment": TrackKind.ATTACHMENT,
}
_IN_SIDE_DATA = {
    "DOVI_RPU_BUFFER": Part.DOLBY_VISION,
    "SPHERICAL": Part.PROJECTION,
    "STEREO3D": Part.PROJECTION,
    "A53_CC": Part.CAPTIONS,
}
# Data tracks that only index the file: a time code, MP4's titles of chapters, and a DVD's navigation.
_INDEXES = ("dvd_nav_packet", "timed_id3", "epg", "scte_35")
# How many packets may pass before a first picture.
_LEAD_IN_PACKETS = 600


def take(path: Path) -> Inventory:
    with open_container(path, export_xmp="1") as container:
        video, chapters = main_video(container), container.chapters()
        items = [Item(Part.CHAPTER, _chapter(chapter)) for chapter in chapters]
        items += _picture_items(container, video)
        tracks = tuple(
            _track(stream) for stream in container.streams if not _is_index(stream, bool(chapters))
        )
        depth = max((each.bits for each in video.format.components), default=8) if video.format else 8
        unknown = any(stream.codec_context is None for stream in container.streams.audio)
        unread = "its sound is in an unknown codec" if unknown else None
        try:
            metadata = embedded.of_container(container.metadata)
        except UnreadableError as error:
            metadata, unread = (), str(error)
    return Inventory(tuple(items), tracks, depth, metadata, unread)


def _chapter(chapter: "Chapter") -> str:
    return f"{round(chapter['start'] * (chapter['time_base'] or 0))} {chapter['metadata'].get('title', '')}"


def _picture_items(container: InputContainer, video: av.VideoStream) -> Iterator[Item]:
    for packet in islice(container.demux(video), _LEAD_IN_PACKETS):
        with suppress(av.FFmpegError):
            for frame in packet.decode():
                if frame.color_trc in HIGH_RANGE:
                    yield Item(Part.HDR)
                if frame.format.name.startswith("yuva") or video.metadata.get("alpha_mode") == "1":
                    yield Item(Part.TRANSPARENCY)
                yield from {Item(part) for name, part in _IN_SIDE_DATA.items() if frame.side_data.get(name)}
                return


def _is_index(stream: Stream, has_chapters: bool) -> bool:
    if stream.type != "data":
        return False
    titles = has_chapters and stream.metadata.get("handler_name") in (None, "SubtitleHandler")
    return titles or "timecode" in stream.metadata or _codec(stream) in _INDEXES


def _codec(stream: Stream) -> str:
    if stream.codec_context:
        return str(stream.codec_context.codec.canonical_name)
    return str(stream.metadata.get("handler_name") or getattr(stream, "name", "") or "").strip()


def _track(stream: Stream) -> Track:
    cover = stream.disposition & Disposition.attached_pic
    kind = TrackKind.ATTACHMENT if cover else _KINDS.get(stream.type, TrackKind.DATA)
    language = "" if stream.language in (None, "und") else str(stream.language)
    return Track(stream.index, kind, _codec(stream), language, getattr(stream.codec_context, "channels", 0))
