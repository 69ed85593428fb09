"""Looking for each frame of a spare in its keeper."""

from collections import deque
from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from twinsight.core.grouping.last_look import stretches
from twinsight.core.matching.align.transforms import matrix
from twinsight.core.media.frames import Pixels
from twinsight.core.media.photo import read_photo
from twinsight.core.media.video import Video, open_video
from twinsight.core.model.alignment import Alignment, Rect
from twinsight.core.model.arrays import Array
from twinsight.core.model.files import Content, Decoder
from twinsight.core.model.last_look import LastLook
from twinsight.core.model.timing import time_in_b

# Frames are compared at this many pixels a side, in cells of 4. More would see smaller things, and take the
# blocks of a heavily compressed copy for them.
_SIDE, _CELLS = 64, 16
_DECODED_SIDE, _MOST_DECODED_SIDE = 192, 768
# A frame is sought this many seconds either side of where the alignment expects it.
_SEARCH_SECONDS = 1.5
# A pixel differs by more than this many levels, and this share of the frame's contrast.
_LEVELS, _CONTRAST_SHARE = 8, 0.35
# A frame with less contrast shows nothing.
_BLANK_LEVELS = 3
# Cells that differ in this share of all frames are a logo or a caption, and not footage.
_OVERLAY_TIME = 0.3
# So many differing cells make it another picture. Fewer count when they last.
_ANOTHER_PICTURE, _PART_OF_PICTURE, _LASTING_SECONDS = 0.4, 0.03, 0.2
# Alignment is not exact enough to tell a smaller crop from none.
_CROPPED = 0.03
# A border holds something when this share of the frame is sharp edges in it, of at least this height.
_EDGE_SHARE, _EDGE_LEVELS = 0.002, 60
_MORE_PICTURE = "a part of the picture"


class _Canvas:
    """The part of the spare's frame that the keeper shows too."""

    def __init__(self, alignment: Alignment) -> None:
        geometry = alignment.geometry
        self._to_keeper = matrix(geometry)
        self._box = box = geometry.inverse().bounds(Rect()) & Rect()
        self._from_canvas = np.array([[box.width, 0, box.left], [0, box.height, box.top], [0, 0, 1]])
        shares = min(box.width, box.height), min((seen := geometry.bounds(box) & Rect()).width, seen.height)
        self.sides = [
            round(_DECODED_SIDE / max(share, _DECODED_SIDE / _MOST_DECODED_SIDE)) for share in shares
        ]
        white = np.full((_DECODED_SIDE, _DECODED_SIDE), 255, np.uint8)
        self._inside = self._draw(white, self._to_keeper @ self._from_canvas, cv2.BORDER_CONSTANT) > 250
        picture = alignment.a.picture
        self.is_cropped = (picture & geometry.inverse().rect(Rect())).area < picture.area * (1 - _CROPPED)

    def of_spare(self, grey: Pixels) -> Pixels:
        return self._draw(grey, self._from_canvas)

    def of_keeper(self, grey: Pixels) -> Pixels:
        return self._draw(grey, self._to_keeper @ self._from_canvas)

    def shows_more(self, grey: Pixels) -> bool:
        """Whether a frame of the spare has anything but a plain or blurred border outside the keeper's."""
        white = np.ones(grey.shape, np.uint8)
        shown = _warped(white, self._to_keeper, grey.shape[::-1], cv2.BORDER_CONSTANT)
        outside = cv2.dilate(shown, np.ones((9, 9), np.uint8)) == 0
        return bool(np.mean(outside & (np.abs(cv2.Laplacian(grey, cv2.CV_16S)) > _EDGE_LEVELS)) > _EDGE_SHARE)

    def differing_cells(self, own: Pixels, kept: Pixels) -> Array:
        """Where the spare's canvas shows what the keeper's does not, once their tones are matched."""
        contrast = float(own[self._inside].std()) if self._inside.any() else 255.0
        if contrast < _BLANK_LEVELS:
            return np.zeros((_CELLS, _CELLS), bool)
        ranks, wanted = (np.bincount(each[self._inside], minlength=256).cumsum() for each in (kept, own))
        tones = np.searchsorted(wanted, (ranks + np.append(0, ranks[:-1])) / 2).clip(0, 255).astype(np.uint8)
        slack = max(_LEVELS, _CONTRAST_SHARE * contrast)
        # An overlay skews the matching of tones, so a pixel that agrees as it is also counts.
        differs = _outside_range(own, kept, slack) & _outside_range(own, cv2.LUT(kept, tones), slack)
        cells = (differs & self._inside).reshape(_CELLS, _SIDE // _CELLS, _CELLS, -1).mean((1, 3))
        return np.asarray(cells >= 0.25)

    def _draw(self, grey: Pixels, from_canvas: Array, border: int = cv2.BORDER_REPLICATE) -> Pixels:
        large = _warped(grey, from_canvas, (2 * _SIDE, 2 * _SIDE), border)
        return cv2.GaussianBlur(cv2.resize(large, (_SIDE, _SIDE), interpolation=cv2.INTER_AREA), (3, 3), 0)


def _warped(grey: Pixels, from_target: Array, size: tuple[int, ...], border: int) -> Pixels:
    """`from_target` maps shares of the target to shares of the picture."""

    def to_pixels(width: int, height: int) -> Array:
        return np.array([[width, 0, -0.5], [0, height, -0.5], [0, 0, 1]])

    mapping = to_pixels(*grey.shape[::-1]) @ from_target @ np.linalg.inv(to_pixels(*size))
    return cv2.warpPerspective(
        grey, mapping, size, flags=cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP, borderMode=border
    )


def _outside_range(own: Pixels, kept: Pixels, slack: float) -> Array:
    """Each pixel may match any of its neighbours, which forgives blur and a slight shift."""
    near = np.ones((3, 3), np.uint8)
    return np.asarray(
        np.maximum(cv2.subtract(own, cv2.dilate(kept, near)), cv2.subtract(cv2.erode(kept, near), own))
        > slack
    )


def own_in_photo(spare: Content, keeper: Content, alignment: Alignment) -> tuple[str, ...]:
    """All of both is decoded, so a file that fails halfway raises UnreadableError."""
    canvas = _Canvas(alignment)
    own, kept = (
        cv2.cvtColor(read_photo(photo.path, side).pixels, cv2.COLOR_RGB2GRAY)
        for photo, side in zip((spare, keeper), canvas.sides, strict=True)
    )
    if canvas.differing_cells(canvas.of_spare(own), canvas.of_keeper(kept)).mean() > _ANOTHER_PICTURE:
        return ("a picture",)
    return (_MORE_PICTURE,) if canvas.is_cropped or canvas.shows_more(own) else ()


class _Frame(NamedTuple):
    time: float
    canvas: Pixels
    direction: Array  # The canvas as a unit vector around its mean, for correlating.

    @classmethod
    def of(cls, time: float, canvas: Pixels) -> "_Frame":
        values = canvas.ravel() - np.float32(canvas.mean())
        return cls(time, canvas, values / max(float(np.linalg.norm(values)), 1.0))


class _Decoding:
    """Every frame of a video in grey, but for those that damage has spoilt."""

    def __init__(self, video: Video, side: int) -> None:
        self._video, self._side = video, side
        self.damaged = False

    def __iter__(self) -> Iterator[tuple[float, Pixels]]:
        grabber, faults, spoilt = self._video.grabber, None, False
        for grab in grabber.run(0.0):
            # A recording may start between keyframes, so faults before the first picture are no damage.
            failed = grab.concealed or (faults is not None and grabber.faults > faults)
            faults, spoilt = grabber.faults, failed or (spoilt and not grab.keyframe)
            self.damaged |= failed
            if not spoilt:
                yield grab.time, grab.pixels(self._side, True)
        self.damaged |= faults is None or grabber.faults > faults


class _KeeperFrames:
    """The keeper's frames around a time that only moves forward, so that memory does not grow with length."""

    def __init__(self, decoding: _Decoding, canvas: _Canvas, duration: float) -> None:
        self._frames = (_Frame.of(time, canvas.of_keeper(grey)) for time, grey in decoding)
        self._window: deque[_Frame] = deque()
        self._duration = duration

    def closest(self, frame: _Frame, time: float) -> Pixels | None:
        window = self._window
        while (not window or window[-1].time < time + _SEARCH_SECONDS) and (
            later := next(self._frames, None)
        ):
            window.append(later)
            # The last frame before the window stays, since it may still be on screen.
            while len(window) > 1 and window[1].time < time - _SEARCH_SECONDS:
                window.popleft()
        if not window or not -_SEARCH_SECONDS <= time <= self._duration + _SEARCH_SECONDS:
            return None
        return max(window, key=lambda each: float(each.direction @ frame.direction)).canvas

    def decode_the_rest(self) -> None:
        deque(self._frames, 0)


def compare_videos(spare: Content, keeper: Content, alignment: Alignment) -> LastLook:
    canvas = _Canvas(alignment)
    times, cells, more_picture = list[float](), [], canvas.is_cropped
    with (
        open_video(spare.path, Decoder.PYAV) as own_video,
        open_video(keeper.path, Decoder.PYAV) as kept_video,
    ):
        own, kept = _Decoding(own_video, canvas.sides[0]), _Decoding(kept_video, canvas.sides[1])
        keeper_frames = _KeeperFrames(kept, canvas, kept_video.facts.duration or 0.0)
        for time, grey in own:
            if not more_picture and (not times or int(time) > int(times[-1])):
                more_picture = canvas.shows_more(grey)
            frame = _Frame.of(time, canvas.of_spare(grey))
            match = keeper_frames.closest(frame, time_in_b(alignment.segments, time))
            unmatched = np.full((_CELLS, _CELLS), frame.canvas.std() >= _BLANK_LEVELS)
            times.append(time)
            cells.append(unmatched if match is None else canvas.differing_cells(frame.canvas, match))
        keeper_frames.decode_the_rest()
    footage = _own_footage(np.array(times), np.array(cells).reshape(-1, _CELLS, _CELLS))
    return LastLook((*footage, *[_MORE_PICTURE] * more_picture), own.damaged, kept.damaged)


def _own_footage(times: Array, cells: Array) -> tuple[str, ...]:
    another = cells.mean((1, 2)) > _ANOTHER_PICTURE
    if another.all():
        return ("footage",)
    overlay = cv2.dilate(
        (cells[~another].mean(0) > _OVERLAY_TIME).astype(np.uint8), np.ones((3, 3), np.uint8)
    )
    differs = another | ((cells & (overlay == 0)).mean((1, 2)) > _PART_OF_PICTURE)
    ends = np.append(times[1:], times[-1])
    runs = [(int(first), int(last)) for first, last in stretches.joined(np.flatnonzero(differs).tolist(), 1)]
    return stretches.describe(
        "footage",
        [
            (times[first], ends[last])
            for first, last in runs
            if ends[last] - times[first] >= _LASTING_SECONDS or another[first : last + 1].any()
        ],
    )
