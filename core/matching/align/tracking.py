"""The last fraction of a pixel, and what is left of the motion, by Lucas-Kanade tracks of corners."""

from typing import NamedTuple

import cv2
import numpy as np

from twinsight.core.media.frames import Pixels

_LEAST_INLIERS = 10
# Corners are tracked on a grid of this many cells a side, one in each.
_GRID = 12
# A tracked corner fits when it is this many pixels from where the geometry puts it.
_FITS = 0.7
# With fewer corners or pixels, a bend would also explain a head that has turned.
_BEND_CORNERS, _BEND_PIXELS = 70, 80_000


class Tracked(NamedTuple):
    """`correction` maps A's pixels to B's as most corners do, and `strays` are each corner's pixels from
    there: parallax and movement make them stray. `bent` maps each pixel where a smooth bend explains them.
    """

    correction: Pixels
    strays: Pixels
    bent: Pixels | None = None


def track_corners(a: Pixels, b: Pixels, valid: Pixels, perspective: bool) -> Tracked:
    """For two grey pictures that are nearly aligned."""
    corners = _corners(a, valid)
    if len(corners) < _LEAST_INLIERS:
        return Tracked(np.eye(3), np.zeros(1))
    found, tracked, _ = cv2.calcOpticalFlowPyrLK(a, b, corners, corners.copy(), winSize=(15, 15), maxLevel=1)
    corners, found = corners[tracked[:, 0] > 0], found[tracked[:, 0] > 0]
    if len(corners) < _LEAST_INLIERS:
        return Tracked(np.eye(3), np.zeros(1))
    if perspective:
        fit, inliers = cv2.findHomography(corners, found, cv2.RANSAC, 2 * _FITS)
    else:
        fit, inliers = cv2.estimateAffine2D(corners, found, ransacReprojThreshold=_FITS, maxIters=200)
    trusted = fit is not None and inliers.sum() >= max(_LEAST_INLIERS, len(corners) / 3)
    correction = np.vstack([fit, [0, 0, 1]])[:3] if trusted else np.eye(3)
    strays = np.linalg.norm(cv2.perspectiveTransform(corners[None], correction)[0] - found, axis=1)
    if len(corners) >= _BEND_CORNERS and a.size >= _BEND_PIXELS and np.quantile(strays, 0.75) > _FITS / 2:
        bent, left = _bend(corners, found - corners, a.shape)
        if np.quantile(left, 0.75) < min(_FITS / 2, np.quantile(strays, 0.75) / 2):
            return Tracked(correction, left, bent)
    return Tracked(correction, strays)


def _bend(corners: Pixels, moves: Pixels, shape: tuple[int, ...]) -> tuple[Pixels, Pixels]:
    """The quadratic map that fits, as a lens or curled paper would give, and each corner's pixels from it."""

    def terms(x: Pixels, y: Pixels) -> Pixels:
        return np.stack([np.ones_like(x), x, y, x * x, x * y, y * y], axis=-1)

    known, kept = terms(corners[:, 0] / shape[1], corners[:, 1] / shape[0]), np.ones(len(corners), bool)
    for _ in range(3):
        fit = np.linalg.lstsq(known[kept], moves[kept])[0]
        left = np.linalg.norm(known @ fit - moves, axis=1)
        kept = left <= np.quantile(left, 0.75)
    across, down = np.meshgrid(*[(np.arange(32) + 0.5) / 32] * 2)
    flow: Pixels = cv2.resize((terms(across, down) @ fit).astype(np.float32), (shape[1], shape[0]))
    flow[..., 0] += np.arange(shape[1], dtype=np.float32)
    flow[..., 1] += np.arange(shape[0], dtype=np.float32)[:, None]
    return flow, left


def _corners(grey: Pixels, valid: Pixels) -> Pixels:
    """The strongest in each cell of the grid, so that they cover the whole picture."""
    step = 2 if grey.size < 400_000 else 4
    small = cv2.resize(grey, None, fx=1 / step, fy=1 / step, interpolation=cv2.INTER_AREA)
    inside = cv2.erode(cv2.resize(valid, small.shape[::-1]), np.ones((7, 7), np.uint8), borderValue=0)
    strength = cv2.cornerMinEigenVal(small, 3) * inside
    height, width = small.shape[0] // _GRID, small.shape[1] // _GRID
    if not height or not width:
        return np.zeros((0, 2), np.float32)
    grid = strength[: height * _GRID, : width * _GRID].reshape(_GRID, height, _GRID, width)
    cells = grid.swapaxes(1, 2).reshape(_GRID**2, -1)
    (row, column), (y, x) = np.divmod(np.arange(_GRID**2), _GRID), np.divmod(cells.argmax(1), width)
    points = (np.column_stack([column * width + x, row * height + y]) + 0.5) * step - 0.5
    corners: Pixels = points[cells.max(1) > 0.003 * cells.max()].astype(np.float32)
    return corners
