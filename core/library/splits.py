"""The set in which each content has been exported, for each split."""

from collections.abc import Mapping

from twinsight.core.library.database import Library


def load(library: Library, split: str) -> dict[int, str]:
    return dict(library.sql.execute("SELECT content_id, name FROM splits WHERE split = ?", (split,)))


def every(library: Library) -> list[str]:
    return [split for (split,) in library.sql.execute("SELECT DISTINCT split FROM splits")]


def add(library: Library, split: str, sets: Mapping[int, str]) -> None:
    with library.transaction():
        library.sql.executemany(
            "INSERT OR IGNORE INTO splits (split, content_id, name) VALUES (?, ?, ?)",
            ((split, *row) for row in sets.items()),
        )
