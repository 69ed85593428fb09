"""Scoring stored evidence against the library's templates. Nothing is decoded for it."""

from functools import lru_cache

from twinsight.core.library import evidence, stale
from twinsight.core.library.database import Library
from twinsight.core.library.stale import Stale
from twinsight.core.matching.evidence import Evidence, Score
from twinsight.core.matching.templates import Template, concerns_templates, score, template_of
from twinsight.core.model.alignment import Extent
from twinsight.core.model.pairs import DEFAULT_THRESHOLD


def rescore(library: Library) -> None:
    """Score again every pair whose templates may have changed."""
    scorer, seen = Scorer(library), library.outside_changes
    while stale.earliest(library, Stale.SCORES, 1):
        with library.transaction():
            if seen != (seen := library.outside_changes):
                scorer = Scorer(library)
            for content_id in stale.take(library, Stale.SCORES, 1):
                found = evidence.of(library, content_id).items()
                evidence.set_scores(
                    library, content_id, {n: scorer.score(e, content_id, n) for n, e in found}
                )


class Scorer:
    """It remembers templates, so make a new one after storing evidence."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._template = lru_cache(maxsize=100_000)(self._read_template)

    def score(self, found: Evidence, a: int | None, b: int) -> Score:
        """`a` is None for a file outside the library."""
        if not concerns_templates(found):
            return Score(found.distance, found.relation)
        return score(found, Template() if a is None else self._template(a), self._template(b))

    def _read_template(self, content_id: int) -> Template:
        """Count each group of copies once, so that re-uploads do not look like a shared intro."""
        works: list[Evidence] = []
        counted: set[int] = set()
        found = evidence.of(self._library, content_id)
        for other, each in sorted(
            found.items(), key=lambda item: (item[1].distance, item[1].alignment.segments)
        ):
            if each.alignment.extent is not Extent.OVERLAP:
                works.append(each)
            elif other not in counted and each.distance <= DEFAULT_THRESHOLD:
                works.append(each)
                copies = evidence.of(self._library, other).items()
                counted |= {
                    i
                    for i, copy in copies
                    if copy.distance <= DEFAULT_THRESHOLD
                    and (copy.mostly_shared or copy.alignment.extent is not Extent.OVERLAP)
                }
        return template_of(works)
