"""Several reviewers' verdicts on one pair."""

from dataclasses import dataclass
from enum import StrEnum

from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import Label, Role
from twinsight.core.model.text import folded

_LONGEST_NAME = 100


class Agreement(StrEnum):
    ALONE = ""
    AGREED = "agreed"
    DISPUTED = "disputed"
    SETTLED = "settled"


def reviewer_name(text: str) -> str:
    """A name as it is recorded. Names that differ only in letter case are one reviewer's."""
    name = " ".join(text.encode(errors="replace").decode().split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise TwinsightError(f"A reviewer's name has from 1 to {_LONGEST_NAME} characters.")
    return name


@dataclass(frozen=True, slots=True)
class Opinions:
    """Each reviewer's own verdict, the latest last, and the label that ended their disagreement, if any."""

    given: tuple[Label, ...] = ()
    settlement: Label | None = None

    @property
    def agreement(self) -> Agreement:
        if self.settlement:
            return Agreement.SETTLED
        if len(self.given) < 2:
            return Agreement.ALONE
        return Agreement.DISPUTED if len({label.verdict for label in self.given}) > 1 else Agreement.AGREED

    @property
    def contested(self) -> bool:
        return self.agreement in (Agreement.DISPUTED, Agreement.SETTLED)

    def of(self, reviewer: str) -> Label | None:
        return next((label for label in self.given if folded(label.reviewer) == folded(reviewer)), None)

    def without(self, reviewer: str) -> tuple[Label, ...]:
        return tuple(label for label in self.given if folded(label.reviewer) != folded(reviewer))

    def after(self, label: Label) -> "Opinions":
        """A new verdict that goes against a settlement opens the disagreement again."""
        if label.role is Role.SETTLEMENT:
            return Opinions(self.given, label)
        holds = self.settlement and self.settlement.verdict is label.verdict
        return Opinions((*self.without(label.reviewer), label), self.settlement if holds else None)

    def describe(self) -> str:
        """As in `Ann: duplicate (same logo); Bo: distinct`."""
        return "; ".join(f"{x.reviewer}: {x.verdict}" + f" ({x.note})" * bool(x.note) for x in self.given)
