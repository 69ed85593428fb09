"""Views: short codes for parts of a picture, by which its edited copies are found.

Fixed views are the picture and its four corners, whatever its shape. The others are squares around its
strongest blobs (difference of Gaussians), so they cover the same things after a crop, or on a backdrop. A
code is the signs of a view's 64 lowest DCT terms. Mirrors and quarter turns only flip and transpose those
terms, so each view is first brought to a standard orientation, which it records as its `turn`.

Oriented views are sampled along each blob's intensity centroid, as ORB's are, so they survive any angle.
"""

import cv2
import numpy as np

from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Rect
from twinsight.core.signature.cosines import cosines
from twinsight.core.signature.rectangle import cut
from twinsight.core.signature.signature import ANGLES, ORIENTED, VIEW, Signature

_SAMPLES = 20
_TERMS = 9
_BASIS = cosines(_TERMS, _SAMPLES).astype(np.float32)
_ODD = np.arange(_TERMS) % 2 == 1
# The two terms that set the orientation are the same in every code. The rest are dealt out in turn, so that
# each of an index's four chunks has its share of the steadier, lower terms.
_CODE_ORDER = (
    np.argsort(np.hypot(*np.indices((_TERMS, _TERMS))).ravel(), kind="stable")[3:67].reshape(16, 4).T.ravel()
)
_GRID = (np.arange(_SAMPLES, dtype=np.float32) + 0.5) / _SAMPLES - 0.5
_ACROSS, _DOWN = np.meshgrid(_GRID, _GRID)
# A round window, so that a patch's centroid turns with the picture.
_ROUND = np.exp(-8 * (_ACROSS**2 + _DOWN**2)) * (np.hypot(_ACROSS, _DOWN) < 0.5)
_CORNER = 0.6

# Blobs are sought in a picture of this many pixels, at these sizes. Smaller ones would not survive a shrunk
# copy.
_WORK_PIXELS = 12_000
_SIZE_STEP = 2 ** (1 / 3)
_SIZES = 0.8 * _SIZE_STEP ** np.arange(13)
_BLURS = np.sqrt(np.diff(_SIZES**2, prepend=0)).tolist()
_FIRST_BLOB_LEVEL = 4
# A view's side, in blob sizes. Wider says more, and is spoilt sooner by a crop or an overlay.
_VIEW_SIDE = 8.0
# A view that varies by less than this many grey levels is noise.
_LEAST_CONTRAST = 1.0


def views_of(grey: Pixels, picture: Rect, blobs: int, time: float = 0.0, oriented: int = 0) -> Pixels:
    """The fixed views of the picture in this frame, up to `blobs` upright ones, and up to `oriented` more."""
    inside = cut(grey, picture)
    scale = (_WORK_PIXELS / inside.size) ** 0.5
    size = tuple(min(max(round(side * scale), 16), 512) for side in inside.shape[::-1])
    work = cv2.resize(inside, size, interpolation=cv2.INTER_AREA if scale < 1 else cv2.INTER_LINEAR).astype(
        np.float32
    )
    middle, far = _CORNER / 2, 1 - _CORNER / 2
    fixed = np.array(
        [(0.5, 0.5, 1, 1), *((x, y, _CORNER, _CORNER) for x in (middle, far) for y in (middle, far))]
    )
    levels = _scale_space(work, len(_SIZES) if blobs else int(_level_for(work.size)) + 1)
    places = np.concatenate([fixed, _blobs(levels, blobs) if blobs else fixed[:0]]).astype(np.float32)
    patches = _patches(levels, places)
    strongest = slice(len(fixed), len(fixed) + oriented)
    codes, turns = _codes(patches)
    if len(places[strongest]):
        more_codes, more_turns = _oriented_codes(levels, places[strongest], patches[strongest])
        codes, turns = np.append(codes, more_codes), np.append(turns, more_turns)
        patches, places = (np.concatenate([part, part[strongest]]) for part in (patches, places))
    places = places * (2 * [picture.width, picture.height]) + [picture.left, picture.top, 0, 0]
    if picture != Rect():  # The rectangle may be a part of the picture itself, which a copy shows otherwise.
        whole = cv2.resize(grey, (_SAMPLES, _SAMPLES), interpolation=cv2.INTER_AREA)[None].astype(np.float32)
        patches, places = np.concatenate([patches, whole]), np.concatenate([places, fixed[:1]])
        codes, turns = map(np.append, (codes, turns), _codes(whole))
    views = np.zeros(len(places), VIEW)
    views["time"], views["code"], views["turn"] = time, codes, turns
    views["x"], views["y"], views["w"], views["h"] = places.T
    telling: Pixels = views[patches.std(axis=(1, 2)) >= _LEAST_CONTRAST]
    return telling


def picture_at(signature: Signature, time: float) -> Rect:
    """The real rectangle in the signed frame at that time, whose first view it is."""
    views = signature.views[signature.views["time"] == np.float32(time)]
    if not len(views) or views[0]["w"] * views[0]["h"] < 0.2 * signature.picture.area:
        return signature.picture
    x, y, w, h = (float(views[0][name]) for name in "xywh")
    return Rect(x - w / 2, y - h / 2, x + w / 2, y + h / 2) & Rect()


def _scale_space(work: Pixels, count: int) -> Pixels:
    levels = np.empty((count, *work.shape), np.float32)
    for level, blur in zip(levels, _BLURS, strict=False):
        side = 2 * int(2.5 * blur + 1) + 1
        work = cv2.GaussianBlur(work, (side, side), blur, level)
    return levels


def _level_for(area: Pixels | int) -> Pixels:
    """The level that is just smooth enough for a view of so many pixels."""
    return np.asarray(np.searchsorted(_SIZES[:-1], 0.45 * np.sqrt(area) / _SAMPLES))


def _blobs(levels: Pixels, count: int) -> Pixels:
    """Centres and view sizes, as shares of the picture, of the strongest peaks of the difference of
    Gaussians.
    """
    _, height, width = levels.shape
    response = np.abs(np.diff(levels[_FIRST_BLOB_LEVEL - 1 :], axis=0))
    around = cv2.dilate(response.reshape(-1, width), np.ones((3, 3), np.uint8)).reshape(response.shape)
    highest = np.maximum(np.maximum(around[:-2], around[2:]), around[1:-1])
    peaks = np.flatnonzero((response[1:-1] >= highest) & (highest > _LEAST_CONTRAST / 8))
    s, y, x = np.unravel_index(peaks, highest.shape)
    margin = 0.3 * _VIEW_SIDE * _SIZES[s + _FIRST_BLOB_LEVEL]
    inner = (np.minimum(x, width - 1 - x) >= margin) & (np.minimum(y, height - 1 - y) >= margin)
    s, y, x = s[inner], y[inner], x[inner]
    flat, at = response.ravel(), peaks[inner] + height * width
    strides = np.array([[1], [width], [height * width]])
    before, peak, after = flat[at - strides], flat[at], flat[at + strides]
    bend = np.maximum(2 * peak - before - after, 1e-6)
    dx, dy, ds = (after - before) / (2 * bend)
    skew = (flat[at + width + 1] + flat[at - width - 1] - flat[at + width - 1] - flat[at - width + 1]) / 4
    # A peak on a ridge slides along it from copy to copy.
    roundness = np.maximum(bend[0] * bend[1] - skew**2, 0) / (bend[0] + bend[1]) ** 2
    size = _SIZES[s + _FIRST_BLOB_LEVEL] * _SIZE_STEP ** (ds + 0.5)
    best = np.argsort(-peak * np.sqrt(roundness * size), kind="stable")[:count]
    side = _VIEW_SIDE * size
    return np.column_stack([(x + dx + 0.5) / width, (y + dy + 0.5) / height, side / width, side / height])[
        best
    ]


def _patches(levels: Pixels, places: Pixels, across: Pixels = _ACROSS, down: Pixels = _DOWN) -> Pixels:
    _, height, width = levels.shape
    x, y, w, h = (places * np.array([width, height, width, height], np.float32)).T[..., None, None]
    level = np.minimum(_level_for(w * h), len(levels) - 1).astype(np.float32)
    columns = np.clip(x + w * across - 0.5, 0, width - 1).reshape(-1, _SAMPLES)
    rows = (np.clip(y + h * down - 0.5, 0, height - 1) + level * height).reshape(-1, _SAMPLES)
    sampled = cv2.remap(levels.reshape(-1, width), columns, rows, cv2.INTER_LINEAR)
    return sampled.reshape(-1, _SAMPLES, _SAMPLES)


def _codes(patches: Pixels) -> tuple[Pixels, Pixels]:
    terms = _BASIS @ patches @ _BASIS.T
    slope_x, slope_y = terms[:, 0, 1], terms[:, 1, 0]
    flip_x, flip_y, transpose = slope_x < 0, slope_y < 0, np.abs(slope_y) > np.abs(slope_x)
    signs = (terms > 0) ^ (flip_x[:, None, None] & _ODD) ^ (flip_y[:, None, None] & _ODD[:, None])
    signs = np.where(transpose[:, None, None], signs.swapaxes(1, 2), signs)
    return _packed(signs), flip_x + 2 * flip_y + 4 * transpose


def _oriented_codes(levels: Pixels, places: Pixels, upright: Pixels) -> tuple[Pixels, Pixels]:
    angles = np.arctan2(*(np.tensordot(upright, _ROUND * axis) for axis in (_DOWN, _ACROSS)))
    cos, sin = np.cos(angles)[:, None, None], np.sin(angles)[:, None, None]
    patches = _patches(levels, places, cos * _ACROSS - sin * _DOWN, sin * _ACROSS + cos * _DOWN)
    terms = _BASIS @ patches @ _BASIS.T
    mirrored = terms[:, 1, 1] < 0
    steps = np.round(angles * ANGLES / (2 * np.pi)).astype(int) % ANGLES
    return _packed((terms > 0) ^ (mirrored[:, None, None] & _ODD[:, None])), ORIENTED + 2 * steps + mirrored


def _packed(signs: Pixels) -> Pixels:
    bits = np.ascontiguousarray(signs.reshape(len(signs), -1)[:, _CODE_ORDER])
    return np.packbits(bits, axis=1).view("<u8")[:, 0]
