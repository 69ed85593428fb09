"""Listings as a table gives them."""

import pickle
import re
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from tempfile import SpooledTemporaryFile

from twinsight.core.exchange import tables
from twinsight.core.exchange.tables import Columns, Row, TableError
from twinsight.core.jobs.progress import Job
from twinsight.core.listings import fields, images
from twinsight.core.model.listings import site

COLUMNS = Columns(
    required=[("source", "id")],
    aliases={"listing_id": "id", "site": "source", "fuel": "fuel_type", "fueltype": "fuel_type"}
    | dict.fromkeys(("mileage_km", "mileage_mi", "mileage_miles", "odometer", "km"), "mileage")
    | dict.fromkeys(("price_eur", "price_usd", "price_gbp"), "price"),
)
_NAMING = ("source", "id")
# A column is judged by its first so many cells that are not empty.
_SAMPLE_CELLS = 200
# Checked rows wait in memory up to this size, and beyond it in a temporary file.
_SPOOL_BYTES = 32 << 20


@dataclass(frozen=True, slots=True)
class Entry:
    """One row. `images` are by photo column. `fields` has None for an empty cell, and for a photo column."""

    source: str
    id: str
    fields: dict[str, str | None]
    images: dict[str, list[str | Path]]


@dataclass(frozen=True)
class Table:
    """Iterates over its entries, as often as needed. `addresses` are other columns that hold addresses."""

    folder: Path
    photo_columns: list[str]
    addresses: list[str]
    _spool: "SpooledTemporaryFile[bytes]"
    _length: int

    def __iter__(self) -> Iterator[Entry]:
        self._spool.seek(0)
        for _ in range(self._length):
            listing_id, columns, cells = pickle.load(self._spool)
            named = {
                name: [images.locate(self.folder, one) for one in images.split(self.folder, text)]
                for name in self.photo_columns
                if name in columns
                for text in [cells.pop(name, "")]
            }
            values = {name: cells.get(name) for name in columns if name and name not in _NAMING}
            yield Entry(cells["source"], listing_id, values, named)


@contextmanager
def read(
    path: Path, encoding: str, key: Sequence[str], photo_columns: Sequence[str] | None, job: Job
) -> Iterator[Table]:
    """Check all rows. Without `photo_columns`, those are told by their values."""
    samples: dict[str, list[str]] = {}
    doubtful: dict[tuple[str, str], Row] = {}
    length, folder = 0, path.absolute().parent
    with SpooledTemporaryFile(_SPOOL_BYTES) as spool:
        for row in tables.read(path, COLUMNS, encoding):
            listing_id = _checked_id(path, row, key, doubtful)
            pickle.dump((listing_id, row.columns, row.cells), spool)
            for name in row.columns:
                if len(sample := samples.setdefault(name, [])) < _SAMPLE_CELLS and row[name]:
                    sample.append(row[name])
            length += 1
            job.checkpoint()
        samples = {name: cells for name, cells in samples.items() if name and name not in _NAMING}
        if photo_columns is not None:
            if length and (unknown := [name for name in photo_columns if name not in samples]):
                reason = f"it has no column {unknown[0]}. It has {', '.join([*_NAMING, *samples])}."
                raise TableError(path, reason)
            yield Table(folder, list(photo_columns), [], spool, length)
        else:
            found = [name for name, cells in samples.items() if images.holds_photos(folder, name, cells)]
            addresses = [n for n in samples if n not in found and any(map(images.is_address, samples[n]))]
            yield Table(folder, found, addresses, spool, length)


def _checked_id(path: Path, row: Row, key: Sequence[str], doubtful: dict[tuple[str, str], Row]) -> str:
    """`doubtful` collects the rows whose id ends in zeros from where a spreadsheet stops keeping digits."""
    # pandas writes whole numbers as 12.0 once their column has had a gap.
    listing_id = re.sub(r"^(\d{1,15})\.0$", r"\1", row["id"])
    if not row["source"] or not listing_id:
        raise TableError(path, f"this listing has no {'id' if row['source'] else 'source'}.", row.line)
    rounded = [name for name in (*_NAMING, *key) if fields.is_rounded(row[name])]
    if re.fullmatch(r"\d[.,]\d+E\+\d+", listing_id):
        rounded.append("id")
    elif re.fullmatch(r"\d{15}0+", listing_id):
        first = doubtful.setdefault((site(row["source"]), listing_id), row)
        if any(row[name] and first[name] and row[name] != first[name] for name in key):
            rounded.append("id")
    if rounded:
        reason = (
            f"{row.cell(rounded[0])} is {row[rounded[0]]}, a long number whose last digits were rounded off."
            " Format that column as text, and fill it again from where the numbers came."
        )
        raise TableError(path, reason, row.line)
    return listing_id
