"""Decoding a photo, or one frame of a video, to look at."""

from dataclasses import replace

import cv2
import numpy as np

from twinsight.core.media.cache import Cache
from twinsight.core.media.frames import Pixels
from twinsight.core.media.identity import check_unchanged, stamp_at
from twinsight.core.media.photo import read_photo
from twinsight.core.media.requests import THUMBNAIL_SIDE, ImageRequest, ScreenImage
from twinsight.core.media.video import open_video

# High enough that a thumbnail shows no blocks of its own, which could be taken for the file's.
THUMBNAIL_QUALITY = 90
# Room for about 15,000 thumbnails.
CACHE_BYTES = 512 << 20


def load(request: ImageRequest) -> ScreenImage:
    return for_screen(_thumbnail(request) if request.longest == THUMBNAIL_SIDE else _decode(request))


def for_screen(pixels: Pixels) -> ScreenImage:
    return ScreenImage(pixels.shape[1], pixels.shape[0], cv2.cvtColor(pixels, cv2.COLOR_RGB2BGRA).tobytes())


def _thumbnail(request: ImageRequest) -> Pixels:
    """Cached by content, so a thumbnail outlasts a move, and a file that has gone to the trash."""
    cache = replace(Cache.default("thumbnails"), limit=CACHE_BYTES)
    # The fingerprint covers only samples, so a file that was never hashed in full is also known by its stamp.
    key = f"{request.fingerprint}:{request.digest or stamp_at(request.path)}:{request.at}:{request.page}"
    saved = cache.read(key)
    pixels = cv2.imdecode(np.frombuffer(saved, np.uint8), cv2.IMREAD_COLOR_RGB) if saved else None
    if pixels is None:
        pixels = _decode(request)
        quality = cv2.IMWRITE_JPEG_QUALITY, THUMBNAIL_QUALITY
        cache.write(key, cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), quality)[1].tobytes())
    return pixels


def _decode(request: ImageRequest) -> Pixels:
    # A photo is read whole anyway, so all of it can be checked.
    check_unchanged(request.path, request.fingerprint, request.digest if request.at is None else None)
    if request.at is None:
        return read_photo(request.path, request.longest, page=request.page).pixels
    with open_video(request.path, draft=request.longest == THUMBNAIL_SIDE) as video:
        return video.frame_at(request.at, request.longest).pixels
