"""The Threshold screen: the evidence on the left, and pairs to judge on the right."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TypeVar

from PySide6.QtCore import QSignalBlocker
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QDoubleSpinBox, QPushButton, QStackedLayout, QStackedWidget, QWidget

from twinsight.core.library import lookup, tally
from twinsight.core.library.distribution import Scale
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold
from twinsight.core.review.queue import Selection
from twinsight.core.tuning.charts import HISTOGRAM_KEYS
from twinsight.core.tuning.study import Study
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.threshold.calibrate import Calibrate
from twinsight.gui.threshold.curves import Curves
from twinsight.gui.threshold.figures import FiguresPanel
from twinsight.gui.threshold.loader import Loaded, StudyLoader
from twinsight.gui.threshold.nearby import Nearby
from twinsight.gui.threshold.production import ProductionRow
from twinsight.gui.widgets.chart import Legend
from twinsight.gui.widgets.choosing import choose_target
from twinsight.gui.widgets.controls import STRETCH, button, column, frame, label, row
from twinsight.gui.widgets.empty import EmptyState
from twinsight.gui.widgets.histogram import Histogram

Choice = TypeVar("Choice")
_HINT = "Drag the threshold, or step it with ← and →. Drag elsewhere to select a range."


def _switch(names: dict[Choice, str], choose: Callable[[Choice], None]) -> dict[Choice, QPushButton]:
    buttons = {choice: button(name, partial(choose, choice)) for choice, name in names.items()}
    for made in buttons.values():
        made.setCheckable(True)
    return buttons


class ThresholdScreen(QWidget):
    """Looking at the other measure changes nothing. Moving its threshold puts it in use."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._library = context, context.library
        self.study: Study | None = None
        self._scale: Scale | None = None
        self.threshold = 0.0
        self._loader = StudyLoader(self, context.library)
        self.kinds = _switch({Kind.VIDEO: "Videos", Kind.PHOTO: "Photos"}, self._choose_kind)
        self.measures = _switch(
            {Measure.DISTANCE: "Distance", Measure.DHASH: "dHash distance"}, self._choose_measure
        )
        self.typed = QDoubleSpinBox()
        self.typed.setAccessibleName("Threshold")
        self.typed.setKeyboardTracking(False)
        self.typed.setFixedWidth(96)
        self._in_use = label("In use", "badge")
        self.use = button("Use this measure", lambda: self._set(self.threshold))
        self.production = ProductionRow(context)
        self.histogram, self.curves, self.figures = Histogram(), Curves(), FiguresPanel(self.production)
        self._hint = label(_HINT, "small")
        self.review_range = button("Review", self._review_range, "review")
        self.nearby, self.calibrate = Nearby(context), Calibrate(context)
        self._modes, self._pages = QStackedLayout(self), QStackedWidget()
        self._empty = EmptyState("threshold", "Counting the pairs…")
        self._lay_out()
        self.setFocusProxy(self.histogram)

        self._loader.loaded.connect(self._loaded)
        self._library.threshold_changed.connect(self._threshold_changed)
        for moved in (self.histogram.moved, self.typed.valueChanged, self.figures.suggestion_taken):
            moved.connect(self._set)
        self.production.suggestion_taken.connect(self._set)
        self.production.changed.connect(self._show_forecast)
        self.histogram.range_selected.connect(self._describe_range)
        self.figures.misjudged_requested.connect(self._review_misjudged)
        self.calibrate.accepted.connect(self._set)
        self.calibrate.undone.connect(self._loader.ask)
        for ended in (self.calibrate.accepted, self.calibrate.closed):
            ended.connect(self._stop_calibrating)

    def _lay_out(self) -> None:
        actions = self._context.actions
        calibrate = button(
            "Calibrate", actions.bind(Command.CALIBRATE, self._start_calibrating).trigger, "target", True
        )
        save = button(
            "Save report…", actions.bind(Command.SAVE_REPORT, self._choose_report).trigger, "export"
        )
        self._needing_pairs = calibrate, save, self.typed, self.use
        switches = (row(*buttons.values(), gap=2) for buttons in (self.kinds, self.measures))
        setting = row(
            label("Threshold", "muted"), self.typed, column(STRETCH, self._in_use, STRETCH, gap=0), self.use
        )
        top = row(*switches, setting, STRETCH, row(save, calibrate), gap=MARGIN)

        policy = self.review_range.sizePolicy()
        policy.setRetainSizeWhenHidden(True)
        self.review_range.setSizePolicy(policy)
        self.review_range.hide()
        plots = column(
            row(label("Pairs by distance", "strong"), Legend(*HISTOGRAM_KEYS)),
            self.histogram,
            row(self._hint, STRETCH, self.review_range),
            row(label("At each threshold", "strong"), Legend("Precision", "Recall", "Wrongly matched")),
            self.curves,
            gap=GAP // 2,
            margin=12,
        )
        plots.setStretchFactor(self.histogram, 3)
        plots.setStretchFactor(self.curves, 2)
        evidence = column(frame("card", plots), frame("card", column(self.figures, margin=12)), gap=12)
        evidence.setStretch(0, 1)
        halves = row(evidence, frame("card", column(self.nearby, margin=12)), gap=12)
        halves.setStretch(0, 13)
        halves.setStretch(1, 7)
        filled, tuning = QWidget(), QWidget()
        filled.setLayout(halves)
        self._pages.addWidget(self._empty)
        self._pages.addWidget(filled)
        tuning.setLayout(layout := column(top, self._pages, gap=12, margin=12))
        layout.setStretch(1, 1)
        self._modes.addWidget(tuning)
        self._modes.addWidget(self.calibrate)

    def showEvent(self, event: QShowEvent) -> None:
        self._loader.set_awake(True)
        if not self.study or not self.study.distribution.total.any():
            self._library.read(lookup.commonest_kind, self._choose_kind)

    def hideEvent(self, event: QHideEvent) -> None:
        self._loader.set_awake(False)

    def _choose_kind(self, kind: Kind) -> None:
        self._choose(Scale(kind, self._library.thresholds[kind].measure))

    def _choose_measure(self, measure: Measure) -> None:
        if self._scale:
            self._choose(Scale(self._scale.kind, measure))

    def _choose(self, scale: Scale) -> None:
        for choice, made in (*self.kinds.items(), *self.measures.items()):
            made.setChecked(choice in (scale.kind, scale.measure))
        if scale != self._scale:
            self._scale = scale
            self._loader.choose(scale)

    def _loaded(self, loaded: Loaded) -> None:
        earlier, self.study = self.study, loaded.study
        scale, survey, any_pairs = (
            self.study.scale,
            self.study.survey,
            bool(self.study.distribution.total.any()),
        )
        in_use = self._library.thresholds[scale.kind]
        if in_use.measure is scale.measure:
            self.threshold = in_use.value
        elif not earlier or earlier.scale != scale:
            self.threshold = loaded.saved
        with QSignalBlocker(self.typed):
            self.typed.setDecimals(1 if scale.measure is Measure.DISTANCE else 0)
            self.typed.setMaximum(scale.limit)
        self.histogram.show_distribution(
            self.study.distribution, survey.random_pairs.counts, survey.complete_to
        )
        self.production.follow(scale)
        self.calibrate.show_study(self.study, loaded.question)
        self._empty.say(
            "threshold",
            f"No pairs of {scale.kind}s yet",
            "Add a folder, and its pairs appear here as they are found.",
        )
        self._pages.setCurrentIndex(int(any_pairs))
        for control in self._needing_pairs:
            control.setEnabled(any_pairs)
        if not earlier and self.histogram.isVisible():
            self.histogram.setFocus()
        self._describe_range()
        self._show_threshold()

    def _set(self, value: float) -> None:
        if self.study:
            self._library.set_threshold(self.study.scale.kind, Threshold(self.study.scale.measure, value))

    def _threshold_changed(self, kind: Kind, threshold: Threshold) -> None:
        if self.study and self.study.scale == Scale(kind, threshold.measure):
            self.threshold = threshold.value
        if self.isVisible():
            self._show_threshold()

    def _show_threshold(self) -> None:
        if study := self.study:
            in_use = self._library.thresholds[study.scale.kind].measure is study.scale.measure
            self._in_use.setVisible(in_use)
            self.use.setVisible(not in_use)
            if self.typed.value() != self.threshold:
                with QSignalBlocker(self.typed):
                    self.typed.setValue(self.threshold)
            self.histogram.set_threshold(self.threshold)
            self._show_forecast()
            self.nearby.follow(study.scale, self.threshold, study.survey.complete_to)

    def _show_forecast(self) -> None:
        if self.study:
            self.curves.show_study(self.study, self.threshold, self.production.forecast)
            self.figures.show_study(self.study, self.threshold)
            self.calibrate.show_forecast(self.production.forecast)

    def _describe_range(self) -> None:
        self.review_range.setVisible(self.histogram.selected is not None)
        if not (study := self.study):
            return
        if self.histogram.selected:
            low, high = self.histogram.selected
            count = study.distribution.between(low, high)
            self._hint.setText(
                f"{wording.count(count, 'pair')} from {low:g} to {high:g}. Esc clears the range."
            )
            self.review_range.setEnabled(count > 0)
        elif (complete_to := study.survey.complete_to) < study.scale.limit:
            self._hint.setText(
                f"Every pair up to {complete_to:g} is listed. Move the threshold past that to search further."
            )
        else:
            self._hint.setText(_HINT)

    def _review_range(self) -> None:
        if self.study and self.histogram.selected:
            (low, high), scale = self.histogram.selected, self.study.scale
            title = f"{self.measures[scale.measure].text()} {low:g} to {high:g}"
            self._context.review(Selection(title, None, scale.kind, scale.measure, *scale.span(low, high)))

    def _review_misjudged(self) -> None:
        if self.study:
            scale = self.study.scale
            self._library.read(
                partial(tally.misjudged, kind=scale.kind, measure=scale.measure, value=self.threshold),
                lambda keys: self._context.review(Selection("Wrong at this threshold", tuple(keys))),
            )

    def _start_calibrating(self) -> None:
        if self._scale:
            self.calibrate.start()
            self._modes.setCurrentWidget(self.calibrate)
            self.setFocusProxy(self.calibrate)
            self._loader.choose(self._scale, wide=self._scale.measure is Measure.DHASH)

    def _stop_calibrating(self) -> None:
        self._modes.setCurrentIndex(0)
        self.setFocusProxy(self.histogram)
        self.setFocus()

    def _choose_report(self) -> None:
        from twinsight.core.exchange import report

        if self.study:
            studied, precision = [(self.study, self.threshold)], self.figures.precision

            def save(path: Path) -> None:
                work = partial(
                    report.write,
                    target=path,
                    studied=studied,
                    precision=precision,
                    production=self.production.production,
                )
                self._library.read(work, lambda _: self._context.notify(f"Saved {wording.shown(path.name)}."))

            choose_target(self, "Save the threshold report", "threshold.html", save)
