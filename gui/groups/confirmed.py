"""The page of confirmed groups: each with its keeper, its spares, and any contradiction to settle."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from twinsight.core.grouping import groups, keeping
from twinsight.core.grouping.keeping import Copy, Group, Spare
from twinsight.core.library import contents
from twinsight.core.library.database import Library
from twinsight.core.model.files import Content
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.review.queue import Selection
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups import cards
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.page import Page
from twinsight.gui.groups.views import CardGrid
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, frame, label, row
from twinsight.gui.widgets.empty import Emblem

_NOTHING = (
    "groups",
    "No spare copies",
    "Byte-identical files, and copies that you confirm in Review or under To confirm, gather here in groups.",
)
# A contradiction's sentence names this many of its confirmations. Review shows them all.
_NAMED = 4


@dataclass(frozen=True, slots=True)
class Shown:
    """`named` holds the files of the group's first contradiction."""

    group: Group
    named: dict[int, Content]

    @property
    def copies(self) -> list[Copy]:
        return [self.group.keeper, *(spare.copy for spare in self.group.spares)] if self.group.keeper else []


def spare_status(spare: Spare, word: str = "Spare", icon: str = "trash") -> Status:
    if spare.hold:
        return Status(f"Stays. {spare.hold}", "lock", "doubt")
    if spare.has:
        return Status(
            f"{word}, though the keeper is {', '.join(merit.lack for merit in spare.has)}", "warning", "doubt"
        )
    if spare.other_sound:
        return Status(f"{word}, though its sound is not the keeper's", "warning", "doubt")
    lacks = "byte-identical" if spare.identical else ", ".join(merit.lack for merit in spare.lacks)
    return Status(f"{word}: {lacks}" if lacks else word, icon)


class ConfirmedPage(Page[int, Shown]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Groups", _NOTHING)
        self._shown_id = 0
        self.heading, self.reason = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.grid = CardGrid("Copies in the group", context.pictures, self._tile)
        self.keep_button = button("Keep this one", self.keep, "star")
        self.keep_button.setToolTip(context.actions[Command.KEEP].toolTip())
        self.dispute = label(wrap=True)
        self.settle_button = button("They are duplicates", self._overrule)
        self.review_button = button("Review these pairs", self._review)
        parts = Emblem("warning", 20, "bad"), self.dispute, self.settle_button, self.review_button
        notice = row(*parts, gap=GAP + GAP // 2, margin=GAP + GAP // 2)
        notice.setStretch(1, 1)
        self._notice = frame("card", notice)
        header = row(column(self.heading, self.reason, gap=2), STRETCH, self.keep_button)
        header.setStretch(0, 100)
        self.lay_out(column(column(header, self._notice, margin=GAP * 3 // 4), self.grid, gap=0))
        self.list.stepped.connect(self.grid.step)
        self.grid.moved.connect(self._allow_keep)
        self.grid.doubleClicked.connect(self.keep)
        context.library.labels_changed.connect(self.reload)
        context.library.files_changed.connect(self.reload)

    def read_keys(self, library: Library) -> tuple[list[int], str]:
        found = keeping.overview(library, groups.load(library))
        parts = [
            wording.count(len(found.ids), "group"),
            wording.count(found.spares, "spare copy", "spare copies"),
        ]
        if found.disputed:
            parts.append(f"{found.disputed:,} with a contradiction")
        return found.ids, " · ".join(parts) if found.ids else ""

    def read_items(self, library: Library, keys: Sequence[int]) -> list[Shown]:
        def named(group: Group) -> dict[int, Content]:
            ends = {
                end for one in group.contradictions[:1] for key in (one.distinct, *one.chain) for end in key
            }
            return contents.load(library, ends)

        return [Shown(group, named(group)) for group in keeping.describe(library, keys)]

    def card(self, item: Shown) -> Card:
        group = item.group
        if group.contradictions:
            status = Status("Contradiction to settle", "warning", "bad")
        else:
            status = Status(group.reason[:1].upper() + group.reason[1:], "star")
        if not group.keeper:
            return Card("No file left", ("",), status)
        gain = f"{wording.size(group.gain)} to gain" if group.gain else "nothing to remove"
        line = f"{wording.count(len(group.spares) + 1, 'copy', 'copies')} · {gain}"
        return Card(
            wording.shown(group.keeper.path.name), (line,), status, group.keeper.content, group.keeper.path
        )

    def show_item(self, item: Shown | None) -> None:
        card = self.card(item) if item else Card("", ("",), Status(""))
        self.heading.setText(card.lines[0])
        self.reason.setText(f"Keep {card.title}: {item.group.reason}." if item and item.group.keeper else "")
        self._notice.setVisible(bool(item and item.group.contradictions))
        if item and item.group.contradictions:
            self.dispute.setText(_explain(item))
        same = item is not None and item.group.id == self._shown_id
        self._shown_id = item.group.id if item else 0
        self.grid.fill(len(item.copies) if item else 0, self.grid.at if same else 0)
        self._allow_keep()

    def keep(self) -> None:
        if self.current and self.grid.at >= 0:
            keeper = self.current.copies[self.grid.at]
            self._shown_id = 0  # The new keeper comes first, and the cursor goes with it.
            self.context.library.write(partial(keeping.choose, keeper=keeper), lambda _: self.reread())

    def _allow_keep(self) -> None:
        self.keep_button.setEnabled(self.grid.at > 0)

    def _tile(self, place: int) -> Card:
        assert self.current and self.current.group.keeper
        group = self.current.group
        if place:
            spare = group.spares[place - 1]
            return cards.of_file(spare.copy.content, spare.copy.path, spare_status(spare))
        keeper = self.current.group.keeper
        return cards.of_file(keeper.content, keeper.path, Status("Keeper", "star", "good"))

    def _overrule(self) -> None:
        if self.current and self.current.group.contradictions:
            self.context.library.give([self.current.group.contradictions[0].distinct], Verdict.DUPLICATE)

    def _review(self) -> None:
        if self.current and self.current.group.contradictions:
            first = self.current.group.contradictions[0]
            self.context.review(Selection("A contradiction", keys=(first.distinct, *first.chain)))


def _explain(item: Shown) -> str:
    def both(key: PairKey, between: str) -> str:
        return between.join(wording.shown(item.named[end].path.name) for end in key)

    first = item.group.contradictions[0]
    if not first.chain:
        return "These files are labelled distinct, yet every byte of them is the same."
    chain = ", ".join(both(key, " = ") for key in first.chain[:_NAMED]) + (
        "…" if len(first.chain) > _NAMED else ""
    )
    return f"{both(first.distinct, ' and ')} are labelled distinct, yet confirmations join them: {chain}."
