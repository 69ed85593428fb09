"""Writing a file again, as it is displayed, in a format that every training library reads."""

from fractions import Fraction
from pathlib import Path

from PIL import Image

from twinsight.core.media.photo import read_photo
from twinsight.core.media.video import open_video

# x264's constant rate factor at which an encoding looks like its source.
_TRANSPARENT = "16"
_TICK = Fraction(1, 1000)


def to_png(source: Path, target: Path) -> None:
    """Lossless, so that a copy detector sees no marks of compression that the file did not have."""
    Image.fromarray(read_photo(source).pixels).save(target, "PNG", compress_level=1)


def to_mp4(source: Path, target: Path) -> None:
    """H.264 with the frames' own times, and no sound."""
    import av

    with open_video(source) as video, target.open("wb") as file, av.open(file, "w", "mp4") as container:
        rate = Fraction(video.facts.frame_rate or 25).limit_denominator(1001)
        stream = container.add_stream("libx264", rate, {"preset": "veryfast", "crf": _TRANSPARENT})
        stream.width, stream.height = video.facts.width, video.facts.height
        stream.pix_fmt = "yuv444p" if stream.width % 2 or stream.height % 2 else "yuv420p"
        stream.codec_context.time_base, last = _TICK, -1
        for time, pixels in video.frames():
            frame = av.VideoFrame.from_ndarray(pixels, "rgb24")
            frame.pts = last = max(round(time / _TICK), last + 1)
            container.mux(stream.encode(frame))
        container.mux(stream.encode(None))
