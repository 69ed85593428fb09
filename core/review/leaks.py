"""Leaks between two data sets: the files under one folder that have a copy under another."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from twinsight.core.grouping import components
from twinsight.core.library import reports, tally
from twinsight.core.library.database import Library
from twinsight.core.model.files import Kind
from twinsight.core.model.filters import Between
from twinsight.core.model.pairs import FULL_GROUP


@dataclass(frozen=True, slots=True)
class Leaks:
    """The second folder's files. The `unchecked` ones are unreadable, or wait to be compared."""

    between: Between
    affected: list[Path]
    clean: list[Path]
    unchecked: list[Path]

    def describe(self) -> str:
        total, (first, second) = len(self.affected) + len(self.clean) + len(self.unchecked), self.between
        text = f"Of {total:,} files in {second.name}, {len(self.affected):,} have a copy in {first.name}"
        text += f" and {len(self.clean):,} are clean."
        return text + f" {len(self.unchecked):,} are unreadable or wait for a scan." * bool(self.unchecked)


def find(library: Library, between: Between, kind: Kind | None = None) -> Leaks:
    """A copy is a confirmed pair, or one within the threshold that nobody has rejected."""
    first, second = (reports.under(library, between, side) for side in (0, 1))
    pairs = tally.edges(library, None)
    size = max([int(pairs.b.max(initial=0)), *(file.content_id for file in (*first, *second))]) + 1
    known = np.zeros(size, np.bool_)
    known[[file.content_id for file in first]] = True
    leaked, matches = known.copy(), pairs.confirmed | (pairs.within & ~pairs.rejected)
    # A scan compares a large group only enough to connect it, so there a copy may have no pair of its own.
    whole = matches & pairs.whole
    group = components.roots(pairs.a[whole], pairs.b[whole], size)
    large = np.bincount(group)[group] > FULL_GROUP
    near = known | (large & np.isin(group, group[known]))
    rejected, direct = np.zeros((2, size), np.bool_)
    for one, other in (pairs.a, pairs.b), (pairs.b, pairs.a):
        leaked[one[matches & known[other]]] = True
        direct[one[matches & near[other]]] = True
        rejected[one[pairs.rejected & known[other]]] = True
    leaked |= (direct | (large & np.isin(group, group[leaked]))) & ~rejected

    waiting = reports.not_compared(library, [file.content_id for file in first])
    result = Leaks(between, [], [], reports.unreadable(library, between))
    for file in (file for file in second if kind in (None, file.kind)):
        unsure = result.unchecked if file.content_id in waiting else result.clean
        (result.affected if leaked[file.content_id] else unsure).append(file.path)
    return result
