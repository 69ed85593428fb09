"""What Review shows of two listings: all their photos, and their fields with the differences marked."""

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QPainter, QPaintEvent
from PySide6.QtWidgets import QHeaderView, QSizePolicy, QWidget

from twinsight.core.model.files import Content
from twinsight.core.model.listings import ListingPair
from twinsight.gui.exchange.grid import Grid
from twinsight.gui.pictures import Pictures
from twinsight.gui.theme import GAP, RADIUS, TEXT_PIXELS, colors, font
from twinsight.gui.widgets.controls import ElidedLabel, column, label, row
from twinsight.gui.widgets.thumbnail import paint_thumbnail

STRIP_HEIGHT = 48
ROW_HEIGHT = 22
# More fields than these scroll, which leaves most of the window to the pictures.
FIELDS_IN_SIGHT = 6
MOST_PHOTOS = 10


class _Photos(QWidget):
    """One listing's photos in a row. Stock ones are veiled."""

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self._pictures = pictures
        self._photos: tuple[Content, ...] = ()
        self._stock = frozenset[int]()
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Expanding)
        pictures.loaded.connect(self.update)

    def minimumSizeHint(self) -> QSize:
        return QSize(0, STRIP_HEIGHT)

    def show_photos(self, photos: tuple[Content, ...], stock: frozenset[int]) -> None:
        self._photos, self._stock = photos[:MOST_PHOTOS], stock
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            painter.setPen(colors().muted)
            if not self._photos:
                painter.setRenderHint(QPainter.RenderHint.Antialiasing)
                painter.setBrush(colors().stage)
                painter.setPen(Qt.PenStyle.NoPen)
                painter.drawRoundedRect(self.rect(), RADIUS, RADIUS)
                painter.setPen(colors().muted)
                painter.drawText(self.rect(), Qt.AlignmentFlag.AlignCenter, "No photo")
                return
            large = self.height() > 3 * STRIP_HEIGHT and len(self._photos) > 2
            lines = 2 if large else 1
            columns = -(-len(self._photos) // lines)
            height = (self.height() + GAP // 2) // lines
            width = min((self.width() + GAP // 2) // columns, height * 3 // 2)
            for n, photo in enumerate(self._photos):
                rect = QRect(n % columns * width, n // columns * height, width - GAP // 2, height - GAP // 2)
                painter.setOpacity(0.3 if photo.id in self._stock else 1.0)
                paint_thumbnail(painter, rect, self._pictures, photo)
                if photo.id in self._stock:
                    painter.setOpacity(1.0)
                    painter.setPen(colors().text)
                    painter.drawText(rect, Qt.AlignmentFlag.AlignCenter, "stock")


class ListingPanel(QWidget):
    """Below the two closest photos, or in their place when either listing has none."""

    painted = Signal()  # when it stands in their place

    def __init__(self, pictures: Pictures) -> None:
        super().__init__()
        self.names = ElidedLabel(role="strong"), ElidedLabel(role="strong")
        self._photos = _Photos(pictures), _Photos(pictures)
        self.fields = Grid("Fields")
        self.fields.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.fields.setSelectionMode(Grid.SelectionMode.NoSelection)
        self.fields.setTextElideMode(Qt.TextElideMode.ElideRight)
        self.fields.verticalHeader().setMinimumSectionSize(ROW_HEIGHT)
        self.fields.verticalHeader().setDefaultSectionSize(ROW_HEIGHT)
        self.fields.horizontalHeader().hide()
        self.fields.horizontalHeader().setMaximumSectionSize(-1)
        sides = row()
        for letter, name, photos in zip("AB", self.names, self._photos, strict=True):
            heading = row(label(letter, "key"), name)
            heading.setStretch(1, 1)
            sides.addLayout(column(heading, photos, gap=GAP // 2), 1)
        self.setLayout(column(sides, self.fields))
        self._alone = False
        self.hide()

    def paintEvent(self, event: QPaintEvent) -> None:
        if self._alone:
            self.painted.emit()

    def show_pair(self, pair: ListingPair) -> None:
        for listing, name, strip, photos in zip(
            pair.listings, self.names, self._photos, pair.photos, strict=True
        ):
            name.setText(f"{listing.source} · {listing.id}")
            strip.show_photos(photos, listing.stock)
        self._alone = not pair.has_photos
        self.update()
        grows = QSizePolicy.Policy.Expanding if self._alone else QSizePolicy.Policy.Fixed
        self.setSizePolicy(QSizePolicy.Policy.Preferred, grows)

        rows = sorted(pair.rows, key=lambda field: not field.differs)
        names = [field.name.replace("_", " ").capitalize() + " ≠" * field.differs for field in rows]
        cells = [
            (name, field.a or "—", name, field.b or "—") for name, field in zip(names, rows, strict=True)
        ]
        self.fields.fill(("Field", "A", "Field", "B"), cells)
        self.fields.horizontalHeader().setSectionResizeMode(1, QHeaderView.ResizeMode.Stretch)
        self.fields.horizontalHeader().setSectionResizeMode(3, QHeaderView.ResizeMode.Stretch)
        for line, field in enumerate(rows):
            for place in range(self.fields.columnCount()):
                if (item := self.fields.item(line, place)) and field.differs:
                    item.setFont(font(TEXT_PIXELS, bold=True))
        self.fields.setFixedHeight(min(len(rows), FIELDS_IN_SIGHT) * ROW_HEIGHT + 2)
