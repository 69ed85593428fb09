"""What Review shows when it has no pair."""

from collections.abc import Callable
from enum import Enum, auto

from PySide6.QtWidgets import QPushButton, QStackedWidget

from twinsight.gui.commands import Command, Tab
from twinsight.gui.context import Context
from twinsight.gui.widgets.controls import button
from twinsight.gui.widgets.empty import EmptyState


class Why(Enum):
    OPENING = auto()
    NEW = auto()
    SCANNING = auto()
    NO_PAIRS = auto()
    NO_MATCH = auto()
    DONE = auto()


class Welcome(QStackedWidget):
    def __init__(
        self, context: Context, clear_filters: Callable[[], object], show_labelled: Callable[[], object]
    ) -> None:
        super().__init__()
        add, sample = (context.actions[each].trigger for each in (Command.ADD_FOLDER, Command.OPEN_SAMPLE))
        self._pages = {
            Why.OPENING: EmptyState("review", "Reading the queue…"),
            Why.NEW: EmptyState(
                "twinsight",
                "Welcome to Twinsight",
                "Drop a folder of videos or photos here. Twinsight finds the copies among them, edited ones"
                " too, and you judge each pair with one key. Looking changes none of your files.",
                button("Add a folder…", add, "folder-plus", primary=True),
                button("Try the sample library", sample, "photo"),
                large=True,
            ),
            Why.SCANNING: EmptyState(
                "search", "Looking for copies…", "Pairs appear here as they are found, ready to review."
            ),
            Why.NO_PAIRS: EmptyState(
                "done",
                "No copies found",
                "Nothing in this library looks like anything else in it. Files that could not be read are"
                " listed under Library.",
                button("Add a folder…", add, "folder-plus", primary=True),
                button("Go to Library", lambda: context.tab_requested.emit(Tab.LIBRARY), "library"),
            ),
            Why.NO_MATCH: EmptyState(
                "filter",
                "Nothing here to review",
                "No waiting pair passes these filters.",
                button("Back to the whole queue", clear_filters, primary=True),
            ),
            Why.DONE: EmptyState(
                "done",
                "All pairs are reviewed",
                "Remove the spare copies under Groups, or export the labels from the File menu.",
                button(
                    "Go to Groups", lambda: context.tab_requested.emit(Tab.GROUPS), "groups", primary=True
                ),
                button("See the verdicts", show_labelled, "review"),
                button("Add a folder…", add, "folder-plus"),
            ),
        }
        for page in self._pages.values():
            self.addWidget(page)
        self.why = Why.OPENING

    def explain(self, why: Why) -> None:
        self.why = why
        self.setCurrentWidget(self._pages[why])
        self.setFocusProxy(self._pages[why].findChild(QPushButton) or self._pages[why])
