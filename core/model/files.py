"""Files and what is known about them."""

import os
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path


class Kind(StrEnum):
    VIDEO = "video"
    PHOTO = "photo"
    LISTING = "listing"  # No file holds it. It follows the threshold of photos.


class Decoder(StrEnum):
    """Which library grabs a video's frames. AUTO chooses for each file."""

    AUTO = "auto"
    OPENCV = "opencv"
    PYAV = "pyav"


@dataclass(frozen=True, slots=True)
class Facts:
    """What a file holds. Width and height are as displayed: rotation and pixel shape applied.

    Those of a photo with several `pages` are its first page's.
    """

    kind: Kind
    width: int
    height: int
    format: str
    duration: float | None = None
    frame_rate: float | None = None
    has_sound: bool = False
    damaged: bool = False
    camera: str | None = None
    taken: str | None = None
    pages: int = 1


@dataclass(frozen=True, slots=True)
class Content:
    """The bytes of a file, wherever they lie. Signatures, pairs and labels belong to content.

    `id` rises in the order of first sight. `fingerprint` covers the size and sampled bytes, and
    `digest` every byte. `paths` are the separate files that hold it now, earliest first; when none
    does, `path` is still where it was last seen.
    """

    id: int
    fingerprint: str
    digest: str | None
    size: int
    facts: Facts
    path: Path
    paths: tuple[Path, ...]


def private_opener(path: str, flags: int) -> int:
    """For `open`: a file that it creates can be read by its owner alone."""
    return os.open(path, flags, 0o600)
