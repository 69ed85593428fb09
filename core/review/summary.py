"""What a scan found, by relation, and confirming in bulk the pairs that need no look."""

from collections.abc import Container
from typing import NamedTuple

from twinsight.core.grouping import groups
from twinsight.core.grouping.groups import Groups
from twinsight.core.library import links
from twinsight.core.library.database import Library
from twinsight.core.library.links import Link
from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import PairKey, Relation, Verdict
from twinsight.core.review import verdicts

RELATIONS = Relation.IDENTICAL, Relation.SAME, Relation.EDITED, Relation.VARIANT
# Nothing else is ever confirmed unseen.
SAFE = RELATIONS[:2]


class Found(NamedTuple):
    """`files` and their `size` are what would be left over if one file stood for all that are so related.

    Each file counts under its closest relation, and the largest is the one that stands.
    """

    relation: Relation
    files: int
    size: int
    pairs: list[PairKey]
    waiting: list[PairKey]


def found(library: Library) -> list[Found]:
    with library.snapshot():
        known, every = groups.load(library), [links.related(library, relation) for relation in RELATIONS]
        held = links.sizes(
            library, {end for related in every for link in related for end in (link.a, link.b)}
        )
    sets, rows = DisjointSets(), []
    for relation, related in zip(RELATIONS, every, strict=True):
        files = size = 0
        for link in related:
            if link.a == link.b:
                count, each = held[link.a]
                files, size = files + count - 1, size + (count - 1) * each
            elif link.verdict != Verdict.DISTINCT or relation is Relation.VARIANT:
                kept, merged = sets.join(link.a, link.b)
                if kept != merged:
                    smaller, held[kept] = sorted((held[kept], held[merged]), key=lambda one: one[1])
                    files, size = files + 1, size + smaller[1]
        keys = [PairKey(link.a, link.b) for link in related]
        waiting = [PairKey(link.a, link.b) for link in related if _waits(link, known)]
        rows.append(Found(relation, files, size, keys, waiting))
    return rows


def confirm(library: Library, relation: Relation) -> list[PairKey]:
    """Confirm the waiting pairs with this relation or a closer one, as one undo step, and return them."""
    if relation not in SAFE:
        raise TwinsightError(
            f"Only identical and same pairs are confirmed unseen. Review the {relation} ones."
        )
    with library.transaction():
        keys = confirmable(library, SAFE[: SAFE.index(relation) + 1])
        verdicts.give(library, keys, Verdict.DUPLICATE, in_bulk=keys)
    return keys


def give_selected(
    library: Library, keys: list[PairKey], seen: Container[PairKey], verdict: Verdict, note: str
) -> list[PairKey]:
    """Label a selection, and return what was. An unseen pair is confirmed only if it needs no look."""
    unseen = [key for key in keys if key not in seen]
    if unseen and verdict is Verdict.DUPLICATE:
        safe = set(confirmable(library))
        keys = [key for key in keys if key in seen or key in safe]
    verdicts.give(library, keys, verdict, note, in_bulk=unseen)
    return keys


def confirmable(library: Library, relations: tuple[Relation, ...] = SAFE) -> list[PairKey]:
    """The pairs that need no look. A chain that would contradict a verdict, or join two variants, does."""
    labelled = links.every(library)
    before = Groups(labelled)
    new = [
        link._replace(verdict=Verdict.DUPLICATE)
        for relation in relations
        for link in links.related(library, relation)
        if not link.verdict and before.inferred(PairKey(link.a, link.b)) is not Verdict.DISTINCT
    ]
    variants = (link for link in links.related(library, Relation.VARIANT) if not link.verdict)
    after = Groups([*labelled, *new, *(link._replace(verdict=Verdict.DISTINCT) for link in variants)])
    return [PairKey(link.a, link.b) for link in new if link.a == link.b or not after.is_disputed(link.a)]


def _waits(link: Link, known: Groups) -> bool:
    return not link.verdict and not known.inferred(PairKey(link.a, link.b))
