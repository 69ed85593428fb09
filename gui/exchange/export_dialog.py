"""Export: a format, what to include, and a preview of the result."""

from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QSpinBox

from twinsight.core.exchange import exporting, splitting
from twinsight.core.exchange.exporting import Preview
from twinsight.core.exchange.selection import Options, Selection
from twinsight.core.exchange.splitting import Split
from twinsight.core.model.exports import Negatives, Preset, Verdicts
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.exchange.grid import Grid
from twinsight.gui.exchange.job_dialog import JobDialog
from twinsight.gui.review.filters import Choice
from twinsight.gui.widgets.choosing import choose_target
from twinsight.gui.widgets.controls import STRETCH, label, row

# Each with its preset, the name proposed for it, and what it is.
FORMATS = {
    "CSV": (None, "labels.csv", "For spreadsheets and pandas."),
    "JSON Lines": (None, "labels.jsonl", "One object a pair."),
    "Parquet": (None, "labels.parquet", "Typed columns."),
    "DISC21 ground truth": (Preset.DISC21, "ground_truth.csv", "Confirmed photos, and a table of their ids."),
    "VSC2022 ground truth": (
        Preset.VSC2022,
        "ground_truth.csv",
        "Shared video segments, and a table of ids.",
    ),
    "Hugging Face folder": (Preset.HUGGING_FACE, "dataset", "Copies of the media, with metadata.jsonl."),
}
_VERDICTS = {
    Verdicts.CURRENT: "Each pair's label",
    Verdicts.SETTLED: "Only undisputed or settled labels",
    Verdicts.EVERYONE: "Every reviewer's verdict",
}


class ExportDialog(JobDialog):
    def __init__(self, context: Context) -> None:
        super().__init__(context, "Export labels", "Export…", self._choose_target)
        self.format = QComboBox()
        self.format.setAccessibleName("Format")
        self.format.addItems(list(FORMATS))
        self._about = label(role="muted")
        self.verdicts = Choice("Whose verdicts", _VERDICTS)
        self.verdicts.setMinimumWidth(260)
        self.inferred = QCheckBox("inferred verdicts")
        self.negatives = {
            Negatives.VARIANT: QCheckBox("variants, as model-labelled negatives"),
            Negatives.NEAREST: QCheckBox("nearest non-copies, likewise"),
        }
        self.split = QCheckBox("Split, with no file or group in two sets:")
        self._held_out = [
            QSpinBox(minimum=0, maximum=45, value=10, suffix=f"% {name}") for name in splitting.NAMES[1:]
        ]
        self._seed = QSpinBox(maximum=999_999, prefix="seed ")
        for box in (*self._held_out, self._seed):
            box.setAccessibleName(f"{box.prefix()}{box.suffix()}".strip())
        self.counts = label("Counting…", "strong", wrap=True)
        self.grid = Grid("Preview")
        self.lay_out(
            row(self.format, self._about, STRETCH, self.verdicts),
            row(label("Add, marked:"), self.inferred, *self.negatives.values(), STRETCH, gap=16),
            row(self.split, *self._held_out, self._seed, STRETCH),
            self.grid,
            self.counts,
        )
        self.resize(900, 560)
        spun = (box.valueChanged for box in (*self._held_out, self._seed))
        ticked = (box.toggled for box in (self.inferred, self.split, *self.negatives.values()))
        for changed in (self.format.currentIndexChanged, self.verdicts.currentIndexChanged, *ticked, *spun):
            changed.connect(self._refresh)
        self._refresh()

    @property
    def options(self) -> Options:
        held_out = [box.value() for box in self._held_out]
        split = (
            Split((100 - sum(held_out), *held_out), self._seed.value()) if self.split.isChecked() else None
        )
        preset, added = (
            FORMATS[self.format.currentText()][0],
            [n for n, box in self.negatives.items() if box.isChecked()],
        )
        return Options(preset, self.inferred.isChecked(), split, self.verdicts.value, added)

    def _refresh(self) -> None:
        self.problem.hide()
        self._about.setText(FORMATS[self.format.currentText()][2])
        for box in (*self._held_out, self._seed):
            box.setEnabled(self.split.isChecked())
        self.context.library.read(
            partial(exporting.preview, options=self.options), self._show, self.fail, self
        )

    def _show(self, preview: Preview) -> None:
        self.counts.setText(" ".join(preview.counts))
        self.grid.fill(preview.columns, [[cells[name] for name in preview.columns] for cells in preview.rows])

    def _choose_target(self) -> None:
        choose_target(self, "Export labels", FORMATS[self.format.currentText()][1], self._export)

    def _export(self, path: Path) -> None:
        def written(selection: Selection) -> None:
            pairs = wording.count(len(selection.entries), "pair")
            self.context.notify(f"Exported {pairs} to {wording.shown(path.name)}.")
            self.accept()

        self.run(partial(exporting.export, target=path, options=self.options, job=self.job), written)
