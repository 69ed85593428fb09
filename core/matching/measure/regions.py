"""The places where two aligned pictures differ, each with measurements of its own.

The model learns from these what is drawn on a picture, such as a logo, and what is content.
"""

from typing import NamedTuple

import cv2
import numpy as np

from twinsight.core.matching.filters import apart, band, blur, box, grey
from twinsight.core.matching.measure.colour import ToneCurve
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Change, Rect

# A pixel has changed when it is this many levels from the other picture's, and more on an edge that both
# have.
_CHANGE, _EDGE_SLACK = 14.0, 0.25
# Changes this share of the picture's side apart, across and down, are one region: the letters of a line.
_GAPS = 0.04, 0.012
# Only the largest regions are measured, each on at most this many pixels.
_MEASURED, _PIXELS = 5, 8000
_LISTED = 40
# A change is one side's when this share of its structure is.
_ONE_SIDED = 0.75


class Region(NamedTuple):
    """`box` and `area` are shares of the canvas. Only the largest regions have `measurements`."""

    box: Rect
    area: float
    change: Change
    measurements: dict[str, float]


def changed_pixels(a: Pixels, b: Pixels, noise: float) -> Pixels:
    """A mask, for two pictures in the same colours."""
    edges = np.minimum(*(cv2.morphologyEx(grey(side), cv2.MORPH_GRADIENT, box(3, 3)) for side in (a, b)))
    return (apart(a, b) > max(_CHANGE, 4 * noise) + _EDGE_SLACK * edges).astype(np.uint8)


def regions_of(changed: Pixels, a: Pixels, b: Pixels, tone: ToneCurve, picture: Pixels) -> list[Region]:
    """Largest first. The masks `changed` and `picture` may be coarser than the RGB pictures."""
    brush = box(*(max(3, gap * changed.size**0.5) for gap in _GAPS))
    joined = cv2.morphologyEx(changed, cv2.MORPH_CLOSE, brush, borderValue=0) | changed
    # Not `connectedComponentsWithStats`, which takes ten times as long over the ground that has not changed.
    _, labels = cv2.connectedComponents(joined)
    areas = np.bincount(labels[joined > 0], minlength=1)
    picture = cv2.resize(picture, changed.shape[::-1], interpolation=cv2.INTER_NEAREST)
    found: list[Region] = []
    owners = []
    for label in np.argsort(-areas, kind="stable")[:_LISTED].tolist():
        if (area := int(areas[label])) < 3:
            break
        mask = (labels == label).view(np.uint8)
        x, y, width, height = cv2.boundingRect(mask)
        rows, columns = changed.shape
        place = Rect(x / columns, y / rows, (x + width) / columns, (y + height) / rows)
        if len(found) >= _MEASURED:
            found.append(Region(place, area / changed.size, found[-1].change, {}))
            continue
        left, top, right, bottom = max(x - 3, 0), max(y - 3, 0), x + width + 3, y + height + 3
        around = Rect(left / columns, top / rows, right / columns, bottom / rows) & Rect()
        zone = mask[top:bottom, left:right]
        looks, of_b = _appearance(_cut(a, around), _cut(b, around), zone, tone, around)
        measurements = looks | _shape(zone, place, changed.shape)
        measurements["in_picture"] = cv2.mean(picture[top:bottom, left:right], zone)[0]
        owners.append(2 * of_b - 1)
        # Negative where this region is the one side's, and the largest is the other's.
        measurements["sides_with_largest"] = owners[0] * owners[-1]
        found.append(Region(place, area / changed.size, _change(measurements, of_b), measurements))
    return found


def _change(found: dict[str, float], of_b: float) -> Change:
    """Only for the words of the explanation."""
    if found["correlation"] > 0.6 and found["tint"] > found["light"] / 2:
        return Change.COLOUR
    if max(of_b, 1 - of_b) >= _ONE_SIDED:
        return Change.ONLY_B if of_b > 0.5 else Change.ONLY_A
    strokes = found["thick"] < 0.5 and found["sharp"] > 2.8
    on_a_line = found["wide"] > 1.5 or max(found["white"], found["white_other"], found["paint_other"]) > 0.3
    return Change.TEXT if strokes and on_a_line else Change.CONTENT


def _cut(picture: Pixels, part: Rect) -> Pixels:
    height, width = picture.shape[:2]
    top, left = int(part.top * height), int(part.left * width)
    cut = picture[top : round(part.bottom * height) + 1, left : round(part.right * width) + 1]
    while cut.size > 3 * _PIXELS and min(cut.shape[:2]) >= 16:
        cut = cv2.resize(cut, None, fx=0.5, fy=0.5, interpolation=cv2.INTER_AREA)
    return cut


def _shape(zone: Pixels, place: Rect, canvas: tuple[int, ...]) -> dict[str, float]:
    outline = max(cv2.findContours(zone, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0], key=len)
    area, width, height = cv2.countNonZero(zone), place.width * canvas[1], place.height * canvas[0]
    margins = min(place.left, 1 - place.right), min(place.top, 1 - place.bottom)
    depth = float(cv2.distanceTransform(np.pad(zone, 1), cv2.DIST_L1, 3).max())
    return {
        "area": area / (canvas[0] * canvas[1]),
        "length": max(place.width, place.height),
        "breadth": min(place.width, place.height),
        "elongation": max(width, height) / min(width, height),
        "wide": width / height,
        "depth": depth / (canvas[0] * canvas[1]) ** 0.5,
        "fill": area / (width * height),
        "solidity": (cv2.contourArea(outline) + 1) / (cv2.contourArea(cv2.convexHull(outline)) + 1),
        "roundness": area / (cv2.minEnclosingCircle(outline)[1] + 0.5) ** 2,
        "from_edge": min(margins),
        "from_corner": max(margins),
        "off_centre_x": abs(place.left + place.right - 1),
        "off_centre_y": abs(place.top + place.bottom - 1),
    }


def _appearance(
    a: Pixels, b: Pixels, zone: Pixels, tone: ToneCurve, part: Rect
) -> tuple[dict[str, float], float]:
    """Also the share of the changed structure that is B's.

    `_other` measurements are of the side with less.
    """
    zone = cv2.resize(zone, a.shape[1::-1], interpolation=cv2.INTER_NEAREST)
    evened = [blur(side, 0.6) for side in tone.even(a, b, part)]
    changed = changed_pixels(evened[0], evened[1], tone.noise) & zone
    near, core = cv2.dilate(zone, box(3, 3)), changed if cv2.countNonZero(changed) else zone
    greys = [grey(side) for side in evened]
    bands, step = [band(side) for side in greys], greys[1] - greys[0]
    aa, bb, ab = (cv2.mean(bands[m] * bands[n], near)[0] for m, n in ((0, 0), (1, 1), (0, 1)))
    of_b = min(max((bb - ab) / (aa + bb - 2 * ab + 1e-3), 0), 1)
    dx, dy = (np.abs(cv2.Sobel(step, -1, n, 1 - n, ksize=3)) for n in (1, 0))
    size, slope = cv2.mean(np.abs(step), core)[0] + 1e-3, cv2.mean(dx + dy, near)[0] + 1e-3
    darker, lighter = (cv2.mean(np.maximum(sign * step, 0), core)[0] for sign in (-1, 1))
    outline = cv2.morphologyEx(zone, cv2.MORPH_GRADIENT, box(3, 3))
    found = {
        "one_sided": abs(2 * of_b - 1),
        "correlation": ab / ((aa * bb) ** 0.5 + 1),
        "light": size,
        "light_peak": cv2.minMaxLoc(np.abs(step), core)[1],
        "tint": cv2.mean(apart(evened[1] - evened[0], cv2.merge([step] * 3)), core)[0],
        "unevened": cv2.mean(apart(a, b), core)[0],
        "one_way": abs(lighter - darker) / size,
        "lighter": (lighter - darker) / size * (2 * of_b - 1),
        "dense": cv2.mean(changed, zone)[0],
        "thick": cv2.mean(cv2.morphologyEx(changed, cv2.MORPH_OPEN, box(5, 5)), core)[0],
        "sharp": slope / size,
        "straight": cv2.mean(np.abs(dx - dy), near)[0] / slope,
        "straight_outline": cv2.mean(np.abs(dx - dy), outline)[0] / (cv2.mean(dx + dy, outline)[0] + 1e-3),
        "upright_strokes": cv2.mean(dx, near)[0] / slope,
        "ground": cv2.mean(np.minimum(*map(np.abs, bands)), 1 - near)[0],
        "pixels": zone.size,
    }
    for suffix, side in (("", int(of_b > 0.5)), ("_other", int(of_b <= 0.5))):
        colours = (a, b)[side][core > 0][:: cv2.countNonZero(core) // 400 + 1].T.astype(np.int32)
        paints = np.sort(np.bincount([144, 12, 1] @ ((colours + 11) // 24), minlength=2))
        low, high = colours.min(0), colours.max(0)
        found |= {
            f"energy{suffix}": (aa, bb)[side],
            f"flat{suffix}": cv2.mean((np.abs(bands[side]) < 1).view(np.uint8), zone)[0],
            f"paint{suffix}": paints[-1] / max(1, len(low)),
            f"second_paint{suffix}": paints[-2] / max(1, len(low)),
            f"white{suffix}": np.count_nonzero(low > 230) / max(1, len(low)),
            f"black{suffix}": np.count_nonzero(high < 35) / max(1, len(low)),
            f"saturation{suffix}": (high - low).sum() / max(1, len(low)),
        }
    return found, of_b
