"""Playing a video, in a worker process that serves one side of the comparison."""

from collections.abc import Generator, Iterator
from contextlib import ExitStack, suppress
from itertools import chain
from pathlib import Path

import av
from av.container import InputContainer

from twinsight.core.media.container import main_sound, open_container
from twinsight.core.media.frames import TIME_SLACK
from twinsight.core.media.grabber import Grab
from twinsight.core.media.identity import check_unchanged
from twinsight.core.media.requests import SAMPLE_BYTES, SOUND_RATE, ImageRequest, ScreenImage
from twinsight.core.media.screen_images import for_screen
from twinsight.core.media.video import open_video
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Decoder

# Up to this far ahead, decoding on is quicker than seeking back to a keyframe.
DECODE_ON_SECONDS = 2.0
# Sound is handed over in pieces this long. Longer ones would hold up the next frame.
PIECE_SECONDS = 0.25


class Playback:
    """The open video and sound stream, kept between requests so that playing needs no seek."""

    def __init__(self) -> None:
        self._files = ExitStack()
        self._path: Path | None = None
        self._shown: Grab | None = None
        self._next: Grab | None = None
        self._sound: Generator[bytes, None, None] | None = None

    def frame(self, request: ImageRequest) -> tuple[float, ScreenImage]:
        """The frame that is on screen at the requested time, and its own time."""
        at = (request.at or 0.0) + TIME_SLACK
        if request.path != self._path:
            self._close_video()
            check_unchanged(request.path, request.fingerprint)
            self._video = self._files.enter_context(open_video(request.path, Decoder.PYAV))
            self._path = request.path
        if not self._shown or not self._shown.time <= at <= self._shown.time + DECODE_ON_SECONDS:
            self._grabs = self._video.grabber.run(at)
            self._shown, self._next = next(self._grabs, None), next(self._grabs, None)
        while self._next and self._next.time <= at:
            self._shown, self._next = self._next, next(self._grabs, None)
        if not self._shown:
            raise UnreadableError("That part of it cannot be decoded.")
        return self._shown.time, for_screen(self._shown.pixels(request.longest, False))

    def start_sound(self, path: Path, start: float, speed: float) -> bytes:
        """The first piece of sound from `start` on, at this speed and its own pitch."""
        self._sound = sound(path, start, speed)
        return self.more_sound()

    def more_sound(self) -> bytes:
        """Nothing once the sound has ended."""
        return next(self._sound, b"") if self._sound else b""

    def release(self) -> None:
        """Close the files, which Windows would not let anyone move meanwhile."""
        self._close_video()
        if self._sound:
            self._sound.close()

    def _close_video(self) -> None:
        self._path = self._shown = self._next = None
        self._files.close()


def sound(path: Path, start: float, speed: float) -> Generator[bytes, None, None]:
    """Pieces of 16-bit stereo. It is silent until the sound begins, and ends at any damage."""
    with open_container(path) as container, suppress(av.FFmpegError):
        if not (track := main_sound(container)):
            return
        piece, lead = bytearray(), None
        for time, samples in _filtered(container, track, start, speed):
            if lead is None:
                lead = round((time - start) / speed * SOUND_RATE) * SAMPLE_BYTES
            while lead > 0:
                silence = min(lead, SOUND_RATE * SAMPLE_BYTES)
                yield bytes(silence)
                lead -= silence
            piece += samples[-lead:]
            lead = min(lead + len(samples), 0)
            if len(piece) >= PIECE_SECONDS * SOUND_RATE * SAMPLE_BYTES:
                yield bytes(piece)
                piece.clear()
        if piece:
            yield bytes(piece)


def _filtered(
    container: InputContainer, track: av.AudioStream, start: float, speed: float
) -> Iterator[tuple[float, bytes]]:
    """Samples from a little before `start`, each lot with the time at which the first lot began."""
    video = container.streams.video[0]
    origin = float((video.start_time or 0) * (video.time_base or 0))
    if start > 1:
        container.seek(round((origin + start - 1) * av.time_base))
    frames = container.decode(track)
    if (first := next(frames, None)) is None:
        return
    began = (first.time or 0.0) - origin
    graph = av.filter.Graph()
    graph.link_nodes(
        graph.add_abuffer(
            format=first.format.name,
            layout=first.layout.name,
            sample_rate=first.sample_rate,
            time_base=first.time_base,
        ),
        graph.add("atempo", str(max(speed, 0.5))) if speed != 1 else graph.add("anull"),
        graph.add("aformat", f"sample_fmts=s16:channel_layouts=stereo:sample_rates={SOUND_RATE}"),
        graph.add("abuffersink"),
    ).configure()
    for frame in chain([first], frames, [None]):
        graph.push(frame)
        with suppress(av.BlockingIOError, av.EOFError):
            while True:
                yield began, graph.pull().to_ndarray().tobytes()
