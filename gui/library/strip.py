"""A scan's progress, in the top bar of every screen."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QProgressBar, QWidget

from twinsight.core.jobs.process import Status
from twinsight.gui.icons import icon
from twinsight.gui.library.indexing import Indexing
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import ElidedLabel, column, icon_button, label, row

WIDTH = 380


class ProgressStrip(QWidget):
    def __init__(self, indexing: Indexing) -> None:
        super().__init__()
        self._indexing = indexing
        self.text, self.pace = label(), ElidedLabel(role="small", cut=Qt.TextElideMode.ElideLeft)
        self.pace.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self._bar = QProgressBar(textVisible=False)
        self._bar.setAccessibleName("Progress of the scan")
        self.pause = icon_button("pause", "Pause the scan", indexing.pause_or_resume)
        self.cancel = icon_button("cross", "Cancel the scan", indexing.cancel)
        words = row(self.text, self.pace)
        words.setStretchFactor(self.pace, 1)
        self.setLayout(row(column(words, self._bar, gap=GAP // 4), self.pause, self.cancel, gap=GAP // 2))
        self.setFixedWidth(WIDTH)
        self.hide()
        indexing.status_changed.connect(self._show)

    def _show(self, status: Status) -> None:
        progress, paused = status.progress, status.paused
        self.setVisible(self._indexing.scanning)
        self.text.setText(progress.describe())
        self.pace.setText("Paused" if paused else progress.describe_pace())
        # Without a total Qt animates the bar, which would look wrong while paused.
        self._bar.setMaximum(progress.total or int(paused))
        self._bar.setValue(progress.done if progress.total else 0)
        name = "Resume the scan" if paused else "Pause the scan"
        if name != self.pause.toolTip():
            self.pause.setIcon(icon("play" if paused else "pause"))
            self.pause.setToolTip(name)
            self.pause.setAccessibleName(name)
