"""Where each file's picture goes, so that the two lie over each other."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QColor, QImage, QPainter, QPainterPath, QPolygonF, QTransform

from twinsight.core.model.alignment import Rect
from twinsight.core.model.pairs import Pair
from twinsight.gui.widgets.thumbnail import shrunk

MIDDLE = QPointF(0.5, 0.5)
# From this enlargement on, pixels are drawn as squares rather than blended.
SQUARE_PIXELS = 2.5
# A slope below this share is not worth a word on the picture.
UNNOTICED = 0.02
# A print seen from the side reaches far. The scene ends this many times the size of A beyond A.
FURTHEST = 4
_WITH_SLIVER = Rect(-0.003, -0.003, 1.003, 1.003)
_DIM = QColor(0, 0, 0, 120)


@dataclass(frozen=True, slots=True)
class Placement:
    """`frame` takes shares of a file's frame into the scene, and `shared` is what both files show."""

    scene: QRectF
    frame: QTransform
    shared: QPolygonF

    @property
    def altered(self) -> bool:
        """Whether it visibly mirrors or turns the file's frame."""
        f = self.frame
        return min(f.m11(), f.m22()) <= 0 or abs(f.m12()) > f.m11() * UNNOTICED or not f.isAffine()

    def box(self, rect: Rect) -> QRectF:
        """Around a part of the file's frame, in the scene."""
        return _mapped(self.frame, rect).boundingRect()

    def fit(self, pane: QRectF) -> float:
        return min(pane.width() / self.scene.width(), pane.height() / self.scene.height())

    def into(self, pane: QRectF, zoom: float = 1.0, centre: QPointF = MIDDLE) -> QTransform:
        """From the scene to the screen. `centre` is the share of the scene that lies in the pane's middle."""
        scale = self.fit(pane) * zoom
        x = self.scene.left() + centre.x() * self.scene.width()
        y = self.scene.top() + centre.y() * self.scene.height()
        return QTransform(scale, 0, 0, scale, pane.center().x() - x * scale, pane.center().y() - y * scale)

    def longest(self, pane: QRectF) -> float:
        """The length on screen of the whole frame's longer side, with the scene fitted to a pane."""
        return max(_lengths(self.frame)) * self.fit(pane)

    def paint(
        self, painter: QPainter, image: QImage, pane: QRectF, zoom: float = 1.0, centre: QPointF = MIDDLE
    ) -> None:
        screen = self.into(pane, zoom, centre)
        across, down = (n * painter.device().devicePixelRatioF() for n in _lengths(self.frame * screen))
        image = shrunk(image, QSize(round(across), round(down)))
        painter.save()
        painter.setClipRect(pane, Qt.ClipOperation.IntersectClip)
        squares = zoom > 1 and across >= image.width() * SQUARE_PIXELS
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not squares)
        painter.setTransform(
            QTransform.fromScale(1 / image.width(), 1 / image.height()) * self.frame * screen
        )
        painter.drawImage(0, 0, image)
        painter.restore()

    def dim_unshared(
        self, painter: QPainter, pane: QRectF, zoom: float = 1.0, centre: QPointF = MIDDLE
    ) -> None:
        screen = self.into(pane, zoom, centre)
        whole, shared = (as_path(screen.map(part)) for part in (_mapped(self.frame, Rect()), self.shared))
        painter.fillPath(whole.subtracted(shared), _DIM)


def as_path(polygon: QPolygonF) -> QPainterPath:
    path = QPainterPath()
    path.addPolygon(polygon)
    path.closeSubpath()
    return path


def placements(pair: Pair, aligned: bool) -> tuple[Placement, Placement]:
    """Aligned, B lies over A in one scene that holds all of both. Else each has a scene of its own."""
    sizes = (pair.alignment and pair.alignment.pages) or (pair.a.facts, pair.b.facts)
    a, b = (QTransform.fromScale(size.width or 1, size.height or 1) for size in sizes)
    if aligned and pair.alignment:
        g = pair.alignment.geometry.inverse()
        b = QTransform(g.xx, g.yx, g.px, g.xy, g.yy, g.py, g.x0, g.y0, 1) * a
        whole_a, whole_b = _mapped(a, Rect()), _mapped(b, Rect())
        reach = Rect(-FURTHEST, -FURTHEST, 1 + FURTHEST, 1 + FURTHEST) & g.bounds(Rect())
        scene = (
            whole_a.boundingRect() | _mapped(a, reach if g.perspective else g.bounds(Rect())).boundingRect()
        )
        # An inexact alignment leaves a sliver at an edge, which is no difference.
        near_a, near_b = (_mapped(frame, _WITH_SLIVER) for frame in (a, b))
        return Placement(scene, a, whole_a.intersected(near_b)), Placement(
            scene, b, whole_b.intersected(near_a)
        )
    whole_a, whole_b = _mapped(a, Rect()), _mapped(b, Rect())
    return Placement(whole_a.boundingRect(), a, whole_a), Placement(whole_b.boundingRect(), b, whole_b)


def _mapped(frame: QTransform, rect: Rect) -> QPolygonF:
    return frame.map(QPolygonF(QRectF(rect.left, rect.top, rect.width, rect.height)))


def _lengths(frame: QTransform) -> tuple[float, float]:
    return math.hypot(frame.m11(), frame.m12()), math.hypot(frame.m21(), frame.m22())
