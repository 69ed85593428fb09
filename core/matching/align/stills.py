"""The best geometry for two still pictures, from the guesses that their views give."""

import math
from collections.abc import Iterable
from dataclasses import replace
from functools import cache

from twinsight.core.matching.align.canvas import Layout
from twinsight.core.matching.align.hypotheses import Hypothesis
from twinsight.core.matching.align.refine import COARSE_TO_FINE, RELATED, refine
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry, Rect

# A guess is given up below these correlations at the two coarser sizes, as most chance ones are. Of 1,300
# real and generated copies, the worst had 0.43 and 0.38.
_HOPELESS = 0.37, 0.33
# From this correlation on, no other guess is tried.
_LINED_UP = 0.6
# From these at the two finer sizes, no perspective is tried.
_EXACT = 0.85, 0.96
# From this correlation at the coarsest size, the next has nothing to add: 1,000 such pairs were all exact.
_AT_ONCE = 0.95
# Guesses that come this close to each other, as a share of the frame, are one.
_ONE_GUESS = 0.03
# Perspective always helps a little. It is kept when it raises the correlation by this much, or removes this
# share of the misfit.
_PERSPECTIVE_GAIN, _PERSPECTIVE_SHARE = 0.04, 0.25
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

    @cache
    def quality(found: tuple[Geometry, float]) -> float:
        """A small patch fits more easily than a whole picture."""
        return found[1] and found[1] * math.sqrt(_kept(*trusted_layouts(a, b, found[0]), found[0]))

    def from_the_side(flat: tuple[Geometry, float], size: int) -> tuple[Geometry, float]:
        found = refined(flat[0], size, perspective=True)
        gain = min(_PERSPECTIVE_GAIN, _PERSPECTIVE_SHARE * (1 - flat[1]))
        return found if found[1] >= flat[1] + gain else flat

    best, reached = (Geometry(), 0.0), list[Geometry]()
    for guess in guesses:
        if guess.geometry.is_among(reached, _ONE_GUESS):
            continue
        geometry, correlation = refined(guess.geometry, coarse)
        if correlation < _HOPELESS[0] or geometry.is_among(reached, _ONE_GUESS):
            continue
        reached.append(geometry)
        found = (geometry, correlation) if correlation >= _AT_ONCE else refined(geometry, medium)
        if found[1] >= _HOPELESS[1]:
            best = max(best, found, key=quality)
        if quality(best) >= _LINED_UP:
            break
    if not best[1]:
        return None
    rough = best[1] < _EXACT[0]
    best = from_the_side(best, medium) if rough else best
    best = refined(best[0], fine, best[0].perspective)
    # A slight perspective shows only at this size, and would pass for the parallax of another shot.
    geometry, correlation = from_the_side(best, fine) if not rough and best[1] < _EXACT[1] else best
    return geometry if correlation >= RELATED else None


def trusted_layouts(a: Layout, b: Layout, geometry: Geometry) -> tuple[Layout, Layout]:
    """The whole frames, if they cover each other and the rectangles that signing found do not.

    On a page, signing may take one block of text for the picture, and in its copy another.
    """
    if a.picture == b.picture == Rect() or _kept(a, b, geometry) >= _ONE_PICTURE:
        return a, b
    frames = replace(a, picture=Rect()), replace(b, picture=Rect())
    return frames if _kept(*frames, geometry) >= _ONE_PICTURE else (a, b)


def _kept(a: Layout, b: Layout, geometry: Geometry) -> float:
    """The larger of the shares of each picture that lie in the other."""
    in_a, in_b = a.picture & geometry.inverse().rect(b.picture), b.picture & geometry.rect(a.picture)
    return max(in_a.area / a.picture.area, in_b.area / b.picture.area)
