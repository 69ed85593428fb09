"""Film strips: frames of A above the frames of B that go with them, and the distance of each."""

from PySide6.QtCore import QRectF, Qt, QTimer, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QWidget

from twinsight.core.media.requests import ImageRequest
from twinsight.core.model.timing import clock
from twinsight.core.review.cards import Card
from twinsight.core.signature.hashes import VIDEO_SLOTS
from twinsight.gui.pictures import Pictures
from twinsight.gui.review.framing import placements
from twinsight.gui.theme import SMALL_PIXELS, colors, font

# Sixteen frames are dear to decode, so they wait until the curator has stayed on a pair this long.
REST_MS = 200
CAPTION_HEIGHT = 18
SPACE = 4
_Align = Qt.AlignmentFlag


class Strip(QWidget):
    chosen = Signal(float)  # a time in A

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures
        self._card: Card | None = None
        self._aligned = True
        self._position = 0.0
        self._rest = QTimer(self, singleShot=True, interval=REST_MS)
        self._rest.timeout.connect(self.update)
        self.setAccessibleName("Film strips")
        self.setCursor(Qt.CursorShape.PointingHandCursor)
        pictures.loaded.connect(self.update)

    def show_card(self, card: Card | None) -> None:
        self._pictures.cancel(request for column in self._requests() for request in column)
        self._card = card
        self._rest.start()
        if card:
            self.setAccessibleDescription(", ".join(map(self._caption, range(len(card.strip)))))
            what = (
                "The frames of the dHash signatures, and the bits"
                if card.in_bits
                else "Aligned frames, and the distance"
            )
            self.setToolTip(f"{what} between each two. Click one to go there.")
        self.update()

    def set_aligned(self, aligned: bool) -> None:
        self._aligned = aligned
        self.update()

    def set_position(self, position: float) -> None:
        before = self._marked()
        self._position = position
        if self._marked() != before:
            self.update()

    def column(self, n: int) -> QRectF:
        width = (self.width() + SPACE) / VIDEO_SLOTS
        return QRectF(round(n * width), 0, round(width - SPACE), self.height())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        for n, frame in enumerate(self._card.strip if self._card else ()):
            if self.column(n).contains(event.position()):
                self.chosen.emit(frame.times[0])

    def paintEvent(self, event: QPaintEvent) -> None:
        if not self._card:
            return
        theme, placed = colors(), placements(self._card.pair, self._aligned)
        fetch = self._pictures.cached if self._rest.isActive() else self._pictures.image
        height = (self.height() - CAPTION_HEIGHT - 2) // 2
        with QPainter(self) as painter:
            # The last picture asked for comes first.
            for n, requests in reversed(list(enumerate(self._requests()))):
                column, marked = self.column(n), n == self._marked()
                for side, request in enumerate(requests):
                    cell = QRectF(column.left(), side * (height + 2), column.width(), height)
                    painter.fillRect(cell, theme.stage)
                    if image := fetch(request):
                        placed[side].paint(painter, image, cell)
                        placed[side].dim_unshared(painter, cell)
                if marked:
                    painter.setPen(QPen(theme.accent, 2, j=Qt.PenJoinStyle.MiterJoin))
                    painter.drawRect(column.adjusted(1, 1, -1, -CAPTION_HEIGHT - 1))
                self._paint_caption(painter, column, clock(self._card.strip[n].times[0]), self._caption(n))

    def _paint_caption(self, painter: QPainter, column: QRectF, time: str, distance: str) -> None:
        line = column.adjusted(0, column.height() - CAPTION_HEIGHT, 0, 0)
        half = line.width() / 2 + SPACE
        painter.setFont(font(SMALL_PIXELS))
        painter.setPen(colors().muted)
        if distance:
            painter.drawText(line.adjusted(0, 0, -half, 0), _Align.AlignVCenter | _Align.AlignRight, time)
            painter.setFont(font(SMALL_PIXELS, bold=True))
            painter.setPen(colors().text)
            painter.drawText(line.adjusted(half, 0, 0, 0), _Align.AlignVCenter, distance)
        else:
            painter.drawText(line, _Align.AlignCenter, time)

    def _caption(self, n: int) -> str:
        if not self._card or (distance := self._card.strip[n].distance) is None:
            return ""
        return f"{distance:.0f}/64" if self._card.in_bits else f"{distance:.1f}"

    def _marked(self) -> int | None:
        strip = self._card.strip if self._card else ()
        return min(range(len(strip)), key=lambda n: abs(strip[n].times[0] - self._position), default=None)

    def _requests(self) -> list[list[ImageRequest]]:
        if not self._card:
            return []
        pair = self._card.pair
        return [list(map(ImageRequest.of, pair.sides, pair.paths, frame.times)) for frame in self._card.strip]
