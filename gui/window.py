"""The main window: one library, four tabs."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QByteArray, QMargins, QSettings, QSize, Qt
from PySide6.QtGui import QActionGroup, QCloseEvent, QDragEnterEvent, QDropEvent, QKeyEvent
from PySide6.QtWidgets import QMenuBar, QSizePolicy, QStackedWidget, QWidget

from twinsight.gui import screens
from twinsight.gui.commands import Command, Tab
from twinsight.gui.context import Context
from twinsight.gui.icons import icon
from twinsight.gui.keys_sheet import KeysSheet
from twinsight.gui.open_library import OpenLibrary
from twinsight.gui.pictures import Pictures
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.choosing import choose_folder
from twinsight.gui.widgets.controls import STRETCH, action_button, column, frame, row
from twinsight.gui.widgets.toast import Toast

FIRST_SIZE = QSize(1360, 860)
# Room for the title bar, whose size is not known until the window shows.
_FRAME = QMargins(0, 40, 0, 0)
_SHOW = {
    Tab.LIBRARY: Command.SHOW_LIBRARY,
    Tab.REVIEW: Command.SHOW_REVIEW,
    Tab.GROUPS: Command.SHOW_GROUPS,
    Tab.THRESHOLD: Command.SHOW_THRESHOLD,
}


class MainWindow(QWidget):
    def __init__(self, library: OpenLibrary, pictures: Pictures, settings: QSettings) -> None:
        super().__init__()
        self.setWindowIcon(icon("twinsight"))
        self.setAcceptDrops(True)
        self.context = context = Context(self, library, pictures, settings)
        library.setParent(self)
        self.tab = Tab.REVIEW
        self._stack = QStackedWidget()
        menu_bar = QMenuBar()
        self.menus = context.actions.fill(menu_bar)
        self.setLayout(column(self._top_bar(menu_bar), self._stack, gap=0))
        self.toast = Toast(self)

        context.message.connect(self.toast.say)
        context.tab_requested.connect(self.show_tab)
        context.review_requested.connect(lambda: self.show_tab(Tab.REVIEW))
        library.error.connect(context.warn)
        library.files_changed.connect(pictures.retry)
        context.actions.bind(Command.ADD_FOLDER, self._choose_folder)
        context.actions.bind(Command.QUIT, self.close)
        context.actions.bind(Command.KEYS, lambda: KeysSheet(self, context.actions, self.tab).open())
        context.actions[Command.BACK_TO_QUEUE].triggered.connect(self.toast.dismiss)

        for install in screens.FEATURES:
            install(context)
        self.screens = {tab: make(context) for tab, make in screens.SCREENS.items()}
        for screen in self.screens.values():
            self._stack.addWidget(screen)
        self.show_tab(Tab.REVIEW)
        self.resize(FIRST_SIZE.boundedTo(self.screen().availableSize().shrunkBy(_FRAME)))
        if isinstance(geometry := settings.value("window/geometry"), QByteArray):
            self.restoreGeometry(geometry)

    def show_tab(self, tab: Tab) -> None:
        self.tab = tab
        self.context.actions[_SHOW[tab]].setChecked(True)
        self.context.actions.follow(tab)
        self._stack.setCurrentWidget(self.screens[tab])
        self.screens[tab].setFocus()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() == Qt.Key.Key_Escape:
            self.toast.dismiss()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        paths = [Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()]

        def hand_over(folders: list[Path]) -> None:
            if folders:
                self.context.folders_added.emit(folders)
            if files := [path for path in paths if path not in folders]:
                self.context.files_dropped.emit(files)

        # Accepting a proposed move would tell the file manager to delete what was dragged.
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()
        self.context.library.read(lambda _: [path for path in paths if path.is_dir()], hand_over)

    def closeEvent(self, event: QCloseEvent) -> None:
        self.put_away()

    def put_away(self) -> None:
        """Save the layout, stop background work and close the library."""
        if not self.context.library.closed:
            self.context.settings.setValue("window/geometry", self.saveGeometry())
            self.context.closing.emit()
            self.context.library.close()

    def _top_bar(self, menu_bar: QMenuBar) -> QWidget:
        group, buttons = QActionGroup(self), []
        for tab, command in _SHOW.items():
            action = group.addAction(self.context.actions.bind(command, partial(self.show_tab, tab)))
            action.setCheckable(True)
            action.setIcon(icon(tab.lower(), "muted"))
            action.setIconText(f" {tab}")
            buttons.append(action_button(action))
            buttons[-1].setProperty("role", "tab")
            buttons[-1].setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        menu_bar.setSizePolicy(QSizePolicy.Policy.Fixed, QSizePolicy.Policy.Fixed)
        bar = row(row(menu_bar, STRETCH), row(*buttons, gap=GAP // 2), row(STRETCH, self.context.top_bar))
        bar.setContentsMargins(GAP, GAP // 2, GAP, GAP // 2)
        bar.setStretch(0, 1)
        bar.setStretch(2, 1)
        return frame("top", bar)

    def _choose_folder(self) -> None:
        added = self.context.folders_added
        choose_folder(self, "Add a folder of videos or photos", lambda folder: added.emit([folder]))
