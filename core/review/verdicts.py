"""Giving verdicts."""

import getpass
from collections.abc import Collection, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from twinsight.core.grouping import clusters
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
    """Label pairs as one undo step, in the reviewer's name."""
    who, when = reviewer(library), labels.now()
    record(library, [Label(key, verdict, who, when, note) for key, verdict in given.items()])


def record(library: Library, made: Sequence[Label]) -> None:
    """Save labels as one undo step, each with the distances that its pair has now."""
    seen = queue.distances(library, (label.key for label in made))
    changes = {label.key: label for label in made}
    for key, (distance, bits, version) in seen.items():
        changes[key] = replace(changes[key], distance=distance, dhash_distance=bits, matcher_version=version)
    labels.record(library, changes)


def confirm_cluster(library: Library, same: Collection[int], odd: Collection[int]) -> list[PairKey]:
    """Label `same` as copies and each `odd` one as distinct from them, in one undo step."""
    give_each(library, given := clusters.fewest_verdicts(library, same, odd))
    return list(given)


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
