"""Import listings: the choices, the progress, and what was found."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QLineEdit

from twinsight.core.jobs.process import run_in_process
from twinsight.core.jobs.progress import Stage
from twinsight.core.library.database import call_with
from twinsight.core.listings import importing
from twinsight.core.listings.importing import Result
from twinsight.core.model.files import Kind
from twinsight.core.review.queue import Selection
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.exchange.job_dialog import JobDialog
from twinsight.gui.widgets.controls import label


class ListingsDialog(JobDialog):
    def __init__(self, context: Context, table: Path) -> None:
        super().__init__(context, "Import listings", "Import", self._go)
        self._table = table
        self._imported = False
        self.key = QLineEdit()
        self.key.setAccessibleName("Key fields")
        self.photos = QLineEdit(placeholderText="Those whose values are photos’ files or addresses")
        self.photos.setAccessibleName("Photo columns")
        self.private = QCheckBox("Also download from this machine and private networks")
        self.status = label(wrap=True)
        self.lay_out(
            label(wording.shown(table.name), "heading"),
            label("Listings match by the photos in these columns:", "muted", True),
            self.photos,
            label("Those without a photo match when all these fields agree:", "muted", True),
            self.key,
            self.private,
            self.status,
        )
        self.setMinimumWidth(520)
        self.finished.connect(self._announce)
        for edit in (self.photos, self.key):
            edit.textEdited.connect(self._offer_again)
        self.private.clicked.connect(self._offer_again)
        self.run(importing.key_fields, lambda names: self.key.setText(", ".join(names)))

    def show_progress(self) -> None:
        super().show_progress()
        progress = self.job.progress
        said = ", ".join(filter(None, (progress.describe(), progress.describe_pace())))
        self.status.setText("" if progress.stage is Stage.IDLE else said)

    def _go(self) -> None:
        if self._imported:
            self.accept()
            self.context.review(Selection("Listings", kind=Kind.LISTING))
            return
        work = partial(
            importing.run,
            table=self._table,
            key=self.key.text(),
            allow_private=self.private.isChecked(),
            photos=self.photos.text().strip() or None,
        )
        self.run(lambda library: run_in_process(partial(call_with, library.path, work), self.job), self._show)

    def _show(self, result: Result) -> None:
        self._imported = True
        self.status.setText("\n".join(result.describe()))
        self.photos.setText(", ".join(result.photo_columns or ()))
        self.go.setText("Review the pairs")
        self.leave.setText("Close")

    def _offer_again(self) -> None:
        if self._imported:
            self._imported = False
            self.go.setText("Import again")

    def _announce(self) -> None:
        """Photos are indexed even by an import that was cancelled."""
        self.context.library.files_changed.emit()
        self.context.library.pairs_changed.emit()
