"""Seen this before? The answers for files dropped on the window."""

from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QSize
from PySide6.QtWidgets import QDialog, QFrame, QScrollArea, QWidget
from shiboken6 import isValid

from twinsight.core.indexing.messages import Checked
from twinsight.core.library import contents, files
from twinsight.core.library.database import Library
from twinsight.core.model.answers import Answer
from twinsight.core.model.files import Content
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.library.indexing import Indexing
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.widgets.choosing import choose_files
from twinsight.gui.widgets.controls import STRETCH, ElidedLabel, button, column, label, row
from twinsight.gui.widgets.empty import Emblem
from twinsight.gui.widgets.thumbnail import Thumbnail

PICTURE = QSize(160, 108)
# Each gets a card, and is read before the next. More belong in a folder.
MOST_FILES = 100
_OVERLAPS_NAMED = 2


class Checks(QObject):
    """Opens a sheet for dropped or chosen files. Another drop replaces it."""

    def __init__(self, context: Context, indexing: Indexing) -> None:
        super().__init__(context)
        self._context, self._indexing = context, indexing
        self.sheet: CheckSheet | None = None
        context.files_dropped.connect(self.check)
        context.actions.bind(Command.CHECK_FILES, self._choose)

    def check(self, paths: list[Path]) -> None:
        if len(paths) > MOST_FILES:
            self._context.warn(f"Check up to {MOST_FILES} files at once, or add their folder.")
            return
        if self.sheet:
            self.sheet.close()
            self.sheet.deleteLater()
        self.sheet = CheckSheet(self._context, self._indexing, paths)
        self.sheet.show()

    def _choose(self) -> None:
        choose_files(self._context.window, "Files to look for in the library", self.check)


class CheckSheet(QDialog):
    def __init__(self, context: Context, indexing: Indexing, paths: list[Path]) -> None:
        super().__init__(context.window)
        self._context, self._indexing = context, indexing
        self.setWindowTitle("Seen this before?")
        self.cards = {path: AnswerCard(context, path) for path in paths}
        inside = QWidget()
        inside.setLayout(column(*self.cards.values(), STRETCH))
        scroll = QScrollArea(widgetResizable=True)
        scroll.setWidget(inside)
        self.add = button("Add to the library", self._add, "plus")
        self.add.setAutoDefault(False)
        close = button("Close", self.reject, primary=True)
        foot = row(label("Nothing has been stored.", "muted"), STRETCH, self.add, close)
        self.setLayout(column(scroll, foot, gap=MARGIN, margin=MARGIN))
        close.setFocus()
        self.resize(860, min(len(paths), 4) * (PICTURE.height() + 4 * GAP + 4) + 5 * MARGIN)
        indexing.checked.connect(self._hear)
        for path in self.cards:
            indexing.check(path)

    def _hear(self, checked: Checked) -> None:
        if card := self.cards.get(checked.path):
            card.show_answer(checked.answer)

    def _add(self) -> None:
        self._indexing.add([path for path, card in self.cards.items() if not card.unreadable])
        self.accept()


class AnswerCard(QFrame):
    def __init__(self, context: Context, path: Path) -> None:
        super().__init__()
        self.unreadable = False
        self._context = context
        self.setProperty("role", "card")
        self._own, self._other = Thumbnail(context.pictures, PICTURE), Thumbnail(context.pictures, PICTURE)
        self._emblem = Emblem("clock", 20)
        self.verdict, self.detail = label("Looking…", "heading"), ElidedLabel(role="muted")
        self.overlaps = ElidedLabel(role="muted")
        name = ElidedLabel(wording.shown(path.name))
        words = column(
            STRETCH,
            name,
            row(self._emblem, self.verdict, STRETCH),
            self.detail,
            self.overlaps,
            STRETCH,
            gap=GAP // 2,
        )
        line = row(self._own, words, self._other, gap=MARGIN, margin=GAP + GAP // 2)
        line.setStretch(1, 1)
        self.setLayout(line)
        self.overlaps.hide()

    def show_answer(self, answer: Answer | str) -> None:
        if isinstance(answer, str):
            self.unreadable = True
            self._say("warning", "bad", "Cannot be read", answer)
            return
        self._own.show_content(answer.content, answer.path)
        if answer.duplicate_of:
            distance = "" if answer.distance is None else f", distance {answer.distance:.1f}"
            self._say(
                "groups",
                "accent",
                f"Seen before{distance}",
                f"A copy of {wording.shown(answer.duplicate_of)}",
            )
        elif answer.out_of_reach:
            unseen = wording.shown(answer.out_of_reach[0].name)
            self._say(
                "question", "doubt", "Cannot tell", f"It resembles {unseen}, which is offline or has changed."
            )
        elif answer.content.paths:
            self._say(
                "library", "good", "In the library", "It is an original: no earlier file holds all of it."
            )
        else:
            self._say("check", "good", "New", "No file in the library holds all of it.")
        if answer.overlaps:
            self.overlaps.show()
            names = [wording.shown(overlap.path.name) for overlap in answer.overlaps]
            more = f" and {len(names) - _OVERLAPS_NAMED:,} more" if len(names) > _OVERLAPS_NAMED else ""
            self.overlaps.setText(f"Shares a part with {', '.join(names[:_OVERLAPS_NAMED])}{more}")
        if other := answer.duplicate_of or next((overlap.path for overlap in answer.overlaps), None):
            self._context.library.read(partial(_content_at, other), partial(self._show_other, other))

    def _say(self, icon_name: str, color: str, verdict: str, detail: str) -> None:
        self._emblem.set(icon_name, color)
        self.verdict.setText(verdict)
        self.detail.setText(detail)

    def _show_other(self, path: Path, content: Content | None) -> None:
        if content and isValid(self):
            self._other.show_content(content, path)


def _content_at(path: Path, library: Library) -> Content | None:
    file = files.at(library, path)
    return contents.load(library, [file.content_id])[file.content_id] if file else None
