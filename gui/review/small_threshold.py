"""The bottom bar's histogram, which keeps its own counts up to date."""

from functools import partial

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from twinsight.core.library import distribution
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Distribution
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.theme import MARGIN
from twinsight.gui.widgets.controls import STRETCH, column, label, row
from twinsight.gui.widgets.histogram import Histogram


class SmallThreshold(QWidget):
    """The histogram and threshold for the kind of pair on show."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._library = context.library
        self._kind = Kind.VIDEO
        self._counted: dict[tuple[Kind, Measure], Distribution] = {}
        self._fresh: dict[tuple[Kind, Measure], bool] = {}  # False when only its labels are old
        self.histogram, self.value, self.count = Histogram(compact=True), label(), label(role="small")
        self.histogram.setMaximumWidth(300)
        self.value.setMinimumWidth(116)
        self.setLayout(
            row(self.histogram, column(STRETCH, self.value, self.count, STRETCH, gap=0), gap=MARGIN)
        )
        self.histogram.moved.connect(self._move)
        self._library.threshold_changed.connect(self._refresh)
        self._library.pairs_changed.connect(self._recount)
        self._library.files_changed.connect(self._recount)
        self._library.labels_changed.connect(self._relabel)

    def show_kind(self, kind: Kind) -> None:
        if kind is not self._kind and kind in (Kind.VIDEO, Kind.PHOTO):
            self._kind = kind
            self._refresh()

    def showEvent(self, event: QShowEvent) -> None:
        self._refresh()

    def _move(self, value: float) -> None:
        self._library.set_threshold(
            self._kind, Threshold(self._library.thresholds[self._kind].measure, value)
        )

    def _recount(self) -> None:
        self._fresh.clear()
        self._refresh()

    def _relabel(self) -> None:
        self._fresh = dict.fromkeys(self._fresh, False)
        self._refresh()

    def _refresh(self) -> None:
        if not self.isVisible():
            return
        measure, value = self._library.thresholds[self._kind]
        which = self._kind, measure
        if not self._fresh.get(which):
            self._library.read(
                partial(self._count, which, which in self._fresh),
                self._keep,
                slot=(self, which, which in self._fresh),
            )
            self._fresh[which] = True
        self.value.setText(
            f"{self._kind.capitalize()}s ≤ {value:g}" + (" bits" if measure is Measure.DHASH else "")
        )
        self.histogram.set_threshold(value)
        if counted := self._counted.get(which):
            self.histogram.show_distribution(counted)
            self.count.setText(f"{wording.count(counted.within(value), 'pair')} within")

    def _count(self, which: tuple[Kind, Measure], only_labels: bool, library: Library) -> Distribution:
        earlier = self._counted.get(which) if only_labels else None
        return distribution.relabelled(library, earlier) if earlier else distribution.load(library, *which)

    def _keep(self, counted: Distribution) -> None:
        self._counted[counted.scale.kind, counted.scale.measure] = counted
        self._refresh()
