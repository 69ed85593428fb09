"""The page that says what the scans found, and what to do next."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QFrame,
    QGridLayout,
    QSizePolicy,
    QStackedLayout,
    QToolButton,
    QWidget,
)

from twinsight.core.grouping import keeping
from twinsight.core.grouping.trees import Trees
from twinsight.core.library import folders, pairs
from twinsight.core.library.database import Library
from twinsight.core.model.pairs import Pair, PairKey, Relation
from twinsight.core.model.text import listed
from twinsight.core.review import summary
from twinsight.core.review.queue import Selection
from twinsight.core.review.standing import MANY
from twinsight.core.review.summary import Found
from twinsight.gui import wording
from twinsight.gui.commands import Command
from twinsight.gui.context import Context
from twinsight.gui.groups.details import File
from twinsight.gui.groups.page import Lazy
from twinsight.gui.groups.viewer import Viewer
from twinsight.gui.theme import GAP, MARGIN
from twinsight.gui.widgets.controls import (
    STRETCH,
    ElidedLabel,
    button,
    column,
    frame,
    label,
    row,
    set_primary,
)
from twinsight.gui.widgets.empty import Emblem, EmptyState
from twinsight.gui.widgets.thumbnail import paint_thumbnail

SAMPLES = 5
_NAMED = 4
_MEANINGS = {
    Relation.IDENTICAL: "The same bytes",
    Relation.SAME: "Only resized or converted",
    Relation.EDITED: "Cropped, marked, filtered or cut",
    Relation.VARIANT: "Alike, but not copies",
}


@dataclass(frozen=True, slots=True)
class _Survey:
    """`samples` are by relation, and `trees` are the names of those that have files.

    `to_judge` are the waiting copies that cannot be confirmed in bulk.
    """

    files: int
    size: int
    found: list[Found]
    samples: list[list[Pair]]
    confirmable: int
    to_judge: list[PairKey]
    spares: int
    gain: int
    trees: list[str]
    preferred: list[str]


def _sample(keys: list[PairKey]) -> list[PairKey]:
    """From all along the list, and no file twice, so that one burst does not fill the column."""
    chosen: list[PairKey] = []
    for key in keys[:: max(len(keys) // SAMPLES, 1)]:
        if not any({*key} & {*other} for other in chosen):
            chosen.append(key)
    return chosen[:SAMPLES]


def _survey(library: Library) -> _Survey:
    found, trees, groups = summary.found(library), Trees(library), keeping.overview(library)
    samples = [pairs.load(library, _sample(each.waiting or each.pairs)) for each in found]
    settled = [group for group in groups if not group.disputed]
    safe = set(summary.confirmable(library))
    return _Survey(
        *folders.total(library),
        found,
        samples,
        len(safe),
        [key for each in found[:-1] for key in each.waiting if key not in safe],
        sum(group.spares for group in settled),
        sum(group.gain for group in settled),
        [trees.name(tree) for tree in trees.tops if folders.count(library, tree).files],
        [trees.name(tree) for tree in trees.preferred],
    )


class _Samples(QWidget):
    """As many pairs as fit, one above the other. A click opens one."""

    def __init__(self, context: Context, relation: Relation) -> None:
        super().__init__()
        self._context = context
        self.pairs: list[Pair] = []
        self.setAccessibleName(f"Samples of {relation} pairs")
        self.setMinimumHeight(60)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)
        context.pictures.loaded.connect(self.update)

    def show_pairs(self, shown: list[Pair]) -> None:
        self.pairs = shown
        self.setCursor(Qt.CursorShape.PointingHandCursor if shown else Qt.CursorShape.ArrowCursor)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        cell = self._cell()
        with QPainter(self) as painter:
            for n, pair in enumerate(self.pairs[: (self.height() + GAP) // cell.height()]):
                for side, content in enumerate(pair.sides):
                    rect = QRect(
                        side * cell.width(), n * cell.height(), cell.width() - 2, cell.height() - GAP
                    )
                    paint_thumbnail(painter, rect, self._context.pictures, content, pair.paths[side])

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        at = int(event.position().y()) // self._cell().height()
        for pair in self.pairs[at : at + 1] if self.rect().contains(event.position().toPoint()) else ():
            Viewer(self._context, self, *map(File, pair.key, pair.paths)).open()

    def _cell(self) -> QSize:
        width, height = (self.width() + 2) // 2, self.height() + GAP
        return QSize(width, height // min(max(round(height / (width * 0.66 + GAP)), 1), SAMPLES))


class _Kind(QFrame):
    """The files of one relation."""

    def __init__(self, context: Context, relation: Relation) -> None:
        super().__init__()
        self.setProperty("role", "card")
        self._context, self._relation, self._keys = context, relation, list[PairKey]()
        self.count, self.space, self.samples = (
            label(role="title"),
            label(role="muted"),
            _Samples(context, relation),
        )
        self.look = QToolButton()
        self.look.setProperty("role", "link")
        self.look.setAccessibleName(f"Look at the {relation} pairs")
        self.look.clicked.connect(self._review)
        figures = row(self.count, label(relation, "heading"), STRETCH, self.space)
        words = column(figures, ElidedLabel(_MEANINGS[relation], "muted", Qt.TextElideMode.ElideRight), gap=0)
        self.setLayout(layout := column(words, self.samples, row(STRETCH, self.look, STRETCH), margin=12))
        layout.setContentsMargins(12, GAP, 12, GAP)
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Expanding)

    def show_found(self, found: Found, samples: list[Pair]) -> None:
        self._keys = found.pairs
        self.count.setText(f"{found.files:,}")
        self.space.setText(wording.size(found.size) if found.files else "")
        self.samples.show_pairs(samples)
        self.look.setText(
            f"Look at {wording.count(len(found.pairs), 'pair')}" if found.pairs else "None found"
        )
        self.look.setEnabled(bool(found.pairs))

    def _review(self) -> None:
        self._context.review(Selection(f"{self._relation.capitalize()} pairs", keys=tuple(self._keys)))


class _Step:
    def __init__(
        self, grid: QGridLayout, icon: str, title: str, action: str, run: Callable[[], object]
    ) -> None:
        self._icon, self._emblem, self.button = icon, Emblem(icon, 18), button(action, run)
        self.pending = False
        self.text = ElidedLabel(role="muted", cut=Qt.TextElideMode.ElideRight)
        at = grid.rowCount() if grid.count() else 0
        for place, part in enumerate((self._emblem, label(title, "strong"), self.text, self.button)):
            grid.addWidget(part, at, place)

    def say(self, text: str, done: bool, possible: bool) -> None:
        self.text.setText(wording.shown(text))
        self._emblem.set(*(("check", "good") if done else (self._icon, "muted")))
        self.button.setEnabled(possible)
        self.pending = possible and not done


class SummaryPage(Lazy):
    folders_wanted = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.survey: _Survey | None = None
        self._scanning = False
        self.title, self.subtitle = label(role="title"), ElidedLabel(role="muted")
        self.kinds = {relation: _Kind(context, relation) for relation in summary.RELATIONS}
        grid, actions = QGridLayout(), context.actions
        self.confirm = _Step(
            grid, "done", "Confirm what is safe", "Confirm all", actions[Command.CONFIRM_SAFE].trigger
        )
        self.review = _Step(grid, "review", "Judge the edits", "Review", self._review)
        self.prefer = _Step(grid, "star", "Rank your folders", "Rank…", actions[Command.FOLDER_RULES].trigger)
        self.clean = _Step(grid, "trash", "Clean up", "Preview…", actions[Command.CLEAN_ALL].trigger)
        self.merge = _Step(grid, "merge", "Merge folders", "Folders", self.folders_wanted.emit)
        self._steps = self.confirm, self.review, self.prefer, self.clean, self.merge
        grid.setColumnStretch(2, 1)
        grid.setColumnMinimumWidth(3, 128)
        grid.setHorizontalSpacing(12)
        grid.setVerticalSpacing(GAP - 2)
        grid.setContentsMargins(MARGIN, 10, 12, 10)
        parts = (
            column(self.title, self.subtitle, gap=2),
            row(*self.kinds.values(), gap=12),
            frame("card", grid),
        )
        (full := QWidget()).setLayout(layout := column(*parts, gap=12, margin=MARGIN))
        layout.setStretch(1, 1)
        self.empty = EmptyState("groups", "Adding it up…")
        self._stack = QStackedLayout(self)
        self._stack.addWidget(self.empty)
        self._stack.addWidget(full)
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        for changed in (
            context.library.labels_changed,
            context.library.files_changed,
            context.library.pairs_changed,
        ):
            changed.connect(self.reload)
        context.scanning_changed.connect(self._follow_scan)

    def read(self) -> None:
        self.context.library.read(_survey, self._show, slot=self)

    def confirm_safe(self) -> None:
        def confirmed(keys: list[PairKey]) -> None:
            self.context.library.labels_changed.emit(keys if len(keys) <= MANY else [])
            said = (
                f"Confirmed {wording.count(len(keys), 'identical or same pair')}. Undo takes them all back."
            )
            self.context.notify(said if keys else "No identical or same pair is waiting.")

        self.confirm.button.setEnabled(False)
        self.context.library.write(partial(summary.confirm, relation=Relation.SAME), confirmed)

    def _review(self) -> None:
        if self.survey:
            self.context.review(Selection("Pairs to judge", keys=tuple(self.survey.to_judge)))

    def _follow_scan(self, scanning: bool) -> None:
        self._scanning = scanning
        if self.survey:
            self._show(self.survey)

    def _show(self, survey: _Survey) -> None:
        self.survey = survey
        self.empty.say(
            "groups", "Nothing to sum up yet", "Add a folder, and this page says what it holds twice."
        )
        self._stack.setCurrentIndex(bool(survey.files))
        *copies, _ = survey.found
        files, size = sum(each.files for each in copies), sum(each.size for each in copies)
        self.title.setText(
            f"{wording.count(files, 'copy', 'copies')} among {wording.count(survey.files, 'file')}"
            if files
            else f"No copies among {wording.count(survey.files, 'file')}"
        )
        taking = "It takes" if files == 1 else "They take"
        space = (
            f"{taking} {wording.size(size)} of {wording.size(survey.size)}."
            if files
            else f"{wording.size(survey.size)} in all."
        )
        self.subtitle.setText(space + " A scan is running, and may find more." * self._scanning)
        for found, samples in zip(survey.found, survey.samples, strict=True):
            self.kinds[found.relation].show_found(found, samples)
        self._show_steps(survey, len(survey.to_judge))
        self.summary_changed.emit()

    def _show_steps(self, survey: _Survey, edits: int) -> None:
        safe, several = survey.confirmable, len(survey.trees) > 1
        self.confirm.say(
            f"{wording.count(safe, 'identical or same pair')}, with no need to look. Undo takes it back."
            if safe
            else "No identical or same pair is waiting.",
            not safe,
            bool(safe),
        )
        waiting = f"{wording.count(edits, 'pair waits', 'pairs wait')} for your verdict."
        self.review.say(waiting if edits else "No edited pair is waiting.", not edits, bool(edits))
        order = f"Of equally good copies, keep the one in {', then '.join(survey.preferred)}."
        ranked = bool(survey.preferred) or not several
        self.prefer.say(
            order if survey.preferred else "Choose where equally good copies are kept.", ranked, True
        )
        spares = f"{wording.count(survey.spares, 'spare copy', 'spare copies')}, {wording.size(survey.gain)}."
        self.clean.say(
            f"{spares} You see the plan first, and History brings it all back."
            if survey.spares
            else "No spare copies.",
            not (survey.spares or safe or edits),
            bool(survey.spares),
        )
        names = survey.trees[:_NAMED] + ["more"] * (len(survey.trees) > _NAMED)
        trees = f"Your files lie in {len(survey.trees):,} trees: {listed(names)}." if several else ""
        self.merge.say(trees or "Your files lie in one tree.", not several, True)
        first = next((step for step in self._steps if step.pending), None)
        for step in self._steps:
            set_primary(step.button, step is first)
