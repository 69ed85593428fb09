"""A pair of listings, as Review shows it."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from twinsight.core.library import contents, listings, pairs
from twinsight.core.library.database import Library
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Content
from twinsight.core.model.listings import Listing
from twinsight.core.model.pairs import Pair, PairKey
from twinsight.core.review import fields


class FieldRow(NamedTuple):
    name: str
    a: str
    b: str
    differs: bool


@dataclass(frozen=True, slots=True)
class ListingPair:
    """`shared` counts A's photos that B has too."""

    listings: tuple[Listing, Listing]
    photos: tuple[tuple[Content, ...], tuple[Content, ...]]
    shared: int

    @property
    def has_photos(self) -> bool:
        return all(listing.usable_photos for listing in self.listings)

    @property
    def rows(self) -> list[FieldRow]:
        """Every field of either. Two spellings of one value are no difference."""
        a, b = (listing.fields for listing in self.listings)
        return [
            FieldRow(name, one, other, fields.normalised(name, one) != fields.normalised(name, other))
            for name in a | b
            for one, other in [(a.get(name, ""), b.get(name, ""))]
        ]

    def explain(self) -> str:
        a, b = self.listings
        if not self.has_photos:
            lacking = "B has no" if a.usable_photos else "A has no" if b.usable_photos else "Neither has a"
            keys = "the same" if a.key and a.key == b.key else "not the same"
            return f"{lacking} usable photo, and their key fields are {keys}."
        return (
            f"Photos of A that B has too: {self.shared} of {len(a.usable_photos)}. The closest two are shown."
        )


def load(library: Library, pair: Pair) -> tuple[Pair, ListingPair]:
    """Also returns the pair wearing its two closest photos, so that it can be shown as any other pair."""
    a, b = listings.load(library, pair.key).values()
    known = contents.load(library, {*a.photos, *b.photos})
    links = listings.links(library, known) + [listings.Link(n, n, 0.0, 0, True, None) for n in known]
    across = [
        (one, other, link)
        for link in sorted(links, key=lambda link: (not link.matches, link.distance))
        for one, other in ((link.a, link.b), (link.b, link.a))
        if one in a.usable_photos and other in b.usable_photos
    ]
    shown = [next(iter((*side.usable_photos, *side.photos)), None) for side in (a, b)]
    alignment = None
    if across:
        one, other, _ = across[0]
        shown, alignment = [one, other], Alignment()
        if one != other and (found := pairs.load(library, [PairKey.of(one, other)])[0].alignment):
            alignment = found if one < other else found.swapped()
    worn = [
        replace(known[n], id=own.id) if n else own for own, n in zip((pair.a, pair.b), shown, strict=True)
    ]
    photos = tuple(known[n] for n in a.photos), tuple(known[n] for n in b.photos)
    shared = len({one for one, _, link in across if link.matches})
    return replace(pair, a=worn[0], b=worn[1], alignment=alignment), ListingPair((a, b), photos, shared)
