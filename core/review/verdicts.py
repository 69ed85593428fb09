"""Giving verdicts."""

import getpass
from collections.abc import Mapping, Sequence
from contextlib import suppress

from twinsight.core.library import labels, queue, settings
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Label, PairKey, Verdict


def reviewer(library: Library) -> str:
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return settings.read(library, "reviewer", "") or getpass.getuser()
    return "unknown"


def give(library: Library, keys: Sequence[PairKey], verdict: Verdict, note: str = "") -> None:
    give_each(library, dict.fromkeys(keys, verdict), note)


def give_each(library: Library, given: Mapping[PairKey, Verdict], note: str = "") -> None:
    """Label pairs as one undo step, with who, when and their distances now."""
    who, when = reviewer(library), labels.now()
    seen = queue.distances(library, given)
    made = {key: Label(key, verdict, who, when, note, *seen.get(key, ())) for key, verdict in given.items()}
    labels.record(library, made)


def withdraw(library: Library, keys: Sequence[PairKey]) -> None:
    """Take these pairs' labels away, as one undo step."""
    labels.record(library, dict.fromkeys(labels.load(library, keys)))


def confirm_identical(library: Library) -> list[PairKey]:
    """Confirm every unlabelled pair of byte-identical copies as one undo step, and return them."""
    keys = queue.unlabelled_identical(library)
    give(library, keys, Verdict.DUPLICATE)
    return keys


def bookmark(library: Library) -> PairKey | None:
    """The pair that was on show last."""
    ids = settings.read(library, "review.bookmark", "").split()
    return PairKey(*map(int, ids)) if ids else None


def set_bookmark(library: Library, key: PairKey | None) -> None:
    if key != bookmark(library):
        settings.write(library, "review.bookmark", f"{key.a} {key.b}" if key else "")
