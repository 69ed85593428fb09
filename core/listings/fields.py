"""Comparing the fields of listings, however each site writes them."""

import hashlib
import json
import math
import re
from collections.abc import Mapping, Sequence
from decimal import Decimal
from functools import lru_cache
from unicodedata import normalize

from twinsight.core.model.listings import DEFAULT_KEY_FIELDS

# Two sites round one car's mileage or price differently by up to this share. More would take different cars
# for one when they share a picture.
ROUNDING = 0.05

_MISSING = {
    "",
    "-",
    "--",
    "\u2013",
    "\u2014",
    "?",
    "n/a",
    "n.a.",
    "na",
    "nan",
    "none",
    "null",
    "unknown",
}
_SPREADSHEET_ERROR = re.compile(r"#(n/a|[a-z/0]+[!?]|#+)")
_UNIT = r"(?:[$€£¥₹₽₴₺]|eur|euros?|usd|gbp|chf|pln|zł|czk|kč|huf|ft|ron|lei|sek|nok|dkk|kr|kms?|mi|miles)\.?"
_NUMBER = re.compile(
    rf"(?:{_UNIT} ?)?"
    # One separator before each three digits, or none. Three digits after a point are thousands, as in 12.500,
    # but not in 1.250E+04 or 12.500k.
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>[ ,.'’_])\d{3}(?!e[+-]?\d|k\b)(?:\d?(?P=mark)\d{3})*"
    r"|[1-9]\d?(?:,\d\d)+,\d{3}|\d+)"
    rf"(?:[.,](?P<fraction>\d+)|[.,]-)?(?P<power>e\+?\d\d?)?(?P<thousand>k\b)?(?: ?{_UNIT})?"
)
# A whole number of twelve digits or more, as spreadsheets and pandas write one that they hold as a float.
_ROUNDED = re.compile(r"\d(?:[.,]\d+e\+?|e\+)(?:1[1-9]|[2-9]\d)|\d{16,}\.0+", re.I)
_NUMERIC = set(DEFAULT_KEY_FIELDS) - {"fuel_type"}


def is_rounded(text: str) -> bool:
    """Whether a long number has lost its last digits, so that different ones may look the same."""
    return bool(_ROUNDED.fullmatch(text))


@lru_cache(maxsize=1 << 16)
def normalised(name: str, text: str) -> str | None:
    """`120 000 km` is `120000`, and `DIESEL` is `diesel`. None for a value that says nothing."""
    plain = " ".join(normalize("NFKC", text).casefold().split())
    if is_rounded(plain):
        return None
    if parts := _NUMBER.fullmatch(plain):
        digits = re.sub(r"\D", "", parts["whole"])
        number = Decimal(f"{digits}.{parts['fraction'] or 0}{parts['power'] or ''}")
        # Sites write a price on request as 0.
        if name == "price" and not number:
            return None
        return f"{number.scaleb(3 if parts['thousand'] else 0).normalize():f}"
    if (
        plain in _MISSING
        or _SPREADSHEET_ERROR.fullmatch(plain)
        or (name in _NUMERIC and not re.search(r"\d", plain))
    ):
        return None
    return plain.rstrip(".")


def values(fields: Mapping[str, str], names: Sequence[str]) -> dict[str, str]:
    """The normalised values of those of the named fields that have one."""
    return {name: value for name in names if (value := normalised(name, fields.get(name, "")))}


def key(fields: Mapping[str, str], names: Sequence[str]) -> str | None:
    """The SHA-256 of the named fields, or None if any is missing."""
    found = values(fields, names)
    if not found or found.keys() != set(names):
        return None
    return hashlib.sha256(json.dumps(found, sort_keys=True).encode()).hexdigest()


def differences(one: Mapping[str, str], other: Mapping[str, str]) -> list[bool]:
    """For each normalised value that both have, whether it is clearly different."""
    return [not _about_equal(name, one[name], other[name]) for name in one.keys() & other.keys()]


def _about_equal(name: str, one: str, other: str) -> bool:
    if one != other and name != "year" and all(re.fullmatch(r"\d+(\.\d+)?", value) for value in (one, other)):
        return math.isclose(float(one), float(other), rel_tol=ROUNDING)
    return one == other
