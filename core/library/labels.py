"""People's verdicts: an appended history, in steps that can be undone and redone."""

import json
from collections.abc import Iterable, Mapping, Sequence
from datetime import UTC, datetime
from typing import Any

from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Label, PairKey, Role, Verdict
from twinsight.core.model.reviewers import Opinions

_LABEL = "verdict, reviewer, time, note, distance, dhash_distance, matcher_version, role, in_bulk"
_ROW = ", ".join(f"h.{column}" for column in f"a, b, {_LABEL}".split(", "))
_APPEND = f"INSERT INTO label_history (step_id, cause, written, a, b, {_LABEL})"


def now() -> datetime:
    return datetime.now(UTC).replace(microsecond=0)


def record(library: Library, changes: Mapping[PairKey, Label | None], then: Sequence[Label] = ()) -> None:
    """Set these labels, or clear those given as None, and `then` add those, as one undo step on disk."""
    if not changes and not then:
        return
    written = now().isoformat()
    with library.transaction():
        library.sql.execute("UPDATE steps SET state = 'abandoned' WHERE state = 'undone'")
        step = library.sql.execute("INSERT INTO steps DEFAULT VALUES").lastrowid
        library.sql.executemany(
            f"{_APPEND} VALUES (?, 'verdict', ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                (step, written, *key, *_columns(label))
                for key, label in (*changes.items(), *((x.key, x) for x in then))
            ),
        )


def undo(library: Library) -> list[PairKey]:
    """Take back the latest step, and return its pairs: none when there is nothing to undo."""
    # An aside changed no label, so its undo row only repeats it.
    before = (
        "iif(made.role IS 'aside', made.id, (SELECT max(id) FROM label_history WHERE a = made.a"
        " AND b = made.b AND role IS NOT 'aside' AND id < made.id AND step_id != made.step_id))"
    )
    return _replay(library, "max", "done", "undone", "undo", before)


def redo(library: Library) -> list[PairKey]:
    """Take the step that was undone last again, and return its pairs."""
    return _replay(library, "min", "undone", "done", "redo", "made.id")


def _replay(library: Library, end: str, state: str, new_state: str, cause: str, source: str) -> list[PairKey]:
    with library.transaction():
        (step,) = library.sql.execute(f"SELECT {end}(id) FROM steps WHERE state = ?", (state,)).fetchone()
        library.sql.execute("UPDATE steps SET state = ? WHERE id = ?", (new_state, step))
        rows = library.sql.execute(
            f"{_APPEND} SELECT made.step_id, ?, ?, made.a, made.b, {_ROW.removeprefix('h.a, h.b, ')}"
            f" FROM label_history made LEFT JOIN label_history h ON h.id = {source}"
            " WHERE made.step_id = ? AND made.cause = 'verdict' ORDER BY made.id RETURNING id, a, b",
            (cause, now().isoformat(), step),
        ).fetchall()
    return list(dict.fromkeys(PairKey(a, b) for _, a, b in sorted(rows)))  # RETURNING promises no order.


def load(library: Library, keys: Iterable[PairKey]) -> dict[PairKey, Label]:
    rows = library.sql.execute(
        f"SELECT {_ROW} FROM json_each(?) wanted"
        " JOIN labels l"
        " ON l.a = json_extract(wanted.value, '$[0]') AND l.b = json_extract(wanted.value, '$[1]')"
        " JOIN label_history h ON h.id = l.history_id",
        (json.dumps(list(keys)),),
    )
    return {label.key: label for label in map(_label, rows)}


def every(library: Library) -> list[Label]:
    """All current labels, oldest first."""
    query = f"SELECT {_ROW} FROM labels l JOIN label_history h ON h.id = l.history_id ORDER BY h.id"
    return [_label(row) for row in library.sql.execute(query)]


def opinions(library: Library, keys: Iterable[PairKey]) -> dict[PairKey, Opinions]:
    """Every reviewer's verdict on those of these pairs that have any."""
    pairs = "SELECT json_extract(value, '$[0]') AS a, json_extract(value, '$[1]') AS b FROM json_each(?)"
    return _opinions(library, pairs, json.dumps(list(keys)))


def shared_opinions(library: Library) -> dict[PairKey, Opinions]:
    """The same for every pair that several reviewers have judged."""
    found = _opinions(
        library, "SELECT a, b FROM label_history GROUP BY a, b HAVING min(reviewer) < max(reviewer)"
    )
    return {key: one for key, one in found.items() if len(one.given) > 1}


def _opinions(library: Library, pairs: str, *values: str) -> dict[PairKey, Opinions]:
    found: dict[PairKey, Opinions] = {}
    for row in library.sql.execute(
        f"SELECT {_ROW} FROM ({pairs}) CROSS JOIN label_history h USING (a, b)"
        " CROSS JOIN steps ON steps.id = step_id WHERE cause = 'verdict' AND state = 'done' ORDER BY h.id",
        values,
    ):
        key = PairKey(*row[:2])
        if row[2]:
            found[key] = found.get(key, Opinions()).after(_label(row))
        else:
            found.pop(key, None)
    return found


def _columns(label: Label | None) -> tuple[object, ...]:
    if label is None:
        return (None,) * 9
    seen = label.distance, label.dhash_distance, label.matcher_version
    return (
        label.verdict.value,
        label.reviewer,
        label.time.isoformat(),
        label.note,
        *seen,
        label.role,
        label.in_bulk,
    )


def _label(row: tuple[Any, ...]) -> Label:
    a, b, verdict, reviewer, time, note, distance, bits, version, role, in_bulk = row
    return Label(
        PairKey(a, b),
        Verdict(verdict),
        reviewer,
        datetime.fromisoformat(time),
        note,
        distance,
        bits,
        version,
        role and Role(role),
        bool(in_bulk),
    )
