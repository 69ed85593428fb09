"""Which listing each one is a duplicate of."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

from twinsight.core.library import listings
from twinsight.core.library.database import Library
from twinsight.core.library.listings import Link
from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.listings import Listing, MatchedBy
from twinsight.core.model.pairs import Verdict


class Outcome(NamedTuple):
    """The last three are None for an original."""

    source: str
    id: str
    duplicate_of_source: str | None = None
    duplicate_of_id: str | None = None
    matched_by: MatchedBy | None = None


def outcomes(library: Library, every: Mapping[int, Listing]) -> dict[int, Outcome]:
    """Cluster listings by their matches, strongest first. A cluster's earliest listing is its original.

    A rejected pair is never put in one cluster, and equal fields never join two clusters that have photos.
    """
    links = listings.links(library, every)
    rejected = defaultdict(set)
    for link in links:
        if link.verdict == Verdict.DISTINCT:
            rejected[link.a].add(link.b)
            rejected[link.b].add(link.a)
    pictured = {n for n, listing in every.items() if listing.usable_photos}

    def reason(link: Link) -> MatchedBy:
        by_photo = every[link.a].usable_photos and every[link.b].usable_photos
        return MatchedBy.VERDICT if not link.within else MatchedBy.PHOTO if by_photo else MatchedBy.FIELDS

    joined, reasons = DisjointSets(), {}
    matches = ((link, reason(link)) for link in links if link.matches)
    for link, why in sorted(matches, key=lambda match: _weakness(*match)):
        a, b = joined.root(link.a), joined.root(link.b)
        bridges = why is MatchedBy.FIELDS and link.verdict != Verdict.DUPLICATE and {a, b} <= pictured
        if a != b and not bridges and all(joined.root(other) != b for other in rejected[a]):
            kept, merged = joined.join(a, b)
            rejected[kept] |= rejected.pop(merged, set())
            if merged in pictured:
                pictured.add(kept)
            reasons[merged] = why
    return {
        n: Outcome(one.source, one.id, *((first.source, first.id, reasons[n]) if first is not one else ()))
        for n, one in every.items()
        for first in [every[joined.root(n)]]
    }


def _weakness(link: Link, why: MatchedBy) -> tuple[object, ...]:
    return link.verdict != Verdict.DUPLICATE, why is MatchedBy.FIELDS, link.distance, link.a, link.b
