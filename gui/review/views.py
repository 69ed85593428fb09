"""Painting two pictures in each of the four views."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum

from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPen, QPolygonF

from twinsight.core.model.alignment import Rect
from twinsight.gui.icons import paint_icon
from twinsight.gui.review.framing import MIDDLE, Placement, as_path
from twinsight.gui.theme import GAP, MARGIN, SMALL_PIXELS, colors, font
from twinsight.gui.widgets.outlines import paint_outline

# The difference is doubled this often. More would show compression noise as brightly as an edit.
DIFFERENCE_DOUBLINGS = 1
_SHADE, _WHITE = QColor(0, 0, 0, 165), QColor("white")
_Align = Qt.AlignmentFlag


class View(StrEnum):
    SIDE_BY_SIDE = "side by side"
    FLICKER = "flicker"
    WIPE = "wipe"
    DIFFERENCE = "difference"


@dataclass(slots=True)
class Layer:
    """One file on the stage. A `notice` says why its picture is absent, or is not to be compared."""

    name: str
    placement: Placement
    image: QImage | None = None
    notice: str = ""
    outlines: Sequence[Rect] = ()

    @property
    def tag(self) -> str:
        return f"{self.name} · aligned" if self.placement.altered else self.name


@dataclass(slots=True)
class Lens:
    """How the stage is looked at. Both sides share it, which links their zoom and pan."""

    view: View = View.SIDE_BY_SIDE
    zoom: float = 1.0
    centre: QPointF = field(default_factory=lambda: QPointF(MIDDLE))
    wipe: float = 0.5
    flickered: int = 0

    def panes(self, stage: QRectF) -> tuple[QRectF, QRectF]:
        if self.view is not View.SIDE_BY_SIDE:
            return stage, stage
        left = QRectF(stage.left(), stage.top(), (stage.width() - GAP) // 2, stage.height())
        return left, left.translated(left.width() + GAP, 0)


def paint(painter: QPainter, stage: QRectF, lens: Lens, layers: list[Layer]) -> None:
    a, b = layers
    if lens.view is View.SIDE_BY_SIDE:
        for layer, pane in zip(layers, lens.panes(stage), strict=True):
            _paint_layer(painter, pane, pane, lens, layer)
            paint_tag(painter, pane, layer.tag)
    elif lens.view is View.FLICKER:
        _paint_layer(painter, stage, stage, lens, layers[lens.flickered])
        paint_tag(painter, stage, layers[lens.flickered].tag, right=bool(lens.flickered))
    elif lens.view is View.WIPE:
        x = round(stage.width() * lens.wipe)
        _paint_layer(painter, stage, stage.adjusted(0, 0, x - stage.width(), 0), lens, a)
        _paint_layer(painter, stage, stage.adjusted(x, 0, 0, 0), lens, b)
        _paint_handle(painter, stage, stage.left() + x)
        paint_tag(painter, stage, a.tag)
        paint_tag(painter, stage, b.tag, right=True)
    elif a.image and b.image and not (a.notice or b.notice):
        _paint_difference(painter, stage, lens, (a, a.image), (b, b.image))
        paint_tag(painter, stage, "Difference: black is the same")
    else:
        lacking = a if a.notice or not a.image else b
        _paint_layer(painter, stage, stage, lens, lacking)
        paint_tag(painter, stage, lacking.tag)


def paint_tag(painter: QPainter, pane: QRectF, text: str, right: bool = False, low: bool = False) -> None:
    painter.setFont(font(SMALL_PIXELS, bold=True))
    tag = QRectF(0, 0, painter.fontMetrics().horizontalAdvance(text) + 14, 20)
    tag.moveLeft(pane.right() - GAP - tag.width() if right else pane.left() + GAP)
    tag.moveTop(pane.bottom() - GAP - tag.height() if low else pane.top() + GAP)
    _paint_plate(painter, tag)
    painter.drawText(tag, _Align.AlignCenter, text)


def _paint_plate(painter: QPainter, rect: QRectF) -> None:
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    painter.setBrush(_SHADE)
    painter.drawRoundedRect(rect, 4, 4)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing, False)
    painter.setPen(_WHITE)


def _paint_layer(painter: QPainter, pane: QRectF, part: QRectF, lens: Lens, layer: Layer) -> None:
    painter.save()
    painter.setClipRect(part)
    painter.fillRect(part, colors().stage)
    if layer.image:
        painter.setOpacity(0.35 if layer.notice else 1)
        layer.placement.paint(painter, layer.image, pane, lens.zoom, lens.centre)
        painter.setOpacity(1)
        if not layer.notice:
            layer.placement.dim_unshared(painter, pane, lens.zoom, lens.centre)
            _paint_outlines(painter, pane, lens, layer)
    painter.setFont(font())
    flags = _Align.AlignCenter | Qt.TextFlag.TextWordWrap
    if layer.notice:
        words = painter.boundingRect(part.adjusted(2 * MARGIN, 0, -2 * MARGIN, 0), flags, layer.notice)
        _paint_plate(painter, words.adjusted(-12, -GAP, 12, GAP))
        painter.drawText(words, flags, layer.notice)
    elif not layer.image:
        painter.setPen(colors().muted)
        painter.drawText(part, flags, "Loading…")
    painter.restore()


def _paint_outlines(painter: QPainter, pane: QRectF, lens: Lens, layer: Layer) -> None:
    screen = layer.placement.into(pane, lens.zoom, lens.centre)
    for rect in layer.outlines:
        paint_outline(painter, screen.mapRect(layer.placement.box(rect)))


def _paint_handle(painter: QPainter, stage: QRectF, x: float) -> None:
    for pen in QPen(_SHADE, 3), QPen(_WHITE, 1):
        painter.setPen(pen)
        painter.drawLine(QPointF(x, stage.top()), QPointF(x, stage.bottom()))
    grip = QRectF(x - 14, stage.center().y() - 14, 29, 29)
    _paint_plate(painter, grip)
    paint_icon(painter, "wipe", grip.adjusted(4, 4, -4, -4), _WHITE)


def _paint_difference(painter: QPainter, stage: QRectF, lens: Lens, *sides: tuple[Layer, QImage]) -> None:
    ratio = painter.device().devicePixelRatioF()
    canvas = QImage((stage.size() * ratio).toSize(), QImage.Format.Format_RGB32)
    canvas.setDevicePixelRatio(ratio)
    canvas.fill(Qt.GlobalColor.black)
    common = as_path(QPolygonF(stage))
    with QPainter(canvas) as blend:
        for layer, image in sides:
            layer.placement.paint(blend, image, stage, lens.zoom, lens.centre)
            blend.setCompositionMode(QPainter.CompositionMode.CompositionMode_Difference)
            screen = layer.placement.into(stage, lens.zoom, lens.centre)
            common = common.intersected(as_path(screen.map(layer.placement.shared)))
        blend.setCompositionMode(QPainter.CompositionMode.CompositionMode_Plus)
        for _ in range(DIFFERENCE_DOUBLINGS):
            blend.drawImage(0, 0, canvas.copy())
    painter.save()
    painter.fillRect(stage, colors().stage)
    for layer, image in sides:
        layer.placement.paint(painter, image, stage, lens.zoom, lens.centre)
        layer.placement.dim_unshared(painter, stage, lens.zoom, lens.centre)
    painter.setClipPath(common)
    painter.drawImage(0, 0, canvas)
    painter.restore()
    _paint_outlines(painter, stage, lens, sides[0][0])
