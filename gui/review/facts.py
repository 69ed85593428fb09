"""What each file is, with the differences between the two marked."""

from collections.abc import Sequence

from PySide6.QtCore import QRectF, QSize, Qt
from PySide6.QtGui import QAction, QPainter, QPaintEvent
from PySide6.QtWidgets import QMenu, QSizePolicy, QToolButton, QWidget

from twinsight.core.grouping.holdings import Holdings
from twinsight.core.grouping.ranking import Best
from twinsight.core.model.alignment import Sound
from twinsight.core.model.files import Kind
from twinsight.core.model.metadata import NUMBERS, Field
from twinsight.core.model.pairs import Pair
from twinsight.core.model.timing import clock
from twinsight.gui import wording
from twinsight.gui.theme import GAP, TEXT_PIXELS, colors, font
from twinsight.gui.widgets.controls import ElidedLabel, column, icon_button, label, plain_tip, row

CHIP_HEIGHT = 20
_LEADING_FACTS = 3
_SHOWN_AS_FACTS = {
    "video tracks",
    Field.TAKEN,
    Field.SAVED,
    Field.MAKE,
    Field.MODEL,
    Field.LENS,
    *(NUMBERS - {Field.RATING}),
}


def facts_of(pair: Pair, side: int) -> dict[str, str]:
    content = pair.sides[side]
    facts = content.facts
    sound = pair.alignment.sound if pair.alignment else Sound.NONE
    silent = not facts.has_sound or sound is (Sound.ONLY_B, Sound.ONLY_A)[side]
    heard = "no sound" if silent else "other sound" if sound is Sound.DIFFERENT and side else "sound"
    found = {
        "damaged": facts.damaged and "damaged",
        "pixels": f"{facts.width} × {facts.height}",
        "length": facts.duration and clock(facts.duration),
        "pages": facts.pages > 1 and f"{facts.pages} pages",
        "size": wording.size(content.size),
        "sound": facts.kind is Kind.VIDEO and heard,
        "rate": facts.frame_rate and f"{facts.frame_rate:.4g} fps",
        "format": facts.format.upper(),
        "camera": facts.camera,
        "taken": facts.taken and facts.taken[:10],
    }
    return {name: text for name, text in found.items() if text and isinstance(text, str)}


class FileFacts(QWidget):
    def __init__(self, side: int, actions: list[QAction]) -> None:
        super().__init__()
        self._side = side
        self.name = ElidedLabel(role="strong")
        self.folder = ElidedLabel(role="small", cut=Qt.TextElideMode.ElideLeft)
        self.better = ElidedLabel(role="good", cut=Qt.TextElideMode.ElideRight)
        self.chips = _Chips()
        menu = QMenu(self)
        menu.addActions(actions)
        more = icon_button("more", f"More for file {'AB'[side]}")
        more.setMenu(menu)
        more.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
        top = row(letter := label("AB"[side], "letter"), self.name, self.better, more)
        self.better.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)
        top.setStretchFactor(self.better, 1)
        top.setAlignment(letter, Qt.AlignmentFlag.AlignVCenter)
        self.setLayout(column(top, self.chips, self.folder, gap=2))
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Fixed)

    def show_pair(self, pair: Pair, best: Best | None, holdings: Sequence[Holdings]) -> None:
        side = self._side
        self.name.setText(wording.shown(pair.paths[side].name))
        self.folder.setText(wording.shown(pair.paths[side].parent))
        best = best if best and best.content.id == pair.sides[side].id else None
        self.better.setText(f"★ Better: {best.reason}" if best else "")
        own, other = facts_of(pair, side), facts_of(pair, 1 - side)
        facts = [(text, text != other.get(name)) for name, text in own.items()]
        differing = [name for name, text in holdings[side].items() if text != holdings[1 - side].get(name)]
        # There is room for few, so what only this file holds comes before its format and camera.
        extras = [(name, True) for name in differing if name not in _SHOWN_AS_FACTS]
        self.chips.show_facts([*facts[:_LEADING_FACTS], *extras, *facts[_LEADING_FACTS:]])


class _Chips(QWidget):
    """A fact that differs is bold, on a plate."""

    def __init__(self) -> None:
        super().__init__()
        self.facts: list[tuple[str, bool]] = []
        self.setFixedHeight(CHIP_HEIGHT)

    def sizeHint(self) -> QSize:
        return QSize(100, CHIP_HEIGHT)

    def show_facts(self, facts: list[tuple[str, bool]]) -> None:
        self.facts = facts
        words = ", ".join(f"{text} (differs)" if differs else text for text, differs in facts)
        self.setAccessibleName(words)
        self.setToolTip(plain_tip(words))
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        theme, left = colors(), 0.0
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            for text, differs in self.facts:
                painter.setFont(font(TEXT_PIXELS - 1, bold=differs))
                chip = QRectF(left, 0, painter.fontMetrics().horizontalAdvance(text) + 12, CHIP_HEIGHT)
                if chip.right() > self.width():
                    continue
                painter.setPen(Qt.PenStyle.NoPen if differs else theme.line)
                painter.setBrush(theme.accent_soft if differs else Qt.BrushStyle.NoBrush)
                painter.drawRoundedRect(chip.adjusted(0.5, 0.5, -0.5, -0.5), 4, 4)
                painter.setPen(theme.text if differs else theme.muted)
                painter.drawText(chip, Qt.AlignmentFlag.AlignCenter, text)
                left = chip.right() + GAP // 2
