"""From a file to its facts and signature."""

from dataclasses import replace
from pathlib import Path

import cv2
import numpy as np

from twinsight.core.media.cache import Cache
from twinsight.core.media.footage import LONGEST, Footage, sample
from twinsight.core.media.frames import Pixels, fit
from twinsight.core.media.photo import Care, NotAPhotoError, Photo, Thumbnail, read_pages, read_photo
from twinsight.core.media.source import Readable
from twinsight.core.media.video import open_video
from twinsight.core.model.files import Decoder, Facts
from twinsight.core.signature.borders import without_borders
from twinsight.core.signature.hashes import dhash, phash, slot_times
from twinsight.core.signature.rectangle import real_rectangle
from twinsight.core.signature.signature import SKETCH, Signature, Signed
from twinsight.core.signature.sketches import sketches_of
from twinsight.core.signature.video_views import video_views
from twinsight.core.signature.views import views_of

# Enough to tell two people apart who fill a tenth of a photo, and little more than a 12-megapixel JPEG at one
# eighth.
PHOTO_LONGEST = 384
# A photo that had to be shrunk is hashed at half that size if its short side has this many pixels. That is as
# close to the hashes of the whole, in a third of the time.
_HASHED_HALVED_FROM = 192
# A page with less contrast is blank.
_BLANK_LEVELS = 2
# Blob views of a photo. More survive harsher crops, and each costs 30 bytes of index.
_PHOTO_BLOBS, _PHOTO_ORIENTED = 32, 24


def sign(path: Readable, identity: str, decoder: Decoder = Decoder.AUTO) -> Signed:
    """Also caches the small pixels for comparisons. `identity` is the digest, or else the fingerprint."""
    try:
        pages = read_pages(path, PHOTO_LONGEST, Care.GLANCE)
    except NotAPhotoError:
        with open_video(path, decoder, draft=True) as video:
            footage, slots = sample(video, slot_times(video.facts.duration or 0.0))
            facts = replace(video.facts, damaged=video.facts.damaged or video.grabber.faults > 0)
        signed, pixels = Signed(facts, _sign_video(footage, slots)), footage.to_bytes()
    else:
        signed = Signed(pages[0].facts, _sign_pages(pages))
        if isinstance(pages[0], Thumbnail):
            return signed
        pixels = pack_photo(pages[0].pixels)
    Cache.default().write(signed.signature.key(identity), pixels)
    return signed


def read_small_photo(path: Path, page: int) -> Photo:
    """As it is cached by signing. A comparison that misses the cache has to get the very same pixels."""
    return read_photo(path, PHOTO_LONGEST, Care.DRAFT, page=page)


def sign_each_page(path: Path) -> dict[int, Signed]:
    """Each page that is not blank, as a photo of its own."""
    return {
        number: Signed(replace(page.facts, pages=1), _sign_photo(*page))
        for number, page in enumerate(read_pages(path, PHOTO_LONGEST, Care.DRAFT))
        if page.pixels.std() >= _BLANK_LEVELS
    }


def pack_photo(pixels: Pixels) -> bytes:
    return cv2.imencode(".jpg", cv2.cvtColor(pixels, cv2.COLOR_RGB2BGR), [cv2.IMWRITE_JPEG_QUALITY, 95])[
        1
    ].tobytes()


def unpack_photo(data: bytes) -> Pixels:
    return np.asarray(cv2.imdecode(np.frombuffer(data, np.uint8), cv2.IMREAD_COLOR_RGB))


def _sign_pages(pages: list[Photo]) -> Signature:
    """The first page's hashes, and every page's views, whose time is the page's number."""
    signatures = [_sign_photo(*page) for page in pages]
    for number, signature in enumerate(signatures):
        signature.views["time"] = number
    views = np.concatenate([signature.views for signature in signatures])
    return replace(signatures[0], views=views[np.argsort(views["turn"] >= SKETCH, kind="stable")])


def _sign_photo(pixels: Pixels, facts: Facts) -> Signature:
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    inside = grey[without_borders(grey[None])]
    if max(facts.width, facts.height) > PHOTO_LONGEST and min(inside.shape) >= _HASHED_HALVED_FROM:
        inside = cv2.resize(inside, (inside.shape[1] // 2, len(inside) // 2), interpolation=cv2.INTER_AREA)
    small = cv2.resize(grey, fit(grey.shape[1], grey.shape[0], LONGEST), interpolation=cv2.INTER_AREA)
    picture = real_rectangle(small[None])
    views = views_of(grey, picture, _PHOTO_BLOBS, oriented=_PHOTO_ORIENTED)
    return Signature((dhash(inside),), phash(inside), picture, np.append(views, sketches_of(grey)))


def _sign_video(footage: Footage, slots: list[Pixels | None]) -> Signature:
    shown = np.array([frame for frame in slots if frame is not None] or footage.frames)
    inside = without_borders(shown)
    hashes = tuple(0 if frame is None else dhash(frame[inside]) for frame in slots)
    picture = real_rectangle(shown)
    return Signature(hashes, None, picture, video_views(footage, picture, shown))
