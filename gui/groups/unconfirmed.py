"""The page of clusters: a grid of files that look alike, parted into sets of copies and confirmed at once."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import partial

from twinsight.core.grouping import clusters
from twinsight.core.grouping.clusters import Cluster, Waiting
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey
from twinsight.core.review import verdicts
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.details import Details, File
from twinsight.gui.groups.finder import NEEDS_A_LOOK, Finder
from twinsight.gui.groups.page import Page
from twinsight.gui.groups.views import CardGrid
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, retitle, row

_NOTHING = (
    "done",
    "Nothing to confirm",
    "Files that look like whole copies, within the threshold, wait here to be confirmed at once.",
)


class UnconfirmedPage(Page[Waiting, Cluster]):
    def __init__(self, context: Context, details: Details) -> None:
        finder = Finder[Waiting](
            lambda each: each.text,
            {
                "All clusters": None,
                NEEDS_A_LOOK: lambda each: not each.all_same,
                "Photos": lambda each: each.kind == "photo",
                "Videos": lambda each: each.kind == "video",
            },
            {"Most files": None, "Most space": lambda each: -each.size, "By path": lambda each: each.text},
            stacked=True,
        )
        super().__init__(context, details, "Clusters to confirm", _NOTHING, finder)
        # Each file's part. Files of one part are copies, and files of different parts are not.
        self._parts: dict[int, int] = {}
        self._saving, self._seen = False, 0
        self.heading, self.hint = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.grid = CardGrid("Files in the cluster", details, self._tile)
        self.confirm_button = button("Confirm", self.confirm, "check", primary=True)
        self.different_button = button("All different", self.all_different, "cross")
        self.tick_button, self.split_button = (
            button("Tick out", self.tick),
            button("Split off", self.split_off),
        )
        compare = button("Compare", self.compare, "side-by-side")
        for made, command in (
            (self.confirm_button, Command.CONFIRM_CLUSTER),
            (self.different_button, Command.ALL_DIFFERENT),
            (self.tick_button, Command.TICK_OUT),
            (self.split_button, Command.SPLIT_OFF),
            (compare, Command.COMPARE),
        ):
            made.setToolTip(context.actions[command].toolTip())
        header = column(self.heading, self.hint, gap=2, margin=GAP * 3 // 4)
        choices = (
            compare,
            self.tick_button,
            self.split_button,
            STRETCH,
            self.different_button,
            self.confirm_button,
        )
        self.lay_out(column(header, self.grid, row(*choices, margin=GAP * 3 // 4), gap=0))
        self.list.stepped.connect(self.grid.step)
        self.grid.scrolled.connect(self._count)
        self.grid.selection_changed.connect(self._count)
        self.grid.opened.connect(self.compare)
        context.library.labels_changed.connect(self.reload)
        context.library.threshold_changed.connect(self.reload)
        context.library.pairs_changed.connect(self._reload_unless_in_use)
        context.library.files_changed.connect(self._reload_unless_in_use)

    def read_keys(self, library: Library) -> tuple[list[Waiting], str]:
        found = clusters.overview(library)
        files = wording.count(sum(len(each.id) for each in found), "file")
        return found, f"{wording.count(len(found), 'cluster')} of {files}" if found else ""

    def read_items(self, library: Library, keys: Sequence[Waiting]) -> list[Cluster]:
        return [clusters.describe(library, key.id) for key in keys]

    def card(self, item: Cluster) -> Card:
        if not item.members:
            return Card("No file left", ("",), Status("Not confirmed", "question"))
        first, whole = item.members[0], len(set(item.proposed.values())) == 1
        line = f"{wording.count(len(item.members), first.facts.kind)} that look alike"
        status = (
            Status("Probably copies", "question")
            if whole
            else Status("Not all are copies", "warning", "doubt")
        )
        return Card(wording.shown(first.path.name), (line,), status, first)

    def show_item(self, item: Cluster | None) -> None:
        proposed = item.proposed if item else {}
        same = proposed.keys() == self._parts.keys()
        if not same:
            self._parts = dict(proposed)
        self.heading.setText(self.card(item).lines[0] if item else "")
        self.grid.fill(len(proposed), self.grid.at if same else 0)
        if not same:
            self.grid.scrollToTop()
            self._seen = 0
        self._count()

    def chosen(self) -> list[File]:
        members = self.current.members if self.current else ()
        return [File(members[at].id, members[at].path) for at in self.grid.two]

    def tick(self) -> None:
        """Set the selected files apart from all others. If they are already, join them to the largest set."""
        chosen, sizes = self._selected_ids(), Counter(self._parts.values())
        if any(sizes[self._parts[n]] > 1 for n in chosen):
            self._parts |= {n: part for part, n in enumerate(chosen, max(sizes) + 1)}
        elif chosen:
            others = Counter(part for n, part in self._in_order() if n not in chosen) or sizes
            self._parts |= dict.fromkeys(chosen, others.most_common(1)[0][0])
        self._count()

    def split_off(self) -> None:
        """Make the selected files copies of each other, and of no other."""
        if chosen := self._selected_ids():
            self._parts |= dict.fromkeys(chosen, max(self._parts.values()) + 1)
            self._count()

    def all_different(self) -> None:
        """Copies that were confirmed earlier stay so."""
        if self.current and not self._saving:
            self._parts = dict(self.current.settled)
            self._count()
            self.confirm()

    def confirm(self) -> None:
        """Nothing is confirmed unseen: while files lie below the edge, show them instead."""
        if self._seen < len(self._parts):
            self.grid.page_down()
        elif self.confirm_button.isEnabled():
            self._saving = True
            self._count()
            work = partial(verdicts.confirm_cluster, part_of=dict(self._parts))
            self.context.library.write(work, partial(self._confirmed, self.keys[self.list.at]), self._failed)

    def _selected_ids(self) -> list[int]:
        return [self.current.members[at].id for at in self.grid.selected] if self.current else []

    def _in_order(self) -> list[tuple[int, int]]:
        return [(m.id, self._parts[m.id]) for m in (self.current.members if self.current else ())]

    def _confirmed(self, key: Waiting, labelled: list[PairKey]) -> None:
        self._saving = False
        self.drop(key)
        self.context.library.labels_changed.emit(labelled)

    def _failed(self, message: str) -> None:
        self._saving = False
        self._count()
        self.context.warn(message)

    def _reload_unless_in_use(self) -> None:
        """A file that a scan slipped into the grid could be confirmed unseen."""
        if not (self.isVisible() and self.keys):
            self.reload()

    def _count(self) -> None:
        sizes = Counter(part for _, part in self._in_order())
        self._sets = [part for part, size in sizes.items() if size > 1]
        copies, chosen = sum(sizes[part] for part in self._sets), self._selected_ids()
        text = f"Confirm {copies:,} as duplicates" if copies else "Label all as different"
        if len(self._sets) > 1:
            text = f"Confirm {len(self._sets):,} sets of duplicates"
        if self.grid.isVisible():
            self._seen = max(self._seen, self.grid.in_sight)
        if (unseen := len(self._parts) - self._seen) > 0:
            text = f"Show the other {unseen:,}"
        self.confirm_button.setText(f" {text}")
        self.confirm_button.setAccessibleName(text)
        self.confirm_button.setEnabled(len(self._parts) > 1 and not self._saving)
        retitle(
            self.tick_button, "Tick out" if any(self._parts[n] in self._sets for n in chosen) else "Tick in"
        )
        self.different_button.setVisible(copies > 0)
        self.split_button.setEnabled(1 < len(chosen) < len(self._parts))
        parted = self.current is not None and len(set(self.current.proposed.values())) > 1
        self.hint.setText(
            "Other shots and variants start ticked out. Space ticks a file in or out."
            if parted
            else "Space ticks out a file that does not belong. Select several to split them off as a set."
        )
        self.grid.refresh()

    def _tile(self, place: int) -> Card:
        assert self.current
        first, member = self.current.members[0], self.current.members[place]
        if (part := self._parts[member.id]) not in self._sets:
            status = Status("Ticked out: distinct", "cross", "bad")
        elif len(self._sets) > 1:
            number = self._sets.index(part)
            status = Status(f"Duplicate, set {number + 1}", "check", ("good", "accent", "doubt")[number % 3])
        else:
            status = Status("Duplicate", "check", "good")
        card = self.details.card(File(member.id, member.path, first.id if place else None), status)
        if card.content and (twins := len(member.paths) - 1):
            folder = f"{card.lines[0]}, and {wording.count(twins, 'identical copy', 'identical copies')}"
            return replace(card, lines=(folder, *card.lines[1:]))
        return card
