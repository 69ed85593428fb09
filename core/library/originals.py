"""The stored `duplicate_of` of each file, and what it is worked out from."""

import json
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from twinsight.core.library import settings
from twinsight.core.library.contents import to_path
from twinsight.core.library.database import WANTED, Library
from twinsight.core.library.links import Link
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure

_NOTE_STALE = "INSERT OR IGNORE INTO stale_originals"


class Original(NamedTuple):
    id: int
    content_id: int
    path: Path


def take_stale(library: Library, most: int) -> list[tuple[int, bool]]:
    """Some of the contents to work out again, earliest first, each with whether its neighbours are too."""
    rows = library.sql.execute(
        "SELECT * FROM stale_originals ORDER BY content_id LIMIT ?", (most,)
    ).fetchall()
    library.sql.executemany("DELETE FROM stale_originals WHERE content_id = ? AND around = ?", rows)
    return rows


def any_stale(library: Library) -> bool:
    return library.sql.execute("SELECT 1 FROM stale_originals").fetchone() is not None


def note_stale(library: Library, ids: Iterable[int]) -> None:
    library.sql.executemany(f"{_NOTE_STALE} VALUES (?, FALSE)", ((content_id,) for content_id in ids))


def follow_thresholds(library: Library) -> None:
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
        crossed = library.sql.execute(f"SELECT a, b FROM pairs WHERE kind = ? AND {passed}", (kind.value,))
        ids = {content_id for pair in crossed for content_id in pair}
        library.write_in_batches(f"{_NOTE_STALE} VALUES (?, FALSE)", ((content_id,) for content_id in ids))
        settings.write(library, name, json.dumps(now))


def matched(library: Library, ids: Iterable[int]) -> list[Link]:
    """These contents' pairs within the threshold that nobody has decided, as if they were confirmed."""
    rows = library.sql.execute(
        "SELECT a, b, 'duplicate', extent, one.kind, other.kind, one.duration, other.duration FROM"
        f" (SELECT a, b, extent FROM pairs LEFT JOIN labels USING (a, b)"
        f" WHERE (a IN {WANTED} OR b IN {WANTED})"
        f" AND +{settings.within_thresholds(library)} AND coalesce(verdict, 'unsure') = 'unsure')"
        " JOIN contents one ON one.id = a JOIN contents other ON other.id = b",
        (json.dumps(list(ids)),),
    )
    return list(map(Link._make, rows))


def of_file(library: Library, file_id: int) -> Original:
    """A file's original, which may be the file itself."""
    query = "SELECT coalesce(duplicate_of, id) FROM files WHERE id = ?"
    return itself(library, library.sql.execute(query, (file_id,)).fetchone()[0])


def itself(library: Library, file_id: int) -> Original:
    query = "SELECT content_id, path FROM files WHERE id = ?"
    content_id, path = library.sql.execute(query, (file_id,)).fetchone()
    return Original(file_id, content_id, to_path(path))


def point(library: Library, content_id: int, original: int | None) -> bool:
    """Make a file the original of all files of a content, and say whether that changed any."""
    changed = library.sql.execute(
        "UPDATE files SET duplicate_of = nullif(?1, id)"
        " WHERE content_id = ?2 AND duplicate_of IS NOT nullif(?1, id)",
        (original, content_id),
    )
    return changed.rowcount > 0
