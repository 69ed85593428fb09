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


def rule(library: Library, kind: Kind, chosen: Threshold | None = None) -> list[Threshold]:
    """What "within the threshold" means: the first of these whose measure a pair has a value of decides.

    A blank picture has no dHash distance, so `distance` decides for it. A pair with neither is beyond.
    """
    return list(
        dict.fromkeys([chosen or threshold(library, kind), threshold(library, kind, Measure.DISTANCE)])
    )


def within_thresholds(library: Library) -> str:
    """`rule` as SQL, for a row of `pairs`."""
    tests = {kind: ", ".join(f"{t.measure} <= {t.value}" for t in rule(library, kind)) for kind in Kind}
    cases = " ".join(f"WHEN '{kind}' THEN coalesce({test}, FALSE)" for kind, test in tests.items())
    return f"(CASE kind {cases} END)"


def is_within(library: Library, kind: Kind, distance: float, dhash_distance: int | None) -> bool:
    query = f"SELECT {within_thresholds(library)} FROM (SELECT ? AS kind, ? AS distance, ? AS dhash_distance)"
    return bool(library.sql.execute(query, (kind.value, distance, dhash_distance)).fetchone()[0])
