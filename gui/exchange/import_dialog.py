"""Import labels: what a table would change, shown before anything does."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox

from twinsight.core.exchange import importing
from twinsight.core.exchange.importing import Plan
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.exchange.grid import Grid
from twinsight.gui.exchange.job_dialog import JobDialog
from twinsight.gui.widgets.controls import label


class ImportDialog(JobDialog):
    def __init__(self, context: Context, table: Path) -> None:
        super().__init__(context, "Import labels", "Import", self._apply)
        self._plan: Plan | None = None
        self.counts = label("Reading…", wrap=True)
        self.grid = Grid("Disagreements")
        self.replace = QCheckBox("Where this library disagrees, take the table's verdict")
        self._missing = label(role="muted", wrap=True)
        self.skip = QCheckBox("Pass over the rows whose files are not in this library")
        optional = self.grid, self.replace, self._missing, self.skip
        self.lay_out(label(wording.shown(table.name), "heading"), self.counts, *optional)
        for widget in optional:
            widget.hide()
        self.setMinimumWidth(520)
        self.skip.toggled.connect(self.go.setEnabled)
        self.run(partial(importing.plan, table=table), self._show)

    def fail(self, message: str) -> None:
        super().fail(message)
        self.counts.setText("Nothing was imported.")
        self.go.setEnabled(self._plan is not None)

    def _show(self, plan: Plan) -> None:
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
            self.go.setEnabled(False)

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
