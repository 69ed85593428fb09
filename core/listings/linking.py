"""From pairs of photos and equal keys to pairs of listings."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace

from twinsight.core.library import listings, pairs
from twinsight.core.library.database import Library
from twinsight.core.library.listings import Link
from twinsight.core.listings import fields, stock
from twinsight.core.matching.evidence import MATCHER_VERSION
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.files import Kind
from twinsight.core.model.listings import NO_STOCK, Listing, site
from twinsight.core.model.pairs import PairKey, Verdict

# Of the listings that share a photo or a key, each is paired with this many of the earliest. More would
# keep a group connected through more rejections, at a cost that grows with the square.
PARTNERS = 8
# The distance given to a pair whose one shared photo is not enough: past any usual threshold, but listed.
_DOUBTFUL = 50.0

Distances = tuple[float, int | None]
_UNRELATED: Distances = 100.0, None


def relink(library: Library, key_fields: Sequence[str]) -> dict[int, Listing]:
    """Bring every listing's key, stock photos and pairs up to date, and return all, with their key fields."""
    stored = listings.load(library, only=key_fields)
    photo_links = listings.links(library, {photo for one in stored.values() for photo in one.photos})
    pictures = DisjointSets()
    for link in photo_links:
        if link.matches:
            pictures.join(link.a, link.b)
    values = {n: fields.values(one.fields, key_fields) for n, one in stored.items()}
    common = stock.find(stored.values(), pictures, values)
    every = {
        n: replace(
            one,
            key=fields.key(one.fields, key_fields),
            stock=frozenset(photo for photo in one.photos if pictures.root(photo) in common) or NO_STOCK,
        )
        for n, one in stored.items()
    }
    found = dict.fromkeys(_by_fields(every), (0.0, None)) | dict(
        _by_photos(every, photo_links, pictures, values)
    )

    earlier = {PairKey(link.a, link.b): link for link in listings.links(library, every)}
    with library.transaction():
        listings.mark(library, [one for n, one in every.items() if one != stored[n]])
        listings.forget_pairs(
            library, (k for k, link in earlier.items() if k not in found and not link.verdict)
        )
        for key, distances in (
            {k: _UNRELATED for k, link in earlier.items() if link.verdict} | found
        ).items():
            if key not in earlier or earlier[key][2:4] != distances:
                pairs.save(library, key, Kind.LISTING, *distances, Alignment(), MATCHER_VERSION)
    return every


def _partners(some: Sequence[int], others: Sequence[int]) -> set[PairKey]:
    sides = (some, others), (others, some)
    return {PairKey.of(a, b) for all_, few in sides for a in all_ for b in few[:PARTNERS] if a != b}


def _by_fields(every: Mapping[int, Listing]) -> Iterator[PairKey]:
    by_key = defaultdict(list)
    for n, listing in every.items():
        if listing.key:
            by_key[listing.key].append(n)
    for same in by_key.values():
        yield from sorted(_partners([n for n in same if not every[n].usable_photos], same))


def _by_photos(
    every: Mapping[int, Listing], links: Sequence[Link], pictures: DisjointSets, values: stock.Values
) -> Iterator[tuple[PairKey, Distances]]:
    """Listings are as close as their closest photos, or their second closest where one is not enough."""
    showing = defaultdict(list)
    for n, listing in every.items():
        for photo in listing.usable_photos:
            showing[photo].append(n)
    shared: dict[PairKey, dict[int, Distances]] = defaultdict(dict)
    identical = (Link(photo, photo, 0.0, 0, True, None) for photo in list(showing))
    judged = (
        link._replace(distance=0.0, dhash_distance=0) if link.matches and not link.within else link
        for link in links
    )
    for link in sorted(
        (*identical, *judged), key=lambda link: (not link.matches, link.distance, link.a, link.b)
    ):
        if link.verdict != Verdict.DISTINCT and (link.matches or link.distance < _UNRELATED[0]):
            for key in _partners(showing[link.a], showing[link.b]):
                shared[key].setdefault(pictures.root(link.a), (link.distance, link.dhash_distance))
    for key, by_picture in sorted(shared.items()):
        closest, *others = by_picture.values()
        if _needs_two(every[key.a], every[key.b], values):
            closest = others[0] if others else (max(closest[0], _DOUBTFUL), None)
        yield key, closest


def _needs_two(a: Listing, b: Listing, values: stock.Values) -> bool:
    """Whether one shared photo may be only a banner: the fields disagree, and more photos could match."""
    has_more = max(len(a.usable_photos), len(b.usable_photos)) > 1
    disagree = sum(fields.differences(values[a.content_id], values[b.content_id])) > 1
    return disagree and (has_more or site(a.source) == site(b.source))
