"""The stored evidence of pairs, from which their distances are scored."""

import json
from collections.abc import Mapping

from twinsight.core.library import stale
from twinsight.core.library.database import Library
from twinsight.core.library.stale import Stale
from twinsight.core.matching.evidence import MATCHER_VERSION, Evidence, Score
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.pairs import PairKey

# Evidence against a file that is gone does not count, so that scores are what a new library would give.
_OF = (
    f"FROM pairs WHERE (a = ?1 OR b = ?1) AND evidence IS NOT NULL AND +matcher_version = {MATCHER_VERSION}"
    " AND EXISTS (SELECT 1 FROM files WHERE content_id = a + b - ?1)"
)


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


def set_scores(library: Library, content_id: int, scores: Mapping[int, Score]) -> None:
    """For this content's pairs with these others."""
    update = (
        "UPDATE pairs SET distance = ?3, relation = ?4"
        " WHERE a = ?1 AND b = ?2 AND (distance, relation) IS NOT (?3, ?4)"
    )
    with library.transaction():
        for other, score in scores.items():
            key = PairKey.of(content_id, other)
            if library.sql.execute(update, (*key, score.distance, score.relation)).rowcount:
                stale.note(library, Stale.ORIGINAL, key)
