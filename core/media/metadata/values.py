"""A metadata value as any program writes it, in the one form that `Tag` holds."""

import math
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from datetime import datetime
from fractions import Fraction

from twinsight.core.model.metadata import DATES, NUMBERS, Field, Metadata, Tag

_DATE = re.compile(
    r"(\d{4})(?:[:-]?(\d\d)(?:[:-]?(\d\d)"
    r"(?:[ T](\d\d):?(\d\d)(?::?(\d\d))?(?:\.\d+)? ?(Z|[+-]\d\d:?\d\d)?)?)?)?"
)
# Containers that know no date hold the start of their own calendar.
_EPOCHS = ("1904-01-01T00:00:00", "1970-01-01T00:00:00")
# XML cannot hold these.
_UNPRINTABLE = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


def tags(found: Iterable[tuple[Field, object]]) -> Metadata:
    """Values that are empty, or are not of their field's type, say nothing and are left out."""
    return tuple(dict.fromkeys(Tag(field, text) for field, value in found for text in _texts(field, value)))


def printable(text: str) -> str:
    return _UNPRINTABLE.sub("", text)


def place(latitude: float, longitude: float) -> str:
    """Empty for 0, 0, which devices write when they have no fix."""
    known = (latitude or longitude) and abs(latitude) <= 90 and abs(longitude) <= 180
    return f"{latitude:.7f} {longitude:.7f}" if known else ""


def degrees(parts: Iterable[object], hemisphere: str) -> float:
    """From degrees, minutes and seconds."""
    size = sum(_number(part) / 60**position for position, part in enumerate(parts))
    return -size if hemisphere.upper().startswith(("S", "W")) else size


def _texts(field: Field, value: object) -> Iterator[str]:
    if isinstance(value, list | tuple):
        yield from (text for each in value for text in _texts(field, each))
    elif field in NUMBERS:
        if (number := _number(value)) and math.isfinite(number):
            yield f"{number:.6g}"
    elif value is not None and (text := printable(_decoded(value)).strip()):
        if field not in DATES:
            yield text
        elif (date := _date(text)) and not date.startswith(_EPOCHS):
            yield date


def _number(value: object) -> float:
    with suppress(ValueError, TypeError, ZeroDivisionError):
        return float(Fraction(value) if isinstance(value, str) else value)  # type: ignore[arg-type]
    return math.nan


def _decoded(value: object) -> str:
    """EXIF and IPTC hold UTF-8 or Latin-1 without saying which, and Pillow reads both as Latin-1."""
    text = value.decode("latin-1") if isinstance(value, bytes) else str(value)
    with suppress(UnicodeError):
        return text.encode("latin-1").decode()
    return text


def _date(text: str) -> str | None:
    with suppress(ValueError):
        if parts := _DATE.fullmatch(text):
            year, month, day, hour, minute, second, zone = parts.groups()
            time = f"{hour or '00'}:{minute or '00'}:{second or '00'}{zone or ''}"
            return datetime.fromisoformat(f"{year}-{month or '01'}-{day or '01'}T{time}").isoformat()
    return None
