"""Listings: advertisements, each with its photos and fields."""

from dataclasses import dataclass
from enum import StrEnum
from typing import NamedTuple
from unicodedata import normalize

from twinsight.core.model.files import Content

DEFAULT_KEY_FIELDS = ("mileage", "year", "fuel_type", "price")
# Shared by the listings without stock photos, since even an empty set takes 216 bytes.
NO_STOCK = frozenset[int]()


def site(source: str) -> str:
    """A source, the same however it was typed."""
    return normalize("NFKC", source).casefold()


class MatchedBy(StrEnum):
    PHOTO = "photo"
    FIELDS = "fields"
    VERDICT = "verdict"


@dataclass(frozen=True, slots=True)
class Listing:
    """`photos` are content ids in the listing's own order. Those in `stock` are no evidence."""

    content_id: int
    source: str
    id: str
    fields: dict[str, str]
    key: str | None
    photos: tuple[int, ...]
    stock: frozenset[int]

    @property
    def usable_photos(self) -> list[int]:
        return [photo for photo in self.photos if photo not in self.stock]


class FieldRow(NamedTuple):
    name: str
    a: str
    b: str
    differs: bool


@dataclass(frozen=True, slots=True)
class ListingPair:
    listings: tuple[Listing, Listing]
    photos: tuple[tuple[Content, ...], tuple[Content, ...]]
    rows: list[FieldRow]
    sentence: str

    @property
    def has_photos(self) -> bool:
        return all(listing.usable_photos for listing in self.listings)
