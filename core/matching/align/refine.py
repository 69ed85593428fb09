"""From a rough geometry to one that is right to a fraction of a pixel."""

from collections.abc import Sequence

import cv2
import numpy as np

from twinsight.core.matching.align.canvas import Canvas, Layout
from twinsight.core.matching.align.transforms import geometry_of, matrix
from twinsight.core.matching.filters import levelled, local_mean, middle
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry

# Canvas sizes in pixels. The coarsest corrects a twentieth of the frame, and each next one what is left.
COARSE_TO_FINE = (1200, 4000, 12_000)
# Pictures that share views, but correlate less than this once lined up, do so by chance.
RELATED = 0.25
_HOPELESS = 0.15
_STEPS = 8
_SETTLED_PIXELS = 0.1
# Holds the geometry where the picture does not, as along a bare horizon.
_DAMPING = 0.002


def refine(
    frames_a: Pixels,
    frames_b: Pixels,
    a: Layout,
    b: Layout,
    geometry: Geometry,
    sizes: Sequence[int] = COARSE_TO_FINE,
) -> tuple[Geometry, float]:
    """For stacks of grey frames that show the same moments. Also how well they correlate in the end.

    Gauss-Newton steps on the levelled pictures, in which the places that disagree have little say.
    """
    correlation = 0.0
    for pixels in sizes:
        canvas = Canvas.over(a, b, geometry, pixels)
        if canvas is None:
            return geometry, 0.0
        fixed, moving = (
            [levelled(frame) for frame in drawn]
            for drawn in (canvas.draw_a(frames_a), canvas.draw_b(frames_b))
        )
        correction, correlation = _correct(np.vstack(fixed), moving, canvas.valid)
        geometry = geometry_of(matrix(geometry) @ canvas.to_a @ correction @ np.linalg.inv(canvas.to_a))
        if correlation < _HOPELESS:
            break
    return geometry, correlation


def slide(frames_a: Pixels, frames_b: Pixels, a: Layout, b: Layout, geometry: Geometry) -> Geometry:
    """Move B sideways, further than `refine` can, to where these frames of the same moments fit best."""
    canvas = Canvas.over(a, b, geometry, COARSE_TO_FINE[1])
    if canvas is None:
        return geometry
    drawn = zip(canvas.draw_a(frames_a), canvas.draw_b(frames_b), strict=True)
    (x, y), _ = max((cv2.phaseCorrelate(*map(levelled, pair)) for pair in drawn), key=lambda found: found[1])
    shift = canvas.to_a @ np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]) @ np.linalg.inv(canvas.to_a)
    return refine(frames_a, frames_b, a, b, geometry_of(matrix(geometry) @ shift), COARSE_TO_FINE[:2])[0]


def _correct(fixed: Pixels, moving: list[Pixels], valid: Pixels) -> tuple[Pixels, float]:
    height, width = valid.shape
    centre = np.array([[2 / width, 0, 1 / width - 1], [0, 2 / height, 1 / height - 1], [0, 0, 1]])
    x, y = (
        np.linspace(-1, 1, width, dtype=np.float32),
        np.tile(np.linspace(-1, 1, height, dtype=np.float32), len(moving))[:, None],
    )
    inner = np.tile(cv2.erode(valid, np.ones((3, 3), np.uint8), borderValue=0), (len(moving), 1))
    correction, flags = np.eye(3), cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    moved = np.vstack(moving)
    for _ in range(_STEPS):
        both, error = fixed + moved, fixed - moved
        dx, dy = (
            cv2.Sobel(both, -1, 1, 0, ksize=1, scale=0.25),
            cv2.Sobel(both, -1, 0, 1, ksize=1, scale=0.25),
        )
        misfit = local_mean(error * error) / (local_mean(both * both) / 2 + 0.1)
        say = inner / (1 + (misfit / (middle(misfit[::3, ::3]) + 0.05)) ** 2)
        slopes = np.array([dx * x, dx * y, dx, dy * x, dy * y, dy]).reshape(6, -1)
        weighted = slopes * say.ravel()
        normal = weighted @ slopes.T
        step = np.linalg.solve(
            normal + np.eye(6) * (_DAMPING * np.trace(normal) + 1e-6), weighted @ error.ravel()
        )
        correction = correction @ (np.eye(3) + np.vstack([step.reshape(2, 3), np.zeros(3)]) @ centre)
        moved = np.vstack(
            [cv2.warpAffine(frame, correction[:2], (width, height), flags=flags) for frame in moving]
        )
        if np.abs(step).max() < _SETTLED_PIXELS:
            break
    fixed = fixed * inner
    return correction, float(
        np.vdot(fixed, moved) / (np.linalg.norm(fixed) * np.linalg.norm(moved * inner) + 1e-6)
    )
