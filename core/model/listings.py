"""Listings: advertisements, each with its photos and fields."""

from dataclasses import dataclass
from enum import StrEnum
from unicodedata import normalize

DEFAULT_KEY_FIELDS = ("mileage", "year", "fuel_type", "price")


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
