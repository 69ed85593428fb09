"""Decoding a photo, or one frame of a video, to look at."""

from dataclasses import replace

import cv2
import numpy as np

from twinsight.core.media.cache import Cache
from twinsight.core.media.frames import Pixels
from twinsight.core.media.identity import check_unchanged, stamp_at
from twinsight.core.media.photo import read_photo
from twinsight.core.media.shots import THUMBNAIL_SIDE, Shot, Still
from twinsight.core.media.video import open_video

# High enough that a thumbnail shows no blocks of its own, which could be taken for the file's.
THUMBNAIL_QUALITY = 90
# Room for about 15,000 thumbnails.
CACHE_BYTES = 512 << 20


def still(shot: Shot) -> Still:
    return for_screen(_thumbnail(shot) if shot.longest == THUMBNAIL_SIDE else _decode(shot))


def for_screen(pixels: Pixels) -> Still:
    return Still(pixels.shape[1], pixels.shape[0], cv2.cvtColor(pixels, cv2.COLOR_RGB2BGRA).tobytes())


def _thumbnail(shot: Shot) -> Pixels:
    """Cached by content, so a thumbnail outlasts a move, and a file that has gone to the trash."""
    cache = replace(Cache.default("thumbnails"), limit=CACHE_BYTES)
    # The fingerprint covers only samples, so a file that was never hashed in full is also known by its stamp.
    key = f"{shot.digest or (shot.fingerprint, stamp_at(shot.path))} {shot.at}"
    saved = cache.read(key)
    pixels = cv2.imdecode(np.frombuffer(saved, np.uint8), cv2.IMREAD_COLOR_RGB) if saved else None
    if pixels is None:
        pixels = _decode(shot)
        quality = cv2.IMWRITE_JPEG_QUALITY, THUMBNAIL_QUALITY
        cache.write(key, cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), quality)[1].tobytes())
    return pixels


def _decode(shot: Shot) -> Pixels:
    # A photo is read whole anyway, so all of it can be checked.
    check_unchanged(shot.path, shot.fingerprint, shot.digest if shot.at is None else None)
    if shot.at is None:
        return read_photo(shot.path, shot.longest).pixels
    with open_video(shot.path, draft=shot.longest == THUMBNAIL_SIDE) as video:
        return video.frame_at(shot.at, shot.longest).pixels
