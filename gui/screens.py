"""Where screens and features join the window."""

from collections.abc import Callable

from PySide6.QtWidgets import QWidget

from twinsight.gui import undo
from twinsight.gui.commands import Tab
from twinsight.gui.context import Context
from twinsight.gui.exchange import menu
from twinsight.gui.groups.screen import GroupsScreen
from twinsight.gui.library.screen import LibraryScreen
from twinsight.gui.review.screen import ReviewScreen
from twinsight.gui.threshold.screen import ThresholdScreen
from twinsight.gui.threshold.wider_search import WiderSearch

# Built with the window, so a screen asks for its data when it is first shown, not when it is made.
SCREENS: dict[Tab, Callable[[Context], QWidget]] = {
    Tab.LIBRARY: LibraryScreen,
    Tab.REVIEW: ReviewScreen,
    Tab.GROUPS: GroupsScreen,
    Tab.THRESHOLD: ThresholdScreen,
}

# Parts that have no tab.
FEATURES: list[Callable[[Context], object]] = [
    undo.install,
    menu.install,
    WiderSearch,
]
