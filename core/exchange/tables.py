"""Reading a table as people save it: CSV, a spreadsheet, JSON Lines or Parquet."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest
from pathlib import Path

import webencodings
from python_calamine import CalamineError, CalamineWorkbook

from twinsight.core.exchange import parquet
from twinsight.core.exchange.cells import unguard
from twinsight.core.model.errors import TwinsightError

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON_LINES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".txt", *SPREADSHEETS, *JSON_LINES, ".parquet")
# Rows of titles and remarks that may stand above the header. More only slows the refusal of a wrong file.
HEADER_SEARCH_ROWS = 50
# A table is read into memory whole. This is above a million rows of our own export.
MAX_BYTES = 2 * 1024**3
_END = "\x1aend of table"

Line = tuple[int, Sequence[object]]


class TableError(TwinsightError):
    def __init__(self, path: Path, reason: str, line: int | None = None) -> None:
        super().__init__(f"{path.name}, line {line}: {reason}" if line else f"{path.name}: {reason}")


@dataclass(frozen=True, slots=True)
class Row:
    """The cells that are not empty, by column name. A list's items are the lines of its cell."""

    line: int
    cells: dict[str, str]

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")


@dataclass(frozen=True)
class Columns:
    """What a table must hold: any one set of `required`. `aliases` gives our name for other spellings."""

    required: Sequence[Sequence[str]]
    aliases: Mapping[str, str]

    def name(self, heading: object) -> str:
        """`Fuel type`, `fuelType` and `FUEL-TYPE` are all `fuel_type`."""
        spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", _text(heading))
        plain = re.sub(r"[\W_]+", "_", spaced.casefold()).strip("_")
        return self.aliases.get(plain, plain)

    def found_in(self, names: Iterable[str]) -> bool:
        return any(map(set(names).issuperset, self.required))

    @property
    def wanted(self) -> str:
        return ", ".join(self.required[0])


def read(path: Path, columns: Columns, encoding: str = "utf-8") -> list[Row]:
    """The rows under the header. `encoding` is that of a text file without a byte-order mark."""
    suffix = path.suffix.lower()
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TableError(path, f"it is larger than {MAX_BYTES // 1024**3} GB. Split it.")
        if suffix in SPREADSHEETS:
            return _under_header(path, columns, _sheets(path))
        if suffix == ".parquet":
            return _from_records(path, columns, enumerate(parquet.read(path), 1))
        text = _decode(path, encoding)
        if suffix in JSON_LINES:
            return _from_records(path, columns, _json_lines(path, text))
        return _under_header(path, columns, [_delimited(path, text, delimiter) for delimiter in ",;\t|"])
    except OSError as error:
        raise TableError(path, f"{error.strerror or error}.") from error
    except CalamineError as error:
        raise TableError(path, f"it cannot be read as a spreadsheet ({error}).") from error


def _decode(path: Path, encoding: str) -> str:
    try:
        return webencodings.decode(path.read_bytes(), encoding, errors="strict")[0]
    except LookupError as error:
        raise TwinsightError(f"There is no encoding named {encoding}.") from error
    except UnicodeDecodeError as error:
        reason = (
            f"this is not {encoding.upper()} text. Save the table as “CSV UTF-8” or xlsx, "
            "or name its encoding, as in --encoding windows-1252."
        )
        raise TableError(path, reason, error.object[: error.start].count(b"\n") + 1) from error


def _delimited(path: Path, text: str, delimiter: str) -> Callable[[], Iterator[Line]]:
    def lines() -> Iterator[Line]:
        # A quote that is never closed swallows the rest of the file, and with it this last row.
        source = io.StringIO(f"{text}\n{_END}", newline="")
        reader, line = csv.reader(source, delimiter=delimiter, skipinitialspace=True), 1
        try:
            for cells in reader:
                if cells == [_END]:
                    return
                if cells and cells[-1].endswith(_END):
                    raise TableError(path, "a quotation mark opens here and is never closed.", line)
                yield line, [unguard(cell.strip(" ")) for cell in cells]
                line = reader.line_num + 1
        except csv.Error as error:
            raise TableError(path, f"{error}. Is a quotation mark never closed?", line) from error

    return lines


def _sheets(path: Path) -> list[Callable[[], Iterator[Line]]]:
    book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))

    def sheet(name: str) -> Callable[[], Iterator[Line]]:
        return lambda: enumerate(book.get_sheet_by_name(name).to_python(skip_empty_area=False), 1)

    return [sheet(name) for name in book.sheet_names]


def _under_header(
    path: Path, columns: Columns, readings: Iterable[Callable[[], Iterator[Line]]]
) -> list[Row]:
    """Use the first reading (a delimiter, or a sheet) in which some row names the required columns."""
    for reading in readings:
        lines = reading()
        for line, cells in islice(lines, HEADER_SEARCH_ROWS):
            names = [columns.name(cell) for cell in cells]
            if columns.found_in(names):
                if twice := next((name for name in names if name and names.count(name) > 1), None):
                    raise TableError(path, f"two columns are named {twice}.", line)
                return list(_rows(path, names, cells, lines))
    raise TableError(path, f"no row names the columns {columns.wanted}.")


def _rows(path: Path, names: list[str], header: Sequence[object], lines: Iterator[Line]) -> Iterator[Row]:
    for line, cells in lines:
        texts = [_text(cell) for cell in cells]
        if any(texts[len(names) :]):
            reason = f"{len(texts)} cells under {len(names)} headings. Quote a cell that holds the separator."
            raise TableError(path, reason, line)
        filled = {name: text for name, text in zip_longest(names, texts) if name and text}
        if filled and cells != header:
            yield Row(line, filled)


def _json_lines(path: Path, text: str) -> Iterator[tuple[int, dict[str, object]]]:
    for line, source in enumerate(io.StringIO(text, newline=None), 1):
        if source.strip():
            try:
                record = json.loads(source)
            except json.JSONDecodeError as error:
                raise TableError(path, f"each line must be one JSON object ({error.msg}).", line) from error
            if not isinstance(record, dict):
                raise TableError(path, "each line must be one JSON object.", line)
            yield line, record


def _from_records(
    path: Path, columns: Columns, records: Iterable[tuple[int, dict[str, object]]]
) -> list[Row]:
    rows, names = [], dict[str, str]()
    for line, record in records:
        names.update((key, columns.name(key)) for key in record.keys() - names.keys())
        rows.append(Row(line, {names[key]: text for key, value in record.items() if (text := _text(value))}))
    if rows and not columns.found_in(names.values()):
        raise TableError(path, f"no line has the fields {columns.wanted}.")
    return rows


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            # JSON can spell half of a surrogate pair, which no library file can hold.
            return value.strip().encode(errors="backslashreplace").decode()
        case float() if value != value:
            return ""
        case float() if value.is_integer():
            return str(int(value))
        case list():
            return "\n".join(filter(None, map(_text, value)))
        case dict():
            return json.dumps(value, default=str)
    return str(value)
