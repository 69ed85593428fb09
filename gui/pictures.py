"""Pictures for the window: which to decode next, and which to keep."""

import os
from collections import OrderedDict
from collections.abc import Iterable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal
from PySide6.QtGui import QImage

from twinsight.core.media.requests import THUMBNAIL_SIDE, ImageRequest, ScreenImage
from twinsight.core.media.worker_tasks import decode
from twinsight.core.model.files import Content
from twinsight.gui.decoders import Decoders, to_image
from twinsight.gui.examiner import Examiner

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
        self._images: OrderedDict[ImageRequest, QImage] = OrderedDict()

    def get(self, request: ImageRequest) -> QImage | None:
        if request in self._images:
            self._images.move_to_end(request)
        return self._images.get(request)

    def put(self, request: ImageRequest, image: QImage) -> None:
        self._images[request] = image
        self._room -= image.sizeInBytes()
        while self._room < 0 and len(self._images) > 2:
            self._room += self._images.popitem(last=False)[1].sizeInBytes()


class Pictures(QObject):
    """Ask while painting, and paint again on `loaded`. `playback_decoders` play A and B."""

    loaded = Signal()

    def __init__(self) -> None:
        super().__init__()
        self._thumbnails, self._pictures = _Recent(THUMBNAIL_BYTES), _Recent(PICTURE_BYTES)
        self._problems: OrderedDict[ImageRequest, str] = OrderedDict()
        self._urgent: list[ImageRequest] = []
        self._waiting: OrderedDict[ImageRequest, None] = OrderedDict()
        self._running: set[ImageRequest] = set()
        self._decoders = Decoders(WORKERS)
        self.examiner = Examiner()
        self.playback_decoders = Decoders(1), Decoders(1)
        self._soon = QTimer(self, singleShot=True, interval=0)
        self._soon.timeout.connect(self._dispatch)

    @property
    def idle(self) -> bool:
        return not (self._running or self._urgent or self._waiting)

    def thumbnail(self, content: Content, path: Path | None = None, at: float | None = None) -> QImage | None:
        """A picture of 400 pixels at most. `at` chooses a video's frame, in seconds."""
        return self.image(ImageRequest.of(content, path, at))

    def image(self, request: ImageRequest) -> QImage | None:
        """The picture if it is here. If not, it is fetched ahead of those asked for earlier."""
        image = self.cached(request)
        if image is None and self._lacks(request):
            self._waiting[request] = None
            self._waiting.move_to_end(request)
            if len(self._waiting) > WAITING_THUMBNAILS:
                self._waiting.popitem(last=False)
            self._soon.start()
        return image

    def cached(self, request: ImageRequest) -> QImage | None:
        return self._store(request).get(request)

    def problem(self, request: ImageRequest) -> str | None:
        """Why a picture that was asked for will not come."""
        return self._problems.get(request)

    def hurry(self, requests: Iterable[ImageRequest]) -> None:
        """Fetch these first, in this order, in place of those hurried before."""
        self._urgent = [request for request in requests if self._lacks(request)]
        self._soon.start()

    def cancel(self, requests: Iterable[ImageRequest]) -> None:
        for request in requests:
            self._waiting.pop(request, None)

    def retry(self) -> None:
        """Forget what failed, since files may be back."""
        if self._problems:
            self._problems.clear()
            self.loaded.emit()

    def warm_up(self) -> None:
        """Start the workers now, so that the first picture does not wait for them."""
        self._decoders.start()

    def close(self) -> None:
        self.examiner.close()
        for decoders in self._decoders, *self.playback_decoders:
            decoders.close()

    def _store(self, request: ImageRequest) -> _Recent:
        return self._thumbnails if request.longest == THUMBNAIL_SIDE else self._pictures

    def _lacks(self, request: ImageRequest) -> bool:
        return self.cached(request) is None and request not in self._running and request not in self._problems

    def _dispatch(self) -> None:
        # Thumbnails leave one worker, and so one core, to the next pair and to the window.
        while len(self._running) < (WORKERS if self._urgent else WORKERS - 1 if self._waiting else 0):
            request = self._urgent.pop(0) if self._urgent else self._waiting.popitem()[0]
            if self._lacks(request):
                self._running.add(request)
                self._decoders.run(
                    partial(decode, request), partial(self._keep, request), partial(self._keep, request)
                )

    def _keep(self, request: ImageRequest, outcome: ScreenImage | str) -> None:
        self._running.discard(request)
        if isinstance(outcome, str):
            self._problems[request] = outcome
            if len(self._problems) > REMEMBERED_PROBLEMS:
                self._problems.popitem(last=False)
        else:
            self._store(request).put(request, to_image(outcome))
        self._dispatch()
        self.loaded.emit()
