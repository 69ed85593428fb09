"""Writing tables, whole or not at all."""

import csv
import json
import os
import tempfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from twinsight.core.exchange import parquet
from twinsight.core.exchange.escaping import guard
from twinsight.core.model.errors import TwinsightError

Record = dict[str, object]
Writer = Callable[[Path, Sequence[str], Iterable[Record]], None]


@contextmanager
def staged(target: Path) -> Iterator[Path]:
    """A temporary path for `target`. It and any files written beside it are moved into place on success."""
    try:
        with tempfile.TemporaryDirectory(prefix=".twinsight-", dir=target.parent) as name:
            stage = Path(name)
            yield stage / target.name
            for made in stage.iterdir():
                if made.name != target.name:
                    _check_replaceable(target.with_name(made.name), made, target)
            for file in filter(Path.is_file, stage.rglob("*")):
                with file.open("rb+") as written:
                    os.fsync(written.fileno())
            for made in sorted(stage.iterdir(), key=lambda made: made.name == target.name):
                place = target.with_name(made.name)
                if made.is_dir() and place.is_dir():
                    place.rmdir()
                made.replace(place)
    except OSError as error:
        raise TwinsightError(f"Cannot write {target}: {error.strerror or error}.") from error


def _check_replaceable(place: Path, made: Path, target: Path) -> None:
    """The user did not name the extra files, so only those of an earlier export may be overwritten."""
    if not os.path.lexists(place):
        return
    if target.is_file() and place.is_file():
        old, new, whole = (file.read_bytes().splitlines() for file in (place, made, target))
        # A split's file has the target's columns, as other people's files may. So check its rows too.
        if old[:1] == new[:1] and (old[:1] != whole[:1] or set(old) <= set(whole)):
            return
    raise TwinsightError(
        f"This export also writes {place}, which is in use. Move it, or choose another name."
    )


def write_csv(path: Path, columns: Sequence[str], records: Iterable[Record]) -> None:
    """CSV for spreadsheets and pandas alike. Excel needs the byte-order mark to read it as UTF-8."""
    with path.open("w", encoding="utf-8-sig", newline="") as out:
        table = csv.writer(out)
        table.writerow(columns)
        table.writerows([_cell(record[column]) for column in columns] for record in records)


def write_plain_csv(path: Path, columns: Sequence[str], records: Iterable[Record]) -> None:
    """CSV of ids and numbers, for benchmark scripts that split each line at its commas."""
    with path.open("w", encoding="ascii", newline="") as out:
        table = csv.DictWriter(out, columns, lineterminator="\n", quoting=csv.QUOTE_NONE)
        table.writeheader()
        table.writerows(records)


def write_json_lines(path: Path, columns: Sequence[str], records: Iterable[Record]) -> None:
    with path.open("w", encoding="ascii", newline="") as out:
        out.writelines(json.dumps({name: record[name] for name in columns}) + "\n" for record in records)


_WRITERS: dict[str, Writer] = {".csv": write_csv, ".jsonl": write_json_lines, ".parquet": parquet.write}


def writer_for(path: Path) -> Writer:
    if writer := _WRITERS.get(path.suffix.lower()):
        return writer
    raise TwinsightError(f"Cannot tell the format of {path.name}: end its name with {', '.join(_WRITERS)}.")


def _cell(value: object) -> object:
    if isinstance(value, str):
        return guard(value)
    return json.dumps(value, separators=(",", ":")) if isinstance(value, list | dict | bool) else value
