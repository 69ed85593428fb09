"""The page of past clean-ups, from which their files are restored."""

from collections.abc import Sequence
from dataclasses import dataclass

from twinsight.core.cleanup import restoring
from twinsight.core.cleanup.restoring import Outcome
from twinsight.core.grouping import groups
from twinsight.core.library import contents, journal
from twinsight.core.library.database import Library
from twinsight.core.library.journal import Cleanup, Entry, State
from twinsight.core.model.files import Content
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.groups import cards
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.page import Page
from twinsight.gui.groups.preview import PAIR_ROW
from twinsight.gui.groups.progress import JobBar
from twinsight.gui.groups.views import CardList
from twinsight.gui.theme import GAP
from twinsight.gui.trash import SystemTrash
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, frame, row

_NOTHING = (
    "clock",
    "No clean-ups yet",
    "Every file that a clean-up moves is listed here, and can be brought back.",
)


@dataclass(frozen=True, slots=True)
class _Files:
    """A clean-up's files. The `doubted` ones are no longer confirmed copies of their keepers."""

    cleanup_id: int
    entries: list[Entry]
    known: dict[int, Content]
    doubted: set[int]


def _read_files(library: Library, cleanup_id: int) -> _Files:
    entries = journal.entries(library, cleanup_id)
    spares = [(entry.id, entry.content_id, entry.keeper_id) for entry in entries if entry.content_id]
    ids = {end for _, *ends in spares for end in ends if end}
    now = groups.around(library, ids)
    doubted = {
        n
        for n, own, kept in spares
        if kept and (now.group_of(own) != now.group_of(kept) or now.is_disputed(own))
    }
    return _Files(cleanup_id, entries, contents.load(library, ids), doubted)


class HistoryPage(Page[Cleanup, Cleanup]):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Clean-ups", _NOTHING)
        self._files = _Files(0, [], {}, set())
        self._failures: dict[object, str] = {}
        self.heading, self._where = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.files = CardList("Files of the clean-up", context.pictures, self._cards_at_file, PAIR_ROW)
        self.progress = JobBar(context)
        self.stop_button = button("Stop", self.progress.stop)
        self.one_button = button("Restore this file", self.restore_one)
        self.all_button = button("Restore all", self.restore_all, "undo")
        buttons = self.stop_button, self.one_button, self.all_button
        header = row(column(self.heading, self._where, gap=2), STRETCH, *buttons)
        header.setStretch(0, 100)
        listing = frame("card", column(self.files, margin=4))
        self.lay_out(column(header, self.progress, listing, gap=12, margin=GAP * 3 // 4))
        self.list.stepped.connect(lambda by: self.files.fill(len(self._files.entries), self.files.at + by))
        self.files.moved.connect(self._allow)
        self.progress.busy_changed.connect(self._allow)
        context.library.files_changed.connect(self.reload)
        context.library.labels_changed.connect(self.reload)
        # Another window's clean-up refuses this, and settles its own files.
        context.library.read(
            lambda library: restoring.recover(library, SystemTrash()), self._recovered, lambda _: None
        )

    def read_keys(self, library: Library) -> tuple[list[Cleanup], str]:
        found = journal.history(library)
        return found, wording.count(len(found), "clean-up") if found else ""

    def read_items(self, library: Library, keys: Sequence[Cleanup]) -> list[Cleanup]:
        return list(keys)

    def card(self, item: Cleanup) -> Card:
        time = item.time.astimezone()
        where = "in a folder" if item.folder else "in the trash"
        away = Status(
            f"{item.away:,} {where} · {wording.size(item.size)}", "folder" if item.folder else "trash"
        )
        status = away if item.away else Status("All restored", "check", "good")
        return Card(f"{time.day} {time:%B %Y, %H:%M}", (wording.count(item.files, "file"),), status)

    def show_item(self, item: Cleanup | None) -> None:
        if item:
            self.heading.setText(f"{wording.count(item.files, 'file')} moved on {self.card(item).title}")
            self._where.setText(f"To {wording.shown(item.folder) if item.folder else 'the trash'}")
            self.context.library.read(
                lambda library: _read_files(library, item.id), self._show_files, slot=self
            )
        self._allow()

    def restore_all(self) -> None:
        if self.all_button.isEnabled():
            self._restore(None)

    def restore_one(self) -> None:
        if self.one_button.isEnabled():
            self._restore([self._files.entries[self.files.at].unit])

    def _show_files(self, files: _Files) -> None:
        at = self.files.at if files.cleanup_id == self._files.cleanup_id else 0
        self._files = files
        self.files.fill(len(files.entries), at)
        self._allow()

    def _allow(self) -> None:
        free = (
            self.current is not None and self.current.id == self._files.cleanup_id and not self.progress.busy
        )
        chosen = self._files.entries[self.files.at : self.files.at + 1] if self.files.at >= 0 else []
        self.all_button.setEnabled(free and bool(self.current and self.current.away))
        self.one_button.setEnabled(free and any(entry.state is not State.RESTORED for entry in chosen))
        self.stop_button.setVisible(self.progress.busy)

    def _cards_at_file(self, at: int) -> list[Card]:
        entry, known = self._files.entries[at], self._files.known
        back = entry.state is State.RESTORED
        if back:
            renamed = entry.target and entry.target != entry.origin
            status = Status(
                f"Restored as {wording.shown(entry.target.name)}" if entry.target and renamed else "Restored",
                "check",
                "good",
            )
        elif entry.origin in self._failures:
            status = Status(wording.shown(self._failures[entry.origin]), "warning", "bad")
        elif entry.id in self._files.doubted:
            status = Status("No longer confirmed as a copy: restore it?", "warning", "doubt")
        else:
            status = (
                Status("Replaced by a hard link", "link") if entry.linked else Status("Moved away", "trash")
            )
        if not (entry.content_id and entry.keeper_id):
            return [
                Card(
                    wording.shown(entry.origin.name), (wording.shown(entry.origin.parent), "Sidecar"), status
                )
            ]
        spare = cards.of_file(
            known[entry.content_id], entry.origin, status, lies_at=entry.target if back else entry.place
        )
        return [spare, cards.of_file(known[entry.keeper_id], entry.keeper, Status("Keeper", "star"))]

    def _restore(self, units: list[int] | None) -> None:
        cleanup_id = self._files.cleanup_id
        self.progress.start(
            lambda library, job: restoring.restore(library, SystemTrash(), cleanup_id, units, job),
            self._restored,
            self.context.warn,
        )

    def _restored(self, outcome: Outcome) -> None:
        self._failures = dict(outcome.left.items())
        self.context.library.files_changed.emit()
        self.context.library.pairs_changed.emit()
        said = [f"Restored {wording.count(len(outcome.done), 'file')}."]
        if outcome.left:
            path, why = next(iter(outcome.left.items()))
            said.append(wording.shown(f"{len(outcome.left):,} could not be. {path.name}: {why}."))
        say = self.context.warn if outcome.left or outcome.stopped else self.context.notify
        say(" ".join([*said, outcome.stopped or ""]).strip())

    def _recovered(self, outcome: Outcome) -> None:
        if outcome.left:
            self._restored(outcome)
        elif outcome.done:
            self.context.library.files_changed.emit()
            self.context.notify(
                "A clean-up was interrupted last time. The files that it was moving are back."
            )
