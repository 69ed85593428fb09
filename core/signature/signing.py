"""From a file to its facts and signature."""

from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np

from twinsight.core.media.cache import Cache
from twinsight.core.media.footage import LONGEST, Footage, sample
from twinsight.core.media.frames import Frame, Pixels, fit
from twinsight.core.media.photo import NotAPhotoError, read_photo
from twinsight.core.media.video import open_video
from twinsight.core.model.alignment import Rect
from twinsight.core.model.files import Decoder, Facts
from twinsight.core.signature.borders import without_borders
from twinsight.core.signature.cosines import cosines
from twinsight.core.signature.hashes import dhash, phash, slot_times
from twinsight.core.signature.rectangle import CENTRED, cut, real_rectangle
from twinsight.core.signature.signature import Signature
from twinsight.core.signature.views import views_of

# Enough to tell two people apart who fill a tenth of a photo, and little more than a 12-megapixel JPEG at one
# eighth.
PHOTO_LONGEST = 384
# Blob views of a photo and of a video's frame. More survive harsher crops, and each costs 30 bytes of index.
_PHOTO_BLOBS = 32
_FRAME_BLOBS = 10
# A video has views of this many frames and one more every few seconds, unless the rest are much like those.
_LEAST_FRAMES = 10
_SECONDS_A_FRAME = 2.0
_ALIKE = 0.95
# A frame whose low terms are weaker than this is a blank card.
_BLANK = 100.0
# Grey levels by which a border or backdrop that stands still varies.
_GROUND_NOISE = 3


class Signed(NamedTuple):
    facts: Facts
    signature: Signature


def sign(path: Path, fingerprint: str, decoder: Decoder = Decoder.AUTO) -> Signed:
    """Also leaves the small pixels in the cache, for the comparisons that follow."""
    try:
        photo = read_photo(path, PHOTO_LONGEST)
    except NotAPhotoError:
        with open_video(path, decoder, draft=True) as video:
            footage, slots = sample(video, slot_times(video.facts.duration or 0.0))
            facts = replace(video.facts, damaged=video.facts.damaged or video.grabber.faults > 0)
        signed, pixels = Signed(facts, _sign_video(footage, slots)), footage.to_bytes()
    else:
        signed, pixels = Signed(photo.facts, _sign_photo(photo.pixels)), pack_photo(photo.pixels)
    Cache.default().write(signed.signature.key(fingerprint), pixels)
    return signed


def pack_photo(pixels: Pixels) -> bytes:
    return cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, 95])[1].tobytes()


def unpack_photo(data: bytes) -> Pixels:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB))


def _sign_photo(pixels: Pixels) -> Signature:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    inside = grey[without_borders(grey[None])]
    small = cv2.resize(grey, fit(grey.shape[1], grey.shape[0], LONGEST), interpolation=cv2.INTER_AREA)
    picture = real_rectangle(small[None])
    return Signature((dhash(inside),), phash(inside), picture, views_of(grey, picture, _PHOTO_BLOBS))


def _sign_video(footage: Footage, slots: list[Pixels | None]) -> Signature:
    shown = np.array([frame for frame in slots if frame is not None] or footage.frames)
    inside = without_borders(shown)
    hashes = tuple(0 if frame is None else dhash(frame[inside]) for frame in slots)
    picture = real_rectangle(shown)
    views = [
        views_of(frame, _picture_in(frame, picture, shown), _FRAME_BLOBS, time)
        for time, frame in _telling_frames(footage, picture)
    ]
    return Signature(hashes, None, picture, np.concatenate(views))


def _picture_in(frame: Pixels, picture: Rect, usual: Pixels) -> Rect:
    """An intro, or a clip in a compilation, does not keep to the rectangle of the `usual` frames."""
    if picture != Rect():
        ground = np.ones(frame.shape, bool)
        cut(ground, picture)[:] = False
        seen = np.sort(usual[:, ground], axis=0)[len(usual) // 2].astype(np.int16)
        steady = np.median(np.abs(usual[:, ground] - seen).mean(1)) <= _GROUND_NOISE
        if not steady or np.abs(frame[ground] - seen).mean() <= 3 * _GROUND_NOISE:
            return picture
    (rows, columns), (height, width) = without_borders(frame[None]), frame.shape
    found = Rect(columns.start / width, rows.start / height, columns.stop / width, rows.stop / height)
    centred = max(abs(found.left + found.right - 1), abs(found.top + found.bottom - 1)) <= CENTRED
    return found if centred and max(found.width, found.height) == 1 else Rect()


def _telling_frames(footage: Footage, picture: Rect) -> list[Frame]:
    """The frames that between them show the most: each is the one least like all chosen before it."""
    looks = np.array(
        [cv2.resize(frame, (16, 16), interpolation=cv2.INTER_AREA) for frame in cut(footage.frames, picture)]
    )
    terms = (cosines(6, 16) @ looks @ cosines(6, 16).T * np.hypot(*np.indices((6, 6)))).reshape(
        len(looks), -1
    )
    strength = np.linalg.norm(terms, axis=1)
    terms /= strength[:, None] + 1e-6
    gaps = np.minimum(np.diff(footage.times), _SECONDS_A_FRAME).sum()
    most = _LEAST_FRAMES + int(gaps / _SECONDS_A_FRAME)
    likeness = np.where(strength > _BLANK, -1.0, 1.0)
    chosen = [int(np.argsort(strength)[len(strength) * 3 // 4])]
    while len(chosen) < most:
        likeness = np.maximum(likeness, terms @ terms[chosen[-1]])
        if likeness.min() > _ALIKE:
            break
        chosen.append(int(likeness.argmin()))
    return [Frame(float(footage.times[index]), footage.frames[index]) for index in sorted(chosen)]
