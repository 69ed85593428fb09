"""Which two contents have been compared, and which wait to be."""

from collections.abc import Collection, Mapping

from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey


def propose(library: Library, likelihoods: Mapping[PairKey, float]) -> list[PairKey]:
    """Note these as waiting, and return the ones that are new."""
    with library.transaction():
        return [
            key
            for key, likelihood in likelihoods.items()
            if library.sql.execute(
                "INSERT OR IGNORE INTO comparisons VALUES (?, ?, ?)", (*key, likelihood)
            ).rowcount
        ]


def waiting(library: Library, matcher_version: int) -> dict[PairKey, float]:
    """What an earlier scan left undone, and pairs whose evidence is from an earlier matcher or none."""
    rows = library.sql.execute(
        "SELECT a, b, 0.0 FROM pairs WHERE matcher_version < ? AND a < b AND kind != 'listing'"
        " UNION ALL SELECT a, b, likelihood FROM comparisons WHERE likelihood IS NOT NULL",
        (matcher_version,),
    )
    return {PairKey(a, b): likelihood for a, b, likelihood in rows}


def finish(library: Library, keys: Collection[PairKey]) -> None:
    if keys:
        with library.transaction():
            library.sql.executemany("INSERT OR REPLACE INTO comparisons VALUES (?, ?, NULL)", keys)


def waiting_for(library: Library, content_id: int) -> list[int]:
    """The others that this content is still to be compared with."""
    query = "SELECT a + b - ?1 FROM comparisons WHERE likelihood IS NOT NULL AND ?1 IN (+a, +b)"
    return [other for (other,) in library.sql.execute(query, (content_id,))]
