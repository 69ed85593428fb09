"""Which frames of a video get views."""

import cv2
import numpy as np

from twinsight.core.media.footage import Footage
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Rect
from twinsight.core.signature.borders import without_borders
from twinsight.core.signature.cosines import cosines
from twinsight.core.signature.rectangle import CENTRED, cut
from twinsight.core.signature.views import views_of

# Blob views of all of a video's frames: fewer for each frame where there are many, within these bounds.
_BLOBS = 100
_FRAME_BLOBS = 10, 32
# A video has views of this many frames and one more every few seconds, unless the rest are much like those.
_LEAST_FRAMES = 10
_SECONDS_A_FRAME = 2.0
_ALIKE = 0.95
# A clip of fast action has to meet one of a long video's few keyframes. So further frames of it, unlike all
# the others, get the fixed views alone.
_CLIP_SECONDS, _FURTHER_FRAMES, _FURTHER_ALIKE = 60, 40, 0.85
# A frame whose low terms are weaker than this is a blank card.
_BLANK = 100.0
# Grey levels by which a border or backdrop that stands still varies.
_GROUND_NOISE = 3

_Ground = tuple[Pixels, Pixels]


def video_views(footage: Footage, picture: Rect, usual: Pixels) -> Pixels:
    """`picture` is the real rectangle of the `usual` frames."""
    main, further = _telling_frames(footage, picture)
    blobs = dict.fromkeys(main, int(np.clip(_BLOBS // len(main), *_FRAME_BLOBS))) | dict.fromkeys(further, 0)
    views, ground = [], _steady_ground(usual, picture)
    for index, count in sorted(blobs.items()):
        frame = footage.frames[index]
        views.append(views_of(frame, _picture_in(frame, picture, ground), count, footage.times[index]))
    return np.concatenate(views)


def _steady_ground(usual: Pixels, picture: Rect) -> _Ground | None:
    """The pixels around the picture, and their usual values, if there are any and they stand still."""
    where = np.ones(usual.shape[1:], bool)
    cut(where, picture)[:] = False
    if not where.any():
        return None
    seen = np.sort(usual[:, where], axis=0)[len(usual) // 2].astype(np.int16)
    return (where, seen) if np.median(np.abs(usual[:, where] - seen).mean(1)) <= _GROUND_NOISE else None


def _picture_in(frame: Pixels, picture: Rect, ground: _Ground | None) -> Rect:
    """An intro, or a clip in a compilation, does not keep to the rectangle of the usual frames."""
    (rows, columns), (height, width) = without_borders(frame[None]), frame.shape
    own = Rect(columns.start / width, rows.start / height, columns.stop / width, rows.stop / height)
    centred = max(abs(own.left + own.right - 1), abs(own.top + own.bottom - 1)) <= CENTRED
    own = own if centred and max(own.width, own.height) == 1 else Rect()
    if picture == Rect() or ((own & picture) == own and own.area >= 0.9 * picture.area):
        return own
    if ground is None:
        return picture
    where, seen = ground
    return own if np.abs(frame[where] - seen).mean() > 3 * _GROUND_NOISE else picture


def _telling_frames(footage: Footage, picture: Rect) -> tuple[list[int], list[int]]:
    """The frames that between them show the most: each is the one least like all chosen before it.

    Then any further ones.
    """
    thumbnails = np.array(
        [cv2.resize(frame, (16, 16), interpolation=cv2.INTER_AREA) for frame in cut(footage.frames, picture)]
    )
    terms = (cosines(6, 16) @ thumbnails @ cosines(6, 16).T * np.hypot(*np.indices((6, 6)))).reshape(
        len(thumbnails), -1
    )
    strength = np.linalg.norm(terms, axis=1)
    terms /= strength[:, None] + 1e-6
    gaps = np.minimum(np.diff(footage.times), _SECONDS_A_FRAME).sum()
    most = _LEAST_FRAMES + int(gaps / _SECONDS_A_FRAME)
    likeness = np.where(strength > _BLANK, -1.0, 1.0)
    chosen = [int(np.argsort(strength)[len(strength) * 3 // 4])]
    while len(chosen) < most + _FURTHER_FRAMES * (footage.times[-1] <= _CLIP_SECONDS):
        likeness = np.maximum(likeness, terms @ terms[chosen[-1]])
        if likeness.min() > (_ALIKE if len(chosen) < most else _FURTHER_ALIKE):
            break
        chosen.append(int(likeness.argmin()))
    return chosen[:most], chosen[most:]
