"""Giving verdicts."""

import getpass
from collections.abc import Sequence

from twinsight.core.library import labels, pairs, settings
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Label, PairKey, Verdict


def reviewer(library: Library) -> str:
    return settings.read(library, "reviewer", "") or getpass.getuser()


def give(library: Library, keys: Sequence[PairKey], verdict: Verdict, note: str = "") -> None:
    """Label pairs as one undo step, with who, when and their distances now."""
    who, when = reviewer(library), labels.now()
    seen = {p.key: (p.distance, p.dhash_distance, p.matcher_version) for p in pairs.load(library, keys)}
    labels.record(library, {key: Label(key, verdict, who, when, note, *seen.get(key, ())) for key in keys})
