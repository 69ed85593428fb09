"""Which of several equally good files lies in the best place."""

import os
import re
import stat
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from twinsight.core.grouping.protection import FolderRules
from twinsight.core.library.database import Library
from twinsight.core.media.companions import Companions

# Words are split at case and digits too, as in `OldBackup2019`.
_WORD = re.compile(r"[A-Z]?[^\W\dA-Z_]+|[A-Z]+(?![a-z])|\(\d{1,2}\)")
_COPY_WORDS = re.compile(
    r"cop(y|ies|ie|ia)|kopie|backups?|bak|bkp|sicherung|sauvegarde|old|te?mp|dup(licate|e)?s?|recovered"
    r"|downloads?|takeout|exports?|sent|shared|chats?|messages|whats(app)?|telegram|signal|\(\d+\)",
    re.IGNORECASE,
)
_CAMERA_WORDS = re.compile(r"dcim|camera|originals?|masters?", re.IGNORECASE)
_EITHER = re.compile(f"{_COPY_WORDS.pattern}|{_CAMERA_WORDS.pattern}", re.IGNORECASE)
_REASONS = (
    "it is there",
    "in a protected folder",
    "in a folder that you prefer",
    "beside its companions",
    "not in a backup, export or download",
    "where the camera put it",
    "beside its sidecar",
)


class Place(NamedTuple):
    """The better place sorts first."""

    absent: bool
    unprotected: bool
    rank: int
    alone: bool
    copy_words: int
    no_camera_words: bool
    no_sidecar: bool

    def reason_over(self, other: "Place") -> str:
        found = (reason for reason, own, rival in zip(_REASONS, self, other, strict=True) if own < rival)
        return next(found, "seen first")


class Places:
    """Without `companions` it reads no folder, and judges by the path alone."""

    def __init__(self, library: Library, companions: Companions | None) -> None:
        self.rules, self._companions = FolderRules(library), companions
        self._known: dict[str, Place] = {}
        self._folders: dict[str, tuple[int, int, bool]] = {}

    def of(self, path: Path) -> Place:
        if (place := self._known.get(text := str(path))) is None:
            place = self._known[text] = self._judge(path)
        return place

    def of_folder(self, folder: str) -> tuple[int, int, bool]:
        """Its `rank`, `copy_words` and `no_camera_words`."""
        if folder not in self._folders:
            self._folders[folder] = self.rules.rank(folder), *_wording(folder)
        return self._folders[folder]

    def _judge(self, path: Path) -> Place:
        """A file that would have to stay anyway is the one to keep."""
        media, sidecars, there = [], [], self._companions is None
        if self._companions:
            with suppress(OSError):
                there = stat.S_ISREG(path.lstat().st_mode)
                media = self._companions.media(path)
                sidecars = [
                    each for each in self._companions.sidecars(path) if each.suffix.lower() != ".json"
                ]
        folder, _, name = str(path).rpartition(os.sep)
        (rank, copies, no_camera), (own_copies, own_no_camera) = self.of_folder(folder), _wording(name)
        unprotected = not self.rules.protects(path)
        return Place(
            not there,
            unprotected,
            rank,
            not media,
            copies + own_copies,
            no_camera and own_no_camera,
            not sidecars,
        )


def _wording(text: str) -> tuple[int, bool]:
    if not _EITHER.search(text):
        return 0, True
    words = _WORD.findall(text)
    return sum(bool(_COPY_WORDS.fullmatch(word)) for word in words), not any(
        map(_CAMERA_WORDS.fullmatch, words)
    )
