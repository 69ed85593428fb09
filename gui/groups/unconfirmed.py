"""The page of clusters: a grid of files that look alike, confirmed at once with the odd ones ticked out."""

from collections.abc import Sequence
from functools import partial

from PySide6.QtCore import QModelIndex

from twinsight.core.grouping import clusters, groups
from twinsight.core.grouping.clusters import Cluster
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import PairKey
from twinsight.core.review import verdicts
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups import cards
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.page import Page
from twinsight.gui.groups.views import CardGrid
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, row

Members = tuple[int, ...]

_NOTHING = (
    "done",
    "Nothing to confirm",
    "Files that look like whole copies, within the threshold, wait here to be confirmed at once.",
)


class UnconfirmedPage(Page[Members, Cluster]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Clusters to confirm", _NOTHING)
        self._members: set[int] = set()
        self._odd: set[int] = set()
        self._saving, self._seen = False, 0
        self.heading = ElidedLabel(role="heading")
        hint = ElidedLabel("Click or press Space to tick out the ones that do not belong.", "muted")
        self.grid = CardGrid("Files in the cluster", context.pictures, self._tile)
        self.confirm_button = button("Confirm", self.confirm, "check", primary=True)
        self.confirm_button.setToolTip(context.actions[Command.CONFIRM_CLUSTER].toolTip())
        header = row(column(self.heading, hint, gap=2), STRETCH, self.confirm_button, margin=GAP * 3 // 4)
        header.setStretch(0, 100)
        self.lay_out(column(header, self.grid, gap=0))
        self.list.stepped.connect(self.grid.step)
        self.grid.scrolled.connect(self._count)
        self.grid.clicked.connect(self.tick)
        context.library.labels_changed.connect(self.reload)
        context.library.threshold_changed.connect(self.reload)
        context.library.pairs_changed.connect(self._reload_unless_in_use)
        context.library.files_changed.connect(self._reload_unless_in_use)

    def read_keys(self, library: Library) -> tuple[list[Members], str]:
        found = clusters.waiting(library, groups.load(library))
        files = wording.count(sum(map(len, found)), "file")
        return found, f"{wording.count(len(found), 'cluster')} of {files}" if found else ""

    def read_items(self, library: Library, keys: Sequence[Members]) -> list[Cluster]:
        return [clusters.describe(library, members) for members in keys]

    def card(self, item: Cluster) -> Card:
        waiting = Status("Not confirmed", "question")
        if not item.members:
            return Card("No file left", ("",), waiting)
        first = item.members[0]
        line = f"{wording.count(len(item.members), first.facts.kind)} that look alike"
        return Card(wording.shown(first.path.name), (line,), waiting, first)

    def show_item(self, item: Cluster | None) -> None:
        members = {member.id for member in item.members} if item else set()
        same = members == self._members
        if not same:
            self._members, self._odd = members, set(item.odd) if item else set()
        self.heading.setText(self.card(item).lines[0] if item else "")
        self.grid.fill(len(members), self.grid.at if same else 0)
        if not same:
            self.grid.scrollToTop()
            self._seen = 0
        self._count()

    def tick(self, index: QModelIndex | None = None) -> None:
        at = index.row() if index else self.grid.at
        if self.current and at >= 0:
            self._odd ^= {self.current.members[at].id}
            self.grid.refresh()
            self._count()

    def confirm(self) -> None:
        """Nothing is confirmed unseen: while files lie below the edge, show them instead."""
        if self._seen < len(self._members):
            self.grid.page_down()
        elif self.confirm_button.isEnabled():
            key, same, odd = self.keys[self.list.at], self._members - self._odd, set(self._odd)
            self._saving = True
            self._count()
            work = partial(verdicts.confirm_cluster, same=same, odd=odd)
            self.context.library.write(work, partial(self._confirmed, key), self._failed)

    def _confirmed(self, key: Members, labelled: list[PairKey]) -> None:
        self._saving = False
        self.set_keys([other for other in self.keys if other != key], self.summary)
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
        ticked = len(self._members - self._odd)
        text = f"Confirm {ticked:,} as duplicates" if ticked != 1 else "Label the others as distinct"
        if self.grid.isVisible():
            self._seen = max(self._seen, self.grid.in_sight)
        if (unseen := len(self._members) - self._seen) > 0:
            text = f"Show the other {unseen:,}"
        self.confirm_button.setText(f" {text}")
        self.confirm_button.setAccessibleName(text)
        self.confirm_button.setEnabled(ticked > 0 and len(self._members) > 1 and not self._saving)

    def _tile(self, place: int) -> Card:
        assert self.current
        member = self.current.members[place]
        odd = member.id in self._odd
        status = (
            Status("Ticked out: distinct", "cross", "bad") if odd else Status("Duplicate", "check", "good")
        )
        return cards.of_file(member, member.path, status, faded=odd)
