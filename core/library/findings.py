"""What examining the files of a group found: their inventories, their lineage, and the last looks."""

import json
from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from twinsight.core.library.database import WANTED, Library
from twinsight.core.model import lineage
from twinsight.core.model.inventory import Inventory
from twinsight.core.model.last_look import LastLook
from twinsight.core.model.lineage import Lineage


class Step(StrEnum):
    INVENTORY = "inventory"
    LINEAGE = "lineage"
    LAST_LOOK = "last look"


# A finding of another version is made again.
_VERSIONS = {Step.INVENTORY: 1, Step.LINEAGE: lineage.VERSION, Step.LAST_LOOK: 1}


class Question(NamedTuple):
    """What is still to be found. The table's definition explains `a` and `b`."""

    step: Step
    a: int
    b: int


@dataclass(frozen=True, slots=True)
class Findings:
    """By content id. Lineages are here in both directions, and last looks by spare and keeper."""

    inventories: dict[int, Inventory] = field(default_factory=dict)
    lineages: dict[tuple[int, int], Lineage] = field(default_factory=dict)
    last_looks: dict[tuple[int, int], LastLook] = field(default_factory=dict)
    damaged: set[int] = field(default_factory=set)


def save(library: Library, question: Question, answer: Inventory | Lineage | LastLook) -> None:
    step, a, b = question
    with library.transaction():
        library.sql.execute(
            "INSERT OR REPLACE INTO findings VALUES (?, ?, ?, ?, ?)",
            (a, b, step.value, _VERSIONS[step], answer.to_json()),
        )


def load(library: Library, ids: Iterable[int]) -> Findings:
    """Those that concern no other contents than these."""
    found = Findings()
    query = f"SELECT a, b, kind, version, value FROM findings WHERE a IN {WANTED} AND +b IN {WANTED}"
    for a, b, step, version, value in library.sql.execute(query, (json.dumps(list(ids)),)):
        if version != _VERSIONS[step]:
            continue
        if step == Step.INVENTORY:
            found.inventories[a] = Inventory.from_json(value)
        elif step == Step.LINEAGE:
            found.lineages[a, b] = Lineage.from_json(value)
            found.lineages[b, a] = found.lineages[a, b].swapped()
        else:
            found.last_looks[a, b] = look = LastLook.from_json(value)
            found.damaged.update([a] * look.spare_damaged, [b] * look.keeper_damaged)
    return found
