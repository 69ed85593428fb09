"""Measures of the edits that show in a small picture: borders, crops, changes of colour and overlays."""

import math

import cv2
import numpy as np

from twinsight.core.grouping.lineage.pictures import Measures, Picture, shrunk
from twinsight.core.grouping.lineage.registration import Matrix, in_pixels, laid_over, sample
from twinsight.core.media.frames import Pixels

_LONGEST = 288
# A pixel is changed when it is off by this many levels of 255, and by this many times the median.
_CHANGED_LEVELS, _CHANGED_MEDIANS = 9.0, 5.0
# The changed share of a picture at which measures of the change count by half. Less may be noise.
_FEW_CHANGED = 0.001


def measure(own: Picture, other: Picture, to_other: Matrix) -> tuple[Measures, Pixels]:
    """Also a small mask of where both show the same."""
    small = shrunk(own.small, _LONGEST)
    over, reach = laid_over(small, other.small, to_other)
    shared = cv2.erode(reach, np.ones((5, 5), np.uint8)) > 0
    if shared.sum() < 64:
        shared[:] = True
    mine, theirs = (cv2.GaussianBlur(pixels.astype(np.float32), (5, 5), 0.9) for pixels in (small, over))
    # A grey copy can be predicted from a coloured one, but not the reverse: the better direction counts.
    (forward, vignette), (backward, _) = (
        _tone_misfit(mine, theirs, shared),
        _tone_misfit(theirs, mine, shared),
    )
    misfit = np.minimum(forward, backward)
    changed = shared & (
        misfit > max(_CHANGED_LEVELS, _CHANGED_MEDIANS * float(np.median(misfit[shared][::7])))
    )
    untouched = shared & ~_grown(changed, 5)
    if not untouched.any():
        untouched = shared
    measures = (
        {"vignette": math.asinh(30 * vignette)}
        | _surround(own, to_other, _edges(mine), reach > 0)
        | _colours(small[untouched][::5].astype(np.float32), over[untouched][::5].astype(np.float32))
        | _overlay(mine, theirs, changed, shared, untouched)
    )
    return measures, untouched


def _grown(mask: Pixels, side: int) -> Pixels:
    return cv2.dilate(mask.astype(np.uint8), np.ones((side, side), np.uint8)) > 0


def _largest(rgb: Pixels) -> Pixels:
    return np.asarray(np.maximum(np.maximum(rgb[..., 0], rgb[..., 1]), rgb[..., 2]))


def _edges(rgb: Pixels) -> Pixels:
    return _largest(cv2.morphologyEx(rgb, cv2.MORPH_GRADIENT, np.ones((3, 3), np.uint8)))


def _mean(values: Pixels) -> float:
    return float(values.mean()) if values.size else 0.0


def _log_ratio(one: Pixels, other: Pixels, floor: float = 1.0) -> float:
    return math.log((_mean(one) + floor) / (_mean(other) + floor))


def _tone_misfit(target: Pixels, source: Pixels, shared: Pixels) -> tuple[Pixels, float]:
    """What no smooth change of colours explains, and how much brighter the target is towards its rim."""
    y, x = np.ogrid[-1 : 1 : shared.shape[0] * 1j, -1 : 1 : shared.shape[1] * 1j]
    rim = (x**2 + y**2).astype(np.float32)[..., None]
    unit = source / 255
    terms = np.concatenate([unit, unit**2, unit**2 * unit, unit * rim, np.ones_like(rim)], axis=-1)
    places = np.flatnonzero(shared)[::23]
    known, wanted = terms.reshape(-1, 13)[places].astype(float), target.reshape(-1, 3)[places]
    weights = np.ones((len(places), 1))
    for _ in range(4):
        fitted = np.linalg.solve(
            (known * weights).T @ known + 1e-4 * np.eye(13), (known * weights).T @ wanted
        )
        errors = _largest(np.abs(known @ fitted - wanted))[:, None]
        weights = 1 / (1 + (errors / (2 * np.median(errors) + 1)) ** 2) ** 2
    return _largest(np.abs(terms @ fitted.astype(np.float32) - target)), float(fitted[9:12].sum()) / 765


def _surround(own: Picture, to_other: Matrix, edges: Pixels, reach: Pixels) -> Measures:
    """What lies beyond the other's frame: more of the scene, or a border, which meets it in a seam."""
    beyond = ~_grown(reach, 5)
    seams = []
    # Lines across each side of the other's frame, reaching 2% of it either way.
    across, along = np.meshgrid(np.linspace(-0.02, 0.02, 17), np.linspace(0.02, 0.98, 64))
    to_own = in_pixels(np.linalg.inv(to_other), np.empty((1, 1)), own.small)
    grey = cv2.cvtColor(own.small, cv2.COLOR_RGB2GRAY)
    for line in ((across, along), (1 - across, along), (along, across), (along, 1 - across)):
        points = cv2.perspectiveTransform(np.stack(line, axis=-1).astype(np.float32) - 0.5, to_own)
        inside = ((points[:, 4] >= 0) & (points[:, 4] < grey.shape[::-1])).all(axis=1)
        if inside.sum() >= 8:
            profiles = sample(grey, points[None, inside])[0]
            jumps = np.abs(profiles[:, 2:] - profiles[:, :-2])
            seams.append(
                float(np.log((jumps[:, 6:9].mean(1) + 1) / (jumps[:, [2, 3, 11, 12]].mean(1) + 1)).mean())
            )
    return {
        "beyond": math.sqrt(1 - _mean(reach)),
        "has_beyond": min(1.0, 50 * (1 - _mean(reach))),
        "seam": _mean(np.array(seams)),
        "weakest_seam": min(seams, default=0.0),
        "flat_beyond": _mean(edges[beyond] < 1),
        "detail_beyond": _log_ratio(edges[beyond], edges[reach]) if beyond.any() else 0.0,
    }


def _colours(mine: Pixels, theirs: Pixels) -> Measures:
    chroma, their_chroma = (_largest(rgb) + _largest(-rgb) for rgb in (mine, theirs))
    shift = np.abs(np.sort(mine, axis=0) - np.sort(theirs, axis=0))
    return {
        "tone_shift": math.log1p(_mean(shift)),
        "saturation": _log_ratio(chroma, their_chroma),
        "grey": math.exp(-_mean(chroma)),
        "contrast": math.asinh(5 * _log_ratio(mine.std(axis=0), theirs.std(axis=0))),
        "clipped": math.sqrt(_mean(((mine > 251) & (theirs < 245)) | ((mine < 4) & (theirs > 10)))),
        "white_point": math.asinh(float(np.percentile(mine, 99.7) - np.percentile(theirs, 99.7)) / 5),
        "black_point": math.asinh(float(np.percentile(mine, 0.3) - np.percentile(theirs, 0.3)) / 5),
    }


def _overlay(mine: Pixels, theirs: Pixels, changed: Pixels, shared: Pixels, untouched: Pixels) -> Measures:
    """Where they differ, an overlay has an outline and stands out from its surroundings. A blur does not."""
    edges, their_edges = _edges(mine), _edges(theirs)
    outline = _grown(changed, 3) & _grown(~changed, 3) & shared
    ring = _grown(changed, 17) & untouched
    weight = untouched.astype(np.float32)[..., None]
    around = cv2.blur(mine * weight, (21, 21)) / (cv2.blur(weight, (21, 21))[..., None] + 1e-4)
    near = changed & _grown(untouched, 15)
    bins = (mine.astype(np.int32) >> 5) @ np.array([64, 8, 1], np.int32)
    rarity = -np.log(np.bincount(bins[untouched], minlength=512) / untouched.sum() + 1e-4)
    difference = mine - theirs
    broad = _largest(np.abs(cv2.blur(difference, (11, 11))))
    share = _mean(changed[shared])
    local = {
        "present": 1.0,
        "strength": math.log1p(_mean(np.abs(difference[changed])) / 10),
        "outline": _log_ratio(edges[outline], their_edges[outline]),
        "busier": _log_ratio(edges[changed], edges[ring]),
        "stands_out": math.log1p(_mean(np.abs(mine - around)[near]) / 5),
        "rare_colours": _mean(rarity[bins[changed]]) / 4,
        "extreme": _mean((_largest(mine[changed]) > 235) | (_largest(mine[changed]) < 20)),
        "flat": _mean(edges[changed] < 3),
        "brighter": math.asinh(_mean(difference[changed]) / 20),
        "broad": _log_ratio(broad[changed], _largest(np.abs(difference[changed]))),
    }
    softness = np.log((cv2.blur(edges, (13, 13)) + 2) / (cv2.blur(their_edges, (13, 13)) + 2))[shared][::5]
    softest, usual = np.percentile(softness, [0.7, 50])
    return {f"changed_{name}": value * share / (share + _FEW_CHANGED) for name, value in local.items()} | {
        "changed": math.sqrt(share),
        "soft_spot": math.asinh(4 * (usual - softest)),
        "edges": math.asinh(10 * usual),
    }
