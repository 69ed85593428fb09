"""The two large pictures, with their linked zoom and pan."""

import math

from PySide6.QtCore import QPointF, QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QImage, QMouseEvent, QPainter, QPaintEvent, QResizeEvent, QShowEvent, QWheelEvent
from PySide6.QtWidgets import QSizePolicy, QWidget

from twinsight.core.media.requests import ImageRequest
from twinsight.core.model.alignment import Rect
from twinsight.core.review.cards import Card
from twinsight.gui.pictures import Pictures
from twinsight.gui.review import views
from twinsight.gui.review.framing import MIDDLE, placements
from twinsight.gui.review.views import Layer, Lens, View

# Slow enough to stay under the three flashes a second that can bring on a seizure.
FLICKER_MS = 450
# Pictures are fetched in steps of this many pixels, so that resizing the window seldom decodes again.
SIZE_STEP = 256
# A picture of this length takes 300 MB. Longer ones are shown at this size.
LONGEST = 10_000
MOST_ENLARGED = 16
WHEEL_ZOOM = 1.0018
WIPE_GRAB = 20
# A place that is stepped to fills this share of its pane, with its pixels at most this many times as large.
PLACE_SHARE, PLACE_ENLARGED = 0.6, 3


class Stage(QWidget):
    painted = Signal()  # once for each pair, when both of its pictures, or the reasons for none, were
    pressed = Signal()
    resolution_changed = Signal()

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures
        self.lens, self.aligned = Lens(), True
        self.layers: list[Layer] = []
        self._card: Card | None = None
        self._upcoming: list[Card] = []
        self._playing = self._announced = self._wiping = False
        self.caption = ""
        self._dragged_from = QPointF()
        self._flicker = QTimer(self, interval=FLICKER_MS)
        self._flicker.timeout.connect(self._flip)
        self.setAccessibleName("The two pictures")
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        self.setMinimumHeight(140)
        self.setMouseTracking(True)
        pictures.loaded.connect(self._fetch)

    def show_card(self, card: Card | None) -> None:
        self._card, self._playing, self._announced = card, False, False
        self.lens = Lens(self.lens.view, wipe=self.lens.wipe)
        self.layers = list(map(Layer, "AB", placements(card.pair, self.aligned))) if card else []
        self._fetch()
        self.update()

    def prefetch(self, upcoming: list[Card]) -> None:
        self._upcoming = [card for card in upcoming if card.has_pictures]
        self._fetch()

    def show_frame(self, side: int, image: QImage | None, notice: str) -> None:
        """Show a frame from the player in place of the pair's first picture."""
        self._playing = True
        self.layers[side].image, self.layers[side].notice = image or self.layers[side].image, notice
        self.update()

    def set_view(self, view: View) -> None:
        self.lens.view = view
        self._flicker.stop()
        if view is View.FLICKER:
            self._flicker.start()
        self._look_again()

    def set_aligned(self, aligned: bool) -> None:
        self.aligned = aligned
        if self._card:
            for layer, placement in zip(self.layers, placements(self._card.pair, aligned), strict=True):
                layer.placement = placement
        self._look_again()

    def longest(self, side: int) -> int | None:
        """How many pixels of a side's frame can be seen now."""
        wanted = self.layers[side].placement.longest(self._panes()[side]) * self.devicePixelRatioF()
        return math.ceil(wanted * self.lens.zoom)

    def real_zoom(self) -> float:
        """The zoom at which the finer of the two files has one pixel for each of the screen's."""
        if not self._card:
            return 1.0
        sides = zip((self._card.pair.a.facts, self._card.pair.b.facts), self.layers, strict=True)
        pane, ratio = self._panes()[0], self.devicePixelRatioF()
        return max(max(it.width, it.height) / (layer.placement.longest(pane) * ratio) for it, layer in sides)

    def toggle_real_pixels(self, around: QPointF | None = None) -> None:
        self.zoom_by((self.real_zoom() if self.lens.zoom == 1 else 1) / self.lens.zoom, around)

    def zoom_by(self, factor: float, around: QPointF | None = None) -> None:
        real = self.real_zoom()
        zoom = min(max(self.lens.zoom * factor, min(real, 1.0)), max(real * MOST_ENLARGED, 1.0))
        zoom = 1.0 if math.isclose(zoom, 1) else zoom
        pane = next((pane for pane in self._panes() if around and pane.contains(around)), None)
        offset = around - pane.center() if around and pane else QPointF()
        growth, self.lens.zoom = zoom / self.lens.zoom, zoom
        self.pan(offset * (growth - 1))
        self._look_again()

    def zoom_to(self, place: Rect | None) -> None:
        """Bring a part of A's frame to the middle of both panes, or show all again."""
        self.lens.zoom, self.lens.centre = 1.0, QPointF(MIDDLE)
        if place and self.layers:
            pane, placement = self._panes()[0], self.layers[0].placement
            box, scene = placement.box(place), placement.scene
            fills = min(pane.width() / max(box.width(), 1), pane.height() / max(box.height(), 1))
            zoom = min(PLACE_SHARE * fills / placement.fit(pane), PLACE_ENLARGED * self.real_zoom())
            middle = box.center() - scene.topLeft()
            self.lens.zoom = max(zoom, 1.0)
            self.lens.centre = QPointF(middle.x() / scene.width(), middle.y() / scene.height())
        self._look_again()

    def outline(self, in_a: list[Rect], in_b: list[Rect], caption: str) -> None:
        if (caption, *(layer.outlines for layer in self.layers)) != (self.caption, in_a, in_b):
            self.caption = caption
            for layer, rects in zip(self.layers, (in_a, in_b), strict=False):
                layer.outlines = rects
            self.update()

    def pan(self, by: QPointF) -> None:
        """Move the view by screen pixels, as far as there is picture."""
        if not self.layers:
            return
        pane, placement = self._panes()[0], self.layers[0].placement
        size = placement.scene.size() * placement.fit(pane) * self.lens.zoom
        reach_x, reach_y = (
            max(1 - pane.width() / size.width(), 0) / 2,
            max(1 - pane.height() / size.height(), 0) / 2,
        )
        off = self.lens.centre - MIDDLE + QPointF(by.x() / size.width(), by.y() / size.height())
        self.lens.centre = MIDDLE + QPointF(
            min(max(off.x(), -reach_x), reach_x), min(max(off.y(), -reach_y), reach_y)
        )
        self.update()

    def move_wipe(self, to: float) -> None:
        self.lens.wipe = min(max(to, 0.0), 1.0)
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self.layers:
            return
        stage = QRectF(self.rect())
        with QPainter(self) as painter:
            views.paint(painter, stage, self.lens, self.layers)
            zoom = f"{self.lens.zoom / self.real_zoom():.0%}" if self.lens.zoom != 1 else ""
            if note := "  ·  ".join(filter(None, (self.caption, zoom))):
                views.paint_tag(painter, stage, note, low=True)
            if not self.aligned:
                views.paint_tag(painter, stage, "As they are, not aligned", right=True, low=True)
        if not self._announced and all(layer.image or layer.notice for layer in self.layers):
            self._announced = True
            self.painted.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._fetch()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._look_again()

    def wheelEvent(self, event: QWheelEvent) -> None:
        self.zoom_by(WHEEL_ZOOM ** event.angleDelta().y(), event.position())

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.toggle_real_pixels(event.position())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        self._dragged_from, self._wiping = event.position(), self._grabs_wipe(event.position())
        self.mouseMoveEvent(event)
        self.pressed.emit()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        at, shape = event.position(), Qt.CursorShape
        if not event.buttons():
            otherwise = shape.OpenHandCursor if self.lens.zoom > 1 else shape.ArrowCursor
            self.setCursor(shape.SplitHCursor if self._grabs_wipe(at) else otherwise)
        elif self._wiping:
            self.move_wipe(at.x() / self.width())
        else:
            self.pan(self._dragged_from - at)
            self._dragged_from = at

    def _grabs_wipe(self, at: QPointF) -> bool:
        near = abs(at.x() - self.width() * self.lens.wipe) < WIPE_GRAB
        return self.lens.view is View.WIPE and (near or self.lens.zoom <= 1)

    def _panes(self) -> tuple[QRectF, QRectF]:
        return self.lens.panes(QRectF(self.rect()))

    def _flip(self) -> None:
        self.lens.flickered ^= 1
        self.update()

    def _look_again(self) -> None:
        self.pan(QPointF())
        self._fetch()
        self.resolution_changed.emit()

    def _requests(self, card: Card, zoomed: bool = False) -> list[ImageRequest]:
        # The stage's own height varies with the kind of pair, which would spoil what was fetched ahead.
        pane = self.lens.panes(QRectF(0, 0, self.width(), self.window().height() * 0.7))[0]
        requests = []
        for side, placement in enumerate(placements(card.pair, self.aligned)):
            content = card.pair.sides[side]
            wanted = math.ceil(placement.longest(pane) * self.devicePixelRatioF() / SIZE_STEP) * SIZE_STEP
            longest = min(
                LONGEST if zoomed else wanted, max(content.facts.width, content.facts.height), LONGEST
            )
            requests.append(ImageRequest.of(content, card.pair.paths[side], card.times[side], longest))
        return requests

    def _fetch(self) -> None:
        if not self._card or not self.isVisible():
            return
        requests = self._requests(self._card, self.lens.zoom > 1)
        self._pictures.hurry(
            [*requests, *(request for card in self._upcoming for request in self._requests(card))]
        )
        for layer, request in zip(self.layers, requests, strict=True):
            if self._playing and request.at is not None:
                continue
            image = self._pictures.cached(request) or layer.image or self._pictures.cached(request.thumbnail)
            problem = self._pictures.problem(request)
            notice = f"This file cannot be shown.\n{problem}" if problem else ""
            if image is not layer.image or notice != layer.notice:
                layer.image, layer.notice = image, notice
                self.update()
