"""The preview of a clean-up, each spare beside its keeper, and the clean-up itself."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QDialog, QRadioButton

from twinsight.core.cleanup import planning, running
from twinsight.core.cleanup.planning import Plan
from twinsight.core.cleanup.restoring import Outcome
from twinsight.core.grouping.spares import NOT_EXAMINED, Spare
from twinsight.core.jobs.progress import Job, Progress
from twinsight.core.jobs.workers import LocalWorkers
from twinsight.core.library.database import Library
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups import cards
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.confirmed import override, override_text, spare_status
from twinsight.gui.groups.progress import JobBar
from twinsight.gui.groups.views import CardList
from twinsight.gui.theme import MARGIN
from twinsight.gui.trash import SystemTrash
from twinsight.gui.widgets.choosing import choose_folder
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, frame, label, retitle, row

_FOLDER = "cleanup/folder"
PAIR_ROW = 104


@dataclass(frozen=True, slots=True)
class _Listing:
    """A plan's spares as rows, each with the number of its unit, or None when it is held."""

    plan: Plan
    rows: list[tuple[Spare, int | None]]
    files: int
    gain: int


def _list(plan: Plan) -> _Listing:
    going = [(spare, number) for number, unit in enumerate(plan.units) for spare in unit.spares]
    return _Listing(plan, [*going, *((spare, None) for spare in plan.held)], len(going), plan.gain)


class Preview(QDialog):
    def __init__(self, context: Context, group_ids: Sequence[int]) -> None:
        super().__init__(context.window)
        self.setWindowTitle("Clean up")
        self._context, self._group_ids = context, group_ids
        self._listing = _list(Plan())
        self._left_out: set[int] = set()
        self._leaving = self._over = False
        saved = str(context.settings.value(_FOLDER, ""))
        self._folder = Path(QUrl(saved).toLocalFile()) if saved else None

        self.heading, self.note = label(role="heading"), label(role="muted", wrap=True)
        self.list = CardList("Spares, each beside its keeper", context.pictures, self._cards_at, PAIR_ROW)
        self.why = label(wrap=True)
        self.let_go_button = button("Let it go anyway", self._let_go)
        QShortcut(QKeySequence(Command.LET_GO.value.keys[0]), self, self.let_go_button.click)
        why = row(self.why, self.let_go_button)
        why.setStretch(0, 1)
        self.to_trash, self.to_folder = QRadioButton("Move to the trash"), QRadioButton("Move to a folder")
        self.to_trash.setChecked(True)
        self._folder_name = ElidedLabel(role="muted")
        self._choose = button("Choose…", self._choose_folder)
        self.link = QCheckBox("Leave a hard link in place of each byte-identical spare")
        self.progress = JobBar(context)
        self.go, self.cancel = (
            button("Clean up", self._run, "trash", primary=True),
            button("Cancel", self.reject),
        )
        for each in self._choose, self.cancel, self.go, self.let_go_button:
            each.setAutoDefault(False)
        self.go.setDefault(True)
        where = row(self.to_trash, self.to_folder, self._choose, self._folder_name, gap=MARGIN)
        where.setStretch(3, 1)
        parts = column(self.heading, self.note, gap=2), frame("card", column(self.list, margin=4)), why, where
        self.setLayout(
            column(
                *parts, self.progress, row(self.link, STRETCH, self.cancel, self.go), gap=12, margin=MARGIN
            )
        )
        self.resize(
            min(context.window.width() - 4 * MARGIN, 1100), min(context.window.height() - 4 * MARGIN, 800)
        )

        self.list.moved.connect(self._refresh)
        self.progress.progressed.connect(self._show_progress)
        self.list.pressed_space.connect(self._leave_out)
        self.list.doubleClicked.connect(self._leave_out)
        self.to_folder.toggled.connect(self._refresh)
        self.to_folder.clicked.connect(lambda: None if self._folder else self._choose_folder())
        self.link.toggled.connect(lambda: self._plan())
        self.progress.busy_changed.connect(self._refresh)
        self.finished.connect(self.deleteLater)
        self.finished.connect(lambda: context.library.files_changed.emit())
        self._plan()

    def set_folder(self, folder: Path) -> None:
        self._folder = folder
        self._context.settings.setValue(_FOLDER, folder.as_uri())
        self.to_folder.setChecked(True)
        self._refresh()

    def reject(self) -> None:
        """While files are moving, stop first, and close once the last one has come to rest."""
        self._leaving = True
        if self.progress.busy:
            self.progress.stop()
        else:
            super().reject()

    def _plan(self, examine: bool = False) -> None:
        """What is known shows at once. If spares still wait for their last look, that follows."""
        link = self.link.isChecked()
        out = {spare.copy.path for n in self._left_out for spare in self._listing.plan.units[n].spares}

        def work(library: Library, job: Job) -> tuple[_Listing, set[int]]:
            with LocalWorkers() as workers:
                ids = self._group_ids
                plan = (
                    planning.plan(library, ids, workers, job, link)
                    if examine
                    else planning.draft(library, ids, job, link)
                )
            listing = _list(plan)
            return listing, {n for spare, n in listing.rows if n is not None and spare.copy.path in out}

        self.heading.setText("Taking a last full look…" if examine else "Looking at the files…")
        self.progress.start(work, lambda found: self._planned(*found, examine), self._failed)

    def _planned(self, listing: _Listing, left_out: set[int], examined: bool) -> None:
        shown = self._listing.rows[self.list.at][0].copy.path if self.list.at >= 0 else None
        self._listing, self._left_out = listing, left_out
        self.list.fill(
            len(listing.rows), next((n for n, (s, _) in enumerate(listing.rows) if s.copy.path == shown), 0)
        )
        self.list.setFocus()
        self._count()
        if self._leaving:
            self.reject()
        elif not examined and not listing.plan.examined:
            self._plan(examine=True)

    def _show_progress(self, now: Progress) -> None:
        self.note.setText(", ".join(filter(None, (now.describe(), now.describe_pace()))))

    def _let_go(self) -> None:
        spare = self._listing.rows[self.list.at][0]
        if override_text(spare) and not self.progress.busy and not self._over:
            self._context.library.write(partial(override, spare=spare), lambda _: self._plan())

    def _leave_out(self) -> None:
        number = self._listing.rows[self.list.at][1] if self.list.at >= 0 else None
        if number is not None and not self.progress.busy:
            self._left_out ^= {number}
            self.list.refresh()
            self._count()

    def _count(self) -> None:
        plan = self._listing.plan
        out = Plan(tuple(plan.units[number] for number in self._left_out), ())
        files, gain = self._listing.files - len(out.going), self._listing.gain - out.gain
        going = f"{wording.count(files, 'spare copy', 'spare copies')} to move, {wording.size(gain)} to gain"
        self.heading.setText(going if files else "Nothing to move")
        held = (
            f" {wording.count(len(plan.held), 'spare')} must stay, and the list ends with why."
            if plan.held
            else ""
        )
        self.note.setText(
            f"Nothing is deleted, and History brings it all back. Space leaves a spare out.{held}"
        )
        self._refresh()

    def _refresh(self) -> None:
        free = not self.progress.busy and not self._over
        for control in self.to_trash, self.to_folder, self._choose, self.link:
            control.setEnabled(free)
        self._choose.setVisible(self.to_folder.isChecked())
        self._folder_name.setText(
            wording.shown(self._folder) if self._folder and self.to_folder.isChecked() else ""
        )
        somewhere = self.to_trash.isChecked() or self._folder is not None
        self.go.setEnabled(free and somewhere and len(self._left_out) < len(self._listing.plan.units))
        spare = self._listing.rows[self.list.at][0] if 0 <= self.list.at < len(self._listing.rows) else None
        self.why.setText(f"{self._status(self.list.at).text}." if spare else "")
        retitle(self.let_go_button, override_text(spare) if free else "")
        self.cancel.setText("Stop" if self.progress.busy else "Close" if self._over else "Cancel")

    def _status(self, at: int) -> Status:
        spare, number = self._listing.rows[at]
        unit = None if number is None else self._listing.plan.units[number]
        if number in self._left_out:
            return Status("Stays. Left out by you", "lock", "doubt")
        if unit and unit.linked:
            return Status("Becomes a hard link to the keeper", "link")
        if spare.bar == NOT_EXAMINED:
            return Status("Waits for its last look", "clock")
        return spare_status(spare, unit, "Goes")

    def _cards_at(self, at: int) -> list[Card]:
        (spare, number), status = self._listing.rows[at], self._status(at)
        stays = number is None or number in self._left_out
        keeper = cards.of_file(spare.keeper.content, spare.keeper.path, Status("Keeper", "star", "good"))
        return [
            replace(
                cards.of_file(spare.copy.content, spare.copy.path, status, faded=stays), outlines=spare.shown
            ),
            keeper,
        ]

    def _choose_folder(self) -> None:
        choose_folder(self, "Move spare copies into", self.set_folder, self._folder or Path.home())

    def _run(self) -> None:
        units, left_out = self._listing.plan.units, set(self._left_out)
        folder = self._folder if self.to_folder.isChecked() else None

        def work(library: Library, job: Job) -> tuple[Outcome, int, _Listing]:
            plan = Plan(tuple(unit for number, unit in enumerate(units) if number not in left_out), ())
            outcome = running.run(library, plan, SystemTrash(), folder, job)
            left = [
                replace(s, bar=outcome.left[s.copy.path]) for s in plan.going if s.copy.path in outcome.left
            ]
            return outcome, sum(entry.size for entry in outcome.done), _list(Plan((), tuple(left)))

        self.heading.setText("Moving…")
        self.progress.start(work, lambda found: self._ran(folder, *found), self._failed)

    def _ran(self, folder: Path | None, outcome: Outcome, size: int, left: _Listing) -> None:
        self._context.library.pairs_changed.emit()
        where = wording.shown(folder.name or folder) if folder else "the trash"
        if outcome.instead_of_trash:
            where = f"{wording.shown(outcome.instead_of_trash)}, as the trash could not promise to keep them"
        moved = f"Moved {wording.count(len(outcome.done), 'file')} ({wording.size(size)}) to {where}."
        if outcome.stopped and not self._leaving:
            self._context.warn(f"{moved} {outcome.stopped}" if outcome.done else outcome.stopped)
            self.accept()
        elif left.rows and not self._leaving:
            self._over, self._listing, self._left_out = True, left, set()
            self.list.fill(len(left.rows))
            self.heading.setText(moved)
            self.note.setText(
                f"{wording.count(len(left.rows), 'spare')} did not pass the last check, and stayed."
            )
            self._refresh()
        else:
            self._context.notify(
                f"{moved} History can bring them back." if outcome.done else "Nothing was moved."
            )
            self.accept()

    def _failed(self, message: str) -> None:
        if not self._leaving:
            self._context.warn(message)
        self.reject()
