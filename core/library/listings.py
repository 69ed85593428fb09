"""Stored listings, and the pairs between them and between their photos."""

import hashlib
import json
import os
from collections import defaultdict
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from sys import intern
from typing import NamedTuple

from twinsight.core.library import contents, settings
from twinsight.core.library.contents import to_path
from twinsight.core.library.database import DISTANCE_OR_FARTHEST, WANTED, Library
from twinsight.core.model.files import Facts, Kind
from twinsight.core.model.listings import NO_STOCK, Listing, site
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


class Image(NamedTuple):
    """A file that a table named, under a `heading`. `photo` is its content, once it could be read."""

    heading: str
    place: Path
    photo: int | None


def find(library: Library, source: str, listing_id: str) -> int | None:
    return next(iter(contents.digests_by_fingerprint(library, fingerprint(source, listing_id))), None)


def save(library: Library, source: str, listing_id: str, fields: Mapping[str, str | None]) -> int:
    """Add a listing or update these of its fields, and return its content id. None removes a field.

    Its `key` and `stock` wait for `mark`.
    """
    with library.transaction():
        if (content_id := find(library, source, listing_id)) is None:
            known_by, facts = fingerprint(source, listing_id), Facts(Kind.LISTING, 0, 0, "")
            content_id = contents.add(library, Path(f"{source}:{listing_id}"), 0, known_by, known_by, facts)
        library.sql.execute(
            "INSERT INTO listings VALUES (?1, ?2, ?3, json_patch('{}', ?4), NULL)"
            " ON CONFLICT DO UPDATE SET source = ?2, fields = json_patch(fields, ?4)",
            (content_id, source, listing_id, json.dumps(fields)),
        )
    return content_id


def images(library: Library, listing: int) -> list[Image]:
    query = "SELECT heading, place, photo FROM listing_images WHERE listing = ? ORDER BY id"
    return [Image(h, to_path(place), photo) for h, place, photo in library.sql.execute(query, (listing,))]


def set_images(library: Library, listing: int, named: Sequence[Image]) -> None:
    with library.transaction():
        for table in ("listing_images", "listing_photos"):
            library.sql.execute(f"DELETE FROM {table} WHERE listing = ?", (listing,))
        library.sql.executemany(
            "INSERT INTO listing_images (listing, heading, place, photo) VALUES (?, ?, ?, ?)",
            ((listing, image.heading, os.fsencode(image.place), image.photo) for image in named),
        )
        library.sql.executemany(
            "INSERT OR IGNORE INTO listing_photos (listing, position, photo) VALUES (?, ?, ?)",
            ((listing, position, image.photo) for position, image in enumerate(named) if image.photo),
        )


def awaited(library: Library) -> list[tuple[int, Path]]:
    """Each listing's images that were never read, or whose file has since been missed by a scan."""
    rows = library.sql.execute(
        "SELECT listing, place FROM listing_images"
        " WHERE NOT EXISTS (SELECT 1 FROM files WHERE content_id = photo)"
    )
    return [(listing, to_path(place)) for listing, place in rows]


def load(
    library: Library, ids: Iterable[int] | None = None, only: Collection[str] | None = None
) -> dict[int, Listing]:
    """These listings or else all, earliest first. Naming the `only` fields that are needed saves memory."""
    among, values = ("NOTNULL", ()) if ids is None else (f"IN {WANTED}", (json.dumps(list(ids)),))
    photos: dict[int, dict[int, bool]] = defaultdict(dict)
    query = f"SELECT listing, photo, stock FROM listing_photos WHERE listing {among} ORDER BY position"
    for listing, photo, stock in library.sql.execute(query, values):
        photos[listing][photo] = stock
    query = f"SELECT content_id, source, id, fields, key FROM listings WHERE content_id {among} ORDER BY 1"
    found = {}
    for n, source, id_, stored, key in library.sql.execute(query, values):
        fields, own = json.loads(stored), photos.pop(n, {})
        if only is not None:
            fields = {name: fields[name] for name in only if name in fields}
        stock = frozenset(filter(own.get, own)) or NO_STOCK
        found[n] = Listing(n, intern(source), id_, fields, key, tuple(own), stock)
    return found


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
    """The pairs with both ends among these contents, be they photos or listings.

    Photos whose files are gone still count, so that an unplugged drive changes no answer.
    """
    rows = library.sql.execute(
        f"SELECT a, b, {DISTANCE_OR_FARTHEST}, dhash_distance, {settings.within_thresholds(library)}, verdict"
        " FROM pairs LEFT JOIN labels USING (a, b)"
        f" WHERE +state IN ('requested', 'compared') AND a IN {WANTED} AND +b IN {WANTED} AND a < b",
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
