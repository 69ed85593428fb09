"""Import labels: what a table would change, shown before anything does."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from twinsight.core.exchange import importing
from twinsight.core.exchange.importing import Plan
from twinsight.core.library.database import Library
from twinsight.core.model.reviewers import reviewer_name
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.exchange.grid import Grid
from twinsight.gui.exchange.job_dialog import JobDialog
from twinsight.gui.widgets.controls import label, row


class ImportDialog(JobDialog):
    def __init__(self, context: Context, table: Path) -> None:
        super().__init__(context, "Import labels", "Import", self._apply)
        self._plan: Plan | None = None
        self.counts = label("Reading…", wrap=True)
        self.grid = Grid("Disagreements")
        self.replace = QCheckBox("Settle disagreements by taking the table's verdict")
        self._missing = label(role="muted", wrap=True)
        self.skip = QCheckBox("Pass over the rows whose files are not in this library")
        self.reviewer = QLineEdit(placeholderText="you")
        self.reviewer.setAccessibleName("Reviewer")
        self.reviewer.textEdited.connect(lambda: self._read(table))
        whose = row(label("Rows that name no reviewer are by"), self.reviewer)
        optional = self.grid, self.replace, self._missing, self.skip
        self.lay_out(label(wording.shown(table.name), "heading"), whose, self.counts, *optional)
        for widget in optional:
            widget.hide()
        self.setMinimumWidth(520)
        self.skip.toggled.connect(self.go.setEnabled)
        self._read(table)

    def _read(self, table: Path) -> None:
        name = self.reviewer.text().strip()

        def plan(library: Library) -> tuple[str, Plan]:
            library.reviewer = reviewer_name(name) if name else library.reviewer
            return name, importing.plan(library, table)

        self._plan = None
        self.run(plan, lambda read: self._show(*read), slot=self)

    def fail(self, message: str) -> None:
        super().fail(message)
        self.counts.setText("Nothing was imported.")
        self.go.setEnabled(self._plan is not None)

    def _show(self, name: str, plan: Plan) -> None:
        if name != self.reviewer.text().strip():  # The table is being read again.
            self.go.setEnabled(False)
            return
        self._plan = plan
        self.counts.setText(plan.describe())
        self.replace.setVisible(bool(plan.replacements))
        if plan.disagreements:
            rows = [
                (
                    found.line,
                    *found.paths,
                    f"{found.theirs.verdict} ({found.theirs.reviewer})",
                    f"{found.other.verdict} ({found.other.reviewer})",
                    f"line {found.other_line}" if found.other_line else "this library",
                )
                for found in plan.disagreements
            ]
            self.grid.fill(("Line", "A", "B", "The table says", "Against", "From"), rows)
            self.grid.show()
            middle = self.geometry().center()
            self.resize(900, 480)
            self.move(self.pos() + middle - self.geometry().center())
        if plan.missing:
            self._missing.setText(str(plan.missing[0]))
            self._missing.show()
            self.skip.show()
            self.go.setEnabled(self.skip.isChecked())

    def _apply(self) -> None:
        def applied(count: int) -> None:
            self.context.library.pairs_changed.emit()
            self.context.library.labels_changed.emit([])
            self.context.notify(
                f"Imported {wording.count(count, 'label')}.{' Undo takes them back.' * bool(count)}"
            )
            self.accept()

        if self._plan:
            self.go.setEnabled(False)
            work = partial(importing.apply, planned=self._plan, replace_labels=self.replace.isChecked())
            self.context.library.write(work, applied, self.fail)
