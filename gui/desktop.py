"""What outlives one library's window: the look, the recent libraries, and moving from one to another."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_config_path
from PySide6.QtCore import QObject, QSettings, Qt, QUrl, Signal
from PySide6.QtGui import QActionGroup
from PySide6.QtWidgets import QApplication, QMenu, QMessageBox

from twinsight.core.library.database import default_path
from twinsight.core.model.errors import DamagedLibraryError, LibraryError
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Threshold
from twinsight.gui import garbage, sample, theme, wording
from twinsight.gui.commands import Command, Menu
from twinsight.gui.library.converting import ConversionNotice
from twinsight.gui.library.recovery import RestoreOffer
from twinsight.gui.open_library import OpenLibrary
from twinsight.gui.pictures import Pictures
from twinsight.gui.theme import Look
from twinsight.gui.widgets.choosing import choose_library
from twinsight.gui.window import MainWindow

RECENT_LIBRARIES = 8
_LOOKS = {Look.SYSTEM: Command.LOOK_SYSTEM, Look.LIGHT: Command.LOOK_LIGHT, Look.DARK: Command.LOOK_DARK}


class Desktop(QObject):
    """Holds one window at a time. Another library gets a new one in its place."""

    window: MainWindow
    _warned = Signal(str)

    def __init__(self, app: QApplication, pictures: Pictures, reviewer: str | None = None) -> None:
        super().__init__()
        self._app, self._pictures, self._reviewer = app, pictures, reviewer
        path = user_config_path("twinsight", appauthor=False) / "window.ini"
        with suppress(OSError):  # The settings name recent libraries and folders.
            path.parent.mkdir(parents=True, exist_ok=True)
            path.parent.chmod(0o700)
        self.settings = QSettings(str(path), QSettings.Format.IniFormat)
        self._warned.connect(self._show_warning, Qt.ConnectionType.QueuedConnection)
        garbage.collect_on_timer(self)
        theme.install(app)
        self._apply_look()
        app.styleHints().colorSchemeChanged.connect(self._apply_look)
        self._notice = ConversionNotice()
        self.destroyed.connect(self._notice.deleteLater)

    def start(self, path: Path | None, folders: Sequence[Path] = ()) -> None:
        """Show the first window. A library that cannot be opened raises its error."""
        path = path or default_path()
        try:
            self._show(path, self._notice.wait_for(path))
        except DamagedLibraryError:
            offer = RestoreOffer(path)
            if not offer.exec():
                raise
            self._show(path, self._notice.wait_for(path))
        if folders:
            self.window.context.folders_added.emit(list(folders))

    def switch(self, path: Path, new: bool = False) -> None:
        """Move to another library, or stay and say why not."""

        def check() -> tuple[Path, list[Path]]:
            if path.exists() == new:
                why = "is there already, and is never replaced" if new else "is not there"
                raise LibraryError(f"{wording.shown(path)} {why}.")
            return path, []

        self._move(check)

    def open_sample(self) -> None:
        self.window.context.notify("Drawing the sample library. It opens here in a few seconds.")
        self._move(sample.prepare)

    def _move(self, find: Callable[[], tuple[Path, list[Path]]]) -> None:
        """`find` runs in the background, and names a library and the folders to add to it."""

        def prepare(_: object) -> tuple[Path, list[Path], dict[Kind, Threshold]]:
            path, folders = find()
            return path, folders, self._notice.read(path)

        def replace_window(found: tuple[Path, list[Path], dict[Kind, Threshold]]) -> None:
            path, folders, thresholds = found
            old = self.window
            if path.absolute() != old.context.library.path:
                self._reviewer = old.context.library.reviewer
                old.put_away()
                self._show(path, thresholds)
                old.close()
                old.deleteLater()
            if folders:
                self.window.context.folders_added.emit(folders)

        def prepare_or_damage(library: object) -> Callable[[], None]:
            try:
                return partial(replace_window, prepare(library))
            except DamagedLibraryError as error:
                if error.path == self.window.context.library.path:
                    raise
                return partial(self._offer_restore, error.path, find)

        self.window.context.library.read(prepare_or_damage, lambda go_on: go_on(), slot=Desktop)

    def _offer_restore(self, path: Path, find: Callable[[], tuple[Path, list[Path]]]) -> None:
        offer = RestoreOffer(path, self.window)
        offer.accepted.connect(partial(self._move, find))
        offer.open()

    def warn(self, text: str) -> None:
        """Safe to call from any thread."""
        self._warned.emit(text)

    def _show_warning(self, text: str) -> None:
        self.window.context.warn(text)

    def _show(self, path: Path, thresholds: dict[Kind, Threshold]) -> None:
        self.window = window = MainWindow(OpenLibrary(path, thresholds), self._pictures, self.settings)
        window.context.set_reviewer(self._reviewer or str(self.settings.value("review/reviewer", "")) or None)
        actions = window.context.actions
        actions.bind(Command.NEW_LIBRARY, partial(self._choose_library, new=True))
        actions.bind(Command.OPEN_LIBRARY, partial(self._choose_library, new=False))
        actions.bind(Command.OPEN_SAMPLE, self.open_sample)
        actions.bind(Command.ABOUT, self._about)
        looks = QActionGroup(window)
        for look, command in _LOOKS.items():
            action = looks.addAction(actions.bind(command, partial(self._choose_look, look)))
            action.setChecked(look == self._look())
        self._remember(window.context.library.path)
        window.show()

    def _remember(self, path: Path) -> None:
        saved = str(self.settings.value("libraries/recent", "")).split()
        others = [url for url in saved if url != path.as_uri()][:RECENT_LIBRARIES]
        self.settings.setValue("libraries/recent", " ".join([path.as_uri(), *others]))
        menu = QMenu("Open recent", self.window)
        menu.setEnabled(bool(others))
        for other in (Path(QUrl(url).toLocalFile()) for url in others):
            menu.addAction(wording.shown(other).replace("&", "&&"), partial(self.switch, other))
        self.window.menus[Menu.FILE].insertMenu(self.window.context.actions[Command.OPEN_SAMPLE], menu)

    def _choose_library(self, new: bool) -> None:
        beside = self.window.context.library.path.parent
        choose_library(self.window, new, partial(self.switch, new=new), beside)

    def _look(self) -> Look:
        return next((look for look in Look if look == self.settings.value("window/look")), Look.SYSTEM)

    def _choose_look(self, look: Look) -> None:
        self.settings.setValue("window/look", look.value)
        self._apply_look()

    def _apply_look(self) -> None:
        theme.apply(self._app, self._look())

    def _about(self) -> None:
        box = QMessageBox(self.window, text=f"Twinsight {version('twinsight')}")
        box.setWindowTitle("About Twinsight")
        box.setIconPixmap(self.window.windowIcon().pixmap(64))
        box.setInformativeText("Find, review and label duplicate videos and photos.")
        box.open()
