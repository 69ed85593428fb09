"""The page of confirmed groups: each with its keeper, its spares, and any contradiction to settle."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from twinsight.core.cleanup import links, planning, totals
from twinsight.core.cleanup.planning import Planner, Unit
from twinsight.core.cleanup.totals import Fate, fate_of
from twinsight.core.grouping import examining, groups, holdings, keeping
from twinsight.core.grouping.holdings import Holdings
from twinsight.core.grouping.keeping import KEPT_TOO, Group, Listed
from twinsight.core.grouping.spares import NOT_EXAMINED, Copy, Spare
from twinsight.core.jobs.progress import Job
from twinsight.core.library import contents, journal
from twinsight.core.library.database import Library
from twinsight.core.library.findings import Question, Step
from twinsight.core.media.companions import Companions
from twinsight.core.model.files import Content
from twinsight.core.model.pairs import PairKey, Verdict
from twinsight.core.model.text import listed
from twinsight.core.review.queue import Selection
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.details import Details, File
from twinsight.gui.groups.finder import NEEDS_A_LOOK, Finder
from twinsight.gui.groups.page import Page
from twinsight.gui.groups.views import CardGrid
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import ElidedLabel, button, column, frame, label, retitle, row
from twinsight.gui.widgets.empty import Emblem
from twinsight.gui.widgets.holdings import ROW_HEIGHT, HoldingsTable

_NOTHING = (
    "groups",
    "No spare copies",
    "Byte-identical files, and copies that you confirm in Review or under To confirm, gather here in groups.",
)
# A contradiction's sentence names this many of its confirmations. Review shows them all.
_NAMED = 4
_TABLE_ROWS, _TABLE_ROWS_IF_LOW, _LOW = 5, 2, 700


@dataclass(frozen=True, slots=True)
class Shown:
    """A group with what a clean-up would do to it.

    `named` holds the files of its first contradiction, and `former` says where its spares that are away lay.
    """

    group: Group
    spares: Sequence[tuple[Spare, Unit | None]]
    holdings: list[Holdings]
    named: dict[int, Content]
    former: list[Path]

    @property
    def copies(self) -> list[Copy]:
        return [self.group.keeper, *(spare.copy for spare, _ in self.spares)] if self.group.keeper else []

    @property
    def gain(self) -> int:
        return sum(spare.copy.content.size for spare, _ in self.spares if not _stays(spare))


def _read(library: Library, group: Group, planner: Planner) -> Shown:
    plan = planner.arrange([group])
    planned = {spare.copy.path: (spare, unit) for unit in plan.units for spare in unit.spares}
    held = {spare.copy.path: spare for spare in plan.held}
    spares = [planned.get(spare.copy.path) or (held[spare.copy.path], None) for spare in group.spares]
    copies = [group.keeper, *(spare.copy for spare in group.spares)] if group.keeper else []
    lines = [
        holdings.of_file(each.path, group.inventories.get(each.content.id), planner.companions)
        for each in copies
    ]
    ends = {end for one in group.contradictions[:1] for key in (one.distinct, *one.chain) for end in key}
    former = journal.former_paths(library, group.keeper.content.id) if group.keeper else []
    return Shown(group, spares, lines, contents.load(library, ends), former)


def _stays(spare: Spare) -> bool:
    """A spare that only waits for its last look is taken to go."""
    return fate_of(spare) is Fate.STAYS


def spare_status(spare: Spare, unit: Unit | None, word: str = "Spare") -> Status:
    stays = _stays(spare)
    spare = replace(spare, bar=None) if spare.bar == NOT_EXAMINED else spare
    if stays:
        return Status(
            wording.shown(f"Stays. {spare.hold}"),
            *(("star", "good") if spare.bar == KEPT_TOO else ("lock", "doubt")),
        )
    reason = wording.shown(f"{word}. {unit.reason(spare) if unit else spare.reason}")
    return Status(reason, "warning", "doubt") if spare.losses else Status(reason, "trash")


def override_text(spare: Spare | None, selected: int = 1) -> str:
    """The words of the button that accepts a spare's losses, or takes that back. Empty if neither applies."""
    if not spare or not spare.losses or spare.bar not in (None, NOT_EXAMINED):
        return ""
    which = "them" if selected > 1 else "it"
    return f"Let {which} go anyway" if _stays(spare) else f"Keep {which} after all"


def override(library: Library, spare: Spare) -> None:
    (keeping.let_go if _stays(spare) else keeping.drop_override)(library, spare)


class ConfirmedPage(Page[Listed, Shown]):
    def __init__(self, context: Context, details: Details) -> None:
        finder = Finder[Listed](
            lambda each: each.text,
            {
                "All groups": None,
                NEEDS_A_LOOK: lambda each: each.disputed or each.id in self._doubtful[1],
                "Contradictions": lambda each: each.disputed,
                "Photos": lambda each: each.kind == "photo",
                "Videos": lambda each: each.kind == "video",
            },
            {
                "Most space": None,
                "Most copies": lambda each: -each.spares,
                "By path": lambda each: each.path,
                "By date": lambda each: each.taken or "~",
            },
            stacked=True,
        )
        super().__init__(context, details, "Groups", _NOTHING, finder, several=True)
        # The groups that need a look, and the list that they were found in.
        self._doubtful: tuple[list[Listed], set[int]] = [], set()
        self._links: links.Links = {}
        self._shown_id, self._examined = 0, tuple[Question, ...]()
        self.heading, self.reason = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.grid = CardGrid("Copies in the group", details, self._tile)
        self.keep_button = button("Keep this one", self.keep, "star")
        self.keep_button.setToolTip(context.actions[Command.KEEP].toolTip())
        self.too_button = button("Keep it too", self.keep_too)
        self.too_button.setToolTip(context.actions[Command.KEEP_TOO].toolTip())
        self.let_go_button = button("Let it go anyway", self.let_go)
        self.let_go_button.setToolTip(context.actions[Command.LET_GO].toolTip())
        self.verdict, self.table = label(wrap=True), HoldingsTable()
        self.compare_button = button("Compare", self.compare, "side-by-side")
        self.compare_button.setToolTip(context.actions[Command.COMPARE].toolTip())
        choices = row(
            self.verdict, self.let_go_button, self.compare_button, self.too_button, self.keep_button
        )
        choices.setStretch(0, 1)
        facts = frame("card", column(choices, self.table, margin=GAP))
        self.dispute = label(wrap=True)
        self.settle_button = button("They are duplicates", self._overrule)
        self.review_button = button("Review these pairs", self._review)
        parts = Emblem("warning", 20, "bad"), self.dispute, self.settle_button, self.review_button
        notice = row(*parts, gap=GAP + GAP // 2, margin=GAP + GAP // 2)
        notice.setStretch(1, 1)
        self._notice = frame("card", notice)
        header = column(column(self.heading, self.reason, gap=2), self._notice, margin=GAP * 3 // 4)
        self.lay_out(page := column(header, self.grid, column(facts, margin=GAP * 3 // 4), gap=0))
        page.setStretch(1, 1)
        self.list.stepped.connect(self.grid.step)
        self.grid.moved.connect(self._show_details)
        self.grid.opened.connect(self.compare)
        context.library.labels_changed.connect(self.reload)
        context.library.files_changed.connect(self.reload)

    def read(self) -> None:
        """Finding links lists every folder, so the groups do not wait for it."""

        def found(now: links.Links) -> None:
            if now != self._links:
                self._links = now
                self.reread()

        super().read()
        self.context.library.read(lambda library: links.find(library, Job()), found, slot=(self, "links"))

    def read_keys(self, library: Library) -> tuple[list[Listed], str]:
        found = keeping.overview(library)
        settled = [group for group in found if not group.disputed]
        parts = [
            wording.count(len(found), "group"),
            wording.count(sum(group.spares for group in settled), "spare copy", "spare copies"),
            wording.size(sum(group.gain for group in settled)),
        ]
        if disputed := len(found) - len(settled):
            parts.append(f"{disputed:,} with a contradiction")
        return found, " · ".join(parts) if found else ""

    def prepare(self, library: Library, keys: list[Listed], chosen_filter: str) -> None:
        if chosen_filter == NEEDS_A_LOOK and self._doubtful[0] is not keys:
            plan, known = planning.draft(library, [key.id for key in keys], Job()), groups.load(library)
            spares, doubtful = [*plan.going, *plan.held], set()
            del plan
            while spares:  # One by one, since freeing a large plan at once would hold Python's lock.
                if totals.needs_look(spare := spares.pop()):
                    doubtful.add(known.group_of(spare.copy.content.id))
            self._doubtful = keys, doubtful

    def read_items(self, library: Library, keys: Sequence[Listed]) -> list[Shown]:
        planner = Planner(library, Companions(), self._links)
        return [
            _read(library, group, planner)
            for group in keeping.describe(library, (key.id for key in keys), planner.companions)
        ]

    def card(self, item: Shown) -> Card:
        group = item.group
        if group.contradictions:
            status = Status("Contradiction to settle", "warning", "bad")
        else:
            status = Status(wording.capitalised(group.reason), "star")
            if any(_stays(spare) and totals.needs_look(spare) for spare, _ in item.spares):
                status = Status("A spare has to stay", "lock", "doubt")
        if not group.keeper:
            return Card("No file left", ("",), status)
        gain = f"{wording.size(item.gain)} to gain" if item.gain else "nothing to remove"
        line = f"{wording.count(len(group.spares) + 1, 'copy', 'copies')} · {gain}"
        return Card(
            wording.shown(group.keeper.path.name), (line,), status, group.keeper.content, group.keeper.path
        )

    def show_item(self, item: Shown | None) -> None:
        card = self.card(item) if item else Card("", ("",), Status(""))
        self.heading.setText(card.lines[0])
        self.reason.setText(_reason(item) if item else "")
        self._notice.setVisible(bool(item and item.group.contradictions))
        if item and item.group.contradictions:
            self.dispute.setText(_explain(item))
        same = item is not None and item.group.id == self._shown_id
        self._shown_id = item.group.id if item else 0
        self.grid.fill(len(item.copies) if item else 0, self.grid.at if same else 0)
        self._show_details()
        if item:
            self._examine(item.group)

    def chosen(self) -> list[File]:
        copies = self.current.copies if self.current else []
        return [File(copies[at].content.id, copies[at].path) for at in self.grid.two]

    def keep(self) -> None:
        if self.current and self.grid.at >= 0:
            keeper = self.current.copies[self.grid.at]
            self._shown_id = 0  # The new keeper comes first, and the cursor goes with it.
            self.context.library.write(partial(keeping.choose, keeper=keeper), lambda _: self.reread())

    def keep_too(self) -> None:
        if spare := self._spare():
            self._decide(
                partial(keeping.drop_override if spare.bar == KEPT_TOO else keeping.keep_too, spare=spare)
            )

    def let_go(self) -> None:
        if (spare := self._spare()) and override_text(spare):
            self._decide(partial(override, spare=spare))

    def _decide(self, write: Callable[[Library], None]) -> None:
        self.context.library.write(write, lambda _: self.reread())

    def _spare(self) -> Spare | None:
        return self.current.spares[self.grid.at - 1][0] if self.current and self.grid.at > 0 else None

    def _examine(self, group: Group) -> None:
        """The last look waits for the preview, since it may take long."""
        if group.questions != self._examined and any(q.step is not Step.LAST_LOOK for q in group.questions):
            self._examined = group.questions
            self.context.pictures.examiner.ask(
                self.context.library,
                lambda library, workers, job: examining.examine(
                    library, [group.id], workers, job, last_look=False
                ),
                self.reread,
            )

    def _show_details(self) -> None:
        """The current copy beside the keeper. On the keeper itself, beside the first spare."""
        spare, item = self._spare(), self.current
        self.keep_button.setEnabled(spare is not None)
        self.too_button.setEnabled(spare is not None)
        retitle(self.too_button, "Do not keep it too" if spare and spare.bar == KEPT_TOO else "Keep it too")
        retitle(self.let_go_button, override_text(spare))
        self.verdict.setText(
            f"{self._tile(self.grid.at).status.text}." if spare else "Left and Right choose a copy."
        )
        other = max(self.grid.at, 1)
        if item and other < len(item.copies):
            titles = "The keeper", wording.shown(Path(*item.copies[other].path.parts[-2:]))
            self.table.show_files(titles, item.holdings[0], item.holdings[other])
        rows = (
            min(self.table.rowCount(), _TABLE_ROWS_IF_LOW if self.height() < _LOW else _TABLE_ROWS)
            if item and other < len(item.copies)
            else 0
        )
        self.table.setVisible(rows > 0)
        self.table.setFixedHeight(self.table.horizontalHeader().sizeHint().height() + rows * ROW_HEIGHT + 2)

    def _tile(self, place: int) -> Card:
        assert self.current
        copy, keeper = self.current.copies[place], self.current.copies[0]
        status = spare_status(*self.current.spares[place - 1]) if place else Status("Keeper", "star", "good")
        return self.details.card(
            File(copy.content.id, copy.path, keeper.content.id if place else None), status, outlined=True
        )

    def _overrule(self) -> None:
        if self.current and self.current.group.contradictions:
            self.context.library.give([self.current.group.contradictions[0].distinct], Verdict.DUPLICATE)

    def _review(self) -> None:
        if self.current and self.current.group.contradictions:
            first = self.current.group.contradictions[0]
            self.context.review(Selection("A contradiction", keys=(first.distinct, *first.chain)))


def _reason(item: Shown) -> str:
    if not item.group.keeper:
        return ""
    folders = list(dict.fromkeys(path.parent.name for path in item.former))
    former = f" It was also in {listed(folders)}." if folders else ""
    return wording.shown(f"Keep {item.group.keeper_name}: {item.group.reason}.{former}")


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
