"""The page of past clean-ups and merges, from which their files are restored."""

from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from twinsight.core.cleanup import restoring
from twinsight.core.cleanup.restoring import Outcome
from twinsight.core.grouping import groups
from twinsight.core.library import journal
from twinsight.core.library.database import Library
from twinsight.core.library.journal import Cleanup, Entry, State
from twinsight.gui import garbage, wording
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.details import Details, File
from twinsight.gui.groups.finder import NEEDS_A_LOOK, Finder
from twinsight.gui.groups.page import Page
from twinsight.gui.groups.progress import JobBar
from twinsight.gui.groups.views import PAIR_ROW, CardList
from twinsight.gui.theme import GAP
from twinsight.gui.trash import SystemTrash
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, frame, retitle, row

_NOTHING = (
    "clock",
    "No clean-ups yet",
    "Every file that a clean-up or a merge moves is listed here, and can be brought back.",
)


class _Moved(NamedTuple):
    """A `doubted` spare is no longer a confirmed copy of its keeper. `keeper` is where that lies now."""

    entry: Entry
    doubted: bool
    keeper: Path


def _read_files(library: Library, cleanup_id: int) -> list[_Moved]:
    entries, now = journal.entries(library, cleanup_id), groups.load(library)
    merged = journal.merged(library)

    def is_doubted(entry: Entry) -> bool:
        own, kept = entry.content_id, entry.keeper_id
        if not (own and kept) or entry.state is State.RESTORED:
            return False
        return now.group_of(own) != now.group_of(kept) or now.is_disputed(own)

    return [_Moved(entry, is_doubted(entry), merged.get(entry.keeper, entry.keeper)) for entry in entries]


def _files_of(moved: _Moved) -> list[File]:
    entry = moved.entry
    lies_at = entry.target if entry.state is State.RESTORED else entry.place
    own = [File(entry.content_id, entry.origin, entry.keeper_id, lies_at)] if entry.content_id else []
    return [*own, File(entry.keeper_id, moved.keeper)] if entry.keeper_id else own


def _when(cleanup: Cleanup) -> str:
    time = cleanup.time.astimezone()
    return f"{time.day} {time:%B %Y, %H:%M}"


class HistoryPage(Page[Cleanup, Cleanup]):
    def __init__(self, context: Context, details: Details) -> None:
        super().__init__(context, details, "Clean-ups and merges", _NOTHING)
        self._cleanup_id, self._every, self._shown = 0, list[_Moved](), list[_Moved]()
        self._failures: dict[Path, str] = {}
        self.heading, self._where = ElidedLabel(role="heading"), ElidedLabel(role="muted")
        self.file_finder = Finder[_Moved](
            lambda each: f"{each.entry.origin}\n{each.keeper}",
            {
                "All files": None,
                NEEDS_A_LOOK: self._needs_look,
                "Not restored": lambda each: each.entry.state is not State.RESTORED,
                "Restored": lambda each: each.entry.state is State.RESTORED,
            },
            {
                "Exceptions first": lambda each: not self._needs_look(each),
                "Largest first": lambda each: -each.entry.size,
                "By path": lambda each: str(each.entry.origin),
            },
        )
        self.files = CardList("Files that were moved", details, self._cards_at_file, PAIR_ROW, several=True)
        self.progress = JobBar(context)
        self.stop_button = button("Stop", self.progress.stop)
        self.one_button = button("Restore this file", self.restore_selected)
        self.all_button = button("Restore all", self.restore_all, "undo")
        buttons = self.stop_button, self.one_button, self.all_button
        header = row(column(self.heading, self._where, gap=2), STRETCH, *buttons)
        header.setStretch(0, 100)
        listing = frame("card", column(self.files, margin=4))
        self.lay_out(column(header, self.progress, self.file_finder, listing, gap=12, margin=GAP * 3 // 4))
        self.list.stepped.connect(lambda by, _: self.files.fill(len(self._shown), self.files.at + by))
        self.files.selection_changed.connect(self._allow)
        self.files.opened.connect(self.compare)
        self.files.doubleClicked.connect(self.compare)
        self.file_finder.changed.connect(lambda: self._list_files(self._cleanup_id, self._every))
        self.file_finder.finished.connect(self.files.setFocus)
        self.progress.busy_changed.connect(self._allow)
        context.library.files_changed.connect(self._reload_unless_restoring)
        context.library.labels_changed.connect(self._reload_unless_restoring)
        # Another window's clean-up refuses this, and settles its own files.
        context.library.read(
            lambda library: restoring.recover(library, SystemTrash()), self._recovered, lambda _: None
        )

    def read_keys(self, library: Library) -> tuple[list[Cleanup], str]:
        found = journal.history(library)
        merges = sum(each.source is not None for each in found)
        counts = (len(found) - merges, "clean-up"), (merges, "merge")
        return found, " · ".join(wording.count(*each) for each in counts if each[0])

    def read_items(self, library: Library, keys: Sequence[Cleanup]) -> list[Cleanup]:
        return list(keys)

    def card(self, item: Cleanup) -> Card:
        if item.source and item.folder:
            title, where, icon = f"Merge of {item.source.name}", f"in {item.folder.name}", "merge"
        else:
            title, where, icon = (
                "Clean-up",
                *(("in a folder", "folder") if item.folder else ("in the trash", "trash")),
            )
        away = Status(wording.shown(f"{item.away:,} {where} · {wording.size(item.size)}"), icon)
        status = away if item.away else Status("All restored", "check", "good")
        return Card(wording.shown(title), (_when(item),), status)

    def show_item(self, item: Cleanup | None) -> None:
        if item:
            self.heading.setText(f"{wording.count(item.files, 'file')} moved on {_when(item)}")
            start = f"From {item.source} into" if item.source else "To"
            self._where.setText(wording.shown(f"{start} {item.folder or 'the trash'}"))
            self._list_files(item.id)
        self._allow()

    def start_search(self) -> None:
        self.file_finder.start_search()

    def chosen(self) -> list[File]:
        """Two selected rows' files, or else the current one's."""
        rows = [self._shown[at] for at in self.files.selected[:2]]
        return [file for each in rows for file in _files_of(each)[: 2 // len(rows)]]

    def restore_all(self) -> None:
        if self.all_button.isEnabled():
            self._restore(None)

    def restore_selected(self) -> None:
        if self.one_button.isEnabled():
            self._restore({self._shown[at].entry.unit for at in self.files.selected})

    def _needs_look(self, moved: _Moved) -> bool:
        return moved.doubted or bool(self._failures and moved.entry.origin in self._failures)

    def _reload_unless_restoring(self) -> None:
        if not self.progress.busy:
            self.reload()

    def _list_files(self, cleanup_id: int, known: list[_Moved] | None = None) -> None:
        narrow = self.file_finder.narrowing()

        def work(library: Library) -> tuple[list[_Moved], list[_Moved]]:
            every = known or _read_files(library, cleanup_id)
            return every, narrow(every)

        def show(found: tuple[list[_Moved], list[_Moved]]) -> None:
            if known or cleanup_id != self._cleanup_id:
                self.files.fill(0)
            if not known:
                garbage.release(self.context.library, self._every)
            self._cleanup_id, (self._every, self._shown) = cleanup_id, found
            self.files.fill(len(self._shown), self.files.at)
            self._allow()

        if not (known and self.current and self.current.id != cleanup_id):
            self.context.library.read(work, show, slot=self)

    def _allow(self) -> None:
        free = self.current is not None and self.current.id == self._cleanup_id and not self.progress.busy
        chosen = [self._shown[at].entry for at in self.files.selected if at < len(self._shown)]
        self.all_button.setEnabled(free and bool(self.current and self.current.away))
        self.one_button.setEnabled(free and any(entry.state is not State.RESTORED for entry in chosen))
        retitle(self.one_button, f"Restore these {len(chosen):,}" if len(chosen) > 1 else "Restore this file")
        self.stop_button.setVisible(self.progress.busy)

    def _status(self, moved: _Moved) -> Status:
        entry = moved.entry
        if entry.state is State.RESTORED:
            renamed = f" as {entry.target.name}" if entry.target and entry.target != entry.origin else ""
            return Status(wording.shown(f"Restored{renamed}"), "check", "good")
        if entry.origin in self._failures:
            return Status(wording.shown(self._failures[entry.origin]), "warning", "bad")
        if moved.doubted:
            return Status("No longer confirmed as a copy: restore it?", "warning", "doubt")
        if entry.merged:
            return Status("Moved by the merge", "merge")
        return Status("Replaced by a hard link", "link") if entry.linked else Status("Moved away", "trash")

    def _cards_at_file(self, at: int) -> list[Card]:
        moved = self._shown[at]
        status, origin = self._status(moved), moved.entry.origin
        found = list(map(self.details.card, _files_of(moved), (status, Status("Keeper", "star"))))
        if found and (entry := moved.entry).merged and entry.state is not State.RESTORED:
            found.append(
                self.details.card(
                    File(entry.content_id or 0, entry.keeper), Status("Its new place", "folder")
                )
            )
        return found or [
            Card(wording.shown(origin.name), (wording.shown(origin.parent),), status, framed=True)
        ]

    def _restore(self, units: set[int] | None) -> None:
        cleanup_id = self._cleanup_id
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
