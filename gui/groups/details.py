"""Cards for files. What they say is read when they first come into sight."""

from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import partial
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, QTimer, Signal

from twinsight.core.grouping import examining, holdings, spares
from twinsight.core.grouping.trees import Trees
from twinsight.core.library import contents, findings, pairs
from twinsight.core.library.database import Library
from twinsight.core.library.findings import Question, Step
from twinsight.core.media.companions import Companions
from twinsight.core.model.alignment import Outlines
from twinsight.core.model.files import Content
from twinsight.core.model.metadata import Field
from twinsight.core.model.pairs import PairKey, Relation
from twinsight.core.model.timing import clock
from twinsight.gui import wording
from twinsight.gui.context import Context
from twinsight.gui.examiner import Examiner
from twinsight.gui.groups.cards import Card, Status

REMEMBERED = 3000
# Inventories, which know a file's place, are taken once the view has rested this long.
_REST_MS = 200
_MOST_AT_ONCE = 80


class File(NamedTuple):
    """`beside` is the content that it is shown against, and `lies_at` where it is, if not at its path."""

    content_id: int
    path: Path
    beside: int | None = None
    lies_at: Path | None = None


@dataclass(frozen=True, slots=True)
class _Known:
    content: Content
    folder: str
    when_and_where: str
    relation: Relation | None
    outlines: Outlines | None
    examined: bool


def _read(library: Library, files: list[File], companions: Companions) -> dict[File, _Known]:
    ids = {file.content_id for file in files}
    loaded, inventories = contents.load(library, ids), findings.load(library, ids).inventories
    keys = {file: PairKey.of(file.content_id, file.beside or 0) for file in files}
    compared, trees = {pair.key: pair for pair in pairs.load(library, [*set(keys.values())])}, Trees(library)
    found = {}
    for file, key in keys.items():
        content, pair = loaded[file.content_id], compared.get(key)
        lines = holdings.of_file(file.lies_at or file.path, inventories.get(content.id), companions)
        place = ", ".join(lines[f] for f in (Field.CITY, Field.COUNTRY) if f in lines) or lines.get(
            Field.PLACE
        )
        found[file] = _Known(
            content,
            wording.shown(trees.name(file.path.parent)),
            " · ".join(filter(None, (_date(content.facts.taken or lines.get(Field.TAKEN)), place))),
            Relation.IDENTICAL if key.a == key.b else pair.relation if pair else None,
            spares.shown(content, pair),
            content.id in inventories,
        )
    return found


def _date(text: str | None) -> str:
    with suppress(ValueError):
        time = datetime.fromisoformat((text or "")[:19])
        return f"{time.day} {time:%b %Y, %H:%M:%S}"
    return ""


class Details(QObject):
    """Ask while painting, and paint again on `loaded`."""

    loaded = Signal()

    def __init__(self, context: Context) -> None:
        super().__init__(context)
        self.pictures = context.pictures
        self._context, self._companions, self._examiner = context, Companions(), Examiner()
        self._known: dict[File, _Known] = {}
        self._outdated: set[File] = set()
        self._wanted: dict[File, None] = {}
        self._unexamined: dict[File, None] = {}
        self._tried, self._asked = set[int](), set[int]()
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._fetch)
        self._rest = QTimer(self, singleShot=True, interval=_REST_MS)
        self._rest.timeout.connect(self._examine)
        context.closing.connect(self._examiner.close)
        context.pictures.loaded.connect(self.loaded)
        context.library.files_changed.connect(self._outdate)

    def card(self, file: File, status: Status, faded: bool = False, outlined: bool = False) -> Card:
        title = wording.shown(file.path.name)
        if not (known := self._known.get(file)) or file in self._outdated:
            self._wanted[file] = None
            self._soon.start()
        if not known:
            return Card(title, ("", "", ""), status, framed=True)
        content, facts = known.content, known.content.facts
        if not known.examined and content.id not in self._tried and file not in self._unexamined:
            self._unexamined[file] = None
            self._rest.start()
        length = [clock(facts.duration)] if facts.duration else []
        about = " · ".join([f"{facts.width}×{facts.height}", *length, wording.size(content.size)])
        lines = known.folder, about, known.when_and_where
        card = Card(
            title, lines, status, content, file.lies_at or file.path, faded, badge=known.relation or ""
        )
        return replace(card, outlines=known.outlines) if outlined else card

    def _outdate(self) -> None:
        """A clean-up or a restore changes sidecars. A card says what it did until it has been read again."""
        self._outdated, self._companions = set(self._known), Companions()
        self.loaded.emit()

    def _fetch(self) -> None:
        files, self._wanted = list(self._wanted), {}
        self._context.library.read(
            partial(_read, files=files, companions=self._companions), self._keep, slot=self
        )

    def _keep(self, found: dict[File, _Known]) -> None:
        for file in list(self._known)[: max(len(self._known) - REMEMBERED, 0)]:
            del self._known[file]
        self._known |= found
        self._outdated -= found.keys()
        self.loaded.emit()

    def _examine(self) -> None:
        """A request that a newer one cancels is made again when its cards are next painted."""
        files, self._unexamined = list(self._unexamined)[-_MOST_AT_ONCE:], {}
        ids = {file.content_id for file in files}
        self._tried |= ids
        questions = [Question(Step.INVENTORY, n, n) for n in ids]

        def read_again() -> None:
            self._asked = set()
            self._wanted |= dict.fromkeys(files)
            self._soon.start()

        self._tried -= self._asked - ids
        self._asked = ids
        self._examiner.ask(
            self._context.library,
            lambda library, workers, job: examining.answer(library, questions, workers, job),
            read_again,
        )
