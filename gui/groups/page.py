"""What the screen's pages share. Most have a list on the left, and its current item on the right."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Generic, Protocol, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QApplication, QLayout, QStackedLayout, QStackedWidget, QWidget

from twinsight.core.library.database import Library
from twinsight.gui import files, garbage
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card
from twinsight.gui.groups.details import Details, File
from twinsight.gui.groups.finder import Finder
from twinsight.gui.groups.viewer import Viewer
from twinsight.gui.groups.views import CardList
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import column, frame, row
from twinsight.gui.widgets.empty import EmptyState


class Identified(Protocol):
    """A row of a list. Its `id` stays while the rest changes."""

    @property
    def id(self) -> Hashable: ...


Key = TypeVar("Key", bound=Identified)
Item = TypeVar("Item")

LIST_WIDTH = 320
# Items are read for this many rows around those painted, so that scrolling finds them ready.
AHEAD = 12
REMEMBERED = 2000
# How often a page that is out of date looks whether the dialog over it has gone.
_COVERED_MS = 100


class Lazy(QWidget):
    """A page that reads the library only while it is in sight."""

    summary_changed = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__()
        self.context, self.summary, self._stale = context, "", True
        self._covered = QTimer(self, singleShot=True, interval=_COVERED_MS)
        self._covered.timeout.connect(self.reload)

    @property
    def has_items(self) -> bool:
        return True

    def read(self) -> None:
        raise NotImplementedError

    def chosen(self) -> list[File]:
        """The current file, and the one to compare it with."""
        return []

    def start_search(self) -> None:
        pass

    def compare(self) -> None:
        """A file on its own opens in the system's viewer."""
        match self.chosen():
            case [one, other]:
                Viewer(self.context, self, one, other).open()
            case [one]:
                files.open_file(self.context, one.lies_at or one.path)

    def reload(self) -> None:
        """Now, or when the page is next seen. A running clean-up would make it read over and over."""
        self._stale = not self.isVisible() or self.context.library.closed
        if not self._stale and QApplication.activeModalWidget():
            self._covered.start()
        elif not self._stale:
            self.read()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.reload()


class Page(Lazy, Generic[Key, Item]):
    """It lists keys, and reads an item for a key only when its row comes into sight.

    `read_keys`, `prepare` and `read_items` run in the background. The first also returns the page's summary.
    """

    def __init__(
        self,
        context: Context,
        details: Details,
        name: str,
        nothing: tuple[str, str, str],
        finder: Finder[Key] | None = None,
        several: bool = False,
    ) -> None:
        super().__init__(context)
        self.details, self.finder, self._nothing = details, finder, nothing
        self.keys: list[Key] = []
        self.current: Item | None = None
        self._all: list[Key] = []
        self._narrowed_from = self._all
        self._items: dict[Hashable, Item] = {}
        self._fresh: set[Hashable] = set()
        self._revision, self._whole_summary = 0, ""
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)
        self.list = CardList(name, details, self._cards_at, several=several)
        self.list.moved.connect(self._follow)
        self.list.opened.connect(self.compare)
        self.list.selection_changed.connect(self.summary_changed)
        self.empty = EmptyState(nothing[0], "Loading…")
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self.setFocusProxy(self.list)
        if finder:
            finder.changed.connect(self._narrow)
            finder.finished.connect(self.list.setFocus)

    def lay_out(self, detail: QLayout) -> None:
        self._stack.addWidget(full := QWidget())
        side = frame(
            "side", column(*([column(self.finder, margin=GAP)] if self.finder else []), self.list, gap=0)
        )
        side.setFixedWidth(LIST_WIDTH)
        self._detail, self.no_match = QStackedWidget(), EmptyState("filter", "")
        self._detail.addWidget(self.no_match)
        self._detail.addWidget(shown := QWidget())
        shown.setLayout(column(detail, margin=GAP + GAP // 4))
        full.setLayout(row(side, self._detail, gap=0))

    def read_keys(self, library: Library) -> tuple[list[Key], str]:
        raise NotImplementedError

    def prepare(self, library: Library, keys: list[Key], chosen_filter: str) -> None:
        """Find out what this filter needs to know."""

    def read_items(self, library: Library, keys: Sequence[Key]) -> list[Item]:
        raise NotImplementedError

    def card(self, item: Item) -> Card:
        raise NotImplementedError

    def show_item(self, item: Item | None) -> None:
        raise NotImplementedError

    @property
    def has_items(self) -> bool:
        return bool(self.keys)

    @property
    def narrowed(self) -> bool:
        return len(self.keys) < len(self._all)

    @property
    def selected(self) -> list[Key]:
        return [self.keys[at] for at in self.list.selected]

    def start_search(self) -> None:
        if self.finder:
            self.finder.start_search()

    def read(self) -> None:
        def found(keys_and_summary: tuple[list[Key], str]) -> None:
            self._all, self._whole_summary = keys_and_summary
            self._narrow()

        self.context.library.read(self.read_keys, found, slot=(self, "keys"))

    def reread(self) -> None:
        """Read the items in sight again. The old ones stay until then, so nothing flickers."""
        self._revision += 1
        self._fresh.clear()
        if self.isVisible():
            self._soon.start()

    def drop(self, key: Key) -> None:
        """Go on to the next row at once, ahead of the next reading."""
        if key in self.keys:
            at = self.keys.index(key)
            self._set_keys(self.keys[:at] + self.keys[at + 1 :], self.list.at - (at < self.list.at))

    def _narrow(self) -> None:
        keys, finder = self._all, self.finder
        narrow, chosen = (finder.narrowing(), finder.filter.value) if finder else (list, "")

        def work(library: Library) -> tuple[list[Key], dict[Hashable, int]]:
            self.prepare(library, keys, chosen)
            found = narrow(keys)
            return found, {key.id: at for at, key in enumerate(found)}

        def show(found: tuple[list[Key], dict[Hashable, int]]) -> None:
            listed, rows = found
            # Where the current row has gone, the next takes its place. A new search starts at the top.
            at, several = 0, []
            if keys is not self._narrowed_from and self.list.at >= 0:
                at = rows.get(self.keys[self.list.at].id, self.list.at)
                several = [rows[key.id] for key in self.selected if key.id in rows]
            if keys is not self._narrowed_from:
                self.reread()
                garbage.release(self.context.library, self._narrowed_from or ())
            self._narrowed_from = keys
            self._set_keys(listed, at)
            if len(several) > 1:
                self.list.select(several)

        self.context.library.read(work, show, slot=(self, "narrow"))

    def _set_keys(self, keys: list[Key], at: int) -> None:
        self.keys = keys
        narrows = self.finder is not None and self.finder.narrows
        self.summary = f"{len(keys):,} listed · " * narrows + self._whole_summary
        self.list.fill(len(keys), at)
        self.empty.say(*self._nothing)
        self.no_match.say("filter", "Nothing here", "Nothing passes the search and the filter.")
        was_empty = self._stack.currentIndex() == 0
        self._stack.setCurrentIndex(bool(keys or self._all))
        self._detail.setCurrentIndex(bool(keys))
        if keys and was_empty and self.isVisible() and self.window().focusWidget() is not None:
            self.list.setFocus()
        self._follow()
        self.summary_changed.emit()

    def _cards_at(self, at: int) -> list[Card]:
        key = self.keys[at].id
        if key not in self._fresh:
            self._soon.start()
        return [self.card(self._items[key])] if key in self._items else []

    def _follow(self) -> None:
        at = self.list.at
        self.current = self._items.get(self.keys[at].id) if 0 <= at < len(self.keys) else None
        self.show_item(self.current)
        self._soon.start()

    def _fetch(self) -> None:
        top, at = max(self.list.rowAt(0), 0), max(self.list.at, 0)
        in_sight = self.list.viewport().height() // self.list.verticalHeader().defaultSectionSize()
        near = [*self.keys[at : at + 1], *self.keys[max(top - AHEAD, 0) : top + in_sight + AHEAD]]
        if wanted := {key.id: key for key in near if key.id not in self._fresh}:
            read: Callable[[Library], list[Item]] = partial(self.read_items, keys=list(wanted.values()))
            self.context.library.read(
                read, partial(self._keep, list(wanted), self._revision), slot=(self, "items")
            )

    def _keep(self, ids: list[Hashable], revision: int, items: list[Item]) -> None:
        if len(self._items) > REMEMBERED:
            self._items.clear()
            self._fresh.clear()
        self._items.update(zip(ids, items, strict=True))
        if revision == self._revision:
            self._fresh.update(ids)
        self.list.refresh()
        if self.list.at >= 0 and self.keys[self.list.at].id in ids:
            self._follow()
