"""The picture's real rectangle: inside any border, blurred fill, backdrop or page.

A picture set on something else ends in straight steps that have quiet ground just outside them.
"""

import cv2
import numpy as np

from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Rect

# Grey levels across an edge that make a step, and between neighbours that are still quiet ground.
_STEP = 7
_QUIET = 4
# The share of a side that must be such a step. Less also takes horizons; more misses dark pictures on black.
# Two sides that lie evenly about the middle are seldom chance, and one side alone mostly is.
_CENTRED_SUPPORT, _SUPPORT, _LONE_SUPPORT = 0.3, 0.6, 0.85
CENTRED = 0.02
# One side alone cuts off a bar, and keeps at least this share.
_LONE_KEPT = 0.75
_LEAST_AREA = 0.1
_LEAST_SIDE = 0.2
# The lines tried for each side.
_LINES = 5
# Ground has at most this share of busy pixels, and a picture gains from each one past it.
_BUSY_SHARE = 0.45
# The shares of pixels whose detail changes: at most in a video's ground, and at least in one that moves.
_CHANGING_SHARE, _MOVING = 0.2, 0.03


def real_rectangle(frames: Pixels) -> Rect:
    """For grey frames of one layout, about 200 pixels long. The whole frame when there is no surround."""
    _, height, width = frames.shape
    if min(height, width) < 24:
        return Rect()
    deep = frames.astype(np.int16)
    layers, weight = deep[None], _fine(deep)
    alive, most = weight, _BUSY_SHARE
    if len(deep) > 1:
        moved = deep - np.sort(deep, axis=0)[len(deep) // 2]
        alive, most = _fine(moved), _CHANGING_SHARE
        if alive.mean() >= _MOVING:  # In a video that moves, what stands still is ground too, however busy.
            layers = np.array([deep, moved])
            weight = 0.3 * weight + alive + 0.7 * (np.abs(moved) > _QUIET).any(0)
    (left, right), (top, bottom) = _steps(layers.swapaxes(2, 3)), _steps(layers)
    busy, ground = (cv2.integral(part, sdepth=cv2.CV_64F) for part in (weight, alive))
    x0, x1, y0, y1 = np.ix_(_lines(left, 0), _lines(right, width), _lines(top, 0), _lines(bottom, height))
    across, down = np.maximum(x1 - x0, 1), np.maximum(y1 - y0, 1)
    inside = busy[y1, x1] - busy[y0, x1] - busy[y1, x0] + busy[y0, x0]
    area = across * down
    score = (inside - _BUSY_SHARE * area) / (width * height)
    valid = (
        (area >= _LEAST_AREA * width * height)
        & (across >= _LEAST_SIDE * width)
        & (down >= _LEAST_SIDE * height)
    )
    outside = ground[-1, -1] - (ground[y1, x1] - ground[y0, x1] - ground[y1, x0] + ground[y0, x0])
    valid &= outside <= most * (width * height - area) + 1e-6
    for steps, near, far, size, start, stop in (
        ((left, right), x0, x1, width, y0, y1),
        ((top, bottom), y0, y1, height, x0, x1),
    ):
        length = np.maximum(stop - start, 1)
        centred = np.abs(near + far - size) <= CENTRED * size
        alone = (near == 0) | (far == size)
        least = np.where(centred, _CENTRED_SUPPORT, np.where(alone, _LONE_SUPPORT, _SUPPORT))
        # A small rectangle throws much away, so it has to be the plainer.
        least = np.maximum(least, _LONE_SUPPORT - area / (width * height))
        valid &= ~alone | (far - near >= _LONE_KEPT * size)
        for side, line, edge in zip(steps, (near, far), (0, size), strict=True):
            totals = np.zeros((line.size, side.shape[1] + 1), np.float32)
            np.cumsum(side[line.ravel()], axis=1, out=totals[:, 1:])
            each = np.arange(line.size).reshape(line.shape)
            support = (totals[each, stop] - totals[each, start]) / length
            valid &= (line == edge) | (support >= least)
            score = score + np.where(line == edge, 0, (support - _CENTRED_SUPPORT) * length / side.shape[1])
    i, j, k, m = np.unravel_index(np.argmax(np.where(valid, score, -np.inf)), valid.shape)
    return Rect(
        *map(float, (x0.flat[i] / width, y0.flat[k] / height, x1.flat[j] / width, y1.flat[m] / height))
    )


def is_set_in(frames: Pixels, inner: Rect, outer: Rect) -> bool:
    """Whether a known rectangle ends in a step or in plain ground wherever it lies inside `outer`.

    A picture on a border or backdrop does. A part of a picture, which a crop kept, does not.
    """
    for near, far, low, high, lines in (
        (inner.left, inner.right, outer.left, outer.right, cut(frames, Rect(0, inner.top, 1, inner.bottom))),
        (
            inner.top,
            inner.bottom,
            outer.top,
            outer.bottom,
            cut(frames, Rect(inner.left, 0, inner.right, 1)).swapaxes(1, 2),
        ),
    ):
        slopes = np.minimum(np.abs(np.diff(lines.astype(np.int16))), 4 * _STEP).mean(axis=(0, 1))
        size = len(slopes) + 1
        for edge, room, side in ((near, near - low, slopes), (1 - far, high - far, slopes[::-1])):
            at = round(edge * size) - 1
            if min(room, edge) * size > 5:
                beyond = side[at - 4 : at - 1].mean()
                if beyond > 0.3 and side[at - 1 : at + 2].max() < 1.8 * beyond + 1:
                    return False
    return True


def cut(frames: Pixels, rect: Rect) -> Pixels:
    """That part of a grey frame, or of each in a stack."""
    height, width = frames.shape[-2:]
    top, left = min(round(rect.top * height), height - 1), min(round(rect.left * width), width - 1)
    return frames[
        ..., top : max(top + 1, round(rect.bottom * height)), left : max(left + 1, round(rect.right * width))
    ]


def _fine(frames: Pixels) -> Pixels:
    """How often each pixel has fine detail, which a blurred fill lacks."""
    bends = cv2.Laplacian(frames.reshape(-1, frames.shape[2]), cv2.CV_16S).reshape(frames.shape)
    often: Pixels = (np.abs(bends) > _QUIET).mean(0, dtype=np.float32)
    return often


def _steps(layers: Pixels) -> tuple[Pixels, Pixels]:
    """Along each boundary between rows, from 0 to 1: the steps with ground above them, and below them.

    Scaling smears a step over two pixels, so the ground starts one further.
    """
    *stack, rows, columns = layers.shape
    slope = np.zeros((*stack, rows + 5, columns), np.int16)
    slope[:, :, 3:-3] = np.abs(np.diff(np.ascontiguousarray(layers), axis=2))
    further_up, up, here, down, further_down = (slope[:, :, n : n + rows + 1] for n in range(5))
    step = (here + (np.maximum(up, down) >> 1) >= _STEP) & (here > _QUIET // 2)
    above, below = (
        (step & (further <= _QUIET) & (here >= beside)).any(0).sum(0, dtype=np.float32)
        for beside, further in ((up, further_up), (down, further_down))
    )
    # A dark scene hides an edge in some frames, and an intro in others.
    lenient = 1.3 / stack[1]
    return np.minimum(above * lenient, 1), np.minimum(below * lenient, 1)


def _lines(steps: Pixels, edge: int) -> Pixels:
    total = steps.sum(1)
    peaks = total * (total >= cv2.dilate(total[None], np.ones((1, 3), np.uint8))[0])
    peaks[[1, 2, -2, -3]] = 0  # So thin a border is not worth cutting.
    return np.array([edge, *np.argsort(-peaks, kind="stable")[:_LINES]])
