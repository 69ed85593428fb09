"""What a file's metadata says, in one vocabulary for EXIF, IPTC, XMP, container tags and sidecars."""

import math
from collections.abc import Iterable
from datetime import UTC, datetime
from enum import StrEnum
from typing import NamedTuple

# Writers round coordinates to as few as four decimals of a degree, and heights to whole metres.
_SAME_DEGREES = 0.0005
_SAME_METRES = 2.0
# Exposures are written as rounded fractions.
_SAME_SHARE = 0.02
# Time zones lie on quarter hours, up to 14 hours from UTC.
_ZONE_STEP, _WIDEST_ZONE, _SAME_SECONDS = 900, 14 * 3600, 2


class Field(StrEnum):
    """The values are the curator's words."""

    TAKEN = "capture time"
    SAVED = "date"  # When a video was encoded or a photo uploaded. It bounds the capture time.
    PLACE = "place"  # Latitude and longitude in degrees, with a space between.
    CAPTION = "caption"
    TITLE = "title"
    HEADLINE = "headline"
    COMMENT = "comment"
    RATING = "rating"
    COLOUR_LABEL = "colour label"
    KEYWORDS = "keywords"
    CATEGORIES = "categories"
    PEOPLE = "people"
    ALBUMS = "albums"
    CREATOR = "creator"
    COPYRIGHT = "copyright"
    LOCATION = "location"
    CITY = "city"
    STATE = "state"
    COUNTRY = "country"
    ALTITUDE = "altitude"
    MAKE = "camera make"
    MODEL = "camera"
    LENS = "lens"
    EXPOSURE = "exposure time"
    APERTURE = "aperture"
    ISO = "ISO speed"
    FOCAL_LENGTH = "focal length"
    FORMER_PATHS = "former paths"


LISTS = frozenset(
    {Field.KEYWORDS, Field.CATEGORIES, Field.PEOPLE, Field.ALBUMS, Field.CREATOR, Field.FORMER_PATHS}
)
NUMBERS = frozenset(
    {Field.RATING, Field.ALTITUDE, Field.EXPOSURE, Field.APERTURE, Field.ISO, Field.FOCAL_LENGTH}
)
DATES = frozenset({Field.TAKEN, Field.SAVED})


class Tag(NamedTuple):
    """One value of a Field, or else any other XMP property, as `{namespace}name` and its XML."""

    name: str
    value: str

    @property
    def words(self) -> str:
        return self.name.rpartition("}")[2]

    @property
    def is_field(self) -> bool:
        return not self.name.startswith("{")


Metadata = tuple[Tag, ...]


def first(tags: Iterable[Tag], field: Field) -> str | None:
    return next((tag.value for tag in tags if tag.name == field), None)


def missing(tags: Iterable[Tag], known: Iterable[Tag]) -> Metadata:
    """Those of `tags` that `known` does not already say, each once."""
    said, found = list(known), []
    for tag in sorted(tags, key=lambda tag: tag.name == Field.SAVED):
        if not any(_says(other, tag) for other in said):
            said.append(tag)
            found.append(tag)
    return tuple(found)


def conflicting(new: Metadata, known: Iterable[Tag]) -> Metadata:
    """Those of the `missing` tags whose field takes one value, and already has another."""
    names = [tag.name for tag in (*known, *new)]
    return tuple(tag for tag in new if tag.name not in (*LISTS, Field.SAVED) and names.count(tag.name) > 1)


def words(tags: Iterable[Tag]) -> list[str]:
    """The names of their fields, those that people care most about first."""
    names = dict.fromkeys(tag.words for tag in tags)
    return [
        *(field for field in Field if field in names),
        *(name for name in names if name not in list(Field)),
    ]


def moment(value: str) -> float:
    """Seconds since 1970. A time without a zone is counted as UTC."""
    time = datetime.fromisoformat(value)
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()


def _says(known: Tag, tag: Tag) -> bool:
    if tag.name in DATES and known.name in DATES:
        if tag.name == Field.SAVED:
            return moment(known.value) <= moment(tag.value) + _WIDEST_ZONE
        return _same_time(known.value, tag.value)
    if known.name != tag.name:
        return False
    if tag.name == Field.PLACE:
        return math.dist(*([*map(float, each.value.split())] for each in (known, tag))) <= _SAME_DEGREES
    if tag.name in NUMBERS:
        slack = _SAME_METRES if tag.name == Field.ALTITUDE else 0.0
        return math.isclose(float(known.value), float(tag.value), rel_tol=_SAME_SHARE, abs_tol=slack)
    return known.value.casefold().split() == tag.value.casefold().split()


def _same_time(one: str, other: str) -> bool:
    """A camera's clock names no zone, and agrees with a time in UTC from any zone."""
    gap = abs(moment(one) - moment(other))
    times = [datetime.fromisoformat(value) for value in (one, other)]
    if sum(time.tzinfo is None for time in times) == 1 and gap <= _WIDEST_ZONE + _SAME_SECONDS:
        gap = abs(math.remainder(gap, _ZONE_STEP))
    return gap <= _SAME_SECONDS
