"""A pair of listings, as Review shows it."""

from collections.abc import Sequence
from dataclasses import replace

from twinsight.core.library import contents, listings, pairs
from twinsight.core.library.database import Library
from twinsight.core.listings import fields
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Kind
from twinsight.core.model.listings import FieldRow, Listing, ListingPair
from twinsight.core.model.pairs import PairKey
from twinsight.core.review import cards
from twinsight.core.review.cards import Card


def load(library: Library, keys: Sequence[PairKey]) -> list[Card]:
    """Review's cards for pairs of any kind, with those of listings filled in."""
    return [_with_listings(library, card) for card in cards.load(library, keys)]


def _with_listings(library: Library, card: Card) -> Card:
    """Give a card of two listings their fields, and their two closest photos as its two sides."""
    if (pair := card.pair).kind is not Kind.LISTING:
        return card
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
        listed = pairs.load(library, [PairKey.of(one, other)]) if one != other else []
        if listed and (found := listed[0].alignment):
            alignment = found if one < other else found.swapped()
    sides = [
        replace(known[n], id=own.id) if n else own for own, n in zip((pair.a, pair.b), shown, strict=True)
    ]
    photos = tuple(known[n] for n in a.photos), tuple(known[n] for n in b.photos)
    shared = len({one for one, _, link in across if link.matches})
    both = ListingPair((a, b), photos, _rows(a, b), _sentence(a, b, shared))
    return replace(card, pair=replace(pair, a=sides[0], b=sides[1], alignment=alignment), listings=both)


def _rows(a: Listing, b: Listing) -> list[FieldRow]:
    """Every field of either. Two spellings of one value are no difference."""
    return [
        FieldRow(name, one, other, fields.normalised(name, one) != fields.normalised(name, other))
        for name in a.fields | b.fields
        for one, other in [(a.fields.get(name, ""), b.fields.get(name, ""))]
    ]


def _sentence(a: Listing, b: Listing, shared: int) -> str:
    if a.usable_photos and b.usable_photos:
        return f"Photos of A that B has too: {shared} of {len(a.usable_photos)}. The closest two are shown."
    lacking = "B has no" if a.usable_photos else "A has no" if b.usable_photos else "Neither has a"
    keys = "the same" if a.key and a.key == b.key else "not the same"
    return f"{lacking} usable photo, and their key fields are {keys}."
