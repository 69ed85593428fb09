"""A file, group or clean-up as a picture with a few lines of text, in a list's row or a grid's tile."""

from dataclasses import dataclass
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from twinsight.core.model.alignment import Outlines
from twinsight.core.model.files import Content
from twinsight.core.model.timing import clock
from twinsight.gui import wording
from twinsight.gui.icons import paint_icon
from twinsight.gui.pictures import Pictures
from twinsight.gui.theme import GAP, RADIUS, SMALL_PIXELS, TEXT_PIXELS, colors, font
from twinsight.gui.widgets.thumbnail import paint_thumbnail

LINE = 19
SIGN = 14
_SMALL = SMALL_PIXELS + 1


@dataclass(frozen=True, slots=True)
class Status:
    """`tone` names one of the theme's colours, and `icon` says the same without colour."""

    text: str
    icon: str | None = None
    tone: str = "muted"


@dataclass(frozen=True, slots=True)
class Card:
    title: str
    lines: tuple[str, ...]
    status: Status
    content: Content | None = None
    path: Path | None = None
    faded: bool = False
    outlines: Outlines | None = None

    @property
    def spoken(self) -> str:
        return ". ".join((self.title, *self.lines, self.status.text))


def of_file(
    content: Content, path: Path, status: Status, faded: bool = False, lies_at: Path | None = None
) -> Card:
    facts = content.facts
    length = [clock(facts.duration)] if facts.duration else []
    about = " · ".join([f"{facts.width}×{facts.height}", *length, wording.size(content.size)])
    lines = wording.shown(path.parent), about
    return Card(wording.shown(path.name), lines, status, content, lies_at or path, faded)


def text_height(lines: int) -> int:
    return (lines + 2) * LINE


def paint_row(painter: QPainter, rect: QRect, card: Card, pictures: Pictures) -> None:
    picture = QRect(rect.left(), rect.top(), rect.height() * 3 // 2 if card.content else 0, rect.height())
    _paint_picture(painter, picture, card, pictures)
    words = rect.adjusted(
        picture.width() + GAP + GAP // 2, (rect.height() - text_height(len(card.lines))) // 2, 0, 0
    )
    _paint_words(painter, words, card)


def paint_tile(painter: QPainter, rect: QRect, card: Card, pictures: Pictures, current: bool) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colors().accent, 2) if current else QPen(colors().line, 1))
    painter.setBrush(colors().panel)
    painter.drawRoundedRect(QRectF(rect).adjusted(0.5, 0.5, -0.5, -0.5), RADIUS + 2, RADIUS + 2)
    inside = rect.adjusted(GAP, GAP, -GAP, -GAP)
    picture = inside.adjusted(0, 0, 0, -text_height(len(card.lines)) - GAP)
    _paint_picture(painter, picture, card, pictures)
    _paint_words(painter, inside.adjusted(2, picture.height() + GAP, -2, 0), card)


def _paint_picture(painter: QPainter, rect: QRect, card: Card, pictures: Pictures) -> None:
    if card.content:
        painter.setOpacity(0.4 if card.faded else 1)
        paint_thumbnail(painter, rect, pictures, card.content, card.path, outlines=card.outlines)
        painter.setOpacity(1)


def _paint_words(painter: QPainter, rect: QRect, card: Card) -> None:
    line = QRect(rect.left(), rect.top(), rect.width(), LINE)

    def write(text: str, tone: str, cut: Qt.TextElideMode, pixels: int = _SMALL) -> None:
        painter.setFont(font(pixels, bold=pixels == TEXT_PIXELS))
        painter.setPen(getattr(colors(), tone))
        shown = painter.fontMetrics().elidedText(text.replace("\n", " "), cut, line.width())
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)
        line.translate(0, LINE)

    write(card.title, "text", Qt.TextElideMode.ElideMiddle, TEXT_PIXELS)
    for text in card.lines:
        write(text, "muted", Qt.TextElideMode.ElideLeft)
    if card.status.icon:
        sign = QRect(line.left(), line.top() + (LINE - SIGN) // 2, SIGN, SIGN)
        paint_icon(painter, card.status.icon, sign, getattr(colors(), card.status.tone))
        line.setLeft(line.left() + SIGN + GAP // 2 + 1)
    write(card.status.text, card.status.tone, Qt.TextElideMode.ElideRight)
