"""The one table of what the window can do. It feeds the menus, the keys and the sheet of keys."""

from dataclasses import dataclass
from enum import Enum, StrEnum, unique


class Tab(StrEnum):
    LIBRARY = "Library"
    REVIEW = "Review"
    GROUPS = "Groups"
    THRESHOLD = "Threshold"


class Menu(StrEnum):
    FILE = "&File"
    EDIT = "&Edit"
    PAIR = "&Pair"
    VIEW = "&View"
    HELP = "&Help"


@dataclass(frozen=True, slots=True)
class Row:
    """A command with a `tab` works only while that tab shows, so two tabs may use one key.

    `section` groups neighbours in a menu and heads them in the sheet of keys. Qt reads Ctrl as
    Command on macOS.
    """

    text: str
    menu: Menu | None
    section: str
    keys: tuple[str, ...] = ()
    tab: Tab | None = None
    icon: str | None = None
    checkable: bool = False
    repeats: bool = False


@unique
class Command(Enum):
    NEW_LIBRARY = Row("New library…", Menu.FILE, "Libraries", ("Ctrl+N",))
    OPEN_LIBRARY = Row("Open library…", Menu.FILE, "Libraries", ("Ctrl+Shift+O",))
    OPEN_SAMPLE = Row("Open the sample library", Menu.FILE, "Libraries")

    ADD_FOLDER = Row("Add folder…", Menu.FILE, "Files", ("Ctrl+O",), icon="folder-plus")

    EXPORT = Row("Export labels…", Menu.FILE, "Labels", ("Ctrl+E",), icon="export")
    IMPORT_LABELS = Row("Import labels…", Menu.FILE, "Labels", ("Ctrl+I",), icon="import")
    SAVE_REPORT = Row("Save the threshold report…", Menu.FILE, "Labels", ("Ctrl+S",), Tab.THRESHOLD)

    QUIT = Row("Quit", Menu.FILE, "Window", ("Ctrl+Q",))

    UNDO = Row("Undo", Menu.EDIT, "History", ("Ctrl+Z",), icon="undo")
    REDO = Row("Redo", Menu.EDIT, "History", ("Ctrl+Shift+Z", "Ctrl+Y"), icon="redo")

    CALIBRATE = Row("Calibrate", None, "Calibrate", ("C",), Tab.THRESHOLD)
    CALIBRATE_DUPLICATE = Row("Duplicate", None, "Calibrate", ("A",), Tab.THRESHOLD)
    CALIBRATE_DISTINCT = Row("Distinct", None, "Calibrate", ("X",), Tab.THRESHOLD)
    CALIBRATE_UNSURE = Row("Unsure", None, "Calibrate", ("S",), Tab.THRESHOLD)

    SHOW_LIBRARY = Row("Library", Menu.VIEW, "Screens", ("Ctrl+1",))
    SHOW_REVIEW = Row("Review", Menu.VIEW, "Screens", ("Ctrl+2",))
    SHOW_GROUPS = Row("Groups", Menu.VIEW, "Screens", ("Ctrl+3",))
    SHOW_THRESHOLD = Row("Threshold", Menu.VIEW, "Screens", ("Ctrl+4",))

    LOOK_SYSTEM = Row("Follow the system's look", Menu.VIEW, "Look", checkable=True)
    LOOK_LIGHT = Row("Light", Menu.VIEW, "Look", checkable=True)
    LOOK_DARK = Row("Dark", Menu.VIEW, "Look", checkable=True)

    KEYS = Row("Keys", Menu.HELP, "Window", ("?", "F1"), icon="keyboard")
    ABOUT = Row("About Twinsight", Menu.HELP, "Window")
