"""Pictures for the window: which to decode next, and which to keep."""

import os
from collections import OrderedDict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from twinsight.core.media.shots import THUMBNAIL_SIDE, Shot, Still, take
from twinsight.core.model.files import Content
from twinsight.gui.decoders import Decoders, to_image

# More workers fill a grid sooner, and each holds about 80 MB.
WORKERS = min(max(os.cpu_count() or 2, 2), 4)
# Thumbnails and large pictures have a budget each, so that neither can push the other out.
THUMBNAIL_BYTES = 128 << 20
PICTURE_BYTES = 192 << 20
# Thumbnails asked for before this many others have been scrolled out of sight.
WAITING_THUMBNAILS = 200
REMEMBERED_PROBLEMS = 2000


class _Recent:
    """The images used last, within a budget. The two newest stay, since they may be a pair on show."""

    def __init__(self, budget: int) -> None:
        self._room = budget
        self._images: OrderedDict[Shot, QImage] = OrderedDict()

    def get(self, shot: Shot) -> QImage | None:
        if shot in self._images:
            self._images.move_to_end(shot)
        return self._images.get(shot)

    def put(self, shot: Shot, image: QImage) -> None:
        self._images[shot] = image
        self._room -= image.sizeInBytes()
        while self._room < 0 and len(self._images) > 2:
            self._room += self._images.popitem(last=False)[1].sizeInBytes()


class Pictures(QObject):
    """Ask while painting, and paint again on `loaded`. `reels` are the processes that play A and B."""

    loaded = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._thumbnails, self._pictures = _Recent(THUMBNAIL_BYTES), _Recent(PICTURE_BYTES)
        self._problems: OrderedDict[Shot, str] = OrderedDict()
        self._urgent: list[Shot] = []
        self._waiting: OrderedDict[Shot, None] = OrderedDict()
        self._running: set[Shot] = set()
        self._decoders = Decoders(WORKERS)
        self.reels = Decoders(1), Decoders(1)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._dispatch)

    @property
    def idle(self) -> bool:
        return not (self._running or self._urgent or self._waiting)

    def thumbnail(self, content: Content, path: Path | None = None, at: float | None = None) -> QImage | None:
        """A picture of 400 pixels at most. `at` chooses a video's frame, in seconds."""
        return self.image(Shot.of(content, path, at))

    def image(self, shot: Shot) -> QImage | None:
        """The picture if it is here. If not, it is fetched ahead of those asked for earlier."""
        image = self.cached(shot)
        if image is None and self._lacks(shot):
            self._waiting[shot] = None
            self._waiting.move_to_end(shot)
            if len(self._waiting) > WAITING_THUMBNAILS:
                self._waiting.popitem(last=False)
            self._soon.start()
        return image

    def cached(self, shot: Shot) -> QImage | None:
        return self._store(shot).get(shot)

    def problem(self, shot: Shot) -> str | None:
        """Why a picture that was asked for will not come."""
        return self._problems.get(shot)

    def hurry(self, shots: Iterable[Shot]) -> None:
        """Fetch these first, in this order, in place of those hurried before."""
        self._urgent = [shot for shot in shots if self._lacks(shot)]
        self._soon.start()

    def cancel(self, shots: Iterable[Shot]) -> None:
        for shot in shots:
            self._waiting.pop(shot, None)

    def retry(self) -> None:
        """Forget what failed, since files may be back."""
        if self._problems:
            self._problems.clear()
            self.loaded.emit()

    def warm_up(self) -> None:
        """Start the workers now, so that the first picture does not wait for them."""
        self._decoders.start()

    def close(self) -> None:
        for decoders in self._decoders, *self.reels:
            decoders.close()

    def _store(self, shot: Shot) -> _Recent:
        return self._thumbnails if shot.longest == THUMBNAIL_SIDE else self._pictures

    def _lacks(self, shot: Shot) -> bool:
        return self.cached(shot) is None and shot not in self._running and shot not in self._problems

    def _dispatch(self) -> None:
        # Thumbnails leave one worker, and so one core, to the next pair and to the window.
        while len(self._running) < (WORKERS if self._urgent else WORKERS - 1 if self._waiting else 0):
            shot = self._urgent.pop(0) if self._urgent else self._waiting.popitem()[0]
            if self._lacks(shot):
                self._running.add(shot)
                self._decoders.run(partial(take, shot), partial(self._keep, shot), partial(self._keep, shot))

    def _keep(self, shot: Shot, outcome: Still | str) -> None:
        self._running.discard(shot)
        if isinstance(outcome, str):
            self._problems[shot] = outcome
            if len(self._problems) > REMEMBERED_PROBLEMS:
                self._problems.popitem(last=False)
        else:
            self._store(shot).put(shot, to_image(outcome))
        self._dispatch()
        self.loaded.emit()
