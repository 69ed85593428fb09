"""The size of production and the share of wrong matches that it can bear, and the forecast for them."""

from functools import partial

from PySide6.QtCore import QLocale, QTimer, Signal
from PySide6.QtWidgets import QAbstractSpinBox, QDoubleSpinBox, QWidget

from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Scale
from twinsight.core.model.tuning import LARGEST_SIZE, Production
from twinsight.core.tuning import false_matches
from twinsight.core.tuning.false_matches import Forecast
from twinsight.core.tuning.tail import FalsePairs
from twinsight.gui.context import Context
from twinsight.gui.widgets.controls import STRETCH, button, label, row

# The false pairs are counted again once labels have rested this long, so as not to slow a run of verdicts.
REST_MS = 400


class ProductionRow(QWidget):
    changed = Signal()
    suggestion_taken = Signal(float)

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self._scale: Scale | None = None
        self.forecast: Forecast | None = None
        self.files = QDoubleSpinBox(minimum=1, maximum=LARGEST_SIZE, decimals=0, suffix=" files")
        self.files.setLocale(QLocale(QLocale.Language.English))
        self.files.setGroupSeparatorShown(True)
        self.share = QDoubleSpinBox(minimum=0.01, maximum=50, decimals=2, suffix="%")
        for box, name, usual, width in (
            (self.files, "Production size", Production().size, 150),
            (self.share, "Share wrongly matched", 100 * Production().share, 88),
        ):
            box.setAccessibleName(name)
            box.setToolTip(name)
            box.setFixedWidth(width)
            box.setKeyboardTracking(False)
            box.setStepType(QAbstractSpinBox.StepType.AdaptiveDecimalStepType)
            box.setValue(float(str(context.settings.value(f"threshold/{name}", usual, float))))
            box.valueChanged.connect(partial(context.settings.setValue, f"threshold/{name}"))
            box.valueChanged.connect(lambda: self._read(self.forecast.found if self.forecast else None))
        self.suggestion = button("", self._take)
        self.setLayout(row(label("Production", "muted"), self.files, self.suggestion, self.share, STRETCH))
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self._read)
        self._show(None)

    @property
    def production(self) -> Production:
        return Production(round(self.files.value()), self.share.value() / 100)

    def follow(self, scale: Scale) -> None:
        """Call it whenever the pairs or labels have changed."""
        if scale == self._scale:
            self._rest.start()
        else:
            self._scale = scale
            self._show(None)
            self._read()

    def _read(self, found: FalsePairs | None = None) -> None:
        if not (scale := self._scale):
            return
        production = self.production

        def work(library: Library) -> Forecast:
            return false_matches.forecast(found or false_matches.find(library, scale), scale, production)

        self._context.library.read(work, self._show, slot=self)

    def _show(self, forecast: Forecast | None) -> None:
        self.forecast = forecast if forecast and forecast.rate.scale == self._scale else None
        loosest = self.forecast.loosest if self.forecast else None
        value = "none" if loosest is None else f"{loosest:g}"
        self.suggestion.setText(f"For {self.share.value():g}% wrongly matched: {value}")
        self.suggestion.setEnabled(loosest is not None)
        self.changed.emit()

    def _take(self) -> None:
        if self.forecast and self.forecast.loosest is not None:
            self.suggestion_taken.emit(self.forecast.loosest)
