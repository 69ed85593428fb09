"""From a rough geometry to one that is right to a fraction of a pixel."""

from collections.abc import Sequence

import cv2
import numpy as np

from twinsight.core.matching.align.canvas import Canvas, Layout, warp
from twinsight.core.matching.filters import box, levelled, local_mean, middle
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry

# Canvas sizes in pixels. The coarsest corrects a twentieth of the frame, and each next one what is left.
COARSE_TO_FINE = (1200, 4000, 9000)
# Pictures that share views, but correlate less than this once lined up, do so by chance.
RELATED = 0.25
_HOPELESS = 0.15
_STEPS = 8
# Steps end once they are this short, or remove this little of the misfit, as between look-alikes.
_SETTLED_PIXELS, _SETTLED_GAIN = 0.1, 0.02
# Holds the geometry where the picture does not, as along a bare horizon.
_DAMPING = 0.002


def refine(
    frames_a: Pixels,
    frames_b: Pixels,
    a: Layout,
    b: Layout,
    geometry: Geometry,
    sizes: Sequence[int] = COARSE_TO_FINE,
    perspective: bool = False,
) -> tuple[Geometry, float]:
    """For stacks of grey frames that show the same moments. Also how well they correlate in the end.

    Gauss-Newton steps on the levelled pictures, in which the places that disagree count for little.
    OpenCV's ECC is about as fast, but has no such weights: it aligned 71% of captioned or marked copies
    to within a pixel, and this 95%.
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
        correction, correlation = _correct(cv2.vconcat(fixed), moving, canvas.valid, perspective)
        geometry = canvas.corrected(correction)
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
    shifted = canvas.corrected(np.array([[1, 0, x], [0, 1, y], [0, 0, 1]]))
    return refine(frames_a, frames_b, a, b, shifted, COARSE_TO_FINE[:2])[0]


def _correct(fixed: Pixels, moving: list[Pixels], valid: Pixels, perspective: bool) -> tuple[Pixels, float]:
    height, width = valid.shape
    centre = np.array([[2 / width, 0, 1 / width - 1], [0, 2 / height, 1 / height - 1], [0, 0, 1]])
    outwards = np.array([[width / 2, 0, (width - 1) / 2], [0, height / 2, (height - 1) / 2], [0, 0, 1]])
    outwards *= [2 / width, 2 / height, 2 / (width + height)]
    x = np.arange(width, dtype=np.float32) * (2 / (width - 1)) - 1
    y = np.arange(height * len(moving), dtype=np.float32)[:, None] % height * (2 / (height - 1)) - 1
    inner = cv2.vconcat([cv2.erode(valid, box(3, 3), borderValue=0)] * len(moving)).astype(np.float32)
    correction, change = np.eye(3), np.zeros((3, 3))
    moved = cv2.vconcat(moving)
    for _ in range(_STEPS):
        both, error = fixed + moved, fixed - moved
        dx, dy = (
            cv2.Sobel(both, -1, 1, 0, ksize=1, scale=0.25),
            cv2.Sobel(both, -1, 0, 1, ksize=1, scale=0.25),
        )
        misfit = local_mean(error * error) / (local_mean(both * both) / 2 + 0.1)
        weights = inner / (1 + (misfit / (middle(misfit[::3, ::3]) + 0.05)) ** 2)
        terms = [dx * x, dx * y, dx, dy * x, dy * y, dy]
        if perspective:
            outward = (dx * x * width + dy * y * height) / (width + height)
            terms += [-outward * x, -outward * y]
        rows = np.array([*terms, error]).reshape(len(terms) + 1, -1)
        # For so few and so long rows, this takes under half the time of a matrix product.
        sums = np.vecdot((rows[:-1] * weights.ravel())[:, None], rows)
        normal = sums[:, :-1] + (_DAMPING * sums.trace() + 1e-6) * np.eye(len(terms), dtype=np.float32)
        step = cv2.solve(normal, sums[:, -1:])[1].ravel()
        # The step is in pixels, and `centre` maps pixels to the range from -1 to 1.
        change.flat[: len(step)] = step
        whole_step, before = outwards @ change @ centre, _correlation(fixed, moved, weights)
        # On fine patterns, such as lines of text, a whole step overshoots.
        for share in (1, 0.4):
            tried = correction + share * correction @ whole_step
            drawn = cv2.vconcat(
                [warp(frame, tried, (width, height), border=cv2.BORDER_REPLICATE) for frame in moving]
            )
            if (after := _correlation(fixed, drawn, weights)) >= before:
                break
        else:
            break
        correction, moved = tried, drawn
        if np.abs(step).max() < _SETTLED_PIXELS or after - before < _SETTLED_GAIN * (1 - before):
            break
    return correction, _correlation(fixed, moved, inner)


def _correlation(a: Pixels, b: Pixels, weights: Pixels) -> float:
    weighted = a * weights
    return float(np.vdot(weighted, b) / (np.sqrt(np.vdot(weighted, a) * np.vdot(b * weights, b)) + 1e-6))
