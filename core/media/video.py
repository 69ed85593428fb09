"""Reading a video as it is displayed. PyAV gives its facts; either library grabs its frames."""

from collections.abc import Iterator
from contextlib import closing, contextmanager

from twinsight.core.media.frames import HELD_SECONDS, TIME_SLACK, Frame
from twinsight.core.media.grabber import Grabber
from twinsight.core.media.source import Readable, open_source
from twinsight.core.media.video_webp import WebpGrabber, is_webp
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Decoder, Facts, Kind

# A clip this short is wanted nearly whole, so PyAV has nothing to skip and OpenCV reads it straight through.
_SHORT_FRAMES = 64
_OPENCV_CODECS = ("h264", "mpeg4", "mjpeg", "vp8", "vp9")


class Video:
    """One position in one file: start a new read only when the last is done with."""

    def __init__(self, facts: Facts, grabber: Grabber) -> None:
        self.facts = facts
        self.grabber = grabber

    def frames(self, start: float = 0.0, longest: int | None = None) -> Iterator[Frame]:
        """Every frame from `start` on, in RGB."""
        for grab in self.grabber.run(start):
            if grab.time >= start - TIME_SLACK:
                yield Frame(grab.time, grab.pixels(longest, False))

    def frame_at(self, seconds: float, longest: int | None = None) -> Frame:
        """The first frame at or after that time, unless an earlier one is held on screen then."""
        before = None
        for grab in self.grabber.run(seconds, [seconds]):
            if grab.time > seconds + HELD_SECONDS and before is not None:
                break
            if grab.time >= seconds - TIME_SLACK:
                return Frame(grab.time, grab.pixels(longest, False))
            before = grab.time
        if before is None:
            raise UnreadableError("That part of it cannot be decoded.")
        return next(self.frames(before, longest))


@contextmanager
def open_video(path: Readable, decoder: Decoder = Decoder.AUTO, draft: bool = False) -> Iterator[Video]:
    """A draft is decoded on one thread and without deblocking: quicker, and as good once shrunk."""
    with open_source(path) as source:
        animation = WebpGrabber(head + source.read()) if is_webp(head := source.read(12)) else None
    if animation:
        with closing(animation):
            yield Video(animation.facts, animation)
        return
    # Here, so that a scan of photos never loads FFmpeg.
    from twinsight.core.media.container import open_container
    from twinsight.core.media.video_opencv import OpenCVGrabber
    from twinsight.core.media.video_pyav import PyAVGrabber
    from twinsight.core.media.video_stream import VideoStream

    with open_container(path) as container:
        stream = VideoStream(container)
        pyav = PyAVGrabber(stream, draft)
        tags = container.metadata
        facts = Facts(
            Kind.VIDEO,
            *pyav.display.size,
            stream.stream.codec_context.codec.canonical_name,
            stream.duration,
            stream.rate,
            has_sound=bool(container.streams.audio),
            damaged=stream.cut_short,
            camera=tags.get("com.apple.quicktime.model")
            or tags.get("com.android.model")
            or tags.get("model"),
            taken=tags.get("creation_time", "")[:19] or None,
        )
        plain = facts.format in _OPENCV_CODECS and len(container.streams.video) == 1 and not facts.damaged
        short = plain and stream.duration * stream.rate <= _SHORT_FRAMES
        # Some builds of OpenCV tone-map HDR themselves, and do not say so.
        wanted = decoder is Decoder.OPENCV or (decoder is Decoder.AUTO and short)
        opencv = wanted and not pyav.display.high_range
        with closing(OpenCVGrabber(path, pyav.display, stream.rate) if opencv else pyav) as grabber:
            yield Video(facts, grabber)
