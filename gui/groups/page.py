"""What the screen's pages share: a list on the left, and its current item on the right."""

from collections.abc import Callable, Hashable, Sequence
from functools import partial
from typing import Generic, TypeVar

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QShowEvent
from PySide6.QtWidgets import QLayout, QStackedLayout, QWidget

from twinsight.core.library.database import Library
from twinsight.gui.context import Context
from twinsight.gui.groups.cards import Card
from twinsight.gui.groups.views import CardList
from twinsight.gui.theme import GAP
from twinsight.gui.widgets.controls import column, frame, row
from twinsight.gui.widgets.empty import EmptyState

Key = TypeVar("Key", bound=Hashable)
Item = TypeVar("Item")

LIST_WIDTH = 340
# Items are read for this many rows around those painted, so that scrolling finds them ready.
AHEAD = 12
REMEMBERED = 2000


class Page(QWidget, Generic[Key, Item]):
    """It lists keys, and reads an item for a key only when its row comes into sight.

    `read_keys` and `read_items` run in the background. `read_keys` also returns the page's summary.
    """

    summary_changed = Signal()

    def __init__(self, context: Context, name: str, nothing: tuple[str, str, str]) -> None:
        super().__init__()
        self.context, self.summary, self._nothing = context, "", nothing
        self.keys: list[Key] = []
        self.current: Item | None = None
        self._items: dict[Key, Item] = {}
        self._fresh: set[Key] = set()
        self._stale, self._revision = True, 0
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)
        self.list = CardList(name, context.pictures, self._cards_at)
        self.list.moved.connect(self._follow)
        self.empty = EmptyState(nothing[0], "Loading…")
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self.setFocusProxy(self.list)

    def lay_out(self, detail: QLayout) -> None:
        self._stack.addWidget(full := QWidget())
        side = frame("side", column(self.list))
        side.setFixedWidth(LIST_WIDTH)
        full.setLayout(row(side, column(detail, margin=GAP + GAP // 4), gap=0))

    def read_keys(self, library: Library) -> tuple[list[Key], str]:
        raise NotImplementedError

    def read_items(self, library: Library, keys: Sequence[Key]) -> list[Item]:
        raise NotImplementedError

    def card(self, item: Item) -> Card:
        raise NotImplementedError

    def show_item(self, item: Item | None) -> None:
        raise NotImplementedError

    def reload(self) -> None:
        """Read the list again, now or when the page is next seen."""
        self.reread()
        self._stale = not self.isVisible()
        if not self._stale:
            self.context.library.read(
                self.read_keys, lambda found: self.set_keys(*found), slot=(self, "keys")
            )

    def reread(self) -> None:
        """Read the items in sight again. The old ones stay until then, so nothing flickers."""
        self._revision += 1
        self._fresh.clear()
        if self.isVisible():
            self._soon.start()

    def set_keys(self, keys: list[Key], summary: str) -> None:
        at = self.list.at
        if at >= 0 and self.keys[at] in keys:
            at = keys.index(self.keys[at])
        self.keys, self.summary = keys, summary
        self.list.fill(len(keys), at)
        self.empty.say(*self._nothing)
        was_empty = self._stack.currentIndex() == 0
        self._stack.setCurrentIndex(bool(keys))
        if keys and was_empty and self.isVisible() and self.window().focusWidget() is not None:
            self.list.setFocus()
        self._follow()
        self.summary_changed.emit()

    def showEvent(self, event: QShowEvent) -> None:
        if self._stale:
            self.reload()

    def _cards_at(self, at: int) -> list[Card]:
        key = self.keys[at]
        if key not in self._fresh:
            self._soon.start()
        return [self.card(self._items[key])] if key in self._items else []

    def _follow(self) -> None:
        at = self.list.at
        self.current = self._items.get(self.keys[at]) if 0 <= at < len(self.keys) else None
        self.show_item(self.current)
        self._soon.start()

    def _fetch(self) -> None:
        top, at = max(self.list.rowAt(0), 0), max(self.list.at, 0)
        in_sight = self.list.viewport().height() // self.list.verticalHeader().defaultSectionSize()
        near = [*self.keys[at : at + 1], *self.keys[max(top - AHEAD, 0) : top + in_sight + AHEAD]]
        if wanted := [key for key in dict.fromkeys(near) if key not in self._fresh]:
            read: Callable[[Library], list[Item]] = partial(self.read_items, keys=wanted)
            self.context.library.read(read, partial(self._keep, wanted, self._revision), slot=(self, "items"))

    def _keep(self, keys: list[Key], revision: int, items: list[Item]) -> None:
        if len(self._items) > REMEMBERED:
            self._items.clear()
            self._fresh.clear()
        self._items.update(zip(keys, items, strict=True))
        if revision == self._revision:
            self._fresh.update(keys)
        self.list.refresh()
        if self.list.at >= 0 and self.keys[self.list.at] in keys:
            self._follow()
