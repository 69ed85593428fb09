"""The best geometry for two still pictures, from the guesses that their views give."""

import math
from collections.abc import Sequence
from dataclasses import replace

from twinsight.core.matching.align.canvas import Layout
from twinsight.core.matching.align.hypotheses import Hypothesis
from twinsight.core.matching.align.keypoints import match_keypoints
from twinsight.core.matching.align.refine import COARSE_TO_FINE, RELATED, refine
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Geometry, Rect

# From this correlation on, no other guess is tried; from the second, no perspective either.
_LINED_UP, _EXACT = 0.6, 0.85
# Perspective is kept when it raises the correlation by this much. It always helps a little.
_PERSPECTIVE_GAIN = 0.04
# Keypoints take 20 ms, so oriented views must be this strong, and this share of the strongest upright ones.
_WORTH_KEYPOINTS, _WORTH_KEYPOINTS_SHARE = 0.5, 1.0
# Two rectangles are one picture while this share of either lies in the other.
_ONE_PICTURE = 0.7


def align_stills(
    grey_a: Pixels, grey_b: Pixels, a: Layout, b: Layout, guesses: Sequence[Hypothesis]
) -> Geometry | None:
    """None when they do not correlate in any."""
    frames = grey_a[None], grey_b[None]

    def quality(found: tuple[Geometry, float]) -> float:
        """A small patch fits more easily than a whole picture."""
        return found[1] * math.sqrt(_kept(*trusted_layouts(a, b, found[0]), found[0]))

    best = Geometry(), 0.0
    for guess in guesses:
        if (found := refine(*frames, *trusted_layouts(a, b, guess.geometry), guess.geometry))[1] >= RELATED:
            best = max(best, found, key=quality)
        if quality(best) >= _LINED_UP:
            break
    if RELATED <= best[1] < _EXACT:
        found = refine(
            *frames, *trusted_layouts(a, b, best[0]), best[0], COARSE_TO_FINE[1:], perspective=True
        )
        best = found if found[1] >= best[1] + _PERSPECTIVE_GAIN else best
    upright = max((guess.strength for guess in guesses if not guess.oriented), default=0)
    least = max(_WORTH_KEYPOINTS, _WORTH_KEYPOINTS_SHARE * upright)
    turned = next((guess for guess in guesses if guess.oriented and guess.strength >= least), None)
    if (
        turned
        and best[1] < _LINED_UP
        and (rough := match_keypoints(grey_a, grey_b, turned.geometry.mirrored))
    ):
        best = max(best, refine(*frames, a, b, rough, COARSE_TO_FINE[1:], perspective=True), key=quality)
    return best[0] if best[1] >= RELATED else None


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
