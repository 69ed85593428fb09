"""Thumbnails, painted by a delegate or standing as a widget."""

from pathlib import Path

from PySide6.QtCore import QRect, QRectF, QSize, QSizeF, Qt
from PySide6.QtGui import QImage, QPainter, QPainterPath, QPaintEvent, QPixmap, QPixmapCache, QTransform
from PySide6.QtWidgets import QWidget

from twinsight.core.media.requests import ImageRequest
from twinsight.core.model.alignment import Outlines
from twinsight.core.model.files import Content, Kind
from twinsight.gui.icons import paint_icon
from twinsight.gui.pictures import Pictures
from twinsight.gui.theme import colors
from twinsight.gui.widgets.outlines import paint_outline

CORNER = 4
# Averaging is cleaner than the painter below about half size, and slower.
AVERAGE_BELOW = 0.6
# A thumbnail that is enlarged more than this looks soft, and gives way to a picture with this long a side.
_MOST_ENLARGED, _LARGE_SIDE = 1.15, 1280


def fitted(size: QSize | QSizeF, into: QRect | QRectF) -> QRectF:
    """The largest rectangle of this shape in the middle of another."""
    into = QRectF(into)
    rect = QRectF(into.topLeft(), QSizeF(size).scaled(into.size(), Qt.AspectRatioMode.KeepAspectRatio))
    rect.moveCenter(into.center())
    return rect


def paint_thumbnail(
    painter: QPainter,
    rect: QRect,
    pictures: Pictures,
    content: Content,
    path: Path | None = None,
    at: float | None = None,
    outlines: Outlines | None = None,
) -> None:
    """Paint the whole picture inside `rect`, or a sign that it is loading or missing."""
    at = at if outlines is None or outlines.time is None else outlines.time
    image = None if content.facts.kind is Kind.LISTING else pictures.thumbnail(content, path, at)
    ratio = painter.device().devicePixelRatioF()
    if image and fitted(image.size(), rect).width() * ratio > image.width() * _MOST_ENLARGED:
        image = pictures.image(ImageRequest.of(content, path, at, _LARGE_SIDE)) or image
    outline = QPainterPath()
    outline.addRoundedRect(QRectF(rect), CORNER, CORNER)
    painter.save()
    painter.setRenderHints(QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform)
    painter.fillPath(outline, colors().stage)
    if image:
        painter.setClipPath(outline, Qt.ClipOperation.IntersectClip)
        paint_smoothly(painter, shown := fitted(image.size(), rect), image)
        to_screen = QTransform(shown.width(), 0, 0, shown.height(), shown.left(), shown.top())
        for box in outlines.boxes if outlines else ():
            paint_outline(painter, to_screen.mapRect(QRectF(box.left, box.top, box.width, box.height)), 0)
    else:
        sign = QRect(0, 0, 18, 18)
        sign.moveCenter(rect.center())
        missing = pictures.problem(ImageRequest.of(content, path, at))
        paint_icon(painter, "missing" if missing else content.facts.kind.value, sign, colors().faint)
    painter.restore()


def paint_smoothly(painter: QPainter, rect: QRectF, image: QImage) -> None:
    painter.drawImage(rect, shrunk(image, (rect.size() * painter.device().devicePixelRatioF()).toSize()))


def shrunk(image: QImage, size: QSize) -> QImage:
    """The image averaged down to a size on screen, where the painter's own scaling would skip pixels."""
    if size.isEmpty() or size.width() >= image.width() * AVERAGE_BELOW:
        return image
    name = f"{image.cacheKey()} {size.width()} {size.height()}"
    if not QPixmapCache.find(name, pixmap := QPixmap()):
        smooth = Qt.TransformationMode.SmoothTransformation
        pixmap = QPixmap.fromImage(image.scaled(size, Qt.AspectRatioMode.IgnoreAspectRatio, smooth))
        QPixmapCache.insert(name, pixmap)
    return pixmap.toImage()


class Thumbnail(QWidget):
    def __init__(self, pictures: Pictures, size: QSize | None = None) -> None:
        super().__init__()
        self._pictures = pictures
        self._shown: tuple[Content, Path | None, float | None] | None = None
        if size:
            self.setFixedSize(size)
        pictures.loaded.connect(self.update)

    def show_content(self, content: Content, path: Path | None = None, at: float | None = None) -> None:
        self._shown = content, path, at
        self.setAccessibleName((path or content.path).name)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._shown:
            with QPainter(self) as painter:
                paint_thumbnail(painter, self.rect(), self._pictures, *self._shown)
