"""What the window asks of its worker processes. The window imports this, so it loads no decoder itself."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Self

from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Content, Kind

if TYPE_CHECKING:
    from twinsight.core.media.playback import Reel

SOUND_RATE = 48_000
SAMPLE_BYTES = 4  # Two channels of 16 bits.
THUMBNAIL_SIDE = 400
# A third of the way in is past most intros and fades.
POSTER_SHARE = 1 / 3


@dataclass(frozen=True, slots=True)
class Shot:
    """Which picture is wanted. `at` is None for a photo, and `longest` is None for every pixel."""

    path: Path
    fingerprint: str
    digest: str | None
    at: float | None
    longest: int | None

    @classmethod
    def of(
        cls,
        content: Content,
        path: Path | None = None,
        at: float | None = None,
        longest: int | None = THUMBNAIL_SIDE,
    ) -> Self:
        facts = content.facts
        if facts.kind is not Kind.VIDEO:
            at = None
        elif at is None:
            at = (facts.duration or 0.0) * POSTER_SHARE
        return cls(path or content.path, content.fingerprint, content.digest, at, longest)

    @property
    def thumbnail(self) -> Self:
        return replace(self, longest=THUMBNAIL_SIDE)


@dataclass(frozen=True, slots=True)
class Still:
    """Rows of four bytes a pixel, blue first, which is what screens take without converting."""

    width: int
    height: int
    pixels: bytes


@contextmanager
def _plain_errors() -> Iterator[None]:
    """Unpickling a decoder's own kind of error would load that decoder into the window."""
    try:
        yield
    except UnreadableError as error:
        raise UnreadableError(str(error)) from None


def take(shot: Shot) -> Still:
    from twinsight.core.media.stills import still

    with _plain_errors():
        return still(shot)


def reel() -> "Reel":
    """The reel of the worker process that this runs in."""
    from twinsight.core.media.playback import REEL

    return REEL


def play(shot: Shot) -> tuple[float, Still]:
    with _plain_errors():
        return reel().frame(shot)


def listen(path: Path, start: float, speed: float) -> bytes:
    return reel().listen(path, start, speed)


def more_sound() -> bytes:
    return reel().more_sound()


def release() -> None:
    reel().release()
