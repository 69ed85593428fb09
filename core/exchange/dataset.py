"""Labelled pairs with their media, as a folder that Hugging Face `datasets` loads."""

import shutil
from collections import defaultdict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from twinsight.core.exchange import records
from twinsight.core.exchange.selection import Entry, Selection
from twinsight.core.exchange.writing import Record, write_json_lines
from twinsight.core.indexing.recognition import intact_file
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.tasks import Task, run_in_order
from twinsight.core.jobs.workers import LocalWorkers
from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError, UnreadableError
from twinsight.core.model.files import Content, Kind
from twinsight.core.model.pairs import Pair

# `datasets` gives each set's columns a type from its own rows, and refuses sets whose types differ.
# So only columns that always have a value are here, and a missing distance is -1.
COLUMNS = (
    *("a_file_name", "b_file_name", "verdict", "distance", "dhash_distance", "content_id_a", "content_id_b"),
    *("path_a", "path_b", "kind", "group_a", "group_b", "reviewer", "note", "inferred"),
    *("relation", "agreement", "model_labelled", "in_bulk"),
)
# What `datasets` reads as Twinsight shows it: photos by their format, and videos by their name's ending.
_PHOTOS = {"JPEG": ".jpg", "MPO": ".jpg", "PNG": ".png", "WEBP": ".webp", "BMP": ".bmp", "GIF": ".gif"}
_VIDEOS = {f".{ending}": f".{ending}" for ending in ("mp4", "mov", "mkv", "avi", "mpeg")} | {
    ".m4v": ".mp4",
    ".webm": ".mkv",
    ".mpg": ".mpeg",
}
# For each second of a video that is converted, its task gets the time of reading this many bytes: 20 s.
_TIME_ALLOWED = 200e6


def row(selection: Selection, entry: Entry, pair: Pair) -> Record:
    record = records.record(selection, entry, pair)
    missing = {"distance": -1.0, "dhash_distance": -1, "relation": ""}
    filled = {name: value for name, value in missing.items() if record[name] is None}
    return record | filled | {"a_file_name": _name(pair.a), "b_file_name": _name(pair.b)}


def write(
    library: Library, folder: Path, selection: Selection, pairs: Iterable[tuple[Entry, Pair]], job: Job
) -> None:
    """One data set holds one kind, so a mixed selection becomes `photos/` and `videos/`."""
    mixed = len({entry.kinds for entry in selection.entries}) > 1
    tables: dict[Path, list[Record]] = defaultdict(list)
    converting: dict[Path, tuple[Content, Path]] = {}
    for entry, pair in pairs:
        job.checkpoint()
        place = folder / (f"{pair.a.facts.kind}s" if mixed else "") / (entry.split or "")
        place.mkdir(parents=True, exist_ok=True)
        for content in (pair.a, pair.b):
            if not (copy := place / _name(content)).exists() and copy not in converting:
                if not (file := intact_file(library, content.id)):
                    raise TwinsightError(
                        f"{content.path} is offline or has changed. Connect its drive, or scan again."
                    )
                if _ending(content):
                    shutil.copyfile(file.path, copy)
                else:
                    converting[copy] = content, file.path
        tables[place].append(row(selection, entry, pair))
    if converting:
        _convert(converting, job)
    for place, table in (tables or {folder: []}).items():
        place.mkdir(exist_ok=True)
        write_json_lines(place / "metadata.jsonl", COLUMNS, table)


def _convert(wanted: dict[Path, tuple[Content, Path]], job: Job) -> None:
    from twinsight.core.media.converting import to_mp4, to_png

    tasks = (
        Task(partial(to_mp4, source, copy), round(c.facts.duration * _TIME_ALLOWED))
        if c.facts.duration
        else Task(partial(to_png, source, copy), c.size)
        for copy, (c, source) in wanted.items()
    )
    with LocalWorkers() as workers:
        results = zip(wanted.values(), run_in_order(workers, tasks, job), strict=True)
        for done, ((_, source), failure) in enumerate(results, 1):
            if isinstance(failure, UnreadableError):
                raise TwinsightError(f"Cannot convert {source}. {failure}")
            job.advance(done, len(wanted))


def _ending(content: Content) -> str | None:
    """The ending under which it can be copied as it is, or None if it has to be converted."""
    if content.facts.damaged:
        return None
    if content.facts.kind is Kind.VIDEO:
        return _VIDEOS.get(content.path.suffix.lower())
    return _PHOTOS.get(content.facts.format)


def _name(content: Content) -> str:
    """Not the file's own name, which may clash, or hold "test" and so be taken for a set."""
    return f"{content.id:06d}{_ending(content) or ('.mp4' if content.facts.kind is Kind.VIDEO else '.png')}"
