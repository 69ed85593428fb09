"""Stored signatures."""

import json
from collections.abc import Iterable, Iterator
from contextlib import closing
from typing import NamedTuple

import numpy as np

from twinsight.core.library.database import WANTED, Library
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Rect
from twinsight.core.model.files import Kind
from twinsight.core.signature.hashes import VIDEO_SLOTS
from twinsight.core.signature.signature import VERSION, VIEW, Signature


def save(library: Library, content_id: int, signature: Signature) -> None:
    hashes = np.array(signature.dhashes, "<u8")
    phash = None if signature.phash is None else signature.phash.to_bytes(8, "little")
    with library.transaction():
        library.sql.execute(
            "INSERT OR REPLACE INTO signatures VALUES (?, ?, 0, ?, ?, ?)",
            (content_id, VERSION, hashes.tobytes(), phash, np.array(signature.picture, "<f8").tobytes()),
        )
        library.sql.execute(
            "INSERT OR REPLACE INTO signature_views VALUES (?, ?)", (content_id, signature.views.tobytes())
        )
        if len(hashes) == VIDEO_SLOTS:
            library.sql.execute(
                f"INSERT OR REPLACE INTO video_signatures VALUES (?{', ?' * 12})",
                (content_id, *hashes.view("<i8").tolist(), *hashes[:1].view("<u2").tolist()),
            )


def load(library: Library, ids: Iterable[int]) -> dict[int, Signature]:
    rows = library.sql.execute(
        "SELECT content_id, dhashes, phash, picture, views"
        " FROM signatures JOIN signature_views USING (content_id)"
        f" WHERE content_id IN {WANTED}",
        (json.dumps(list(ids)),),
    )
    return {
        content_id: Signature(
            tuple(np.frombuffer(hashes, "<u8").tolist()),
            None if phash is None else int.from_bytes(phash, "little"),
            Rect(*np.frombuffer(picture, "<f8").tolist()),
            np.frombuffer(views, VIEW),
        )
        for content_id, hashes, phash, picture, views in rows
    }


def views(library: Library, ids: Iterable[int]) -> dict[int, Pixels]:
    query = f"SELECT content_id, views FROM signature_views WHERE content_id IN {WANTED}"
    rows = library.sql.execute(query, (json.dumps(list(ids)),))
    return {content_id: np.frombuffer(stored, VIEW) for content_id, stored in rows}


def outdated(library: Library) -> list[int]:
    """Contents whose signature is of an earlier version."""
    return [
        row[0]
        for row in library.sql.execute("SELECT content_id FROM signatures WHERE version < ?", (VERSION,))
    ]


def dhashes(library: Library, kind: Kind, ids: Iterable[int] | None = None) -> tuple[Pixels, Pixels]:
    """The ids of one kind's contents, or of those among these, and a row of hashes for each."""
    slots = VIDEO_SLOTS if kind is Kind.VIDEO else 1
    among = "" if ids is None else f" AND content_id IN {WANTED}"
    query = f"SELECT content_id, dhashes FROM signatures WHERE length(dhashes) = ?2{among}"
    rows = library.sql.execute(query, (json.dumps(list(ids or ())), 8 * slots)).fetchall()
    hashes = np.frombuffer(b"".join(row[1] for row in rows), "<u8").reshape(-1, slots)
    return np.array([row[0] for row in rows], np.int64), hashes


class Searched(NamedTuple):
    """Signatures in the order of their searches, as stored. `last` is the place of the last in that order."""

    last: int
    ids: tuple[int, ...]
    dhashes: tuple[bytes, ...]
    views: tuple[bytes, ...]


def searched_after(library: Library, place: int, size: int) -> Iterator[Searched]:
    """In blocks with about `size` bytes of views."""
    query = (
        "SELECT searched, content_id, dhashes, views FROM signatures JOIN signature_views USING (content_id)"
        " WHERE searched > ? AND +version = ? ORDER BY searched"
    )
    while True:
        rows, room = [], size
        with closing(library.sql.execute(query, (place, VERSION))) as cursor:
            for row in cursor:
                rows.append(row)
                if (room := room - len(row[3]) - len(row[2])) <= 0:
                    break
        if not rows:
            return
        places, *columns = zip(*rows, strict=True)
        place = places[-1]
        yield Searched(place, *columns)


def unsearched(library: Library) -> list[int]:
    query = "SELECT content_id FROM signatures WHERE searched = 0 AND +version = ?"
    return [row[0] for row in library.sql.execute(query, (VERSION,))]


def mark_searched(library: Library, content_id: int) -> None:
    """Places rise by random steps, so two libraries with a signature at one place share all before it."""
    with library.transaction():
        library.sql.execute(
            "UPDATE signatures SET searched = (SELECT max(searched) FROM signatures)"
            " + 1 + (random() & 0xFFFFFF) WHERE content_id = ?",
            (content_id,),
        )
