"""The preview of a clean-up, each spare beside its keeper, and the clean-up itself."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QKeySequence, QShortcut
from PySide6.QtWidgets import QCheckBox, QRadioButton

from twinsight.core.cleanup import planning, running, totals
from twinsight.core.cleanup.planning import Plan
from twinsight.core.cleanup.restoring import Outcome
from twinsight.core.cleanup.totals import Fate, Row
from twinsight.core.grouping import keeping
from twinsight.core.grouping.spares import Spare
from twinsight.core.grouping.trees import Trees
from twinsight.core.jobs.progress import Job
from twinsight.core.jobs.workers import LocalWorkers
from twinsight.core.library.database import Library
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card, Status
from twinsight.gui.groups.confirmed import override, override_text, spare_status
from twinsight.gui.groups.details import Details, File
from twinsight.gui.groups.finder import NEEDS_A_LOOK, Finder
from twinsight.gui.groups.sheet import Counted, Sheet
from twinsight.gui.theme import MARGIN
from twinsight.gui.trash import SystemTrash
from twinsight.gui.widgets.choosing import choose_folder
from twinsight.gui.widgets.controls import ElidedLabel, button, retitle, row

_FOLDER = "cleanup/folder"
_FROM, _GO, _STAY = "To move, by folder", "To move, by reason", "To stay, by reason"
_LEFT_OUT = "Left out by you"


class Preview(Sheet[Row]):
    """The plan shows as soon as the library has been read, and is then checked on disk and examined."""

    sections = _FROM, _GO, _STAY

    def __init__(self, context: Context, details: Details, group_ids: Sequence[int] | None) -> None:
        finder = Finder[Row](
            lambda each: f"{each.spare.copy.path}\n{each.spare.keeper.path}",
            {
                "All spares": None,
                NEEDS_A_LOOK: lambda each: each.needs_look,
                "To move": lambda each: each.fate is not Fate.STAYS,
                "To stay": lambda each: each.fate is Fate.STAYS,
                "Not identical": lambda each: not each.spare.identical,
            },
            {
                "Exceptions first": lambda each: (
                    not each.needs_look,
                    each.fate is not Fate.STAYS,
                    each.spare.identical,
                ),
                "Largest first": lambda each: -each.spare.copy.content.size,
                "By path": lambda each: str(each.spare.copy.path),
                "By date": lambda each: each.spare.keeper.content.facts.taken or "~",
            },
        )
        super().__init__(context, details, "Clean up", "trash", finder)
        self._group_ids, self._plan = group_ids, Plan()
        saved = str(context.settings.value(_FOLDER, ""))
        self._folder = Path(QUrl(saved).toLocalFile()) if saved else None
        self.let_go_button = button("Let it go anyway", self._let_go)
        self.keep_button = button("Make it the keeper", self._keep)
        for made, command in (self.let_go_button, Command.LET_GO), (self.keep_button, Command.KEEP):
            made.setToolTip(context.actions[command].toolTip())
            QShortcut(QKeySequence(command.value.keys[0]), self, made.click)
        self.to_trash, self.to_folder = QRadioButton("To the trash"), QRadioButton("To a folder")
        self.to_trash.setChecked(True)
        self._folder_name = ElidedLabel(role="muted")
        self._choose = button("Choose…", self._choose_folder)
        self.link = QCheckBox("Leave hard links for identical spares")
        options = row(self.to_trash, self.to_folder, self._choose, self._folder_name, self.link, gap=MARGIN)
        options.setStretch(3, 1)
        options.setContentsMargins(0, 0, MARGIN, 0)
        self.lay_out(options, self.let_go_button, self.keep_button)
        self.to_folder.toggled.connect(self.refresh)
        self.to_folder.clicked.connect(lambda: None if self._folder else self._choose_folder())
        self.link.toggled.connect(lambda: self._draft())
        self.finished.connect(self._forget_plan)
        self.heading.setText("Looking at the files…")
        self._start(self._outline, self._draft)

    def set_folder(self, folder: Path) -> None:
        self._folder = folder
        self.context.settings.setValue(_FOLDER, folder.as_uri())
        self.to_folder.setChecked(True)
        self.refresh()

    def count(self, row: Row, left_out: bool) -> Counted:
        size = row.spare.copy.content.size
        if left_out or row.fate is Fate.STAYS:
            return Counted(False, size, ((_STAY, _LEFT_OUT if left_out else row.kind),), row.needs_look)
        return Counted(True, size, ((_FROM, row.tree), (_GO, row.kind)), row.needs_look)

    def path_of(self, row: Row) -> str:
        return str(row.spare.copy.path)

    def unit_of(self, row: Row) -> Iterable[str]:
        spares = row.unit.spares if row.unit else [row.spare] * (row.fate is Fate.WAITS)
        return (str(spare.copy.path) for spare in spares)

    def files_of(self, row: Row) -> list[File]:
        copy, keeper = row.spare.copy, row.spare.keeper
        return [File(copy.content.id, copy.path, keeper.content.id), File(keeper.content.id, keeper.path)]

    def cards(self, row: Row) -> list[Card]:
        out, (spare, keeper) = self.path_of(row) in self.left_out, self.files_of(row)
        if out:
            status = Status(f"Stays. {_LEFT_OUT}", "lock")
        elif row.unit and row.unit.linked:
            status = Status("Becomes a hard link to the keeper", "link")
        elif row.fate is Fate.WAITS:
            status = Status(row.kind, "clock")
        else:
            status = spare_status(row.spare, row.unit, "Goes")
        return [
            self.details.card(spare, status, faded=out, outlined=True),
            self.details.card(keeper, Status("Keeper", "star", "good")),
        ]

    def sum_up(self, moving: int, size: int, staying: int, to_look_at: int) -> None:
        going = f"{wording.count(moving, 'spare copy', 'spare copies')} to move, {wording.size(size)} to gain"
        self.heading.setText(going if moving else "Nothing to move")
        look = f"{wording.count(to_look_at, 'needs', 'need')} a look. " * bool(to_look_at)
        stay = f"{staying:,} to stay. " * bool(staying)
        if not self.progress.busy:
            self.note.setText(f"{stay}{look}Nothing is deleted, and History brings it all back.")

    def refresh(self) -> None:
        super().refresh()
        for control in self.to_trash, self.to_folder, self._choose, self.link:
            control.setEnabled(self.free or (control is not self.link and not self.running))
        self._choose.setVisible(self.to_folder.isChecked())
        self._folder_name.setText(
            wording.shown(self._folder) if self._folder and self.to_folder.isChecked() else ""
        )
        self.go.setEnabled(self.go.isEnabled() and (self.to_trash.isChecked() or self._folder is not None))
        spare = self.shown[self.list.at].spare if 0 <= self.list.at < len(self.shown) else None
        self.keep_button.setEnabled(self.free and spare is not None)
        retitle(self.let_go_button, override_text(spare, self.list.selected_count) if self.free else "")

    def run(self) -> None:
        units, left_out = self._plan.units, set(self.left_out)
        folder = self._folder if self.to_folder.isChecked() else None

        def work(library: Library, job: Job) -> tuple[str, Outcome, list[Row]]:
            plan = Plan(tuple(u for u in units if left_out.isdisjoint(str(s.copy.path) for s in u.spares)))
            outcome = running.run(library, plan, SystemTrash(), folder, job)
            left = (
                replace(s, bar=outcome.left[s.copy.path]) for s in plan.going if s.copy.path in outcome.left
            )
            size = wording.size(sum(entry.size for entry in outcome.done))
            where = wording.shown(folder.name or folder) if folder else "the trash"
            if outcome.instead_of_trash:
                where = wording.shown(
                    f"{outcome.instead_of_trash}, as the trash could not promise to keep them"
                )
            spares = sum(entry.content_id is not None for entry in outcome.done)
            what = wording.count(spares, "spare copy", "spare copies")
            if sidecars := len(outcome.done) - spares:
                what += f" and {wording.count(sidecars, 'sidecar')}"
            moved = f"Moved {what} ({size}) to {where}."
            return moved, outcome, totals.rows(Plan((), tuple(left)), Trees(library))

        self.running = True
        self.heading.setText("Moving…")
        self.progress.start(work, lambda found: self.ran(*found), self.failed)

    def _forget_plan(self) -> None:
        self._plan = Plan()

    def _choose_folder(self) -> None:
        choose_folder(self, "Move spare copies into", self.set_folder, self._folder or Path.home())

    def _outline(self, library: Library, job: Job) -> Plan:
        if self._group_ids is None:
            self._group_ids = [group.id for group in keeping.overview(library)]
        return planning.outline(library, self._group_ids, job)

    def _draft(self) -> None:
        ids, link = self._group_ids or (), self.link.isChecked()
        self._start(lambda library, job: planning.draft(library, ids, job, link), self._examine)

    def _examine(self) -> None:
        plan, link = self._plan, self.link.isChecked()

        def work(library: Library, job: Job) -> Plan:
            with LocalWorkers() as workers:
                return planning.complete(library, plan, workers, job, link)

        if plan.unexamined:
            self._start(work, lambda: None)

    def _keep(self) -> None:
        self._decide(
            [self.shown[self.list.at].spare], lambda library, spare: keeping.choose(library, spare.copy)
        )

    def _let_go(self) -> None:
        """Those of the selected spares that are in the same case as the current one."""
        if self.list.at >= 0 and (case := override_text(self.shown[self.list.at].spare)):
            self._decide(
                [each.spare for each in self.selected if override_text(each.spare) == case], override
            )

    def _decide(self, chosen: list[Spare], write: Callable[[Library, Spare], None]) -> None:
        plan, link = self._plan, self.link.isChecked()

        def work(library: Library, job: Job) -> Plan:
            with library.transaction():
                for spare in chosen:
                    write(library, spare)
            return planning.revise(library, plan, (spare.copy.content.id for spare in chosen), job, link)

        if self.free:
            self._start(work, self._examine)

    def _start(self, work: Callable[[Library, Job], Plan], then: Callable[[], object]) -> None:
        def with_rows(library: Library, job: Job) -> tuple[Plan, list[Row]]:
            plan = work(library, job)
            return plan, totals.rows(plan, Trees(library))

        def planned(found: tuple[Plan, list[Row]]) -> None:
            if self.leaving:
                self.reject()
                return
            self._plan = found[0]
            self.show_rows(found[1], then)

        self.progress.start(with_rows, planned, self.failed)
