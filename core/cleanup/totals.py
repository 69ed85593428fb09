"""A plan as rows to sort and search, and their totals by folder and by reason."""

import os
import re
from collections import Counter
from collections.abc import Iterable
from enum import StrEnum
from functools import cache
from typing import NamedTuple

from twinsight.core.cleanup.planning import Plan, Unit
from twinsight.core.grouping.keeping import KEPT_TOO, PROTECTED
from twinsight.core.grouping.spares import NOT_EXAMINED, Spare
from twinsight.core.grouping.trees import Trees
from twinsight.core.model.pairs import Relation

# How the sentences that hold a spare begin, and what they are totalled as.
_HOLDS = {
    "Holds what": "Holds what the keeper lacks",
    "Belongs with|It is its owner's edit": "Belongs with a file that stays",
    "It has another|Its .* cannot be carried": "Its metadata cannot be carried over",
    "The link ": "A link points to it",
    "It is not understood|It cannot be compared": "Not understood in full",
}


class Fate(StrEnum):
    GOES = "go"
    STAYS = "stay"
    WAITS = "wait"  # For its last look.


class Row(NamedTuple):
    """`kind` is its reason in a few words that many rows share. Only a spare that goes has a `unit`."""

    spare: Spare
    unit: Unit | None
    fate: Fate
    kind: str
    tree: str
    needs_look: bool


class Total(NamedTuple):
    """The columns of `twinsight cleanup --totals`. `by` is "folder" or "reason"."""

    by: str
    name: str
    action: str
    files: int
    bytes: int


def fate_of(spare: Spare) -> Fate:
    if spare.bar == NOT_EXAMINED and spare.accepted.issuperset(spare.losses):
        return Fate.WAITS
    return Fate.STAYS if spare.hold else Fate.GOES


def needs_look(spare: Spare) -> bool:
    """It stays for a reason that is not the curator's own, or it goes though it shows something else."""
    if fate_of(spare) is Fate.STAYS:
        return spare.bar not in (KEPT_TOO, PROTECTED)
    return bool(spare.losses) or spare.relation in (Relation.EDITED, Relation.VARIANT, Relation.UNRELATED)


def rows(plan: Plan, trees: Trees) -> list[Row]:
    tree_of = cache(lambda folder: trees.name(trees.of(folder)))

    def row(spare: Spare, unit: Unit | None) -> Row:
        fate, tree = fate_of(spare), tree_of(str(spare.copy.path).rpartition(os.sep)[0])
        return Row(spare, unit, fate, _kind(spare, unit, fate), tree, needs_look(spare))

    return [*(row(s, unit) for unit in plan.units for s in unit.spares), *(row(s, None) for s in plan.held)]


def totals(found: Iterable[Row]) -> list[Total]:
    """Those by folder first, and the most bytes first."""
    files, sizes = Counter[tuple[str, str, str]](), Counter[tuple[str, str, str]]()
    for row in found:
        for key in ("folder", row.tree, row.fate), ("reason", row.kind, row.fate):
            files[key] += 1
            sizes[key] += row.spare.copy.content.size
    listed = (Total(by, name, str(fate), n, sizes[by, name, fate]) for (by, name, fate), n in files.items())
    return sorted(listed, key=lambda total: (total.by, total.action == Fate.STAYS, -total.bytes))


def _kind(spare: Spare, unit: Unit | None, fate: Fate) -> str:
    if fate is Fate.WAITS:
        return "Waits for its last look"
    if fate is Fate.STAYS:
        hold = (spare.bar if spare.bar != NOT_EXAMINED else None) or spare.losses[0]
        return next((kind for start, kind in _HOLDS.items() if re.match(start, hold)), hold.partition(":")[0])
    if spare.losses:
        return "Let go by you"
    if unit and spare.copy.path in unit.carriages:
        return "Its metadata is carried over"
    if spare.identical:
        return "Byte-identical"
    return "An edit with nothing of its own" if spare.relation is Relation.EDITED else "A lesser copy"
