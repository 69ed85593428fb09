"""Asking for a picture to look at. The window imports this, so it loads no decoder."""

from dataclasses import dataclass
from pathlib import Path
from typing import Self

from twinsight.core.model.files import Content, Kind

THUMBNAIL_SIDE = 400
# A third of the way in is past most intros and fades.
POSTER_SHARE = 1 / 3


@dataclass(frozen=True, slots=True)
class Shot:
    """Which picture is wanted. `at` is None for a photo, and `longest` is None for every pixel."""

    path: Path
    fingerprint: str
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
        return cls(path or content.path, content.fingerprint, at, longest)


@dataclass(frozen=True, slots=True)
class Still:
    """Rows of four bytes a pixel, blue first, which is what screens take without converting."""

    width: int
    height: int
    pixels: bytes


def take(shot: Shot) -> Still:
    """Runs in a worker process."""
    from twinsight.core.media.stills import still

    return still(shot)
