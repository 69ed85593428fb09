"""What the window runs in its decoder processes. Decoders are imported late, so that it never loads one."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import TYPE_CHECKING

from twinsight.core.media.requests import ImageRequest, ScreenImage
from twinsight.core.model.errors import UnreadableError

if TYPE_CHECKING:
    from twinsight.core.media.playback import Playback


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Unpickling a decoder's own kind of error would load that decoder into the window."""
    try:
        yield
    except UnreadableError as error:
        raise UnreadableError(str(error)) from None


@cache
def _playback() -> "Playback":
    from twinsight.core.media.playback import Playback

    return Playback()


def decode(request: ImageRequest) -> ScreenImage:
    from twinsight.core.media.screen_images import load

    with _plain_errors():
        return load(request)


def play(request: ImageRequest) -> tuple[float, ScreenImage]:
    with _plain_errors():
        return _playback().frame(request)


def start_sound(path: Path, start: float, speed: float) -> bytes:
    return _playback().start_sound(path, start, speed)


def more_sound() -> bytes:
    return _playback().more_sound()


def release() -> None:
    _playback().release()
