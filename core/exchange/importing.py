"""Importing labels from our own export, or from a table that a person made."""

import os
import re
import unicodedata
from collections import defaultdict
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cache, partial
from pathlib import Path
from typing import NamedTuple

import dateutil.parser

from twinsight.core.exchange import content_ids, tables
from twinsight.core.exchange.escaping import unescape_path
from twinsight.core.exchange.tables import Columns, Row, TableError
from twinsight.core.library import files, labels, listings, lookup
from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Label, PairKey, Role, Verdict
from twinsight.core.model.reviewers import Agreement, Opinions
from twinsight.core.model.text import folded
from twinsight.core.review import candidates, verdicts

_COLUMNS = Columns(
    required=[("path_a", "path_b", "verdict"), ("content_id_a", "content_id_b", "verdict")],
    aliases={"patha": "path_a", "pathb": "path_b", "file_a": "path_a", "file_b": "path_b", "notes": "note"},
)
_YES = ("yes", "y", "1", "1.0", "true")
_NO = ("no", "n", "0", "0.0", "false")
_VERDICTS = dict.fromkeys(_YES, Verdict.DUPLICATE) | dict.fromkeys(_NO, Verdict.DISTINCT)
_VERDICTS |= {verdict.value: verdict for verdict in Verdict}


class _Source(NamedTuple):
    """All that is kept of a row."""

    line: int
    paths: tuple[str, str]


@dataclass(frozen=True, slots=True)
class Disagreement:
    """A row whose verdict is not the library's or, with `other_line`, not that of another row."""

    line: int
    paths: tuple[str, str]
    theirs: Label
    other: Label
    other_line: int | None = None


@dataclass
class Plan:
    """What a table would change. `missing` are the rows whose files are not in the library.

    `aside` are further reviewers' verdicts, and `replacements` the labels to take if the table is to win.
    """

    new: list[Label] = field(default_factory=list)
    aside: list[Label] = field(default_factory=list)
    replacements: list[Label] = field(default_factory=list)
    known: int = 0
    without_verdict: int = 0
    disagreements: list[Disagreement] = field(default_factory=list)
    missing: list[TableError] = field(default_factory=list)

    def describe(self) -> str:
        counts = {
            "already there": self.known,
            "in disagreement": len(self.disagreements),
            "kept as a further reviewer's": len(self.aside),
            "inferred, model-labelled or without a verdict": self.without_verdict,
            "for files that are not in the library": len(self.missing),
        }
        others = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
        return f"{len(self.new):,} new label{'s' * (len(self.new) != 1)}{others}."


def plan(library: Library, table: Path, encoding: str = "utf-8") -> Plan:
    """Read and check a whole table. No label changes."""
    planned, who, when = Plan(), verdicts.reviewer(library), labels.now()
    find = cache(partial(_find, library, table.absolute().parent))
    rows: dict[PairKey, list[tuple[_Source, Label]]] = defaultdict(list)
    for row in tables.read(table, _COLUMNS, encoding):
        try:
            if not (row["path_b"] or row["content_id_b"]) or not (row["path_a"] or row["content_id_a"]):
                raise ValueError("it does not name two files.")
            if not row["verdict"] or _is_set(row, "inferred") or _is_set(row, "model_labelled"):
                planned.without_verdict += 1
                continue
            in_bulk = _is_set(row, "in_bulk")
            verdict, time = _verdict(row["verdict"]), _time(row["time"]) or when
            key = PairKey.of(*(find(row[f"content_id_{side}"], row[f"path_{side}"]) for side in "ab"))
            if key.a == key.b and not row["content_id_a"] and row["path_a"] == row["path_b"]:
                raise ValueError("it names the same file twice.")
            if list(lookup.kinds(library, key).values()).count(Kind.LISTING) == 1:
                raise ValueError("a listing can only be paired with another listing.")
        except LookupError as error:
            planned.missing.append(TableError(table, str(error), row.line))
        except (ValueError, OverflowError) as error:
            raise TableError(table, str(error), row.line) from error
        else:
            label = Label(
                key, verdict, " ".join(row["reviewer"].split()) or who, time, row["note"], in_bulk=in_bulk
            )
            names = row["path_a"] or row["content_id_a"], row["path_b"] or row["content_id_b"]
            rows[key].append((_Source(row.line, names), label))

    current, known = labels.load(library, rows), labels.opinions(library, rows)
    for key, given in rows.items():
        _plan_pair(planned, given, current.get(key), known.get(key, Opinions()))
    return planned


def _plan_pair(
    planned: Plan, given: list[tuple[_Source, Label]], current: Label | None, known: Opinions
) -> None:
    first, label = given[0]
    paths = first.paths
    by_reviewer = {folded(one.reviewer): one for _, one in reversed(given)}
    fresh = [
        replace(one, role=Role.ASIDE)
        for name, one in reversed(by_reviewer.items())
        if not ((earlier := known.of(name)) and earlier.verdict is one.verdict)
        and not (current and folded(current.reviewer) == name)
    ]
    if clashes := [(row, other) for row, other in given if other.verdict is not label.verdict]:
        planned.disagreements += [Disagreement(r.line, paths, o, label, first.line) for r, o in clashes]
        # Two reviewers' verdicts are both kept, and neither becomes the label. One reviewer's two are a slip.
        if all(by_reviewer[folded(one.reviewer)].verdict is one.verdict for _, one in given):
            planned.aside += fresh
    elif current is None and not known.contested:
        planned.new.append(label)
        planned.aside += [one for one in fresh if one.reviewer != label.reviewer]
    else:
        planned.aside += fresh
        other = current or next(one for one in known.given if one.verdict is not label.verdict)
        if other.verdict is label.verdict or (known.settlement and not fresh and known.of(label.reviewer)):
            planned.known += 1
        else:
            planned.disagreements.append(Disagreement(first.line, paths, label, other))
        if other.verdict is not label.verdict or known.agreement is Agreement.DISPUTED:
            role = Role.SETTLEMENT if known.without(label.reviewer) else None
            planned.replacements.append(replace(label, role=role))


def apply(library: Library, planned: Plan, replace_labels: bool = False) -> int:
    """Record a plan's verdicts as one undo step, and return on how many pairs."""
    with library.transaction():
        labelled_since = labels.load(library, [label.key for label in planned.new])
        replacements = planned.replacements if replace_labels else []
        # Whoever settles a disagreement has seen the verdicts, and gives no independent one.
        known = labels.opinions(library, [label.key for label in replacements])
        settling = {key for key, opinions in known.items() if opinions.contested}
        chosen = [label for label in planned.new if label.key not in labelled_since]
        planned.aside = [label for label in planned.aside if label.key not in settling]
        chosen += planned.aside + replacements
        candidates.add(library, keys := dict.fromkeys(label.key for label in chosen))
        verdicts.record(library, chosen)
    return len(keys)


def _verdict(text: str) -> Verdict:
    if verdict := _VERDICTS.get(unicodedata.normalize("NFKC", text).casefold().rstrip(".")):
        return verdict
    raise ValueError(f"“{text}” is not a verdict. Use duplicate, distinct or unsure; or yes and no.")


def _is_set(row: Row, column: str) -> bool:
    """A spreadsheet in another language saves `true` as WAHR or VRAI, which must not pass for `false`."""
    if (text := row[column]) and text.casefold() not in _YES + _NO:
        raise ValueError(f"“{text}” under {column} is unclear. Use true or false.")
    return text.casefold() in _YES


def _time(text: str) -> datetime | None:
    """A time is clear when it reads the same day first and month first, and its date is whole."""
    if not text:
        return None
    try:
        time = datetime.fromisoformat(text)
    except ValueError:
        day_first = not re.match(r"\d{4}", text)
        dotted = bool(re.match(r"\d\d?\.", text))
        try:
            (time,) = {
                dateutil.parser.parse(text, dayfirst=day_first, default=datetime(2000, 1, 1)),
                dateutil.parser.parse(text, dayfirst=dotted, default=datetime(2004, 3, 3)),
            }
        except (ValueError, OverflowError):
            raise ValueError(f"the time “{text}” is unclear. Write it as 2025-12-31 14:30.") from None
    return time.replace(tzinfo=time.tzinfo or UTC).astimezone(UTC)


def _find(library: Library, folder: Path, content_id: str, path: str) -> int:
    """A content id of ours decides alone: the same path may hold other pictures by now."""
    if content_ids.is_ours(content_id):
        found = content_ids.find(library, content_id)
        if found is None and path and _at_path(library, folder, path):
            raise LookupError(f"{path} has changed since it was labelled.")
    else:
        found = _at_path(library, folder, path)
    if found is None:
        raise LookupError(f"{path or content_id} is not in the library.")
    return found


def _at_path(library: Library, folder: Path, text: str) -> int | None:
    """Find a path as it is spelled here, by our export, on Windows, or with macOS's accents."""
    slashed = text.replace("\\", "/")
    accents = (unicodedata.normalize(form, slashed) for form in ("NFC", "NFD"))
    for spelling in dict.fromkeys((text, unescape_path(text), slashed, *accents)):
        for place in (folder / spelling, folder / os.path.expanduser(spelling)):
            for resolve in (os.path.normpath, os.path.realpath):
                if file := files.at(library, Path(resolve(place))):
                    return file.content_id
    source, _, listing_id = text.partition(":")
    return content_ids.find(library, listings.fingerprint(source, listing_id))
