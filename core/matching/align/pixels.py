"""A file's pixels, small as they were signed and large for a close look.

Each is decoded once for many pairs.
"""

from functools import lru_cache
from itertools import takewhile

import cv2
import numpy as np

from twinsight.core.matching.align.canvas import Canvas, Layout
from twinsight.core.matching.filters import band, grey
from twinsight.core.matching.subject import Subject
from twinsight.core.media.cache import Cache
from twinsight.core.media.footage import SPACING
from twinsight.core.media.frames import Frame, Pixels, fit
from twinsight.core.media.photo import Care, read_photo
from twinsight.core.media.video import open_video
from twinsight.core.model.alignment import Geometry, Rect
from twinsight.core.signature.signing import PHOTO_LONGEST, pack_photo, read_small_photo, unpack_photo

# Small print on a page or a phone's screen can be read at this size.
LARGE_LONGEST = 1600
# A picture with more pixels than this is slow to decode, so its large version is cached on disk.
_CACHED_FROM = 4_000_000
# Neighbouring frames are told apart on a canvas of this many pixels.
_FRAME_PIXELS = 12_000


@lru_cache(maxsize=192)
def small_photo(subject: Subject) -> Pixels:
    data = Cache.default().read(subject.key)
    if data is None:
        data = pack_photo(read_small_photo(subject.source(), subject.page).pixels)
        Cache.default().write(subject.key, data)
    return unpack_photo(data)


@lru_cache(maxsize=8)
def large_photo(subject: Subject) -> Pixels:
    width, height = subject.facts.width, subject.facts.height
    # A long screenshot or receipt gets as many pixels as a page, and not the same length.
    longest = round(LARGE_LONGEST * max(1, max(width, height) / min(width, height) / 1.5) ** 0.5)
    if width * height < _CACHED_FROM:
        return read_photo(subject.source(), longest, Care.DRAFT, page=subject.page).pixels
    key = f"{subject.key}:large"
    if (data := Cache.default().read(key)) is None:
        data = pack_photo(read_photo(subject.source(), longest, Care.DRAFT, page=subject.page).pixels)
        Cache.default().write(key, data)
    return unpack_photo(data)


def large_frame(video: Subject, time: float) -> Frame:
    with open_video(video.source(), video.decoder) as opened:
        return opened.frame_at(time, LARGE_LONGEST)


def likest_frame(video: Subject, near: float, wanted: Pixels, geometry: Geometry) -> Frame:
    """The large frame around that time that is most like a picture, which `geometry` maps into the video."""
    ours = Layout(wanted.shape[1], wanted.shape[0], Rect())
    canvas = Canvas.over(ours, Layout(video.facts.width, video.facts.height, Rect()), geometry, _FRAME_PIXELS)
    if canvas is None:
        return large_frame(video, near)
    detail = band(canvas.draw_a(grey(wanted)[None])[0])

    def similarity(frame: Frame) -> float:
        other = band(canvas.draw_b(grey(frame.pixels)[None])[0])
        return float(np.vdot(detail, other) / (np.linalg.norm(other) + 1e-6))

    with open_video(video.source(), video.decoder) as opened:
        later = opened.frames(max(0.0, near - 1.5 * SPACING), LARGE_LONGEST)
        around = takewhile(lambda frame: frame.time <= near + 1.5 * SPACING, later)
        return max(around, key=similarity, default=None) or opened.frame_at(near, LARGE_LONGEST)


def shrunk(large: Pixels) -> Pixels:
    """To the size of a small photo."""
    return cv2.resize(large, fit(large.shape[1], large.shape[0], PHOTO_LONGEST), interpolation=cv2.INTER_AREA)
