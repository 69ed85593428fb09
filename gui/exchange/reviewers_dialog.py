"""Reviewers: whose verdicts this window records, how far reviewers agree, and their disagreements."""

from PySide6.QtWidgets import QLineEdit

from twinsight.core.library.database import Library
from twinsight.core.model.errors import TwinsightError
from twinsight.core.model.pairs import PairKey
from twinsight.core.model.reviewers import reviewer_name
from twinsight.core.review import agreement, verdicts
from twinsight.core.review.agreement import AgreementRow
from twinsight.core.review.queue import Selection
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.exchange.grid import Grid
from twinsight.gui.exchange.job_dialog import JobDialog
from twinsight.gui.widgets.controls import STRETCH, button, label, row


class ReviewersDialog(JobDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Reviewers", "Save", self._save)
        self._disputed: tuple[PairKey, ...] = ()
        self.name = QLineEdit(context.library.reviewer or "")
        self.name.setAccessibleName("Your name")
        self.grid = Grid("Agreement")
        self._about = label(role="muted", wrap=True)
        self.settle = button("", self._settle, "review")
        self.settle.setAutoDefault(False)
        name = row(label("Record my verdicts as"), self.name)
        self.lay_out(name, self.grid, self._about, row(self.settle, STRETCH))
        for widget in self.grid, self.settle:
            widget.hide()
        self.setMinimumWidth(600)
        self.run(_read, self._show)

    def _show(self, found: tuple[str, list[AgreementRow], tuple[PairKey, ...]]) -> None:
        name, rows, self._disputed = found
        self.name.setPlaceholderText(name)
        self.grid.fill(("Reviewer", "And", "Pairs", "Agreed", "Cohen's kappa", "Unsettled"), rows)
        self.grid.setVisible(bool(rows))
        self._about.setText(
            "Kappa is 1 where two always agree, and 0 where they agree only as often as chance would."
            if rows
            else "No pair has two reviewers' verdicts yet. Import another person's labels to compare them."
        )
        self.settle.setText(f" Settle {wording.count(len(self._disputed), 'disagreement')}")
        self.settle.setVisible(bool(self._disputed))

    def _save(self) -> bool:
        try:
            name = reviewer_name(self.name.text()) if self.name.text().strip() else None
        except TwinsightError as error:
            self.fail(str(error))
            return False
        if name != self.context.library.reviewer:
            self.context.settings.setValue("review/reviewer", name or "")
            self.context.set_reviewer(name)
        self.accept()
        return True

    def _settle(self) -> None:
        if self._save():
            self.context.review(Selection("Disagreements", self._disputed))


def _read(library: Library) -> tuple[str, list[AgreementRow], tuple[PairKey, ...]]:
    return verdicts.reviewer(library), agreement.table(library), tuple(agreement.disputes(library))
