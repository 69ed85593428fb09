"""Candidate pairs, as they are shown."""

import json
from collections.abc import Sequence

from twinsight.core.library import contents, labels
from twinsight.core.library.database import Library
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Pair, PairKey


def save(
    library: Library,
    key: PairKey,
    kind: Kind,
    distance: float,
    dhash_distance: int | None,
    alignment: Alignment | None,
    matcher_version: int,
    evidence: bytes | None = None,
) -> None:
    extent, text = (alignment.extent.value, alignment.to_json()) if alignment else (None, None)
    with library.transaction():
        library.sql.execute(
            "INSERT INTO pairs"
            " (a, b, kind, distance, dhash_distance, extent, matcher_version, alignment, evidence)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9) ON CONFLICT (a, b) DO UPDATE SET distance = ?4,"
            " dhash_distance = ?5, extent = ?6, matcher_version = ?7, alignment = ?8, evidence = ?9",
            (*key, kind.value, distance, dhash_distance, extent, matcher_version, text, evidence),
        )


def load(library: Library, keys: Sequence[PairKey]) -> list[Pair]:
    """The pairs with these keys, in their order. A key that is no candidate is left out."""
    rows = library.sql.execute(
        "SELECT a, b, kind, distance, dhash_distance, alignment, matcher_version FROM json_each(?) wanted"
        " JOIN pairs ON a = json_extract(wanted.value, '$[0]') AND b = json_extract(wanted.value, '$[1]')"
        " ORDER BY wanted.key",
        (json.dumps(keys),),
    ).fetchall()
    known = contents.load(library, {content_id for key in keys for content_id in key})
    labelled = labels.load(library, keys)
    return [
        Pair(
            known[a],
            known[b],
            Kind(kind),
            distance,
            dhash_distance,
            Alignment.from_json(alignment) if alignment else None,
            version,
            labelled.get(PairKey(a, b)),
        )
        for a, b, kind, distance, dhash_distance, alignment, version in rows
    ]
