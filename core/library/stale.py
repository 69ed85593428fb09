"""Which derived values are out of date. Writers note them here, and `indexing.derived` works them out."""

import json
from collections.abc import Iterable
from enum import StrEnum

from twinsight.core.library import settings
from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure


class Stale(StrEnum):
    SCORES = "scores"  # The distance and relation of a content's pairs, which depend on its templates.
    ORIGINAL = "original"  # The `duplicate_of` of its files.
    RANK = "rank"  # That, and the `duplicate_of` of the files that match it.


def note(library: Library, what: Stale, ids: Iterable[int]) -> None:
    library.write_in_batches("INSERT OR IGNORE INTO stale VALUES (?, ?)", ((what, n) for n in ids))


def earliest(library: Library, what: Stale, most: int) -> list[int]:
    query = "SELECT content_id FROM stale WHERE what = ? ORDER BY content_id LIMIT ?"
    return [content_id for (content_id,) in library.sql.execute(query, (what, most))]


def take(library: Library, what: Stale, most: int) -> list[int]:
    """Remove some notes and return their contents. Call it in the transaction that works them out."""
    ids = earliest(library, what, most)
    library.sql.executemany("DELETE FROM stale WHERE what = ? AND content_id = ?", ((what, n) for n in ids))
    return ids


def note_moved_thresholds(library: Library) -> None:
    """Note the contents of the pairs that a threshold has passed over since the last call."""
    for kind in (Kind.VIDEO, Kind.PHOTO):
        chosen, name = settings.threshold(library, kind), f"{kind}.originals_follow"
        now = [chosen.measure, chosen.value, settings.threshold(library, kind, Measure.DISTANCE).value]
        usual = Measure.DISTANCE.default_threshold(kind)
        before = json.loads(settings.read(library, name, json.dumps([Measure.DISTANCE, usual, usual])))
        if now == before:
            continue
        low, high = sorted((before[1], chosen.value))
        moved_alone = before[0] == now[0] and (chosen.measure is Measure.DISTANCE or before[2] == now[2])
        passed = f"{chosen.measure} BETWEEN {low:f} AND {high:f}" if moved_alone else "TRUE"
        crossed = library.sql.execute(f"SELECT a, b FROM listed_pairs WHERE kind = ? AND {passed}", (kind,))
        note(library, Stale.ORIGINAL, {content_id for pair in crossed for content_id in pair})
        settings.write(library, name, json.dumps(now))
