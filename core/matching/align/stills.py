"""The best geometry for two still pictures, from the guesses that their views give."""

import math
from collections.abc import Iterable
from dataclasses import replace

from twinsight.core.matching.align.canvas import Layout
from twinsight.core.matching.align.hypotheses import Hypothesis
from twinsight.core.matching.align.keypoints import match_keypoints
from twinsight.core.matching.align.refine import COARSE_TO_FINE, RELATED, refine
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry, Rect

# A guess is given up below these correlations at the two coarser sizes, as most chance ones are. Of 1,300
# real and generated copies, the worst had 0.43 and 0.38.
_HOPELESS = 0.37, 0.33
# From this correlation on, no other guess is tried; from the second, no perspective either.
_LINED_UP, _EXACT = 0.6, 0.85
# Guesses that come this close to each other, as a share of the frame, are one.
_ONE_GUESS = 0.03
# Perspective is kept when it raises the correlation by this much. It always helps a little.
_PERSPECTIVE_GAIN = 0.04
# Keypoints take 20 ms, so oriented views must be this strong, and this share of the strongest upright ones.
_WORTH_KEYPOINTS, _WORTH_KEYPOINTS_SHARE = 0.5, 1.0
# Two rectangles are one picture while this share of either lies in the other.
_ONE_PICTURE = 0.7


def align_stills(
    grey_a: Pixels, grey_b: Pixels, a: Layout, b: Layout, guesses: Iterable[Hypothesis]
) -> Geometry | None:
    """None when they do not correlate in any. Only the best guess is refined at the finest size."""
    coarse, medium, fine = COARSE_TO_FINE

    def refined(geometry: Geometry, size: int, perspective: bool = False) -> tuple[Geometry, float]:
        layouts = trusted_layouts(a, b, geometry)
        return refine(grey_a[None], grey_b[None], *layouts, geometry, [size], perspective)

    def quality(found: tuple[Geometry, float]) -> float:
        """A small patch fits more easily than a whole picture."""
        return found[1] and found[1] * math.sqrt(_kept(*trusted_layouts(a, b, found[0]), found[0]))

    best, tried, reached = (Geometry(), 0.0), [], list[Geometry]()
    for guess in guesses:
        tried.append(guess)
        if guess.geometry.is_among(reached, _ONE_GUESS):
            continue
        geometry, correlation = refined(guess.geometry, coarse)
        if correlation < _HOPELESS[0] or geometry.is_among(reached, _ONE_GUESS):
            continue
        reached.append(geometry)
        if (found := refined(geometry, medium))[1] >= _HOPELESS[1]:
            best = max(best, found, key=quality)
        if quality(best) >= _LINED_UP:
            break
    if 0 < best[1] < _EXACT:
        found = refined(best[0], medium, perspective=True)
        best = found if found[1] >= best[1] + _PERSPECTIVE_GAIN else best
    upright = max((guess.strength for guess in tried if not guess.oriented), default=0)
    least = max(_WORTH_KEYPOINTS, _WORTH_KEYPOINTS_SHARE * upright)
    turned = next((guess for guess in tried if guess.oriented and guess.strength >= least), None)
    if (
        turned
        and best[1] < _LINED_UP
        and (rough := match_keypoints(grey_a, grey_b, turned.geometry.mirrored))
    ):
        best = max(best, refined(rough, medium, perspective=True), key=quality)
    if best[1] < _HOPELESS[1]:
        return None
    geometry, correlation = refined(best[0], fine, best[0].perspective)
    return geometry if correlation >= RELATED else None


def trusted_layouts(a: Layout, b: Layout, geometry: Geometry) -> tuple[Layout, Layout]:
    """The whole frames, if they cover each other and the rectangles that signing found do not.

    On a page, signing may take one block of text for the picture, and in its copy another.
    """
    frames = replace(a, picture=Rect()), replace(b, picture=Rect())
    return frames if _kept(a, b, geometry) < _ONE_PICTURE <= _kept(*frames, geometry) else (a, b)


def _kept(a: Layout, b: Layout, geometry: Geometry) -> float:
    """The larger of the shares of each picture that lie in the other."""
    in_a, in_b = a.picture & geometry.inverse().rect(b.picture), b.picture & geometry.rect(a.picture)
    return max(in_a.area / a.picture.area, in_b.area / b.picture.area)
