"""The Library screen: what is indexed, what is left out, and what could not be read."""

from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QWidget

from twinsight.core.jobs.process import Status
from twinsight.core.library import overview
from twinsight.core.library.overview import Overview
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.library.cards import ExclusionsCard, FoldersCard, Footer, ProblemsCard
from twinsight.gui.library.check_sheet import Checks
from twinsight.gui.library.indexing import Indexing
from twinsight.gui.library.strip import ProgressStrip
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, frame, label, row
from twinsight.gui.widgets.empty import Emblem

EXCLUSIONS_WIDTH = 320
_FIGURES = {"videos": "video", "photos": "photo", "on disk": "library", "problems": "warning"}


class LibraryScreen(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.indexing = indexing = Indexing(context)
        self.strip = ProgressStrip(indexing)
        self.checks = Checks(context, indexing)
        context.top_bar.addWidget(self.strip)
        context.actions.bind(Command.RESCAN, indexing.rescan)
        context.actions.bind(Command.PAUSE_SCAN, indexing.pause_or_resume)
        context.actions.bind(Command.CANCEL_SCAN, indexing.cancel)

        add = button("Add folder…", context.actions[Command.ADD_FOLDER].trigger, "folder-plus", primary=True)
        self.folders = FoldersCard(indexing, add)
        self.exclusions = ExclusionsCard(indexing)
        self.exclusions.setFixedWidth(EXCLUSIONS_WIDTH)
        self.problems = ProblemsCard(indexing)
        self.footer = Footer(context)
        self.figures = {name: label("0", "title") for name in _FIGURES}
        layout = column(self._header(), self._figures(), gap=MARGIN, margin=MARGIN + GAP)
        layout.addLayout(row(self.folders, self.exclusions, gap=MARGIN), 1)
        layout.addWidget(self.problems, 1)
        layout.addWidget(self.footer)
        self.setLayout(layout)

        context.library.files_changed.connect(self._reload)
        indexing.status_changed.connect(self._offer)
        self._offer(indexing.status)
        context.scanning_changed.connect(self._reload)

    def showEvent(self, event: QShowEvent) -> None:
        self._reload()
        self.footer.measure_cache()

    def _header(self) -> QWidget:
        path, actions = self._context.library.path, self._context.actions
        names = column(
            ElidedLabel(wording.shown(path.stem), "title"), ElidedLabel(wording.shown(path), "muted"), gap=0
        )
        check = button("Check files…", actions[Command.CHECK_FILES].trigger, "search")
        line = row(names, check, button("Rescan", self.indexing.rescan, "refresh"))
        line.setStretch(0, 1)
        header = QWidget()
        header.setLayout(line)
        return header

    def _figures(self) -> QWidget:
        line = row(gap=MARGIN)
        for name, icon_name in _FIGURES.items():
            words = column(self.figures[name], label(name.capitalize(), "muted"), gap=0)
            line.addWidget(
                frame("card", row(Emblem(icon_name, 28), words, STRETCH, gap=MARGIN, margin=MARGIN)), 1
            )
        figures = QWidget()
        figures.setLayout(line)
        return figures

    def _reload(self) -> None:
        if self.isVisible():
            self._context.library.read(overview.load, self._show, slot=LibraryScreen)
            if not self.indexing.scanning:  # Listing a large cache takes a second.
                self.footer.measure_cache()

    def _show(self, held: Overview) -> None:
        texts = f"{held.videos:,}", f"{held.photos:,}", wording.size(held.size), f"{len(held.problems):,}"
        for figure, text in zip(self.figures.values(), texts, strict=True):
            figure.setText(text)
        self.folders.show_folders(held.folders)
        self.exclusions.table.show_items(held.exclusions)
        self.problems.show_problems(held.problems)
        self.footer.show_left_out(held.left_out)

    def _offer(self, status: Status) -> None:
        actions = self._context.actions
        actions[Command.PAUSE_SCAN].setChecked(status.paused)
        for command in (Command.PAUSE_SCAN, Command.CANCEL_SCAN):
            actions.enable(command, self.indexing.scanning)
