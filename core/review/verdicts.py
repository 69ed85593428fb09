"""Giving verdicts."""

import getpass
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace

from twinsight.core.grouping import clusters
from twinsight.core.library import labels, queue, settings
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Label, PairKey, Role, Verdict
from twinsight.core.model.reviewers import Opinions


def reviewer(library: Library) -> str:
    with suppress(KeyError, OSError):  # A container's user may have no name.
        return library.reviewer or getpass.getuser()
    return "unknown"


def give(
    library: Library,
    keys: Sequence[PairKey],
    verdict: Verdict,
    note: str = "",
    in_bulk: Iterable[PairKey] = (),
) -> None:
    give_each(library, dict.fromkeys(keys, verdict), note, in_bulk)


def give_each(
    library: Library, given: Mapping[PairKey, Verdict], note: str = "", in_bulk: Iterable[PairKey] = ()
) -> None:
    """Label pairs as one undo step, in the reviewer's name. Where reviewers disagree, that settles it.

    Those `in_bulk` were not looked at.
    """
    who, when, known = reviewer(library), labels.now(), labels.opinions(library, given)
    roles = {key: Role.SETTLEMENT for key, opinions in known.items() if opinions.contested}
    unseen = set(in_bulk)
    record(
        library,
        [
            Label(key, v, who, when, note, role=roles.get(key), in_bulk=key in unseen)
            for key, v in given.items()
        ],
    )


def annotate(library: Library, key: PairKey, note: str) -> None:
    """Give a pair's label again with another note. It settles nothing."""
    found = labels.load(library, [key]).values()
    record(library, [replace(x, reviewer=reviewer(library), time=labels.now(), note=note) for x in found])


def record(library: Library, made: Sequence[Label]) -> None:
    """Save labels in order as one undo step, each with the distances that its pair has now."""
    seen, saved = queue.distances(library, (label.key for label in made)), []
    for label in made:
        distance, bits, version = seen.get(label.key, (None, None, None))
        saved.append(replace(label, distance=distance, dhash_distance=bits, matcher_version=version))
    labels.record(library, {}, saved)


def confirm_cluster(library: Library, part_of: Mapping[int, int]) -> list[PairKey]:
    """Label the contents of each part as copies, and the parts as distinct, in one undo step."""
    give_each(library, given := clusters.fewest_verdicts(library, part_of))
    return list(given)


def withdraw(library: Library, keys: Sequence[PairKey]) -> None:
    """Take these pairs' labels away, as one undo step.

    Where several have judged a pair, only its settlement goes, or else the reviewer's own verdict.
    """
    current, known, who = labels.load(library, keys), labels.opinions(library, keys), reviewer(library)
    staying = []
    for key, label in current.items():
        if len((opinions := known.get(key, Opinions())).given) > 1:
            leaving = who if opinions.of(who) else label.reviewer
            rest = opinions.given if opinions.settlement else opinions.without(leaving)
            agreed = len({one.verdict for one in rest}) == 1
            staying += [replace(one, role=None if agreed else Role.ASIDE) for one in rest]
    labels.record(library, dict.fromkeys(current), staying)


def confirm_identical(library: Library) -> list[PairKey]:
    """Confirm every unlabelled pair of byte-identical copies as one undo step, and return them."""
    keys = queue.unlabelled_identical(library)
    give(library, keys, Verdict.DUPLICATE, in_bulk=keys)
    return keys


def bookmark(library: Library) -> PairKey | None:
    """The pair that was on show last."""
    ids = settings.read(library, "review.bookmark", "").split()
    return PairKey(*map(int, ids)) if ids else None


def set_bookmark(library: Library, key: PairKey | None) -> None:
    if key != bookmark(library):
        settings.write(library, "review.bookmark", f"{key.a} {key.b}" if key else "")
