"""Listings as a table gives them."""

import os
import re
from dataclasses import dataclass, field
from pathlib import Path

from twinsight.core.exchange import tables
from twinsight.core.exchange.tables import Columns, TableError
from twinsight.core.media.formats import is_media_name
from twinsight.core.model.listings import site

COLUMNS = Columns(
    required=[("source", "id")],
    aliases={"listing_id": "id", "site": "source", "fuel": "fuel_type", "fueltype": "fuel_type"}
    | dict.fromkeys(("mileage_km", "mileage_mi", "mileage_miles", "odometer", "km"), "mileage")
    | dict.fromkeys(("price_eur", "price_usd", "price_gbp"), "price"),
)
_IMAGE_COLUMN = re.compile(r"(image|photo|picture)s?(_?(url|path)s?)?(_?\d+)?")
_ADDRESS = r"(?:[a-z][a-z0-9+.-]+:)?//"
_NO_IMAGE = {"-", "n/a", "none", "null", "nan"}


@dataclass(frozen=True, slots=True)
class Entry:
    """Each image is an address as text, or a path."""

    source: str
    id: str
    fields: dict[str, str] = field(default_factory=dict)
    images: list[str | Path] = field(default_factory=list)


def read(table: Path, encoding: str) -> list[Entry]:
    """Several rows of one listing, as with a row for each photo, become one entry."""
    entries: dict[tuple[str, str], Entry] = {}
    folder = table.absolute().parent
    for row in tables.read(table, COLUMNS, encoding):
        # pandas writes whole numbers as 12.0 once their column has had a gap.
        source, listing_id = row["source"], re.sub(r"^(\d+)\.0$", r"\1", row["id"])
        if not source or not listing_id:
            raise TableError(table, f"this listing has no {'id' if source else 'source'}.", row.line)
        if re.fullmatch(r"\d[.,]\d+E\+\d+", listing_id):
            reason = f"a spreadsheet has cut the id down to {listing_id}. Save that column as text."
            raise TableError(table, reason, row.line)
        entry = entries.setdefault((site(source), listing_id), Entry(source, listing_id))
        for name, text in row.cells.items():
            if _IMAGE_COLUMN.fullmatch(name):
                entry.images.extend(_place(folder, image) for image in _images(folder, text))
            elif name not in ("source", "id"):
                entry.fields[name] = text
    return list(entries.values())


def _images(folder: Path, cell: str) -> list[str]:
    """Split a cell. Commas and spaces separate only after an extension or before an address."""
    if not re.match(_ADDRESS, cell, re.IGNORECASE) and os.path.isfile(folder / cell):
        return [cell]
    if cell.startswith("[") and cell.endswith("]"):
        cell = re.sub(r"""["']\s*,\s*["']""", "\n", cell[1:-1].strip(" \"'")).replace("\\/", "/")
    cell = re.sub(rf"[\s,;]+(?={_ADDRESS})", "\n", cell, flags=re.IGNORECASE)
    cell = re.sub(
        r"(\.\w+)[\s,;]+", lambda end: f"{end[1]}\n" if is_media_name(f"a{end[1]}") else end[0], cell
    )
    images = (image.strip() for image in re.split(r"[\n|]", cell))
    return [image for image in images if image and image.casefold() not in _NO_IMAGE]


def _place(folder: Path, image: str) -> str | Path:
    slashed = image.replace("\\", "/")
    if re.match(_ADDRESS, image, re.IGNORECASE):
        return f"https:{image}" if image.startswith("//") else image
    return Path(os.path.realpath(folder / (image if os.path.exists(folder / image) else slashed)))
