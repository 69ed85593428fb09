"""Scoring stored evidence against the library's templates. Nothing is decoded for it."""

from functools import lru_cache

from twinsight.core.library import evidence
from twinsight.core.library.database import Library
from twinsight.core.matching.evidence import DOUBTFUL, Evidence
from twinsight.core.matching.templates import Template, concerns_templates, score, template_of
from twinsight.core.model.alignment import Extent


class Scorer:
    """It remembers templates, so make a new one after storing evidence."""

    def __init__(self, library: Library) -> None:
        self._library = library
        self._template = lru_cache(maxsize=100_000)(self._read_template)

    def distance(self, found: Evidence, a: int | None, b: int) -> float:
        """`a` is None for a file outside the library."""
        if not concerns_templates(found):
            return found.distance
        return score(found, Template() if a is None else self._template(a), self._template(b)).distance

    def rescore(self) -> None:
        """Every pair whose templates may have changed."""
        for content_id in evidence.unscored(self._library):
            found = evidence.of(self._library, content_id)
            distances = {other: self.distance(each, content_id, other) for other, each in found.items()}
            evidence.set_distances(self._library, content_id, distances)

    def _read_template(self, content_id: int) -> Template:
        """Of several copies of one other video only one is heard: they are no more a crowd than it is."""
        works: list[Evidence] = []
        heard: set[int] = set()
        found = evidence.of(self._library, content_id)
        for other, each in sorted(
            found.items(), key=lambda item: (item[1].distance, item[1].alignment.segments)
        ):
            if each.alignment.extent is not Extent.OVERLAP:
                works.append(each)
            elif other not in heard and each.distance <= DOUBTFUL:
                works.append(each)
                copies = evidence.of(self._library, other).items()
                heard |= {
                    i
                    for i, copy in copies
                    if copy.distance <= DOUBTFUL and copy.alignment.extent is not Extent.OVERLAP
                }
        return template_of(works)
