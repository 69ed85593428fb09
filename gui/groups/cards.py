"""A file, group or clean-up as a picture with a few lines of text, in a list's row or a grid's tile."""

from dataclasses import dataclass, replace
from pathlib import Path

from PySide6.QtCore import QRect, QRectF, Qt
from PySide6.QtGui import QPainter, QPen

from twinsight.core.media.formats import is_media_name
from twinsight.core.model.alignment import Outlines
from twinsight.core.model.files import Content
from twinsight.gui.icons import paint_icon
from twinsight.gui.pictures import Pictures
from twinsight.gui.theme import GAP, RADIUS, SMALL_PIXELS, TEXT_PIXELS, colors, font
from twinsight.gui.widgets.thumbnail import CORNER, paint_thumbnail

LINE = 19
SIGN = 14
_SMALL = SMALL_PIXELS + 1
_BAR = 72


@dataclass(frozen=True, slots=True)
class Status:
    """`tone` names one of the theme's colours, and `icon` says the same without colour."""

    text: str
    icon: str | None = None
    tone: str = "muted"


@dataclass(frozen=True, slots=True)
class Card:
    """`lines` begin with a folder, if it is a file's. `share` is drawn as a bar.

    A `framed` card keeps the room for a picture that it lacks.
    """

    title: str
    lines: tuple[str, ...]
    status: Status
    content: Content | None = None
    path: Path | None = None
    faded: bool = False
    outlines: Outlines | None = None
    badge: str = ""
    share: float | None = None
    framed: bool = False

    @property
    def spoken(self) -> str:
        return ". ".join(filter(None, (self.title, self.badge, *self.lines, self.status.text)))


def text_height(lines: int) -> int:
    return (lines + 2) * LINE


def paint_row(painter: QPainter, rect: QRect, card: Card, pictures: Pictures) -> None:
    """A row has room for two lines, so further ones join the second."""
    if len(card.lines) > 2:
        card = replace(card, lines=(card.lines[0], " · ".join(filter(None, reversed(card.lines[1:])))))
    pictured = card.content or card.framed
    picture = QRect(rect.left(), rect.top(), rect.height() * 3 // 2 if pictured else 0, rect.height())
    _paint_picture(painter, picture, card, pictures)
    left, top = (
        picture.width() + (GAP + GAP // 2) * bool(pictured),
        (rect.height() - text_height(len(card.lines))) // 2,
    )
    _paint_words(painter, rect.adjusted(left, top, 0, 0), card)


def paint_tile(painter: QPainter, rect: QRect, card: Card, pictures: Pictures, selected: bool) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(QPen(colors().accent, 2) if selected else QPen(colors().line, 1))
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
    elif card.framed:
        painter.setRenderHint(QPainter.RenderHint.Antialiasing)
        painter.setPen(Qt.PenStyle.NoPen)
        painter.setBrush(colors().stage)
        painter.drawRoundedRect(rect, CORNER, CORNER)
        if not is_media_name(card.title):
            painter.setFont(font(bold=True))
            painter.setPen(colors().faint)
            painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, Path(card.title).suffix[1:].upper())


def _paint_words(painter: QPainter, rect: QRect, card: Card) -> None:
    line = QRect(rect.left(), rect.top(), rect.width(), LINE)

    def write(text: str, tone: str, cut: Qt.TextElideMode, pixels: int = _SMALL) -> None:
        painter.setFont(font(pixels, bold=pixels == TEXT_PIXELS))
        painter.setPen(getattr(colors(), tone))
        shown = painter.fontMetrics().elidedText(text.replace("\n", " "), cut, line.width())
        painter.drawText(line, Qt.AlignmentFlag.AlignVCenter, shown)
        line.translate(0, LINE)

    if card.badge:
        line.setRight(_paint_badge(painter, line, card.badge) - GAP // 2)
    write(card.title, "text", Qt.TextElideMode.ElideMiddle, TEXT_PIXELS)
    line.setRight(rect.right())
    for number, text in enumerate(filter(None, card.lines)):
        if card.share is not None:
            _paint_share(painter, line, card.share)
        write(text, "muted", Qt.TextElideMode.ElideRight if number else Qt.TextElideMode.ElideLeft)
    line.moveTop(rect.top() + (len(card.lines) + 1) * LINE)
    if card.status.icon:
        sign = QRect(line.left(), line.top() + (LINE - SIGN) // 2, SIGN, SIGN)
        paint_icon(painter, card.status.icon, sign, getattr(colors(), card.status.tone))
        line.setLeft(line.left() + SIGN + GAP // 2 + 1)
    write(card.status.text, card.status.tone, Qt.TextElideMode.ElideRight)


def _paint_badge(painter: QPainter, line: QRect, text: str) -> int:
    """At the right end of a line. Returns its left edge."""
    painter.setFont(font(SMALL_PIXELS))
    plate = QRect(0, line.top() + 1, painter.fontMetrics().horizontalAdvance(text) + 12, LINE - 2)
    plate.moveRight(line.right())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(colors().line)
    painter.setBrush(colors().window)
    painter.drawRoundedRect(QRectF(plate).adjusted(0.5, 0.5, -0.5, -0.5), CORNER, CORNER)
    painter.setPen(colors().muted)
    painter.drawText(plate, Qt.AlignmentFlag.AlignCenter, text)
    return plate.left()


def _paint_share(painter: QPainter, line: QRect, share: float) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    for width, color in (_BAR, colors().line), (_BAR * share, colors().accent):
        painter.setBrush(color)
        painter.drawRoundedRect(QRectF(line.right() - _BAR, line.center().y() - 1, width, 4), 2, 2)
