"""What the window asks its decoder processes for, and what it gets back."""

from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from twinsight.core.model.files import Content, Kind

SOUND_RATE = 48_000
SAMPLE_BYTES = 4  # Two channels of 16 bits.
THUMBNAIL_SIDE = 400
# A third of the way in is past most intros and fades.
POSTER_SHARE = 1 / 3


@dataclass(frozen=True, slots=True)
class ImageRequest:
    """Which picture is wanted. `at` is None for a photo, and `longest` is None for every pixel."""

    path: Path
    fingerprint: str
    digest: str | None
    at: float | None
    longest: int | None
    page: int = 0

    @classmethod
    def of(
        cls,
        content: Content,
        path: Path | None = None,
        at: float | None = None,
        longest: int | None = THUMBNAIL_SIDE,
    ) -> Self:
        """For a photo of several pages, `at` is the page's number."""
        facts = content.facts
        page = int(at or 0) if facts.pages > 1 else 0
        if facts.kind is not Kind.VIDEO:
            at = None
        elif at is None:
            at = (facts.duration or 0.0) * POSTER_SHARE
        return cls(path or content.path, content.fingerprint, content.digest, at, longest, page)

    @property
    def thumbnail(self) -> Self:
        return replace(self, longest=THUMBNAIL_SIDE)


@dataclass(frozen=True, slots=True)
class ScreenImage:
    """Rows of four bytes a pixel, blue first, which is what screens take without converting."""

    width: int
    height: int
    pixels: bytes
