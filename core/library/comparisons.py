"""The pairs that wait to be compared. The migration that makes `pairs` describes their states."""

import json
from collections.abc import Iterable, Mapping

from twinsight.core.library import stale
from twinsight.core.library.database import Library
from twinsight.core.library.stale import Stale
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import PairKey

_KIND = f"(SELECT iif(min(kind) = max(kind), min(kind), '{Kind.PHOTO}') FROM contents WHERE id IN (?1, ?2))"


def propose(library: Library, likelihoods: Mapping[PairKey, float]) -> list[PairKey]:
    """Store what a scan's search met, and return the pairs that are new."""
    insert = (
        "INSERT INTO pairs (a, b, kind, state, likelihood)"
        f" VALUES (?1, ?2, {_KIND}, 'proposed', ?3) ON CONFLICT DO NOTHING"
    )
    with library.transaction():
        return [
            key for key, odds in likelihoods.items() if library.sql.execute(insert, (*key, odds)).rowcount
        ]


def request(library: Library, dhash_distances: Mapping[PairKey, int | None]) -> None:
    """List these pairs now, and have the next scan compare them. A compared pair stays as it is."""
    with library.transaction():
        library.sql.executemany(
            f"INSERT INTO pairs (a, b, kind, state, dhash_distance) VALUES (?1, ?2, {_KIND}, 'requested', ?3)"
            " ON CONFLICT DO UPDATE SET state = 'requested', dhash_distance = ?3, matcher_version = 0"
            " WHERE state != 'compared'",
            ((*key, bits) for key, bits in dhash_distances.items()),
        )
        stale.note(library, Stale.ORIGINAL, {end for key in dhash_distances for end in key})


def dismiss(library: Library, keys: Iterable[PairKey], matcher_version: int) -> list[PairKey]:
    """Close these pairs without listing them. Returns those that are listed already, and so stay."""
    update = (
        "UPDATE pairs SET state = 'dismissed', likelihood = NULL, matcher_version = ?3"
        " WHERE a = ?1 AND b = ?2 AND state IN ('proposed', 'dismissed')"
    )
    with library.transaction():
        return [key for key in keys if not library.sql.execute(update, (*key, matcher_version)).rowcount]


def withdraw(library: Library, keys: Iterable[PairKey]) -> list[PairKey]:
    """Forget these proposals, so that they can be made again. Returns those that have been listed since."""
    delete = "DELETE FROM pairs WHERE a = ? AND b = ? AND state = 'proposed'"
    with library.transaction():
        return [key for key in keys if not library.sql.execute(delete, key).rowcount]


def unlisted(library: Library, keys: Iterable[PairKey]) -> list[PairKey]:
    rows = library.sql.execute(
        "SELECT json_extract(value, '$[0]') AS one, json_extract(value, '$[1]') AS other FROM json_each(?)"
        " WHERE NOT EXISTS (SELECT 1 FROM listed_pairs WHERE a = one AND b = other)",
        (json.dumps(list(keys)),),
    )
    return list(map(PairKey._make, rows))


def waiting(library: Library, matcher_version: int) -> dict[PairKey, float]:
    """The pairs that no matcher has compared, or only an earlier one, each with its likelihood."""
    rows = library.sql.execute(
        "SELECT a, b, coalesce(likelihood, 0) FROM pairs"
        f" WHERE matcher_version < ? AND a < b AND NOT shelved AND kind != '{Kind.LISTING}'",
        (matcher_version,),
    )
    return {PairKey(a, b): likelihood for a, b, likelihood in rows}


def waiting_for(library: Library, content_id: int) -> list[int]:
    """The others that this content is still to be compared with."""
    query = "SELECT a + b - ?1 FROM pairs WHERE (a = ?1 OR b = ?1) AND state = 'proposed'"
    return [other for (other,) in library.sql.execute(query, (content_id,))]
