"""The parts of the Library screen: folders, exclusions, problems, and the line below them."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QLayout, QLineEdit, QMessageBox, QSizePolicy, QWidget

from twinsight.core.library.folders import Folder
from twinsight.core.library.problems import Problem
from twinsight.core.media import cache
from twinsight.core.model.text import by_extension
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.library.indexing import Indexing
from twinsight.gui.library.table import Column, Table
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.widgets.choosing import choose_folder
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, label, row
from twinsight.gui.widgets.empty import EmptyState

LEAST_HEIGHT = 150


class _Card(QFrame):
    def _fill(self, title: str, buttons: list[QWidget], *body: QWidget | QLayout) -> None:
        self.setProperty("role", "card")
        self.setSizePolicy(QSizePolicy.Policy.Preferred, QSizePolicy.Policy.Ignored)
        self.setMinimumHeight(LEAST_HEIGHT)
        self.setLayout(column(row(label(title, "heading"), STRETCH, *buttons), *body, gap=GAP, margin=MARGIN))


def _state(folder: Folder) -> str:
    if not folder.offline:
        return "Online"
    return "Offline" if folder.offline == folder.files else f"{folder.offline:,} offline"


class FoldersCard(_Card):
    def __init__(self, indexing: Indexing, add: QWidget) -> None:
        super().__init__()
        self._indexing = indexing
        self.table = Table[Folder](
            "Folders",
            Column("Folder", lambda folder: wording.shown(folder.path)),
            Column("Files", lambda folder: f"{folder.files:,}", 90, number=True),
            Column("Size", lambda folder: wording.size(folder.size), 100, number=True),
            Column("State", _state, 110, number=True),
        )
        self._empty = EmptyState("folder", "No folders yet", "Add one, or drop it on this window.")
        self.locate, self.remove = button("Locate…", self._ask_place), button("Remove…", self._ask_removal)
        self.locate.setToolTip("Say where a folder has moved to")
        self._fill("Folders", [self.locate, self.remove, add], self.table, self._empty)
        self.table.chosen_changed.connect(self._offer)
        self.show_folders([])

    def show_folders(self, folders: list[Folder]) -> None:
        self.table.show_items(folders)
        self.table.setVisible(bool(folders))
        self._empty.setVisible(not folders)
        self._offer()

    def _offer(self) -> None:
        chosen = self.table.chosen
        self.remove.setEnabled(chosen is not None)
        self.locate.setVisible(any(folder.offline for folder in self.table.items))
        self.locate.setEnabled(bool(chosen and chosen.offline))

    def _ask_removal(self) -> None:
        if (folder := self.table.chosen) is None:
            return
        box = QMessageBox(self, textFormat=Qt.TextFormat.PlainText)
        box.setWindowTitle("Remove folder")
        box.setText(f"Remove {wording.shown(folder.path)} from the library?")
        box.setInformativeText(
            "Its files stay on the disk. Their labels and clean-ups stay in the library, and all else"
            " about them is forgotten."
        )
        remove = box.addButton("Remove", QMessageBox.ButtonRole.AcceptRole)
        box.addButton(QMessageBox.StandardButton.Cancel)
        remove.clicked.connect(lambda: self._indexing.remove(folder.path))
        box.finished.connect(box.deleteLater)
        box.open()

    def _ask_place(self) -> None:
        if (folder := self.table.chosen) is None:
            return
        title = f"Where is {wording.shown(folder.path.name)} now?"
        choose_folder(self, title, lambda place: self._indexing.remove(folder.path, place))


class ExclusionsCard(_Card):
    def __init__(self, indexing: Indexing) -> None:
        super().__init__()
        self._indexing = indexing
        self.table = Table[str]("Excluded names", Column("Pattern", str))
        self.table.horizontalHeader().hide()
        self.pattern = QLineEdit(placeholderText="*.gif, drafts or 2019/raw")
        self.pattern.setAccessibleName("Pattern to exclude")
        self.pattern.returnPressed.connect(self._exclude)
        self.remove = button("Remove", self._include)
        self.remove.setEnabled(False)
        self.table.chosen_changed.connect(lambda: self.remove.setEnabled(self.table.chosen is not None))
        hint = label("Trash and thumbnail folders are always left out.", "small")
        self._fill(
            "Excluded", [self.remove], row(self.pattern, button("Add", self._exclude)), self.table, hint
        )

    def _exclude(self) -> None:
        if self.pattern.text().strip():
            self._indexing.exclude(self.pattern.text())
            self.pattern.clear()

    def _include(self) -> None:
        if self.table.chosen is not None:
            self._indexing.include(self.table.chosen)


class Footer(QWidget):
    """What scans passed over, and the cache."""

    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context = context
        self.left_out = ElidedLabel("", "muted", Qt.TextElideMode.ElideRight)
        self.cache = label(role="muted")
        self.empty = button("Empty cache", self._empty)
        self.empty.setToolTip("Small pictures of your files. They are made again when needed.")
        line = row(self.left_out, self.cache, self.empty, gap=MARGIN)
        line.setStretch(0, 1)
        self.setLayout(line)

    def show_left_out(self, counts: dict[str, int]) -> None:
        self.left_out.setText(
            f"Left out, as formats that are not read: {by_extension(counts)}" if counts else ""
        )

    def measure_cache(self) -> None:
        self._context.library.read(lambda _: cache.size(), self._show_cache, slot=Footer)

    def _show_cache(self, size: int) -> None:
        self.cache.setText(f"Cache: {wording.size(size)}" if size else "Cache: empty")
        self.empty.setEnabled(size > 0)

    def _empty(self) -> None:
        self.empty.setEnabled(False)
        self._context.library.read(lambda _: cache.empty(), lambda _: self.measure_cache())


class ProblemsCard(_Card):
    def __init__(self, indexing: Indexing) -> None:
        super().__init__()
        self._indexing = indexing
        self.table = Table[Problem](
            "Problems",
            Column("File", lambda problem: wording.shown(problem.path)),
            Column("Reason", lambda problem: problem.reason),
        )
        self._empty = label("None. A file that cannot be read is listed here, with the reason.", "muted")
        self._empty.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.retry = button("Retry all", self._retry, "refresh")
        self._fill("Problems", [self.retry], self.table, self._empty)
        self._empty.setSizePolicy(self.table.sizePolicy())
        self.table.chosen_changed.connect(self._offer)
        self.show_problems([])

    def show_problems(self, problems: list[Problem]) -> None:
        self.table.show_items(problems)
        self.table.setVisible(bool(problems))
        self._empty.setVisible(not problems)
        self.retry.setEnabled(bool(problems))

    def _offer(self) -> None:
        self.retry.setText(" Retry" if self.table.chosen else " Retry all")

    def _retry(self) -> None:
        wanted = [self.table.chosen] if self.table.chosen else self.table.items
        self._indexing.retry([problem.path for problem in wanted])
