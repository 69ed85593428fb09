"""Files that belong together: RAW and JPEG, a Live Photo's still and clip, and their sidecars."""

import os
import time
from collections import defaultdict
from pathlib import Path

from twinsight.core.media import formats
from twinsight.core.model.text import folded

_SUBTITLES = frozenset({".ass", ".idx", ".smi", ".srt", ".ssa", ".sub", ".sup", ".vtt"})
_SIDECARS = _SUBTITLES | {".aae", ".dop", ".lrv", ".pp3", ".thm", ".xmp"}
_LIVE_CLIPS = frozenset({".mov", ".mp4"})
# Seconds for which a folder's listing is trusted. Listing it again for every file would be quadratic.
_FRESH = 2.0


def _role(path: Path) -> str:
    suffix = formats.suffix_of(path.name)
    if suffix in formats.RAW:
        return "raw"
    if suffix in _LIVE_CLIPS:
        return "clip"
    return "still" if suffix in formats.PHOTO else ""


class Companions:
    """Finds companions by their names, on disk, so that those which are not indexed count too."""

    def __init__(self) -> None:
        self._listings: dict[Path, tuple[float, dict[str, list[str]]]] = {}

    def media(self, path: Path) -> list[Path]:
        """The other forms of the same shot."""
        role = _role(path)
        return [other for other in self.namesakes(path) if role and _role(other) not in ("", role)]

    def namesakes(self, path: Path) -> list[Path]:
        """The other media files that differ only in their extension, and so share its sidecars."""
        named = self._named(path)
        return [
            other
            for other in named
            if formats.is_media_name(other.name) and folded(other.stem) == folded(path.stem)
        ]

    def sidecars(self, path: Path) -> list[Path]:
        """Such as `a.xmp`, `a.jpg.xmp` and `a.en.srt`."""
        named = self._named(path)
        stems = {folded(other.stem) for other in named if formats.is_media_name(other.name)}
        names = {folded(other.name) for other in named if formats.is_media_name(other.name)}
        stem = folded(path.stem)
        # `a.png.xmp` is not `a.jpg`'s, nor is `a.part2.srt` `a.mp4`'s while there is an `a.part2.mp4`.
        others = tuple(
            f"{name}." for name in stems | names if len(name) > len(stem) and name != folded(path.name)
        )
        return [
            other
            for other in named
            if formats.suffix_of(other.name) in _SIDECARS and not folded(other.name).startswith(others)
        ]

    def _named(self, path: Path) -> list[Path]:
        """The files beside this one whose names begin with its stem and a dot."""
        listed, names = self._listings.get(path.parent, (None, {}))
        if listed is None or time.monotonic() - listed > _FRESH:
            names = _by_stem(path.parent)
            self._listings[path.parent] = time.monotonic(), names
        beside = (path.with_name(name) for name in names.get(folded(path.stem), ()) if name != path.name)
        return sorted(other for other in beside if os.path.lexists(other))


def _by_stem(folder: Path) -> dict[str, list[str]]:
    names = defaultdict(list)
    try:
        listing = os.listdir(folder)
    except (FileNotFoundError, NotADirectoryError):
        return {}
    for name in listing:
        stem = folded(name)
        while stem := stem.rpartition(".")[0]:
            names[stem].append(name)
    return names
