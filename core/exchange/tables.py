"""Reading a table as people save it: CSV, a spreadsheet, JSON Lines or Parquet."""

import csv
import io
import json
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain, islice, tee, zip_longest
from pathlib import Path
from unicodedata import normalize

import webencodings

from twinsight.core.exchange import parquet
from twinsight.core.exchange.escaping import unguard
from twinsight.core.model.errors import TwinsightError

SPREADSHEETS = (".xlsx", ".xlsm", ".xls", ".ods")
JSON_LINES = (".jsonl", ".ndjson", ".json")
SUFFIXES = (".csv", ".tsv", ".txt", *SPREADSHEETS, *JSON_LINES, ".parquet")
# Rows of titles and remarks that may stand above the header. More only slows the refusal of a wrong file.
HEADER_SEARCH_ROWS = 50
# JSON records may leave out an empty field, such as the verdict of the first pairs.
_FIELD_SEARCH_ROWS = 10_000
# Text and Parquet are read row by row, and these limits bound what an import keeps of them in memory.
MAX_BYTES = 2 * 1024**3
MAX_ROWS = 1_000_000
_MAX_LINE = 16 * 1024**2
# A spreadsheet or a JSON array is unpacked whole, to many times its size.
MAX_WHOLE_BYTES = 100 * 1024**2
# Spreadsheets keep 15 digits of a number.
_EXACT_BELOW = 1e15
_CODE_FENCE = re.compile(r"```\w*\s*")
_END = "\x1aend of table"

Line = tuple[int, Sequence[object]]


class TableError(TwinsightError):
    def __init__(self, path: Path, reason: str, line: int | None = None) -> None:
        super().__init__(f"{path.name}, line {line}: {reason}" if line else f"{path.name}: {reason}")


@dataclass(frozen=True, slots=True)
class Row:
    """The cells that are not empty, by column name. A list's items are the lines of its cell.

    `columns` names the empty ones too. In a `grid` they have letters, as a spreadsheet shows them.
    """

    line: int
    cells: dict[str, str]
    columns: Sequence[str] = ()
    grid: bool = False

    def __getitem__(self, column: str) -> str:
        return self.cells.get(column, "")

    def cell(self, column: str) -> str:
        """Such as "the id in cell B3"."""
        if not self.grid:
            return f"the {column}"
        letters, place = "", self.columns.index(column) + 1
        while place:
            place, letter = divmod(place - 1, 26)
            letters = chr(ord("A") + letter) + letters
        return f"the {column} in cell {letters}{self.line}"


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


def read(path: Path, columns: Columns, encoding: str = "utf-8") -> Iterator[Row]:
    """The rows under the header. `encoding` is that of a text file without a byte-order mark."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise TableError(path, f"it is larger than {MAX_BYTES // 1024**3} GB. Split it.")
        for count, row in enumerate(_read(path, columns, encoding), 1):
            if count > MAX_ROWS:
                raise TableError(path, f"it has more than {MAX_ROWS:,} rows. Split it.")
            yield row
    except OSError as error:
        raise TableError(path, f"{error.strerror or error}.") from error


def _read(path: Path, columns: Columns, encoding: str) -> Iterator[Row]:
    suffix = path.suffix.lower()
    if suffix in SPREADSHEETS:
        return _under_header(path, columns, _sheets(path))
    if suffix == ".parquet":
        return _from_records(path, columns, enumerate(parquet.read(path), 1))
    text = _unfenced(_decoded(path, encoding))
    if suffix in JSON_LINES:
        return _from_records(path, columns, _json_records(path, text))
    return _under_header(path, columns, _each_delimiter(path, text))


def _decoded(path: Path, encoding: str) -> Iterator[str]:
    """The lines of a text file, with their ends. One longer than `_MAX_LINE` comes in pieces."""
    line = 1
    with path.open("rb") as source:
        try:
            codec = webencodings.decode(source.peek(3)[:3], encoding)[1].codec_info.name
        except LookupError as error:
            raise TwinsightError(f"There is no encoding named {encoding}.") from error
        # Bad bytes pass as surrogates, and fail in `encode`, so that the error comes at their own line.
        with io.TextIOWrapper(source, codec, "surrogateescape", newline="") as stream:
            try:
                while text := stream.readline(_MAX_LINE):
                    text.encode()
                    yield text.removeprefix("\ufeff")
                    line += 1
            except UnicodeError as error:
                reason = (
                    f"this is not {encoding.upper()} text. Save the table as “CSV UTF-8” or xlsx, "
                    "or name its encoding, as in --encoding windows-1252."
                )
                raise TableError(path, reason, line) from error


def _unfenced(lines: Iterable[str]) -> Iterator[str]:
    """A table pasted from Markdown."""
    fenced = False
    for number, line in enumerate(lines):
        if (fenced or not number) and _CODE_FENCE.fullmatch(line):
            fenced, line = True, "\n"
        yield line


def _short(path: Path, text: Iterable[str]) -> Iterator[str]:
    for line, source in enumerate(text, 1):
        if len(source) >= _MAX_LINE - 1:
            raise TableError(path, f"this line is longer than {_MAX_LINE // 1024**2} MB.", line)
        yield source


def _each_delimiter(path: Path, text: Iterator[str]) -> Iterator[Iterator[Line]]:
    """Each reading starts from the top. Lines are kept for the next only while this iterator is."""
    text = _short(path, text)
    for delimiter in ",;\t|":
        text, trial = tee(text)
        yield _delimited(path, trial, delimiter)


def _delimited(path: Path, text: Iterable[str], delimiter: str) -> Iterator[Line]:
    # A quote that is never closed swallows the rest of the file, and with it this last row.
    reader, line = csv.reader(chain(text, [_END]), delimiter=delimiter, skipinitialspace=True), 1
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


def _sheets(path: Path) -> Iterator[Iterator[Line]]:
    from python_calamine import CalamineError, CalamineWorkbook

    _require_small(path, "a spreadsheet", "CSV")
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(path.read_bytes()))
        for name in book.sheet_names:
            yield enumerate(
                book.get_sheet_by_name(name, load_merged_cells=False).to_python(skip_empty_area=False), 1
            )
    except CalamineError as error:
        raise TableError(path, f"it cannot be read as a spreadsheet ({error}).") from error


def _require_small(path: Path, form: str, better: str) -> None:
    if path.stat().st_size > MAX_WHOLE_BYTES:
        reason = f"{form} may have at most {MAX_WHOLE_BYTES // 1024**2} MB. Save it as {better}, or split it."
        raise TableError(path, reason)


def _under_header(path: Path, columns: Columns, readings: Iterable[Iterator[Line]]) -> Iterator[Row]:
    """Use the first reading (a delimiter, or a sheet) in which some row names the required columns."""
    for lines in readings:
        for line, cells in islice(lines, HEADER_SEARCH_ROWS):
            if columns.found_in(names := columns.names(cells)):
                for place, name in reversed(list(enumerate(names))):
                    if name and (earlier := names[:place].count(name)):
                        if any(name in required for required in columns.required):
                            raise TableError(path, f"two columns are named {name}.", line)
                        names[place] = f"{name}_{earlier + 1}"
                return _rows(path, names, cells, lines)
    raise TableError(path, f"no row names the columns {columns.wanted}.")


def _rows(path: Path, names: list[str], header: Sequence[object], lines: Iterator[Line]) -> Iterator[Row]:
    for line, cells in lines:
        texts = [_text(cell) for cell in cells]
        if any(texts[len(names) :]):
            reason = f"{len(texts)} cells under {len(names)} headings. Quote a cell that holds the separator."
            raise TableError(path, reason, line)
        filled = {name: text for name, text in zip_longest(names, texts) if name and text}
        if filled and cells != header:
            yield Row(line, filled, names, grid=True)


def _json_records(path: Path, text: Iterator[str]) -> Iterator[tuple[int, dict[str, object]]]:
    """One object a line, or else one array of objects, which are then numbered in place of lines."""
    top = list(islice(text, 1))
    while top and not top[-1].strip() and (more := next(text, None)):
        top.append(more)
    if is_array := "".join(top).lstrip().startswith("["):
        _require_small(path, "a JSON array", "JSON Lines")
    for line, source in enumerate(
        ["".join([*top, *text])] if is_array else _short(path, chain(top, text)), 1
    ):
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
) -> Iterator[Row]:
    """The first rows wait until the required fields have been seen, so that a wrong file is called that."""
    names_of = cache(columns.names)
    rows = (
        Row(line, {name: text for name, text in texts if name and text}, names)
        for line, record in records
        for names in [names_of(tuple(record))]
        for texts in [zip(names, map(_text, record.values()), strict=True)]
    )
    top = list(islice(rows, _FIELD_SEARCH_ROWS))
    if top and not columns.found_in(name for row in top for name in row.columns):
        raise TableError(path, f"no line has the fields {columns.wanted}.")
    return chain(top, rows)


def _text(value: object) -> str:
    match value:
        case None:
            return ""
        case str():
            # JSON can spell half of a surrogate pair, which no library file can hold.
            return value.strip().encode(errors="backslashreplace").decode()
        case float() if value != value:
            return ""
        case float() if abs(value) >= _EXACT_BELOW:
            return f"{value:.14E}"  # Its further digits would be invented.
        case float() if value.is_integer():
            return str(int(value))
        case list():
            return "\n".join(filter(None, map(_text, value)))
        case dict():
            return json.dumps(value, default=str)
    return str(value)
