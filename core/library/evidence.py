"""The stored evidence of pairs, from which their distances are scored."""

import json
from collections.abc import Iterable

from twinsight.core.library.database import Library
from twinsight.core.matching.evidence import Evidence
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.pairs import PairKey

_OF = "FROM pairs WHERE (a = ?1 OR b = ?1) AND evidence IS NOT NULL"


def of(library: Library, content_id: int) -> dict[int, Evidence]:
    """By the other content's id, each with this one as A."""
    found = {}
    for a, b, alignment, packed in library.sql.execute(
        f"SELECT a, b, alignment, evidence {_OF}", (content_id,)
    ):
        evidence = Evidence.from_bytes(packed, Alignment.from_json(alignment))
        found[a + b - content_id] = evidence if a == content_id else evidence.swapped()
    return found


def close_to(
    library: Library, content_id: int, distance: float, most: int
) -> dict[int, list[tuple[float, float]] | None]:
    """Others whose evidence is that close, with the spans of this one's time that they share; None for
    all of it.
    """
    rows = library.sql.execute(
        f"SELECT a, b, iif(extent = 'whole', NULL, json_extract(alignment, '$.segments')) {_OF}"
        " AND json_extract(CAST(evidence AS TEXT), '$[0]') <= ?2 LIMIT ?3",
        (content_id, distance, most),
    )
    return {
        a + b - content_id: segments
        and [tuple(s[:2] if a == content_id else s[2:]) for s in json.loads(segments)]
        for a, b, segments in rows
    }


def mark_unscored(library: Library, ids: Iterable[int]) -> None:
    with library.transaction():
        library.sql.executemany("INSERT OR IGNORE INTO unscored VALUES (?)", ((i,) for i in ids))


def unscored(library: Library) -> list[int]:
    return [row[0] for row in library.sql.execute("SELECT content_id FROM unscored")]


def set_distances(library: Library, content_id: int, distances: dict[int, float]) -> None:
    """For its pairs with these others. It then counts as scored."""
    with library.transaction():
        library.sql.executemany(
            "UPDATE pairs SET distance = ?3 WHERE a = ?1 AND b = ?2 AND distance != ?3",
            ((*PairKey.of(content_id, other), distance) for other, distance in distances.items()),
        )
        library.sql.execute("DELETE FROM unscored WHERE content_id = ?", (content_id,))
