"""Under the filter on two folders: how many files of the second have a copy in the first."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QTimer
from PySide6.QtWidgets import QWidget

from twinsight.core.library import reports
from twinsight.core.library.database import Library
from twinsight.core.model.filters import Filter
from twinsight.core.review import leaks
from twinsight.core.review.leaks import Leaks
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.widgets.choosing import choose_target
from twinsight.gui.widgets.controls import button, column, label

# The files are counted again once changes have rested this long, so as not to slow a run of verdicts.
REST_MS = 400


class LeakCount(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__(visible=False)
        self._context, self._filter = context, Filter()
        self.text = label(role="small", wrap=True)
        self.save = button("Save the clean list…", self._choose_target, "export")
        self.setLayout(column(self.text, self.save))
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._count)
        library = context.library
        for changed in library.labels_changed, library.pairs_changed, library.threshold_changed:
            changed.connect(lambda: self._rest.start())

    def follow(self, wanted: Filter) -> None:
        self._filter = wanted
        self.setVisible(wanted.between is not None)
        self._count()

    def _count(self) -> None:
        def show(found: Leaks) -> None:
            self.text.setText(wording.shown(found.describe()))

        if self._filter.between:
            self._context.library.read(partial(_find, self._filter), show, self.text.setText, slot=self)

    def _choose_target(self) -> None:
        from twinsight.core.exchange.exporting import write_paths

        def save(wanted: Filter, target: Path) -> None:
            self._context.library.read(
                lambda library: write_paths(target, _find(wanted, library).clean),
                lambda _: self._context.notify(f"Saved {wording.shown(target.name)}."),
            )

        choose_target(self, "Save the clean files' paths", "clean.csv", partial(save, self._filter))


def _find(wanted: Filter, library: Library) -> Leaks:
    assert wanted.between
    return leaks.find(library, reports.two_folders(library, *wanted.between), wanted.kind)
