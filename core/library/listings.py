"""Stored listings, and the pairs between them and between their photos."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from twinsight.core.library import contents, settings
from twinsight.core.library.database import DISTANCE_OR_FARTHEST, WANTED, Library
from twinsight.core.model.files import Facts, Kind
from twinsight.core.model.listings import Listing, site
from twinsight.core.model.pairs import PairKey, is_match


class Link(NamedTuple):
    """A candidate pair, with whether it is within its threshold and a person's verdict on it."""

    a: int
    b: int
    distance: float
    dhash_distance: int | None
    within: bool
    verdict: str | None

    @property
    def matches(self) -> bool:
        return is_match(self.verdict, bool(self.within))


def fingerprint(source: str, listing_id: str) -> str:
    """What a listing is known by, in any library and however its photos and fields change."""
    return hashlib.sha256(json.dumps([site(source), listing_id]).encode()).hexdigest()[:32]


def save(
    library: Library, source: str, listing_id: str, fields: Mapping[str, str], photos: Sequence[int]
) -> int:
    """Add a listing or update it, and return its content id. Its `key` and `stock` wait for `mark`."""
    known_by = fingerprint(source, listing_id)
    with library.transaction():
        row = library.sql.execute("SELECT id FROM contents WHERE fingerprint = ?", (known_by,)).fetchone()
        name, facts = Path(f"{source}:{listing_id}"), Facts(Kind.LISTING, 0, 0, "")
        content_id = int(row[0]) if row else contents.add(library, name, 0, known_by, known_by, facts)
        library.sql.execute(
            "INSERT INTO listings VALUES (?1, ?2, ?3, ?4, NULL)"
            " ON CONFLICT DO UPDATE SET source = ?2, fields = ?4",
            (content_id, source, listing_id, json.dumps(fields)),
        )
        library.sql.execute("DELETE FROM listing_photos WHERE listing = ?", (content_id,))
        library.sql.executemany(
            "INSERT OR IGNORE INTO listing_photos (listing, position, photo) VALUES (?, ?, ?)",
            ((content_id, *photo) for photo in enumerate(photos)),
        )
    return content_id


def load(library: Library, ids: Iterable[int] | None = None) -> dict[int, Listing]:
    """These listings or else all, earliest first."""
    among, values = ("NOTNULL", ()) if ids is None else (f"IN {WANTED}", (json.dumps(list(ids)),))
    photos: dict[int, dict[int, bool]] = defaultdict(dict)
    query = f"SELECT listing, photo, stock FROM listing_photos WHERE listing {among} ORDER BY position"
    for listing, photo, stock in library.sql.execute(query, values):
        photos[listing][photo] = stock
    query = f"SELECT content_id, source, id, fields, key FROM listings WHERE content_id {among} ORDER BY 1"
    return {
        n: Listing(n, source, id_, json.loads(fields), key, tuple(own), frozenset(filter(own.get, own)))
        for n, source, id_, fields, key in library.sql.execute(query, values)
        for own in [photos[n]]
    }


def mark(library: Library, changed: Sequence[Listing]) -> None:
    """Save these listings' keys, and which of their photos are stock."""
    with library.transaction():
        library.sql.executemany(
            "UPDATE listings SET key = ? WHERE content_id = ?", ((one.key, one.content_id) for one in changed)
        )
        library.sql.executemany(
            "UPDATE listing_photos SET stock = ? WHERE listing = ? AND photo = ?",
            ((photo in one.stock, one.content_id, photo) for one in changed for photo in one.photos),
        )


def links(library: Library, among: Collection[int]) -> list[Link]:
    """The pairs with both ends among these contents, be they photos or listings."""
    rows = library.sql.execute(
        f"SELECT a, b, {DISTANCE_OR_FARTHEST}, dhash_distance, {settings.within_thresholds(library)}, verdict"
        f" FROM listed_pairs LEFT JOIN labels USING (a, b)"
        f" WHERE a IN {WANTED} AND +b IN {WANTED} AND a < b",
        (json.dumps(list(among)),),
    )
    return list(map(Link._make, rows))


def forget_pairs(library: Library, keys: Iterable[PairKey]) -> None:
    with library.transaction():
        library.sql.executemany("DELETE FROM pairs WHERE a = ? AND b = ?", keys)


def shown_by_listings(library: Library, ids: Iterable[int]) -> set[int]:
    """Those of these contents that are a listing's photo."""
    query = f"SELECT DISTINCT photo FROM listing_photos WHERE photo IN {WANTED}"
    return {photo for (photo,) in library.sql.execute(query, (json.dumps(list(ids)),))}
