"""Single values saved in the library, the thresholds among them."""

from typing import TypeVar

from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold

Value = TypeVar("Value", str, int, float)


def read(library: Library, name: str, default: Value) -> Value:
    row = library.sql.execute("SELECT value FROM settings WHERE name = ?", (name,)).fetchone()
    return type(default)(row[0]) if row else default


def write(library: Library, name: str, value: str | float) -> None:
    with library.transaction():
        library.sql.execute("INSERT OR REPLACE INTO settings VALUES (?, ?)", (name, value))


def threshold(library: Library, kind: Kind, measure: Measure | None = None) -> Threshold:
    """The threshold that governs this kind, or the one last chosen for a given measure."""
    kind = Kind.PHOTO if kind is Kind.LISTING else kind
    measure = measure or Measure(read(library, f"{kind}.measure", Measure.DISTANCE.value))
    return Threshold(measure, read(library, f"{kind}.{measure}", measure.default_threshold(kind)))


def set_threshold(library: Library, kind: Kind, chosen: Threshold) -> None:
    with library.transaction():
        write(library, f"{kind}.measure", chosen.measure.value)
        write(library, f"{kind}.{chosen.measure}", chosen.value)


def within_thresholds(library: Library) -> str:
    """SQL for a row of `pairs` being within its threshold. With no dHash distance, `distance` decides."""
    cases = []
    for kind in Kind:
        chosen, fallback = threshold(library, kind), threshold(library, kind, Measure.DISTANCE)
        within = f"coalesce({chosen.measure} <= {chosen.value}, distance <= {fallback.value})"
        cases.append(f"(kind = '{kind}' AND {within})")
    return f"({' OR '.join(cases)})"


def is_within(library: Library, kind: Kind, distance: float, dhash_distance: int | None) -> bool:
    query = f"SELECT {within_thresholds(library)} FROM (SELECT ? AS kind, ? AS distance, ? AS dhash_distance)"
    return bool(library.sql.execute(query, (kind.value, distance, dhash_distance)).fetchone()[0])
