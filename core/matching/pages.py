"""Comparing files of several pages, page by page."""

from collections.abc import Callable
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from twinsight.core.matching.evidence import Evidence, Score, as_look_alike
from twinsight.core.matching.subject import Subject
from twinsight.core.model.alignment import Extent, Moment, Page
from twinsight.core.model.pairs import Relation
from twinsight.core.signature.hashes import dhash_distance
from twinsight.core.signature.signing import sign_each_page

Compare = Callable[[Subject, Subject], Evidence | None]

# A page is compared with so many of the other file's: the one in its place, then the closest by dHash.
_TRIED = 4


class _Match(NamedTuple):
    a: int
    b: int
    evidence: Evidence

    @property
    def is_copy(self) -> bool:
        return self.evidence.relation in (Relation.SAME, Relation.EDITED)


def compare_pages(a: Subject, b: Subject, compare: Compare) -> Evidence | None:
    """Two files are copies if every page of one is in the other. Their least alike pages stand for them."""
    if a.facts.pages > b.facts.pages:
        found = compare_pages(b, a, compare)
        return found and found.swapped()
    ours, free = _pages(a), dict(_pages(b))
    matches = []
    for number, page in ours.items():
        if match := _closest(number, page, free, compare):
            matches.append(match)
            if match.is_copy:
                del free[match.b]
    if not matches:
        return None
    copies = [match for match in matches if match.is_copy]
    shown = max(matches, key=lambda match: match.evidence.distance)
    score = Score(shown.evidence.distance, shown.evidence.relation)
    if len(copies) < len(ours):
        extent = Extent.WHOLE if len(matches) == len(ours) == len(_pages(b)) else Extent.OVERLAP
        score = as_look_alike(score.distance)
    else:
        extent = Extent.A_IN_B if free else Extent.WHOLE
        untouched = a.facts.pages == b.facts.pages and not free
        untouched &= all(match.evidence.relation is Relation.SAME and match.a == match.b for match in copies)
        score = score._replace(relation=Relation.SAME if untouched else Relation.EDITED)
    moments = tuple(Moment(match.a, match.b, match.evidence.distance) for match in copies)
    pages = tuple(
        Page(one.page, one.facts.width, one.facts.height) for one in (ours[shown.a], _pages(b)[shown.b])
    )
    alignment = replace(shown.evidence.alignment, extent=extent, moments=moments, pages=pages)
    return Evidence(alignment, *score, shown.evidence.measurements)


def _closest(number: int, page: Subject, others: dict[int, Subject], compare: Compare) -> _Match | None:
    def order(other: int) -> tuple[bool, int]:
        return other != number, dhash_distance(page.signature.dhashes, others[other].signature.dhashes) or 0

    found = []
    for other in sorted(others, key=order)[:_TRIED]:
        if evidence := compare(page, others[other]):
            found.append(_Match(number, other, evidence))
            if evidence.relation is Relation.SAME:
                break
    return min(found, key=lambda match: match.evidence.distance, default=None)


@lru_cache(maxsize=4)
def _pages(file: Subject) -> dict[int, Subject]:
    if file.facts.pages == 1:
        return {0: file}
    return {
        number: replace(file, facts=facts, signature=signature, page=number)
        for number, (facts, signature) in sign_each_page(file.source()).items()
    }
