"""The one table of what the window can do. It feeds the menus, the keys and the sheet of keys."""

from dataclasses import dataclass
from enum import Enum, StrEnum, unique
from typing import Any


class Tab(StrEnum):
    LIBRARY = "Library"
    REVIEW = "Review"
    GROUPS = "Groups"
    THRESHOLD = "Threshold"


class Menu(StrEnum):
    FILE = "File"
    EDIT = "Edit"
    PAIR = "Pair"
    GROUP = "Group"
    VIEW = "View"
    HELP = "Help"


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


def _review(text: str, menu: Menu | None, section: str, *keys: str, **more: Any) -> Row:
    return Row(text, menu, section, keys, Tab.REVIEW, **more)


@unique
class Command(Enum):
    NEW_LIBRARY = Row("New library…", Menu.FILE, "Libraries", ("Ctrl+N",))
    OPEN_LIBRARY = Row("Open library…", Menu.FILE, "Libraries", ("Ctrl+Shift+O",))
    OPEN_SAMPLE = Row("Open the sample library", Menu.FILE, "Libraries")

    ADD_FOLDER = Row("Add folder…", Menu.FILE, "Files", ("Ctrl+O",), icon="folder-plus")
    CHECK_FILES = Row("Check files…", Menu.FILE, "Files", icon="search")
    RESCAN = Row("Rescan", Menu.FILE, "Files", ("F5",), icon="refresh")
    PAUSE_SCAN = Row("Pause the scan", Menu.FILE, "Files", checkable=True)
    CANCEL_SCAN = Row("Cancel the scan", Menu.FILE, "Files")

    EXPORT = Row("Export labels…", Menu.FILE, "Labels", ("Ctrl+E",), icon="export")
    IMPORT_LABELS = Row("Import labels…", Menu.FILE, "Labels", ("Ctrl+I",), icon="import")
    IMPORT_LISTINGS = Row("Import listings…", Menu.FILE, "Labels", icon="import")
    REVIEWERS = Row("Reviewers…", Menu.FILE, "Labels")
    SAVE_REPORT = Row("Save the threshold report…", Menu.FILE, "Labels", ("Ctrl+S",), Tab.THRESHOLD)

    QUIT = Row("Quit", Menu.FILE, "Window", ("Ctrl+Q",))

    UNDO = Row("Undo", Menu.EDIT, "History", ("Ctrl+Z",), icon="undo")
    REDO = Row("Redo", Menu.EDIT, "History", ("Ctrl+Shift+Z", "Ctrl+Y"), icon="redo")

    DUPLICATE = _review("Duplicate", Menu.PAIR, "Verdicts", "A")
    DISTINCT = _review("Distinct", Menu.PAIR, "Verdicts", "X")
    UNSURE = _review("Unsure", Menu.PAIR, "Verdicts", "S")
    WITHDRAW = _review("Withdraw the verdict", Menu.PAIR, "Verdicts", "U")
    NOTE = _review("Write a note", Menu.PAIR, "Verdicts", "N")
    CONFIRM_IDENTICAL = _review("Confirm all identical copies", Menu.PAIR, "Verdicts", "Ctrl+Shift+A")

    NEXT = _review("Next pair", Menu.EDIT, "Queue", "Down", "J", repeats=True)
    PREVIOUS = _review("Previous pair", Menu.EDIT, "Queue", "Up", "K", repeats=True)
    EXTEND_DOWN = _review("Select the next too", Menu.EDIT, "Queue", "Shift+Down", repeats=True)
    EXTEND_UP = _review("Select the previous too", Menu.EDIT, "Queue", "Shift+Up", repeats=True)
    SELECT_ALL = _review("Select all", Menu.EDIT, "Queue", "Ctrl+A")
    SEARCH = _review("Search paths", Menu.EDIT, "Queue", "Ctrl+F", "/")
    FILTERS = _review("More filters", Menu.EDIT, "Queue", "Ctrl+Shift+F", icon="filter", checkable=True)
    HARD_NEGATIVES = Row("Review hard negatives", Menu.EDIT, "Queue")
    BACK_TO_QUEUE = _review("Back to the queue", None, "Queue", "Esc")

    SIDE_BY_SIDE = _review("Side by side", Menu.VIEW, "Compare", "1", icon="side-by-side", checkable=True)
    FLICKER = _review("Flicker", Menu.VIEW, "Compare", "2", icon="flicker", checkable=True)
    WIPE = _review("Wipe", Menu.VIEW, "Compare", "3", icon="wipe", checkable=True)
    DIFFERENCE = _review("Difference", Menu.VIEW, "Compare", "4", icon="difference", checkable=True)
    WIPE_LEFT = _review("Wipe to the left", None, "Compare", ",", repeats=True)
    WIPE_RIGHT = _review("Wipe to the right", None, "Compare", ".", repeats=True)
    ALIGNED = _review("Align B to A", Menu.VIEW, "Compare", "O", icon="align", checkable=True)
    NEXT_DIFFERENCE = _review("Next difference", Menu.VIEW, "Compare", "D", icon="next-difference")
    PREVIOUS_DIFFERENCE = _review("Previous difference", Menu.VIEW, "Compare", "Shift+D")
    OUTLINES = _review("Outline the differences", Menu.VIEW, "Compare", "H", checkable=True)
    STRIPS = _review("Film strips", Menu.VIEW, "Compare", "T", checkable=True)

    REAL_PIXELS = _review("Real pixels, or fit", Menu.VIEW, "Zoom", "Z", icon="zoom")
    ZOOM_IN = _review("Zoom in", Menu.VIEW, "Zoom", "+", "=", repeats=True)
    ZOOM_OUT = _review("Zoom out", Menu.VIEW, "Zoom", "-", repeats=True)
    PAN_LEFT = _review("Pan left", None, "Zoom", "Alt+Left", repeats=True)
    PAN_RIGHT = _review("Pan right", None, "Zoom", "Alt+Right", repeats=True)
    PAN_UP = _review("Pan up", None, "Zoom", "Alt+Up", repeats=True)
    PAN_DOWN = _review("Pan down", None, "Zoom", "Alt+Down", repeats=True)

    PLAY = _review("Play or pause", Menu.PAIR, "Videos", "Space", icon="play")
    STEP_BACK = _review("Previous frame", Menu.PAIR, "Videos", "Left", icon="step-back", repeats=True)
    STEP_FORWARD = _review("Next frame", Menu.PAIR, "Videos", "Right", icon="step-forward", repeats=True)
    JUMP_BACK = _review("Jump back", Menu.PAIR, "Videos", "Shift+Left", repeats=True)
    JUMP_FORWARD = _review("Jump ahead", Menu.PAIR, "Videos", "Shift+Right", repeats=True)
    NUDGE_BACK = _review("Nudge B back", Menu.PAIR, "Videos", "[", icon="minus", repeats=True)
    NUDGE_FORWARD = _review("Nudge B ahead", Menu.PAIR, "Videos", "]", icon="plus", repeats=True)
    SOUND = _review("Sound from A, B or neither", Menu.PAIR, "Videos", "M", icon="sound")

    INVENTORY = _review("What the files hold", Menu.PAIR, "The two files", "I", icon="info")
    OPEN_A = _review("Open A", Menu.PAIR, "The two files", "E")
    OPEN_B = _review("Open B", Menu.PAIR, "The two files", "Shift+E")
    REVEAL_A = _review("Show A in its folder", Menu.PAIR, "The two files", "R")
    REVEAL_B = _review("Show B in its folder", Menu.PAIR, "The two files", "Shift+R")
    COPY_A = _review("Copy A's path", Menu.PAIR, "The two files", "C")
    COPY_B = _review("Copy B's path", Menu.PAIR, "The two files", "Shift+C")

    CALIBRATE = Row("Calibrate", None, "Calibrate", ("C",), Tab.THRESHOLD)
    CALIBRATE_DUPLICATE = Row("Duplicate", None, "Calibrate", ("A",), Tab.THRESHOLD)
    CALIBRATE_DISTINCT = Row("Distinct", None, "Calibrate", ("X",), Tab.THRESHOLD)
    CALIBRATE_UNSURE = Row("Unsure", None, "Calibrate", ("S",), Tab.THRESHOLD)
    CONFIRM_SAFE = Row(
        "Confirm all identical and same pairs", Menu.GROUP, "Groups", ("Ctrl+Shift+A",), Tab.GROUPS
    )
    KEEP = Row("Keep this copy", Menu.GROUP, "Groups", ("K",), Tab.GROUPS)
    KEEP_TOO = Row("Keep this copy too, or not", Menu.GROUP, "Groups", ("Shift+K",), Tab.GROUPS)
    LET_GO = Row("Let it go anyway, or not", Menu.GROUP, "Groups", ("L",), Tab.GROUPS)
    TICK_OUT = Row("Tick a file out or in", Menu.GROUP, "Groups", ("Space", "X"), Tab.GROUPS)
    SPLIT_OFF = Row("Split the selected files off", Menu.GROUP, "Groups", ("S",), Tab.GROUPS)
    ALL_DIFFERENT = Row("Label all as different", Menu.GROUP, "Groups", ("D",), Tab.GROUPS)
    CONFIRM_CLUSTER = Row("Confirm the cluster", Menu.GROUP, "Groups", ("A",), Tab.GROUPS)
    COMPARE = Row("Compare, or play", Menu.GROUP, "Groups", ("V",), Tab.GROUPS)
    OPEN_COPY = Row("Open this copy", Menu.GROUP, "Groups", ("E",), Tab.GROUPS)
    REVEAL_COPY = Row("Show this copy in its folder", Menu.GROUP, "Groups", ("Shift+E",), Tab.GROUPS)
    NEXT_PAGE = Row("Next page", Menu.GROUP, "Groups", ("G",), Tab.GROUPS)
    PREVIOUS_PAGE = Row("Previous page", Menu.GROUP, "Groups", ("Shift+G",), Tab.GROUPS)
    FIND = Row("Search the list", Menu.GROUP, "Groups", ("Ctrl+F", "/"), Tab.GROUPS)

    CLEAN_GROUP = Row("Clean up the selected groups…", Menu.GROUP, "Clean-up", ("C",), Tab.GROUPS)
    CLEAN_ALL = Row("Clean up all…", Menu.GROUP, "Clean-up", ("Shift+C",), Tab.GROUPS)
    MERGE = Row("Move what is only here into…", Menu.GROUP, "Clean-up", ("M",), Tab.GROUPS)
    RESTORE_FILE = Row("Restore the selected files", Menu.GROUP, "Clean-up", ("R",), Tab.GROUPS)
    RESTORE_ALL = Row("Restore this clean-up", Menu.GROUP, "Clean-up", ("Shift+R",), Tab.GROUPS)
    FOLDER_RULES = Row("Rank and protect folders…", Menu.GROUP, "Clean-up", ("P",), Tab.GROUPS)

    SHOW_LIBRARY = Row("Library", Menu.VIEW, "Screens", ("Ctrl+1",))
    SHOW_REVIEW = Row("Review", Menu.VIEW, "Screens", ("Ctrl+2",))
    SHOW_GROUPS = Row("Groups", Menu.VIEW, "Screens", ("Ctrl+3",))
    SHOW_THRESHOLD = Row("Threshold", Menu.VIEW, "Screens", ("Ctrl+4",))

    LOOK_SYSTEM = Row("Follow the system's look", Menu.VIEW, "Look", checkable=True)
    LOOK_LIGHT = Row("Light", Menu.VIEW, "Look", checkable=True)
    LOOK_DARK = Row("Dark", Menu.VIEW, "Look", checkable=True)

    KEYS = Row("Keys", Menu.HELP, "Window", ("?", "F1"), icon="keyboard")
    ABOUT = Row("About Twinsight", Menu.HELP, "Window")


# The keys of Review's comparison, which go with it when another screen borrows it.
COMPARING = frozenset(
    command for command in Command if command.value.section in ("Compare", "Zoom", "Videos", "The two files")
)
