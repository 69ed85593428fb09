"""Where each file's picture goes, so that the two lie over each other."""

import math
from dataclasses import dataclass

from PySide6.QtCore import QPointF, QRectF, QSize, Qt
from PySide6.QtGui import QImage, QPainter, QTransform

from twinsight.core.model.alignment import Rect
from twinsight.core.model.pairs import Pair
from twinsight.gui.widgets.thumbnail import shrunk

MIDDLE = QPointF(0.5, 0.5)
# From this enlargement on, pixels are drawn as squares rather than blended.
SQUARE_PIXELS = 2.5
# A slope or a cut edge below this share is not worth a word on the picture.
UNNOTICED = 0.02


@dataclass(frozen=True, slots=True)
class Placement:
    """`frame` takes shares of a file's frame into the scene, and only `clip` of it shows."""

    scene: QRectF
    frame: QTransform
    clip: QRectF

    @property
    def altered(self) -> bool:
        """Whether it visibly mirrors, turns or cuts the file's frame."""
        f = self.frame
        upright = min(f.m11(), f.m22()) > 0 and abs(f.m12()) <= f.m11() * UNNOTICED
        whole = f.mapRect(QRectF(0, 0, 1, 1))
        shown = whole & self.clip
        return not upright or shown.width() * shown.height() < whole.width() * whole.height() * (
            1 - 2 * UNNOTICED
        )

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
        painter.setClipRect(screen.mapRect(self.clip) & pane, Qt.ClipOperation.IntersectClip)
        squares = zoom > 1 and across >= image.width() * SQUARE_PIXELS
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform, not squares)
        painter.setTransform(
            QTransform.fromScale(1 / image.width(), 1 / image.height()) * self.frame * screen
        )
        painter.drawImage(0, 0, image)
        painter.restore()


def placements(pair: Pair, aligned: bool) -> tuple[Placement, Placement]:
    """Aligned, the scene is A's real picture, and B shows only what they share. Else each shows whole."""
    a, b = (QTransform.fromScale(side.facts.width or 1, side.facts.height or 1) for side in (pair.a, pair.b))
    if aligned and pair.alignment and pair.alignment.a.picture.area and pair.alignment.a.shared.area:
        g = pair.alignment.geometry.inverse()
        scene, shared = _mapped(a, pair.alignment.a.picture), _mapped(a, pair.alignment.a.shared)
        b_onto_a = QTransform(g.xx, g.yx, g.px, g.xy, g.yy, g.py, g.x0, g.y0, 1) * a
        return Placement(scene, a, scene), Placement(scene, b_onto_a, shared & scene)
    whole_a, whole_b = _mapped(a, Rect()), _mapped(b, Rect())
    return Placement(whole_a, a, whole_a), Placement(whole_b, b, whole_b)


def _mapped(frame: QTransform, rect: Rect) -> QRectF:
    return frame.mapRect(QRectF(rect.left, rect.top, rect.width, rect.height))


def _lengths(frame: QTransform) -> tuple[float, float]:
    return math.hypot(frame.m11(), frame.m12()), math.hypot(frame.m21(), frame.m22())
