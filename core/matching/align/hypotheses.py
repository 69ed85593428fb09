"""First guesses at how two files line up, from the views that they have in common."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from twinsight.core.matching.align.transforms import geometry_of, matrix, onto
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry, Rect
from twinsight.core.signature.signature import SKETCH, TURNS

# Unrelated views are about 32 bits apart, and the same view in a copy about 8.
SIMILAR_BITS = 18
# A long video is judged in pieces of about this many views, so that a short clip of it counts for as much.
PIECE = 256
_MOST_MATCHES = 160
# A set of matches with less than this share of the strongest one's weight is not worth trying.
_WEAKEST_SHARE = 0.1
_COMPARED_AT_ONCE = 1 << 18
# Two matches agree when they put a point within this share of the frame, plus this share of their distance...
_NEAR, _DRIFT, _ORIENTED_DRIFT = 0.03, 0.14, 0.35
# ...and their scales are within this ratio, and the angle between their turns has this cosine.
_SCALE_RATIO, _COSINE = 1.3, 0.87


class Hypothesis(NamedTuple):
    """`anchors` are rows of a time in A, a time in B and a weight, where views match; best first."""

    geometry: Geometry
    strength: float
    anchors: Pixels

    def uncropped(self, a: Rect, b: Rect) -> tuple[Geometry, float]:
        """The nearest geometry that lays the one picture exactly over the other.

        Also how far that moves a corner, as a share of the picture.
        """
        linear = matrix(self.geometry)[:2, :2]
        whole = rect_to_rect(a, b, TURNS[np.tensordot(TURNS[:SKETCH], linear).argmax()])
        corners = [(x, y) for x in (a.left, a.right) for y in (a.top, a.bottom)]
        apart = np.array([self.geometry.point(*corner) for corner in corners]) - [
            whole.point(*c) for c in corners
        ]
        return whole, float(np.abs(apart / [b.width, b.height]).max())


def rect_to_rect(a: Rect, b: Rect, turn: Pixels) -> Geometry:
    about_middle = np.vstack([np.column_stack([turn, 0.5 - turn.sum(1) / 2]), [0, 0, 1]])
    return geometry_of(onto(b) @ about_middle @ np.linalg.inv(onto(a)))


def weight(bits: Pixels) -> Pixels:
    """How much one match counts: roughly, how unlikely it is by chance. 1 for identical views."""
    weights: Pixels = ((SIMILAR_BITS + 2 - bits) / (SIMILAR_BITS + 2)) ** 1.5
    return weights


def hypotheses(a: Pixels, b: Pixels, least: float, most: int = 3) -> Iterator[Hypothesis]:
    """For two files' views: the largest sets of matches that agree on a geometry, strongest first.

    Each has the `least` strength, and a fair share of the first one's.
    """
    if not len(a) or not len(b):
        return
    a, b, bits = _matches(a, b)
    weights = weight(bits.astype(np.float32))
    if weights.sum() < least:
        return
    (at_a, size_a), (at_b, size_b) = places(a), places(b)
    turns = TURNS[b["turn"]] @ TURNS[a["turn"]].swapaxes(1, 2)
    linear = size_b[:, :, None] * turns / size_a[:, None, :]
    ways = turns.reshape(-1, 4)
    scale = np.log(size_b.prod(1) / size_a.prod(1)) / 2
    # Where each match puts the centres of all the others, in x and in y, and how far off that is.
    from_a, from_b = (np.ascontiguousarray(at.T) - at[:, :, None] for at in (at_a, at_b))
    moved = linear @ from_a
    oriented = bool(a["turn"].max(initial=0) > SKETCH)
    agree = agreeing(
        _lengths(moved - from_b), _lengths(moved), ways @ ways.T / 2, scale - scale[:, None], oriented
    )
    for _ in range(most):
        members = agree[np.argmax((agree @ weights) * (weights > 0))] & (weights > 0)
        if (strength := float(weights[members].sum())) < least:
            return
        geometry = _fit(at_a[members], at_b[members], linear[members], weights[members])
        anchors = _anchors(a[members], b[members], weights[members])
        yield Hypothesis(geometry, strength, anchors)
        weights, least = weights * ~members, max(least, _WEAKEST_SHARE * strength)


def agreeing(
    off: Pixels, apart: Pixels, cosine: Pixels, log_scale: Pixels, oriented: Pixels | bool
) -> Pixels:
    """Whether a match fits another's geometry, which puts it so far `off` at so far `apart`."""
    drift = np.where(oriented, np.float32(_ORIENTED_DRIFT), np.float32(_DRIFT))
    alike = (cosine >= _COSINE) & (np.abs(log_scale) <= np.log(_SCALE_RATIO))
    agree: Pixels = alike & (off <= _NEAR + drift * apart)
    return agree


def _lengths(vectors: Pixels) -> Pixels:
    lengths: Pixels = np.sqrt(np.square(vectors[:, 0]) + np.square(vectors[:, 1]))
    return lengths


def _matches(a: Pixels, b: Pixels) -> tuple[Pixels, Pixels, Pixels]:
    """The closest pairs of views, and their bits apart.

    Each view has one partner: a still scene repeats its views.
    """
    codes_a, codes_b = np.ascontiguousarray(a["code"]), np.ascontiguousarray(b["code"])
    of_a, of_b = _closest(codes_a, codes_b), _closest(codes_b, codes_a)
    in_a, in_b = np.divmod(
        np.union1d(np.arange(len(a)) * len(b) + of_a, of_b * len(b) + np.arange(len(b))), len(b)
    )
    bits = np.bitwise_count(codes_a[in_a] ^ codes_b[in_b])
    best = np.argsort(bits, kind="stable")[: min(_MOST_MATCHES, np.count_nonzero(bits <= SIMILAR_BITS))]
    return a[in_a[best]], b[in_b[best]], bits[best]


def _closest(codes: Pixels, among: Pixels) -> Pixels:
    blocks = np.array_split(codes, 1 + len(codes) * len(among) // _COMPARED_AT_ONCE)
    return np.concatenate([np.bitwise_count(block[:, None] ^ among).argmin(1) for block in blocks])


def places(views: Pixels) -> tuple[Pixels, Pixels]:
    boxes = np.column_stack([views[name] for name in "xywh"]).astype(np.float32)
    return boxes[:, :2], boxes[:, 2:]


def _fit(at_a: Pixels, at_b: Pixels, linear: Pixels, weights: Pixels) -> Geometry:
    """Least squares on the centres, drawn towards the views' own scale where the centres are few or close."""
    shares = weights / weights.sum()
    middle_a, middle_b, prior = shares @ at_a, shares @ at_b, (shares @ linear.reshape(-1, 4)).reshape(2, 2)
    from_a, from_b = (at_a - middle_a) * weights[:, None], at_b - middle_b
    pull = 0.02 * np.sqrt(weights.sum())
    fitted = (from_b.T @ from_a + pull * prior) @ np.linalg.inv(
        (at_a - middle_a).T @ from_a + pull * np.eye(2)
    )
    return Geometry(*np.column_stack([fitted, middle_b - fitted @ middle_a]).ravel().tolist())


def _anchors(a: Pixels, b: Pixels, weights: Pixels) -> Pixels:
    times, which = np.unique(a["time"] + 1j * b["time"], return_inverse=True)
    totals = np.bincount(which, weights)
    return np.column_stack([times.real, times.imag, totals])[np.argsort(-totals, kind="stable")]
