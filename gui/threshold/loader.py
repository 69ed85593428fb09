"""Keeps the screen's study up to date, working only while it shows and only on what changed."""

from dataclasses import dataclass, replace
from functools import partial

from PySide6.QtCore import QObject, QTimer, Signal

from twinsight.core.library import settings
from twinsight.core.library.database import Library
from twinsight.core.library.distribution import Scale
from twinsight.core.model.pairs import PairKey
from twinsight.core.review import cards
from twinsight.core.review.cards import Card
from twinsight.core.tuning import study as studies
from twinsight.core.tuning.study import Study, Survey
from twinsight.gui.open_library import OpenLibrary

# While a scan adds pairs, the screen rests this long between counting them. Less slows the scan.
RECOUNT_MS = 700


@dataclass(frozen=True)
class Loaded:
    """`saved` is the threshold last chosen for the study's measure."""

    study: Study
    question: Card | None
    saved: float


@dataclass(frozen=True)
class _Request:
    scale: Scale
    survey: Survey | None
    wide: bool
    asked: PairKey | None


class StudyLoader(QObject):
    loaded = Signal(object)  # Loaded

    def __init__(self, parent: QObject, library: OpenLibrary) -> None:
        super().__init__(parent)
        self._library = library
        self._request: _Request | None = None
        self._awake = False
        self._recount = QTimer(self, singleShot=True, interval=RECOUNT_MS)
        self._recount.timeout.connect(self._forget_pairs)
        library.labels_changed.connect(self._load)
        library.pairs_changed.connect(self._pairs_changed)

    def choose(self, scale: Scale, wide: bool = False) -> None:
        """`wide` first searches as far as calibrating needs."""
        self._request = _Request(scale, None, wide, None)
        self._load()

    def ask(self, key: PairKey) -> None:
        """Make this pair the question, unless it has a label."""
        if self._request:
            self._request = replace(self._request, asked=key)
            self._load()

    def set_awake(self, awake: bool) -> None:
        self._awake = awake
        self._load()

    def _pairs_changed(self) -> None:
        if not self._awake:
            self._forget_pairs()
        elif not self._recount.isActive():
            self._recount.start()

    def _forget_pairs(self) -> None:
        if self._awake and self._request and not self._request.survey:
            self._recount.start()  # The last count is still under way, and would never be shown.
        elif self._request:
            self._request = replace(self._request, survey=None)
            self._load()

    def _load(self) -> None:
        if self._awake and self._request:
            # A request of its own, so that the answer to any earlier one is known to be stale.
            self._request = request = replace(self._request)
            self._library.read(
                partial(_work, request), partial(self._arrived, request), partial(self._failed, request), self
            )

    def _failed(self, request: _Request, message: str) -> None:
        self._library.error.emit(message)
        if request is self._request and request.wide:
            self.choose(request.scale)

    def _arrived(self, request: _Request, loaded: Loaded) -> None:
        if request is self._request:
            asked = loaded.question.pair.key if loaded.question else None
            self._request = _Request(request.scale, loaded.study.survey, False, asked)
            self.loaded.emit(loaded)
            if request.wide:
                self._library.pairs_changed.emit()


def _work(request: _Request, library: Library) -> Loaded:
    kind, measure = request.scale.kind, request.scale.measure
    survey = request.survey or (studies.wide_survey if request.wide else studies.survey)(
        library, kind, measure
    )
    study = studies.study(library, survey)
    # A question stays until it has a label, so that a key never lands on a pair that has just replaced it.
    loaded = cards.load(library, [key for key in (request.asked, study.question) if key])
    waiting = (card for card in loaded if card.pair.kind is kind and not card.pair.label)
    return Loaded(study, next(waiting, None), settings.threshold(library, kind, measure).value)
