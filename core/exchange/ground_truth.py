"""Confirmed pairs as the ground truth of the DISC21 (photos) and VSC2022 (videos) benchmarks."""

from collections import defaultdict
from collections.abc import Iterable
from pathlib import Path

from twinsight.core.exchange import content_ids, records
from twinsight.core.exchange.escaping import path_text
from twinsight.core.exchange.selection import Entry
from twinsight.core.exchange.writing import Record, write_csv, write_plain_csv
from twinsight.core.grouping import ranking
from twinsight.core.library.findings import Findings
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.exports import Preset
from twinsight.core.model.pairs import Pair

COLUMNS = {
    Preset.DISC21: ("query_id", "reference_id"),
    Preset.VSC2022: ("query_id", "ref_id", "query_start", "query_end", "ref_start", "ref_end"),
}
_QUERY_ID = {Preset.DISC21: "Q{:05d}", Preset.VSC2022: "Q{:06d}"}
_REFERENCE_ID = "R{:06d}"


def rows(preset: Preset, pair: Pair) -> list[Record]:
    """One row for a pair of photos, and one for each shared segment of two videos."""
    ids = [row["id"] for row in _named(preset, pair)]
    if preset is Preset.DISC21:
        return [dict(zip(COLUMNS[preset], ids, strict=True))]
    shared = records.segments(pair) if _a_is_query(pair) else [s.swapped() for s in records.segments(pair)]
    return [dict(zip(COLUMNS[preset], (*ids, *segment), strict=True)) for segment in shared]


def write(path: Path, preset: Preset, pairs: Iterable[tuple[Entry, Pair]]) -> None:
    """Write `truth.csv`, and beside it `truth-ids.csv` and, with a split, `truth-train.csv` and so on."""
    if path.suffix.lower() != ".csv":
        raise TwinsightError(f"{preset.name} ground truth is CSV: end the name {path.name} with .csv.")
    tables: dict[Path, list[Record]] = defaultdict(list, {path: []})
    ids = {}
    for entry, pair in pairs:
        made = rows(preset, pair)
        tables[path] += made
        if entry.split:
            tables[path.with_stem(f"{path.stem}-{entry.split}")] += made
        ids.update({row["id"]: row for row in _named(preset, pair)})
    for place, table in tables.items():
        write_plain_csv(place, COLUMNS[preset], table)
    write_csv(path.with_stem(f"{path.stem}-ids"), ("id", "path", "content_id"), ids.values())


def _named(preset: Preset, pair: Pair) -> list[Record]:
    """The query and then the reference, as rows of the table from ids to paths."""
    sides = list(zip((pair.a, pair.b), pair.paths, strict=True))
    ordered = sides if _a_is_query(pair) else sides[::-1]
    return [
        {"id": pattern.format(content.id), "path": path_text(path), "content_id": content_ids.of(content)}
        for pattern, (content, path) in zip((_QUERY_ID[preset], _REFERENCE_ID), ordered, strict=True)
    ]


def _a_is_query(pair: Pair) -> bool:
    """The reference is the file that holds the other, else the better by its facts, else the earlier."""
    best = ranking.better(pair, Findings())
    return best is not None and best.content.id != pair.a.id
