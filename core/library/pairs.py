"""Saving compared pairs, and loading listed ones to show."""

import json
from collections.abc import Sequence

from twinsight.core.library import contents, labels, stale
from twinsight.core.library.database import Library
from twinsight.core.library.stale import Stale
from twinsight.core.model.alignment import Alignment
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Pair, PairKey, Relation


def save(
    library: Library,
    key: PairKey,
    kind: Kind,
    distance: float,
    dhash_distance: int | None,
    alignment: Alignment | None,
    matcher_version: int,
    evidence: bytes | None = None,
    relation: Relation | None = None,
) -> None:
    extent, text = (alignment.extent.value, alignment.to_json()) if alignment else (None, None)
    relation = Relation.IDENTICAL if key.a == key.b else relation
    with library.transaction():
        library.sql.execute(
            "INSERT INTO pairs"
            " (a, b, kind, distance, dhash_distance, extent, matcher_version, alignment, evidence, relation)"
            " VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7, ?8, ?9, ?10) ON CONFLICT (a, b) DO UPDATE SET"
            " state = 'compared', likelihood = NULL, distance = ?4, dhash_distance = ?5, extent = ?6,"
            " matcher_version = ?7, alignment = ?8, evidence = ?9, relation = ?10",
            (*key, kind, distance, dhash_distance, extent, matcher_version, text, evidence, relation),
        )
        # A confirmed pair's extent decides whether it joins two groups.
        labelled = library.sql.execute("SELECT 1 FROM labels WHERE a = ? AND b = ?", key).fetchone()
        stale.note(library, Stale.RANK if labelled else Stale.ORIGINAL, key)


def load(library: Library, keys: Sequence[PairKey]) -> list[Pair]:
    """The pairs with these keys, in their order. A key that is not listed is left out."""
    rows = library.sql.execute(
        "SELECT a, b, kind, distance, dhash_distance, alignment, matcher_version, relation"
        " FROM json_each(?) wanted JOIN listed_pairs"
        " ON a = json_extract(wanted.value, '$[0]') AND b = json_extract(wanted.value, '$[1]')"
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
            Relation(relation) if relation else None,
        )
        for a, b, kind, distance, dhash_distance, alignment, version, relation in rows
    ]
