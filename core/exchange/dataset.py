"""Labelled pairs with their media, as a folder that Hugging Face `datasets` loads."""

import shutil
from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from twinsight.core.exchange import records
from twinsight.core.exchange.selection import Entry, Selection
from twinsight.core.exchange.writing import Record, write_json_lines
from twinsight.core.indexing.recognition import intact_file
from twinsight.core.jobs.progress import Job
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.files import Content
from twinsight.core.model.pairs import Pair

# `datasets` gives each set's columns a type from its own rows, and refuses sets whose types differ.
# So only columns that always have a value are here, and a missing distance is -1.
COLUMNS = (
    *("a_file_name", "b_file_name", "verdict", "distance", "dhash_distance", "content_id_a", "content_id_b"),
    *("path_a", "path_b", "kind", "group_a", "group_b", "reviewer", "note", "inferred"),
)


def row(selection: Selection, entry: Entry, pair: Pair) -> Record:
    record = records.record(selection, entry, pair)
    missing = {"distance": -1.0, "dhash_distance": -1}
    filled = {name: value for name, value in missing.items() if record[name] is None}
    return record | filled | {"a_file_name": _name(pair.a), "b_file_name": _name(pair.b)}


def write(
    library: Library, folder: Path, selection: Selection, pairs: Iterable[tuple[Entry, Pair]], job: Job
) -> None:
    """One data set holds one kind, so a mixed selection becomes `photos/` and `videos/`."""
    mixed = len({entry.kinds for entry in selection.entries}) > 1
    tables: dict[Path, list[Record]] = defaultdict(list)
    for entry, pair in pairs:
        job.checkpoint()
        place = folder / (f"{pair.a.facts.kind}s" if mixed else "") / (entry.split or "")
        place.mkdir(parents=True, exist_ok=True)
        for content in (pair.a, pair.b):
            if not (copy := place / _name(content)).exists():
                if not (file := intact_file(library, content.id)):
                    raise TwinsightError(
                        f"{content.path} is offline or has changed. Connect its drive, or scan again."
                    )
                shutil.copyfile(file.path, copy)
        tables[place].append(row(selection, entry, pair))
    for place, table in (tables or {folder: []}).items():
        place.mkdir(exist_ok=True)
        write_json_lines(place / "metadata.jsonl", COLUMNS, table)


def _name(content: Content) -> str:
    """Not the file's own name, which may clash, or hold "test" and so be taken for a set."""
    suffix = content.path.suffix.lower()
    return f"{content.id:06d}{suffix if suffix[1:].isalnum() and suffix.isascii() else ''}"
