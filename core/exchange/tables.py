"""Reading a table as people save it: CSV, a spreadsheet, JSON Lines or Parquet."""

import csv
import io
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import islice, zip_longest
from pathlib import Path
from unicodedata import normalize

import webencodings
from python_calamine import CalamineError, CalamineWorkbook

from twinsight.core.exchange import parquet
from twinsight.core.exchange.escaping import unguard
from twinsight.core.model.errors import TwinsightError

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON_LINES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".txt", *SPREADSHEETS, *JSON_LINES, ".parquet")
# Rows of titles and remarks that may stand above the header. More only slows the refusal of a wrong file.
HEADER_SEARCH_ROWS = 50
# A table is read into memory whole. This is above a million rows of our own export.
MAX_BYTES = 2 * 1024**3
_CODE_FENCE = re.compile(r"```\w*")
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

    def names(self, headings: Iterable[object]) -> list[str]:
        """`Fuel type`, `fuelType` and `FUEL-TYPE` are all `fuel_type`. An alias yields to the name itself."""
        spaced = (re.sub(r"(?<=[a-z])(?=[A-Z])", "_", normalize("NFKC", _text(text))) for text in headings)
        names = [re.sub(r"[\W_]+", "_", text.casefold()).strip("_") for text in spaced]
        for place, name in enumerate(names):
            if self.aliases.get(name, name) not in names:
                names[place] = self.aliases[name]
        return names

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
        text = _unfenced(_decode(path, encoding))
        if suffix in JSON_LINES:
            return _from_records(path, columns, _json_records(path, text))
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


def _unfenced(text: str) -> str:
    """A table pasted from Markdown. Only the ends are looked at: a search would hold up the window."""
    fence = _CODE_FENCE.match(text)
    return text[fence.end() :].rstrip().removesuffix("```") if fence else text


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
            if columns.found_in(names := columns.names(cells)):
                for place, name in reversed(list(enumerate(names))):
                    if name and (earlier := names[:place].count(name)):
                        if any(name in required for required in columns.required):
                            raise TableError(path, f"two columns are named {name}.", line)
                        names[place] = f"{name}_{earlier + 1}"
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


def _json_records(path: Path, text: str) -> Iterator[tuple[int, dict[str, object]]]:
    """One object a line, or else one array of objects, which are then numbered in place of lines."""
    is_array = text.lstrip().startswith("[")
    for line, source in enumerate([text] if is_array else io.StringIO(text, newline=None), 1):
        try:
            records = json.loads(source) if is_array else [json.loads(source)] if source.strip() else []
        except json.JSONDecodeError as error:
            reason = f"this is not a JSON object on one line ({error.msg})."
            raise TableError(path, reason, error.lineno if is_array else line) from error
        for number, record in enumerate(records, line):
            if not isinstance(record, dict):
                raise TableError(path, "each record must be a JSON object.", number)
            yield number, record


def _from_records(
    path: Path, columns: Columns, records: Iterable[tuple[int, dict[str, object]]]
) -> list[Row]:
    rows, seen, names_of = [], set(), cache(columns.names)
    for line, record in records:
        seen.update(names := names_of(tuple(record)))
        texts = zip(names, map(_text, record.values()), strict=True)
        rows.append(Row(line, {name: text for name, text in texts if name and text}))
    if rows and not columns.found_in(seen):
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
