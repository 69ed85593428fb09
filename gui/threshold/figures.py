"""What the threshold does, in numbers, and the thresholds that are suggested instead."""

from functools import partial

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QDoubleSpinBox, QGridLayout, QSizePolicy, QWidget

from twinsight.core.model.tuning import DEFAULT_PRECISION, Aim
from twinsight.core.tuning.study import Study
from twinsight.gui import wording
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.threshold.production import ProductionRow
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, label, row


class FiguresPanel(QWidget):
    suggestion_taken = Signal(float)
    misjudged_requested = Signal()

    def __init__(self, production: ProductionRow) -> None:
        super().__init__()
        self._study: Study | None = None
        self._production = production
        names = "Pairs within", "Precision", "Recall", "Labels it gets wrong", "New files wrongly matched"
        # Elided labels ask for no width, so that a drag never has to lay the screen out again.
        self.values = {name: ElidedLabel(role="heading") for name in names}
        self.details = {name: ElidedLabel(role="small") for name in names}
        self.misjudged = button("Review wrong ones", self.misjudged_requested.emit)
        self.note = ElidedLabel(role="small", cut=Qt.TextElideMode.ElideRight)
        grid = QGridLayout()
        grid.setHorizontalSpacing(MARGIN)
        grid.setVerticalSpacing(0)
        for n, name in enumerate(names):
            grid.addWidget(label(name, "small"), 0, n)
            grid.addWidget(self.values[name], 1, n)
            grid.addWidget(self.details[name], 2, n)
            grid.setColumnStretch(n, (3, 3, 3, 5, 6)[n])
        for made in (*self.values.values(), *self.details.values(), self.note):
            made.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

        self.wanted = QDoubleSpinBox(minimum=50, maximum=100, decimals=1, singleStep=0.5, suffix="%")
        self.wanted.setValue(100 * DEFAULT_PRECISION)
        self.wanted.setAccessibleName("Precision wanted")
        self.wanted.setToolTip("Precision wanted")
        self.wanted.setFixedWidth(88)
        self.wanted.valueChanged.connect(self._suggest)
        self.suggestions = {
            aim: button(aim.describe(DEFAULT_PRECISION), partial(self._take, aim))
            for aim in Aim
            if aim is not Aim.PRODUCTION
        }
        offers = row(
            label("Suggested", "muted"), *self.suggestions.values(), self.wanted, STRETCH, self.misjudged
        )
        self.setLayout(column(grid, self.note, offers, production, gap=GAP))

    @property
    def precision(self) -> float:
        return self.wanted.value() / 100

    def show_study(self, study: Study, threshold: float) -> None:
        if study is not self._study:
            self._study = study
            self._suggest()
        at = study.at(threshold)
        wrong = at.rejected_within + at.confirmed_beyond
        shown = {
            "Pairs within": (f"{at.within:,}", f"{study.distribution.waiting(threshold):,} not looked at"),
            "Labels it gets wrong": (
                f"{wrong:,} of {study.labels:,}",
                f"{at.rejected_within:,} rejected in, {at.confirmed_beyond:,} confirmed out",
            ),
        }
        for name, estimate in (("Precision", at.precision), ("Recall", at.recall)):
            shown[name] = "—", ""
            if estimate:
                low, high = f"{estimate.low:.1%}", f"{estimate.high:.1%}"
                shown[name] = f"{estimate.value:.1%}", f"{low} to {high}" if low != high else ""
        forecast = self._production.forecast
        shown["New files wrongly matched"] = "—", ""
        if cost := forecast and forecast.at(threshold):
            share, interval = cost.describe_share()
            shown["New files wrongly matched"] = share, ", ".join(filter(None, (interval, cost.basis)))
        for name, (value, detail) in shown.items():
            self.values[name].setText(value)
            self.details[name].setText(detail)
        basis = f"90% intervals from {wording.count(study.labels, 'label')}. Recall is among the candidates."
        if study.best >= study.survey.complete_to < study.scale.limit:
            basis += f" Suggestions end where the search does, at {study.survey.complete_to:g}."
        advice = (
            "Precision and recall need more labels: use Calibrate."
            if at.caveat == study.lacking
            else at.caveat
        )
        rate = f"False-match rate of pairs: {cost.describe_rate()}. " if cost else ""
        self.note.setText(rate + (advice if at.caveat and advice else basis))
        self.misjudged.setEnabled(wrong > 0)

    def _suggest(self) -> None:
        offered = self._study.suggestions(self.precision) if self._study else {}
        for aim, made in self.suggestions.items():
            value = offered.get(aim)
            name = (
                f"For {self.wanted.value():g}% precision"
                if aim is Aim.PRECISION
                else aim.describe(self.precision)
            )
            made.setText(f"{name}: {'none' if value is None else f'{value:g}'}")
            made.setToolTip(aim.describe(self.precision))
            made.setEnabled(value is not None)
            made.setVisible(aim in offered)
        self.wanted.setVisible(Aim.PRECISION in offered)

    def _take(self, aim: Aim) -> None:
        if self._study and (value := self._study.suggestions(self.precision).get(aim)) is not None:
            self.suggestion_taken.emit(value)
