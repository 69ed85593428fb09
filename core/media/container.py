"""FFmpeg's view of a file, kept to the demuxers of real media."""

from collections.abc import Iterator
from contextlib import contextmanager

import av
from av.container import InputContainer
from av.stream import Disposition

from twinsight.core.media.source import Readable, open_source
from twinsight.core.model.errors import UnreadableError

# Playlists and scripts are absent, and no protocol is allowed, so a file cannot name another to open.
_DEMUXERS = "apng,asf,avi,dv,flv,gif,h264,hevc,m4v,matroska,mov,mpeg,mpegts,mpegvideo,mxf,ogg,rm"
GUARDS = {"format_whitelist": _DEMUXERS, "protocol_whitelist": "none"}


@contextmanager
def open_container(path: Readable, **options: str) -> Iterator[InputContainer]:
    with open_source(path) as source:
        try:
            container = av.open(source, "r", container_options=options | GUARDS, metadata_errors="replace")
        except (av.FFmpegError, OSError) as error:
            source.seek(0)
            raise UnreadableError(_diagnose(source.read(512))) from error
        with container:
            yield container


def main_sound(container: InputContainer) -> av.AudioStream | None:
    """The track that a player starts with."""
    return max(container.streams.audio, key=lambda s: bool(s.disposition & Disposition.default), default=None)


def _diagnose(head: bytes) -> str:
    if head[4:8] == b"ftyp":
        return "The video's index is missing or damaged, as after an unfinished recording or download."
    if head.lstrip().startswith((b"#EXTM3U", b"ffconcat")):
        return "It is a playlist, not a video."
    if b"\0" not in head:
        return "It holds text, such as a saved web page, and no photo or video."
    return "It is damaged, or not a photo or video in a known format."
