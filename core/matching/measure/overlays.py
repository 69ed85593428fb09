"""Telling an overlay from another subject.

Both change a part of the picture. But an overlay is drawn: a line of lettering, thin strokes on one side
only, or a regular shape that is flat or lets the picture through. Any other change is foreign: something
else was in front of the camera.
"""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from twinsight.core.matching.filters import apart, band, grey
from twinsight.core.matching.measure.shapes import box, drawn_shape, is_regular, paint
from twinsight.core.media.frames import Pixels

# Lettering is at most this share of the picture's side thick. More also forgives an arm or a pole.
_STROKE = 0.04
# Smaller changes than this share of the picture are noise.
_SPECK = 0.0006
# A line of lettering is this share of the picture long at least, and high at most.
_LINE_LENGTH, _LINE_HEIGHT = 0.2, 0.25
# A change is one side's when this share of its structure is.
_ONE_SIDED = 0.72
# A logo of any shape is at most this share of the picture, and its middle is this near a corner.
_LOGO_AREA, _LOGO_CORNER = 0.07, 0.2
# How much thin changes count beside a thick one: they are the outlines of two like subjects.
_OUTLINE_WEIGHT = 0.3

Sides = tuple[Pixels, Pixels]


class Explanation(NamedTuple):
    """Masks of 0 and 1, but for `foreign`, which has weights in between."""

    changed: Pixels
    overlays: Sides
    foreign: Pixels


def explain(pictures: Sides, toned: Sides, tolerance: Pixels, sideways: bool) -> Explanation:
    """`toned` are the `pictures` in the same colours, and `tolerance` how far apart each pixel may be.

    `sideways` says that B was turned to lie like A, so that its lettering runs down.
    """
    changed = (apart(*toned) > tolerance).astype(np.uint8)
    found = Explanation(
        changed, (np.zeros_like(changed), np.zeros_like(changed)), np.zeros(changed.shape, np.float32)
    )
    if changed.mean() >= _SPECK:
        changes = _Changes(pictures, toned, tolerance, found)
        changes.take_lettering(across=True)
        if sideways:
            changes.take_lettering(across=False)
        changes.take_shapes()
        changes.take_the_rest()
    return found


class _Changes:
    """Works through the changed pixels, entering each in `found`."""

    def __init__(self, pictures: Sides, toned: Sides, tolerance: Pixels, found: Explanation) -> None:
        self._pictures, self._toned, self._found = pictures, toned, found
        self._left = found.changed.copy()
        self._stroke = max(3, round(_STROKE * self._left.size**0.5) | 1)
        brush = box(self._stroke, self._stroke)
        # Opening wipes out light strokes and closing dark ones. What differs even then is thick.
        opened, closed = (
            [cv2.morphologyEx(p, how, brush) for p in toned] for how in (cv2.MORPH_OPEN, cv2.MORPH_CLOSE)
        )
        both = [cv2.morphologyEx(picture, cv2.MORPH_CLOSE, brush) for picture in opened]
        thick = self._left & (np.min([apart(*pair) for pair in (opened, closed, both)], axis=0) > tolerance)
        self._thick: Pixels = cv2.morphologyEx(thick, cv2.MORPH_OPEN, box(2, 2))
        a, b = (band(grey(picture)) for picture in toned)
        self._of_b, self._of_either = (b - a) * b, (b - a) ** 2

    def take_lettering(self, across: bool) -> None:
        def along(length: float, height: float) -> Pixels:
            return box(length, height) if across else box(height, length)

        tall, long = self._left.shape if across else self._left.shape[::-1]
        words = cv2.morphologyEx(self._left, cv2.MORPH_CLOSE, along(2.2 * self._stroke, 1))
        lines = cv2.morphologyEx(words, cv2.MORPH_OPEN, along(_LINE_LENGTH * long, 1), borderValue=0)
        for line in _regions(cv2.morphologyEx(lines, cv2.MORPH_CLOSE, along(1, 3))):
            length, height = cv2.boundingRect(line)[2:][:: 1 if across else -1]
            if height > _LINE_HEIGHT * tall or length < 3.5 * height:
                continue
            line = cv2.dilate(line, along(2 * self._stroke, 0.6 * height + 3))
            beside = cv2.dilate(line, along(1, self._stroke + 2)) > line
            alone = self._left[beside].sum() <= 0.25 * beside.sum()
            share = self._b_share(line)
            # Two watermarks in one place change both sides, but so do two people. Those are less slender.
            signs = [
                length >= 6 * height,
                max(share, 1 - share) >= _ONE_SIDED - 0.07,
                self._thick_share(line) <= 0.6,
            ]
            if alone and sum(signs) >= 2:
                self._take(line, int(share > 0.5))

    def take_shapes(self) -> None:
        for region in self._clusters():
            for _ in range(2):
                thick = region & self._thick & self._left
                if thick.mean() < _SPECK:
                    break
                shapes = [
                    drawn_shape(self._pictures[n], self._toned[1 - n], thick, self._stroke) for n in (0, 1)
                ]
                changed = [
                    0.0 if shape is None else cv2.mean(self._found.changed, shape)[0] for shape in shapes
                ]
                side = int(changed[1] + 0.01 * (self._b_share(region) - 0.5) > changed[0])
                if (shape := shapes[side]) is None or changed[side] < 0.25:
                    break
                self._take(cv2.dilate(shape, box(self._stroke + 2, self._stroke + 2)), self._outlined(shape))

    def take_the_rest(self) -> None:
        for region in self._clusters():
            share = self._b_share(region)
            one_sided, regular = max(share, 1 - share) >= _ONE_SIDED, is_regular(region)
            if one_sided and self._thick_share(region) <= 0.2:
                self._take(region, int(share > 0.5))
            elif (regular and region.mean() <= _LOGO_AREA) or (
                (regular or _is_corner_logo(region)) and (one_sided or self._painted(region))
            ):
                self._take(region, self._outlined(region))
            elif (region & self._left & self._thick).mean() >= _SPECK:
                here = (region & self._left) > 0
                self._found.foreign[here] = np.maximum(self._thick[here], _OUTLINE_WEIGHT)

    def _clusters(self) -> Iterator[Pixels]:
        # Padded, so that a change near the edge is not joined to the edge.
        pad = self._stroke
        joined = cv2.morphologyEx(np.pad(self._left, pad), cv2.MORPH_CLOSE, box(pad, pad))
        return _regions(joined[pad:-pad, pad:-pad])

    def _take(self, region: Pixels, side: int) -> None:
        self._found.overlays[side][region > 0] = 1
        self._left[region > 0] = 0

    def _painted(self, region: Pixels) -> bool:
        """Whether just one side is largely of one colour there. Paint that hides detail adds no structure."""
        a, b = (cv2.mean(paint(self._pictures[n], self._toned[1 - n], region), region)[0] for n in (0, 1))
        return bool(abs(a - b) >= 0.2)

    def _outlined(self, shape: Pixels) -> int:
        """The side that a shape was drawn on: the one with an edge along its outline."""
        outline = cv2.morphologyEx(shape, cv2.MORPH_GRADIENT, box(3, 3))
        a, b = (
            sum(cv2.mean(cv2.morphologyEx(p, cv2.MORPH_GRADIENT, box(3, 3)), outline)) for p in self._toned
        )
        return int(b > a)

    def _thick_share(self, region: Pixels) -> float:
        return float(cv2.mean(self._thick, cv2.bitwise_and(region, self._left))[0])

    def _b_share(self, region: Pixels) -> float:
        """1 when B adds structure to A's there, 0 when A adds to B's, a half when each has its own."""
        around = cv2.dilate(region, box(3, 3))
        return float(cv2.mean(self._of_b, around)[0] / (cv2.mean(self._of_either, around)[0] + 1e-6))


def _regions(mask: Pixels) -> Iterator[Pixels]:
    """Its connected parts that are more than specks, largest first."""
    _, labels, stats, _ = cv2.connectedComponentsWithStats(mask)
    areas = stats[1:, cv2.CC_STAT_AREA]
    for index in np.argsort(-areas, kind="stable")[: min(24, np.count_nonzero(areas >= _SPECK * mask.size))]:
        yield (labels == index + 1).astype(np.uint8)


def _is_corner_logo(region: Pixels) -> bool:
    x, y, width, height = cv2.boundingRect(region) / np.array(region.shape[::-1] * 2)
    inward = max(0.5 - abs(x + width / 2 - 0.5), 0.5 - abs(y + height / 2 - 0.5))
    return bool(width * height <= _LOGO_AREA and inward <= _LOGO_CORNER)
