"""Labels and candidates as links between contents, lean enough to read by the hundred thousand."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey

_WANTED = "(SELECT value FROM json_each(?1))"
_LINKS = (
    "SELECT l.a, l.b, l.verdict, p.extent, a.kind, b.kind, a.duration, b.duration FROM labels l"
    " JOIN contents a ON a.id = l.a JOIN contents b ON b.id = l.b"
    " LEFT JOIN pairs p ON p.a = l.a AND p.b = l.b"
)


class Link(NamedTuple):
    """A label with what tells a whole copy from a part. `extent` is None without an alignment."""

    a: int
    b: int
    verdict: str
    extent: str | None
    a_kind: str
    b_kind: str
    a_duration: float | None
    b_duration: float | None


def every(library: Library) -> list[Link]:
    return list(map(Link._make, library.sql.execute(_LINKS)))


def touching(library: Library, ids: Iterable[int]) -> list[Link]:
    query = f"{_LINKS} WHERE l.a IN {_WANTED} OR l.b IN {_WANTED}"
    return list(map(Link._make, library.sql.execute(query, (json.dumps(list(ids)),))))


def candidates(library: Library, ids: Iterable[int]) -> list[PairKey]:
    """The candidate pairs with one of these contents on either side."""
    query = f"SELECT a, b FROM pairs WHERE a IN {_WANTED} UNION SELECT a, b FROM pairs WHERE b IN {_WANTED}"
    return list(map(PairKey._make, library.sql.execute(query, (json.dumps(list(ids)),))))
