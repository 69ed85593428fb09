"""The few numbers of each pair that the queue needs, so that a million pairs load quickly."""

import json
import os
from collections.abc import Iterable, Iterator
from typing import Any

import numpy as np
from numpy.typing import NDArray

from twinsight.core.library import folders, links, reports
from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.filters import Between, Filter, Show
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.model.text import folded

# Rows are turned into numbers this many at a time. Python's lock is held meanwhile, so more would be
# felt in the window.
_CHUNK = 2000
_KIND = "CASE kind " + " ".join(f"WHEN '{kind}' THEN {n}" for n, kind in enumerate(Kind)) + " END"
# The smaller file is the likely spare. Byte-identical copies have as many spares as they have further files.
_GAIN = """min((SELECT size FROM contents WHERE id = a), (SELECT size FROM contents WHERE id = b))
    * iif(a = b, (SELECT count(*) - 1 FROM files WHERE content_id = a), 1)"""
_LABEL = "SELECT verdict FROM labels l WHERE l.a = pairs.a AND l.b = pairs.b"
# Listings' photos are reviewed through the pair of their listings, so the queue leaves them out.
_ADVERTISED = "(SELECT photo FROM listing_photos)"
_BY_VERDICT = {
    Show.ALL: "1",
    Show.WAITING: f"NOT EXISTS ({_LABEL})",
    Show.INFERRED: f"NOT EXISTS ({_LABEL})",
    Show.LABELLED: "(a, b) IN (SELECT a, b FROM labels)",
} | {Show(verdict): f"(a, b) IN (SELECT a, b FROM labels WHERE verdict = '{verdict}')" for verdict in Verdict}
_KEYS = "(a, b) IN (SELECT json_extract(value, '$[0]'), json_extract(value, '$[1]') FROM json_each(:keys))"


def rows(
    library: Library, wanted: Filter, gains: bool, closest: int | None = None
) -> Iterator[NDArray[np.float64]]:
    """Blocks of a, b, the kind's place in `Kind`, both distances or NaN, and bytes to gain.

    With `closest`, only that many of each kind, which the indexes give at once.
    """
    tables, conditions, values = _conditions(library, wanted)
    narrow = closest or wanted.low is not None or wanted.high is not None
    source = "listed_pairs" if narrow else "listed_pairs_in_bulk"
    query = (
        f"{tables} SELECT a, b, {_KIND}, distance, dhash_distance, {_GAIN if gains else 0}"
        f" FROM {source} pairs WHERE {' AND '.join(conditions)}"
    )
    queries = [query]
    if closest:
        queries = [
            f"{query} AND kind = '{kind}' ORDER BY distance NULLS LAST LIMIT {closest}" for kind in Kind
        ]
    for each in queries:
        cursor = library.sql.execute(each, values)
        while block := cursor.fetchmany(_CHUNK):
            yield np.array(block, np.float64)


def distances(
    library: Library, keys: Iterable[PairKey]
) -> dict[PairKey, tuple[float | None, int | None, int]]:
    """Both distances and the matcher's version, for those that are listed."""
    query = f"SELECT a, b, distance, dhash_distance, matcher_version FROM listed_pairs WHERE {_KEYS}"
    found = library.sql.execute(query, {"keys": json.dumps(list(keys))})
    return {PairKey(*row[:2]): row[2:] for row in found}


def labelled(library: Library) -> Iterator[tuple[int, int, str]]:
    return library.sql.execute("SELECT a, b, verdict FROM labels")


def unlabelled_identical(library: Library) -> list[PairKey]:
    query = (
        "SELECT a, b FROM listed_pairs_in_bulk pairs WHERE id IN (SELECT id FROM pairs WHERE a = b)"
        f" AND NOT EXISTS ({_LABEL})"
    )
    return list(map(PairKey._make, library.sql.execute(query)))


def has_pairs(library: Library) -> bool:
    return library.sql.execute("SELECT 1 FROM listed_pairs LIMIT 1").fetchone() is not None


def has_folders(library: Library) -> bool:
    query = "SELECT 1 FROM folders UNION ALL SELECT 1 FROM files LIMIT 1"
    return library.sql.execute(query).fetchone() is not None


def _conditions(library: Library, wanted: Filter) -> tuple[str, list[str], dict[str, Any]]:
    conditions = [_BY_VERDICT[wanted.show]]
    values: dict[str, Any] = {"kind": wanted.kind, "low": wanted.low, "high": wanted.high}
    if wanted.kind:
        conditions.append("kind = :kind")
    elif wanted.keys is None and wanted.show is Show.WAITING:
        conditions.append(f"NOT (a IN {_ADVERTISED} AND b IN {_ADVERTISED})")
    if wanted.keys is None and wanted.show is Show.WAITING:
        conditions.append(links.not_companions(library))
    if wanted.low is not None:
        conditions.append(f"{wanted.measure} >= :low")
    if wanted.high is not None:
        conditions.append(f"{wanted.measure} <= :high")
    if wanted.whole is not None:
        conditions.append(f"extent {'=' if wanted.whole else '!='} 'whole'")
    if wanted.relation:
        conditions.append(f"relation = '{wanted.relation}'")
    if wanted.keys is not None:
        conditions.append(_KEYS)
        values["keys"] = json.dumps(wanted.keys)

    on_paths = {}
    if wanted.folder:
        on_paths["in_folder"] = "substr(path, 1, length(:folder)) = :folder"
        values["folder"] = os.fsencode(os.path.join(wanted.folder, ""))
    if words := folded(wanted.text).split():
        library.sql.create_function(
            "has_text", 1, lambda path: all(map(folded(os.fsdecode(path)).__contains__, words))
        )
        on_paths["with_text"] = "has_text(path)"
    # A labelled pair outlives its files, and is then found by where they were last seen.
    tables = [
        f"{name} AS MATERIALIZED (SELECT id FROM (SELECT content_id AS id, path FROM files UNION ALL"
        " SELECT id, last_path FROM contents WHERE id IN (SELECT a FROM labels UNION SELECT b FROM labels)"
        f" AND id NOT IN (SELECT content_id FROM files)) WHERE {test})"
        for name, test in on_paths.items()
    ]
    conditions += [f"(a IN {name} OR b IN {name})" for name in on_paths]
    if wanted.between:
        for side in 0, 1:
            test = reports.on_side(Between(*map(folders.real_path, wanted.between)), side)
            tables.append(f"side{side} AS MATERIALIZED (SELECT content_id FROM files WHERE {test})")
        conditions.append("((+a IN side0 AND +b IN side1) OR (+a IN side1 AND +b IN side0))")
    return f"WITH {', '.join(tables)}" if tables else "", conditions, values
