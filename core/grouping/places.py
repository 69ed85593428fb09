"""Which of several equally good files lies in the best place."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from twinsight.core.grouping.protection import Protected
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
_REASONS = (
    "it is there",
    "in a protected folder",
    "beside its companions",
    "not in a backup, export or download",
    "where the camera put it",
    "beside its sidecar",
)


class Place(NamedTuple):
    """The better place sorts first."""

    absent: bool
    unprotected: bool
    alone: bool
    copy_words: int
    no_camera_words: bool
    no_sidecar: bool

    def reason_over(self, other: "Place") -> str:
        found = (reason for reason, own, rival in zip(_REASONS, self, other, strict=True) if own < rival)
        return next(found, "seen first")


class Places:
    def __init__(self, library: Library, companions: Companions) -> None:
        self.protected, self._companions = Protected(library), companions
        self._known: dict[Path, Place] = {}

    def of(self, path: Path) -> Place:
        if path not in self._known:
            self._known[path] = self._judge(path)
        return self._known[path]

    def _judge(self, path: Path) -> Place:
        """A file that would have to stay anyway is the one to keep."""
        media, sidecars = [], []
        with suppress(OSError):
            media = self._companions.media(path)
            sidecars = [each for each in self._companions.sidecars(path) if each.suffix.lower() != ".json"]
        words = _WORD.findall(str(path))
        return Place(
            not os.path.isfile(path) or os.path.islink(path),
            path not in self.protected,
            not media,
            sum(bool(_COPY_WORDS.fullmatch(word)) for word in words),
            not any(map(_CAMERA_WORDS.fullmatch, words)),
            not sidecars,
        )
