"""Exporting labelled pairs."""

from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from twinsight.core.exchange import dataset, ground_truth, records, writing
from twinsight.core.exchange.escaping import path_text
from twinsight.core.exchange.selection import Options, Selection, select
from twinsight.core.exchange.writing import Record
from twinsight.core.indexing.hashing import hash_labelled
from twinsight.core.jobs.progress import Job
from twinsight.core.library import splits
from twinsight.core.library.database import Library
from twinsight.core.model.errors import LibraryError, TwinsightError
from twinsight.core.model.exports import Preset

PREVIEW_PAIRS = 25


@dataclass(frozen=True)
class Preview:
    counts: list[str]
    columns: tuple[str, ...]
    rows: list[Record]


def preview(library: Library, options: Options) -> Preview:
    """What `export` would write: all its counts, and its first rows."""
    selection, preset = select(library, options), options.preset
    first = list(records.with_pairs(library, selection.entries[:PREVIEW_PAIRS], Job()))
    if preset is None:
        columns, rows = records.columns(selection), [records.record(selection, *one) for one in first]
    elif preset is Preset.HUGGING_FACE:
        columns, rows = dataset.COLUMNS, [dataset.row(selection, *one) for one in first]
    else:
        columns = ground_truth.COLUMNS[preset]
        rows = [row for _, pair in first for row in ground_truth.rows(preset, pair)]
    return Preview(selection.describe(), columns, rows)


def export(library: Library, target: Path, options: Options, job: Job | None = None) -> Selection:
    """Write the labelled pairs whole or not at all, and return what was written."""
    job, preset, target = job or Job(), options.preset, target.resolve()
    if target == library.path.resolve():
        raise TwinsightError(f"{target} is the library itself. Choose another name.")
    selection = select(library, options)
    # A library that cannot be written can still be exported, with the digests that it has.
    with suppress(LibraryError), library.unsynced():
        hash_labelled(library, job)
    pairs = records.with_pairs(library, selection.entries, job)
    with writing.staged(target) as stage:
        if preset is Preset.HUGGING_FACE:
            if target.exists() and (not target.is_dir() or any(target.iterdir())):
                raise TwinsightError(f"{target} is in use. Choose a new or empty folder.")
            dataset.write(library, stage, selection, pairs, job)
        elif target.is_dir():
            raise TwinsightError(f"{target} is a folder. Choose a file name.")
        elif preset:
            ground_truth.write(stage, preset, pairs)
        else:
            rows = (records.record(selection, *one) for one in pairs)
            writing.writer_for(stage)(stage, records.columns(selection), rows)
        # Before the files take their places, so that no set is handed out that the library does not know.
        if options.split:
            sets = {end: entry.split for entry in selection.entries if entry.split for end in entry.key}
            if new := {end: sets[end] for end in sets.keys() - splits.load(library, str(options.split))}:
                splits.add(library, str(options.split), new)
    return selection


def write_paths(target: Path, paths: Iterable[Path]) -> None:
    """A table with the one column `path`."""
    with writing.staged(target.resolve()) as stage:
        writing.writer_for(stage)(stage, ["path"], ({"path": path_text(path)} for path in paths))
