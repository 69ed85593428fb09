"""Files that belong together: RAW and JPEG, a Live Photo's still and clip, an owner's edit, and sidecars."""

import os
import re
import time
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

from twinsight.core.media import formats
from twinsight.core.model.text import folded

SIDECARS = frozenset(
    f".{name}"
    for names in (
        "ass idx smi srt ssa sub sup vtt",  # Subtitles.
        "aae acr dop on1 pp3 xmp",  # Edits and metadata.
        "gpx json lrv nfo thm txt wav xml yml",  # Notes, annotations, voice memos and previews.
    )
    for name in names.split()
)
_LIVE_CLIPS = frozenset({".mov", ".mp4"})
# What photo services and editors add to the name of an edit, which Takeout puts in the owner's language.
_EDITED = re.compile(
    r"[-_ ]\(?(?:edit(?:ed|ado|at|ada)?|bearbeitet|modifié|modificato|bewerkt|ha editado|edytowane|redigerad"
    r"|redigeret|redigert|muokattu|upraveno|düzenlendi|измененный|編集済み|已修改|수정됨|effects)\)?(?:-\d+)?"
    r"(?=(?:\(\d+\))?$)|(?<=^img_)[eo](?=\d)"
)
# Takeout cuts a JSON file's name to this many characters, and then adds the number of a repeated name.
_TAKEOUT_LETTERS, _TAKEOUT_ENDING = 46, ".supplemental-metadata"
_NUMBERED = re.compile(r"(.*?)(\(\d+\))?", re.DOTALL)


@lru_cache(1024)
def _shot(stem: str) -> str:
    """The name that a shot's original and its edits have in common."""
    return _EDITED.sub("", folded(stem))


def _unnumbered(stem: str) -> tuple[str, str]:
    parts = _NUMBERED.fullmatch(stem)
    assert parts
    return parts[1], parts[2] or ""


def _role(suffix: str) -> str:
    if suffix in formats.RAW:
        return "raw"
    if suffix in _LIVE_CLIPS:
        return "clip"
    return "still" if suffix in formats.PHOTO else ""


def is_edit(path: Path) -> bool:
    """Whether it is named as its owner's edit of another file."""
    return _shot(path.stem) != folded(path.stem)


def belong_together(one: Path | str, other: Path | str) -> bool:
    """Whether two media files are forms of one shot, going by their names."""
    if os.fspath(one).rpartition(os.sep)[0] != os.fspath(other).rpartition(os.sep)[0]:
        return False
    (stem, suffix), (other_stem, other_suffix) = (
        os.path.splitext(folded(os.path.basename(each))) for each in (one, other)
    )
    if stem != other_stem:
        return _shot(stem) == _shot(other_stem)
    return _role(suffix) != _role(other_suffix) and bool(_role(suffix) and _role(other_suffix))


class Companions:
    """Finds companions by their names, on disk, so that those which are not indexed count too.

    A folder's listing is trusted for `seconds`. Listing it again for every file would be quadratic.
    """

    def __init__(self, seconds: float = 2.0) -> None:
        self._seconds = seconds
        self._listings: dict[str, tuple[float, dict[str, tuple[str, ...]]]] = {}

    def media(self, path: Path) -> list[Path]:
        """The other forms of the same shot."""
        return [other for other in self.namesakes(path) if belong_together(path, other)]

    def namesakes(self, path: Path) -> list[Path]:
        """The other media files that are named for the same shot, and so may share its sidecars."""
        shot = _shot(path.stem)
        return [
            other
            for other in self._named(path, shot)
            if formats.is_media_name(other.name) and _shot(other.stem) == shot
        ]

    def sidecars(self, path: Path) -> list[Path]:
        """Such as `a.xmp`, `a.jpg.xmp`, `a.en.srt` and a Takeout's `a.jpg.supplemental-metadata.json`."""
        stem, name = folded(path.stem), folded(path.name)
        named = self._named(path, _shot(stem))
        if not named and len(stem) <= _TAKEOUT_LETTERS and not stem.endswith(")"):
            return []  # Only a cut or numbered name has a Takeout file under another shot's name.
        media = {
            folded(form)
            for each in named
            if formats.is_media_name(each.name)
            for form in (each.stem, each.name)
        }
        # `a.png.xmp` is not `a.jpg`'s, nor is `a.part2.srt` `a.mp4`'s while there is an `a.part2.mp4`.
        others = tuple(f"{other}." for other in media if other.startswith(f"{stem}.") and other != name)
        found = {
            other
            for other in named
            if formats.suffix_of(other.name) in SIDECARS
            and not folded(other.name).startswith(others)
            and (folded(other.name).startswith(f"{stem}.") or other.suffix.lower() == ".aae")
            and not (other.suffix.lower() == ".json" and _unnumbered(other.stem)[1] not in stem)
        }
        return sorted(found.union(self._takeout_files(path)))

    def _takeout_files(self, path: Path) -> list[Path]:
        stem, number = _unnumbered(folded(path.stem))
        name = stem + folded(path.suffix)
        return [
            other
            for other in self._named(path, _shot(stem[:_TAKEOUT_LETTERS]))
            for start, its_number in [_unnumbered(folded(other.stem))]
            if other.suffix.lower() == ".json"
            and its_number == number
            and (name + _TAKEOUT_ENDING).startswith(start)
            and len(start) >= min(len(name), _TAKEOUT_LETTERS)
        ]

    def _named(self, path: Path, shot: str) -> list[Path]:
        """The other files of its folder whose names begin with this shot's and a dot."""
        folder, own = os.path.split(path)
        listed, names = self._listings.get(folder, (None, {}))
        if listed is None or time.monotonic() - listed > self._seconds:
            names = _by_shot(folder)
            self._listings[folder] = time.monotonic(), names
        beside = [path.with_name(name) for name in names.get(shot, ()) if name != own]
        return sorted(filter(os.path.lexists, beside)) if beside else []


def shots_of(name: str) -> set[str]:
    """The shots that a file of this name could belong to. Files with none in common are no companions."""
    shots = {_shot(_unnumbered(name[:-5])[0])} if name.lower().endswith(".json") else set()
    while name := name.rpartition(".")[0]:
        shots.add(_shot(name))
    return shots


def _by_shot(folder: str) -> dict[str, tuple[str, ...]]:
    names: dict[str, tuple[str, ...]] = {}
    with suppress(FileNotFoundError, NotADirectoryError):
        for name in os.listdir(folder or os.curdir):
            for shot in shots_of(name):
                names[shot] = (*names.get(shot, ()), name)
    return names
