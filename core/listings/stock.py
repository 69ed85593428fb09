"""Pictures that many different listings share: a placeholder, a dealer's banner, a maker's photo.

One car on five sites shares its pictures too, so the number of listings is no sign. What counts is whether
they advertise different items.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

from twinsight.core.listings import fields
from twinsight.core.model.disjoint_sets import DisjointSets
from twinsight.core.model.listings import Listing, site

# A picture shown for this many different items is stock. Two may be one car with a mistyped listing.
DIFFERENT_THINGS = 3
# One site shows a picture with this many prices only if it is stock. Fewer can be one car marked down.
PRICES_ON_ONE_SITE = 7

Values = Mapping[int, Mapping[str, str]]


def find(listings: Iterable[Listing], pictures: DisjointSets, values: Values) -> set[int]:
    """The roots of the stock `pictures`. `values` are each listing's normalised key fields."""
    showing = defaultdict(list)
    for listing in listings:
        for picture in set(map(pictures.root, listing.photos)):
            showing[picture].append(listing)
    return {
        picture
        for picture, shown in showing.items()
        if len(shown) >= DIFFERENT_THINGS and _many(shown, values)
    }


def _many(shown: Sequence[Listing], values: Values) -> bool:
    different: list[Listing] = []
    for listing in shown:
        if all(_differ(listing, other, values) for other in different):
            different.append(listing)
            if len(different) == DIFFERENT_THINGS:
                return True
    prices = {(site(one.source), values[one.content_id].get("price", one.id)) for one in shown}
    return max(Counter(source for source, _ in prices).values()) >= PRICES_ON_ONE_SITE


def _differ(one: Listing, other: Listing, values: Values) -> bool:
    """Two listings of one site are different unless their fields, the price aside, show a repost."""
    a, b = values[one.content_id], values[other.content_id]
    if site(one.source) != site(other.source):
        differ = fields.differences(a, b)
        return sum(differ) > max(len(differ) / 2, 1)
    common = (a.keys() & b.keys()) - {"price"}
    return not common or any(a[name] != b[name] for name in common)
