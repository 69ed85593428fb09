"""Laying one picture over another to a fraction of a pixel, by Lucas-Kanade on patches, coarse to fine."""

import cv2
import numpy as np
from PIL import Image

from twinsight.core.grouping.lineage.pictures import shrunk
from twinsight.core.media.frames import Pixels
from twinsight.core.model.arrays import Array

# A homography. Between functions, it is in shares of each frame, as an alignment's geometry is.
Matrix = Array

# The long side at each level below the full size. The last sets how wrong a guess may be: about 1%.
_LEVELS = (640, 160)
_PATCH, _PATCHES_ACROSS, _ITERATIONS = 32, 6, 3
# A map that is within this many pixels of moving whole pixels is taken to do just that.
_SNAP = 0.25


def in_pixels(shares: Matrix, own: Pixels, other: Pixels) -> Matrix:
    matrix = _frame(other) @ shares @ np.linalg.inv(_frame(own))
    return np.asarray(matrix / matrix[2, 2])


def _frame(pixels: Pixels) -> Matrix:
    return np.array([[pixels.shape[1], 0, -0.5], [0, pixels.shape[0], -0.5], [0, 0, 1]])


def magnification(own: Pixels, other: Pixels, to_other: Matrix) -> float:
    """How many pixels across `own` has for each pixel of the other."""
    return float(abs(np.linalg.det(in_pixels(to_other, own, other))) ** -0.5)


def no_finer(own: Pixels, other: Pixels, to_other: Matrix) -> Pixels:
    """The other picture, shrunk where it has more pixels than `own`, so that it can be sampled."""
    scales = np.linalg.norm(in_pixels(to_other, own, other)[:2, :2], axis=1)
    width, height = np.where(scales > 1.02, other.shape[1::-1] / scales, other.shape[1::-1]).round().clip(1)
    if (height, width) == other.shape[:2]:
        return other
    size = int(width), int(height)
    return np.asarray(Image.fromarray(other).resize(size, Image.Resampling.LANCZOS, reducing_gap=2))


def laid_over(own: Pixels, other: Pixels, to_other: Matrix) -> tuple[Pixels, Pixels]:
    """The other picture in the frame of `own`, and a mask of where it reaches."""
    other = no_finer(own, other, to_other)
    matrix, size = in_pixels(to_other, own, other), own.shape[1::-1]
    flags = cv2.WARP_INVERSE_MAP | cv2.INTER_LINEAR
    reach = cv2.warpPerspective(np.ones(other.shape[:2], np.uint8), matrix, size, flags=flags)
    return cv2.warpPerspective(other, matrix, size, flags=flags, borderMode=cv2.BORDER_REPLICATE), reach


def patch_points(corners: Pixels, side: int, stride: int = 1) -> Pixels:
    """The x and y of each pixel of square patches: patches x side x side x 2."""
    steps, (x, y) = (
        np.arange(0, side, stride, dtype=np.float32),
        corners.T.astype(np.float32)[..., None, None],
    )
    return np.stack(np.broadcast_arrays(x + steps, y + steps[:, None]), axis=-1)


def sample(
    pixels: Pixels, points: Pixels, matrix: Matrix | None = None, how: int = cv2.INTER_LINEAR
) -> Pixels:
    stacked = points.reshape(-1, *points.shape[2:])
    if matrix is not None:
        stacked = cv2.perspectiveTransform(stacked, matrix)
    found = cv2.remap(pixels, stacked, None, how, borderMode=cv2.BORDER_REFLECT)
    return np.asarray(found, np.float32).reshape(points.shape[:3])


def snapped(matrix: Matrix, points: Pixels) -> Matrix:
    """Crops, mirrors and quarter turns move whole pixels, and interpolating would blur their traces."""
    places = np.column_stack([points[:, 0, 0], np.ones(len(points))]).T
    whole = matrix.round()
    whole[:, 2] += np.median((matrix - whole) @ places, axis=1).round()
    moved = cv2.perspectiveTransform(points[:, :1, 0], matrix)[:, 0].T
    return whole if np.abs(moved - whole[:2] @ places).max() < _SNAP else matrix


def register(a: Pixels, b: Pixels, a_to_b: Matrix) -> Matrix:
    """A better map between two grey pictures."""
    if magnification(a, b, a_to_b) > 1.02:
        return np.linalg.inv(register(b, a, np.linalg.inv(a_to_b)))
    levels = [(a, b)]
    for longest in _LEVELS:
        if 1.3 * longest < max(a.shape):
            own = shrunk(levels[-1][0], longest)
            levels.append((own, no_finer(own, levels[-1][1], a_to_b)))
    for own, other in reversed(levels):
        other = no_finer(own, other, a_to_b)
        matrix = _refined(own, other, in_pixels(a_to_b, own, other))
        a_to_b = np.linalg.inv(_frame(other)) @ matrix @ _frame(own)
    return a_to_b


def _refined(own: Pixels, other: Pixels, matrix: Matrix) -> Matrix:
    size = np.array(own.shape[1::-1])
    ends = cv2.perspectiveTransform(np.array([[[0.0, 0], [1, 1]]]), np.linalg.inv(matrix) @ _frame(other))[
        0
    ].T
    first, last = ends.min(axis=1).clip(0) + 2, np.minimum(ends.max(axis=1), size) - _PATCH - 2
    if (last <= first).any():
        return matrix
    corners = np.stack(np.meshgrid(*np.linspace(first, last, _PATCHES_ACROSS).T), axis=-1).reshape(-1, 2)
    points = patch_points(corners.round(), _PATCH)
    target = _band_passed(sample(own, points))
    down, across = np.gradient(target, axis=(1, 2))
    x, y = np.moveaxis(points[:, 3:-3, 3:-3] / size.astype(np.float32) - 0.5, -1, 0)
    slopes = np.stack([across * x, across * y, across, down * x, down * y, down], -1).reshape(len(x), -1, 6)
    hessians = slopes.mT @ slopes
    for _ in range(_ITERATIONS):
        found = _band_passed(sample(other, points, matrix))
        # Each patch has its own contrast, and counts for less the worse it fits: it may lie under a logo.
        found *= (target.std(axis=(1, 2), keepdims=True) + 0.01) / (
            found.std(axis=(1, 2), keepdims=True) + 0.01
        )
        error = (target - found).reshape(len(x), -1, 1)
        misfit = error.var(axis=1, keepdims=True)
        weights = (
            1
            / (misfit + np.median(misfit) + 0.05)
            / (1 + 4 * misfit / (target.var(axis=(1, 2), keepdims=True) + 0.05))
        )
        step = np.linalg.solve(
            (weights * hessians).sum(0) + 10 * np.eye(6), (weights * (slopes.mT @ error)).sum(0)
        )
        centred = np.array([[1 / size[0], 0, -0.5], [0, 1 / size[1], -0.5], [0, 0, 1]])
        matrix = matrix @ (np.eye(3) + np.vstack([step.reshape(2, 3) @ centred, np.zeros(3)]))
        if np.abs(step).max() < 0.04:
            break
    return snapped(matrix, points)


def _band_passed(patches: Pixels) -> Pixels:
    smooth = cv2.GaussianBlur(patches.reshape(-1, _PATCH), (7, 7), 1.2).reshape(patches.shape)[:, 3:-3, 3:-3]
    return np.asarray(smooth - smooth.mean(axis=(1, 2), keepdims=True))
