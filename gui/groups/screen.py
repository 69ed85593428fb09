"""The Groups screen: its pages, and the commands that work on them."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication, QStackedWidget, QTabBar, QWidget

from twinsight.core.library import queue
from twinsight.gui import files
from twinsight.gui.commands import Command, Tab
from twinsight.gui.context import Context
from twinsight.gui.groups.confirmed import ConfirmedPage
from twinsight.gui.groups.details import Details
from twinsight.gui.groups.folders import FoldersPage
from twinsight.gui.groups.history import HistoryPage
from twinsight.gui.groups.page import Lazy
from twinsight.gui.groups.preview import Preview
from twinsight.gui.groups.rules import FolderRules
from twinsight.gui.groups.summary import SummaryPage
from twinsight.gui.groups.unconfirmed import UnconfirmedPage
from twinsight.gui.groups.views import CardGrid
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, frame, retitle, row


class GroupsScreen(QWidget):
    def __init__(self, context: Context) -> None:
        super().__init__()
        self._context, self._details = context, (details := Details(context))
        self._scan_awaited = self._at_work = False
        self.overview, self.folders = SummaryPage(context), FoldersPage(context, details)
        self.confirmed, self.unconfirmed = ConfirmedPage(context, details), UnconfirmedPage(context, details)
        self.history = HistoryPage(context, details)
        self._pages: dict[Lazy, str] = {
            self.overview: "Summary",
            self.unconfirmed: "To confirm",
            self.confirmed: "Confirmed",
            self.folders: "Folders",
            self.history: "History",
        }
        self.tabs = QTabBar(drawBase=False, expanding=False)
        self.tabs.setAccessibleName("Pages of the Groups screen")
        self._stack = QStackedWidget()
        for page, name in self._pages.items():
            self.tabs.addTab(name)
            self._stack.addWidget(page)
            page.summary_changed.connect(self._refresh)
        self.tabs.currentChanged.connect(self._turn)
        self.overview.folders_wanted.connect(partial(self.show_page, self.folders))
        self._bind()

        self.summary = ElidedLabel(role="muted")
        self._buttons = {}
        for command, icon in (
            (Command.FOLDER_RULES, "star"),
            (Command.CLEAN_GROUP, None),
            (Command.CLEAN_ALL, "trash"),
        ):
            action = context.actions[command]
            self._buttons[command] = button(action.text(), action.trigger, icon, command is Command.CLEAN_ALL)
            self._buttons[command].setToolTip(action.toolTip())
        top, bottom = row(self.tabs, STRETCH), row(self.summary, *self._buttons.values())
        top.setContentsMargins(GAP, 2, GAP, 0)
        bottom.setContentsMargins(MARGIN, GAP, MARGIN, GAP)
        bottom.setStretch(0, 1)
        self._bottom = frame("bottom", bottom)
        self.setLayout(column(frame("top", top), self._stack, self._bottom, gap=0))
        self.setFocusProxy(self.overview)
        self._refresh()

        context.folders_added.connect(self._await_scan)
        context.scanning_changed.connect(self._follow_scan)
        context.library.labels_changed.connect(self._note_work)
        for command in Command:
            if command.value.tab is Tab.REVIEW:
                context.actions[command].triggered.connect(self._note_work)

    @property
    def page(self) -> Lazy:
        return list(self._pages)[self.tabs.currentIndex()]

    def show_page(self, page: Lazy) -> None:
        self.tabs.setCurrentIndex(list(self._pages).index(page))

    def _bind(self) -> None:
        context, confirmed, unconfirmed = self._context, self.confirmed, self.unconfirmed
        lists = confirmed, unconfirmed, self.folders, self.history
        self._commands: dict[Command, tuple[Sequence[Lazy], Callable[[], object]]] = {
            Command.CONFIRM_SAFE: ([self.overview, unconfirmed], self.overview.confirm_safe),
            Command.KEEP: ([confirmed], confirmed.keep),
            Command.KEEP_TOO: ([confirmed], confirmed.keep_too),
            Command.LET_GO: ([confirmed], confirmed.let_go),
            Command.CLEAN_GROUP: ([confirmed], lambda: self._preview([key.id for key in confirmed.selected])),
            Command.CLEAN_ALL: ([self.overview, confirmed], self._clean_all),
            Command.TICK_OUT: ([unconfirmed], unconfirmed.tick),
            Command.SPLIT_OFF: ([unconfirmed], unconfirmed.split_off),
            Command.ALL_DIFFERENT: ([unconfirmed], unconfirmed.all_different),
            Command.CONFIRM_CLUSTER: ([unconfirmed], unconfirmed.confirm),
            Command.MERGE: ([self.folders], self.folders.merge),
            Command.RESTORE_FILE: ([self.history], self.history.restore_selected),
            Command.RESTORE_ALL: ([self.history], self.history.restore_all),
            Command.COMPARE: (lists, lambda: self.page.compare()),
            Command.OPEN_COPY: (lists, partial(self._show_file, files.open_file)),
            Command.REVEAL_COPY: (lists, partial(self._show_file, files.reveal)),
        }
        for command, (_, run) in self._commands.items():
            context.actions.bind(command, run)
        for page in lists:
            for grid in page.findChildren(CardGrid):
                grid.setContextMenuPolicy(Qt.ContextMenuPolicy.ActionsContextMenu)
                grid.addActions(
                    [context.actions[c] for c in (Command.COMPARE, Command.OPEN_COPY, Command.REVEAL_COPY)]
                )
        for command, by in (Command.NEXT_PAGE, 1), (Command.PREVIOUS_PAGE, -1):
            context.actions.bind(command, partial(self._step, by))
        context.actions.bind(Command.FIND, lambda: self.page.start_search())
        context.actions.bind(Command.FOLDER_RULES, lambda: FolderRules(context, self._details).open())

    def _step(self, by: int) -> None:
        self.tabs.setCurrentIndex((self.tabs.currentIndex() + by) % len(self._pages))

    def _turn(self) -> None:
        self._stack.setCurrentWidget(self.page)
        self.setFocusProxy(self.page)
        self.setFocus()
        self._refresh()

    def _refresh(self) -> None:
        shown, confirmed = self.page, self.confirmed
        self.summary.setText(shown.summary)
        self._bottom.setVisible(shown is not self.overview)
        for command, (pages, _) in self._commands.items():
            self._context.actions.enable(command, shown in pages and shown.has_items)
        several = confirmed.list.selected_count
        for command, text in (
            (
                Command.CLEAN_GROUP,
                f"Clean up these {several:,} groups…" if several > 1 else "Clean up this group…",
            ),
            (
                Command.CLEAN_ALL,
                f" Clean up all {len(confirmed.keys):,} listed…" if confirmed.narrowed else " Clean up all…",
            ),
        ):
            retitle(self._buttons[command], text if shown is confirmed else "")
            self._buttons[command].setEnabled(confirmed.has_items)

    def _show_file(self, show: Callable[[Context, Path], None]) -> None:
        for file in self.page.chosen()[:1]:
            show(self._context, file.lies_at or file.path)

    def _clean_all(self) -> None:
        self._preview([key.id for key in self.confirmed.keys] if self.page is self.confirmed else None)

    def _preview(self, group_ids: list[int] | None) -> None:
        Preview(self._context, self._details, group_ids).open()

    def _await_scan(self) -> None:
        self._scan_awaited, self._at_work = True, False

    def _note_work(self) -> None:
        self._at_work = True

    def _follow_scan(self, scanning: bool) -> None:
        if self._scan_awaited and not scanning:
            self._scan_awaited = False
            self._context.library.read(queue.has_pairs, self._sum_up)

    def _sum_up(self, found_any: bool) -> None:
        """After the scan of a new folder, show the summary. Never interrupt someone at work."""
        if not found_any or self.isVisible():
            return
        self.show_page(self.overview)
        if (
            self._at_work
            or QApplication.activeModalWidget()
            or not self._context.actions[Command.SHOW_REVIEW].isChecked()
        ):
            self._context.notify("The scan has finished. Groups has its summary.")
        else:
            self._context.tab_requested.emit(Tab.GROUPS)
