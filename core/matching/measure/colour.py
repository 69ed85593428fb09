"""How the colours of two aligned pictures differ, and the one curve that explains most of it."""

from dataclasses import dataclass
from typing import Self

import cv2
import numpy as np

from twinsight.core.matching.filters import middle, quantiles
from twinsight.core.media.frames import Pixels
from twinsight.core.model.alignment import Rect

# Pixels that a change of colour is fitted to, and measured on.
_FITTED, _MEASURED = 800, 2500
# A pixel is untouched within this many levels, and has a hue from this much chroma.
_UNTOUCHED, _COLOURFUL = 6, 10
# Levels that a curve must gain on average. One that gains less follows noise, and spoils other colours.
_WORTH_A_CURVE = 1.0
_LUMA_CHROMA = np.array([[0.299, 0.587, 0.114], [0.5, -0.419, -0.081], [-0.169, -0.331, 0.5]], np.float32)
_THIRDS = np.full(3, 1 / 3, np.float32)
_RIDGE = np.diag(np.array([1e-6] + [1e-5] * 3 + [2e-4] * 4 + [2e-3], np.float32))
_UNCHANGED = 128 * np.vstack([np.ones(3), np.eye(3), np.zeros((5, 3))]).astype(np.float32)
_ALL = Rect()


@dataclass(frozen=True, slots=True, eq=False)
class ToneCurve:
    """A robust polynomial fit that gives one side the other's colours, as a filter or a vignette would.

    `side` is the one to change: whichever fits better, since grey and clipping lose information. `noise` is
    the usual error, in levels.
    """

    side: int
    fit: Pixels
    gain: float
    noise: float

    @classmethod
    def of(cls, a: Pixels, b: Pixels, inside: Pixels, trusted: Pixels) -> Self:
        """For RGB pictures. The fit is to the `inside` mask, and favours the `trusted` one."""
        chosen = _sample(inside, _FITTED)
        prior, rim = trusted.ravel()[chosen] + np.float32(0.05), _rim(inside.shape, _ALL)[chosen]
        seen = [side.reshape(-1, 3).take(chosen, 0).astype(np.float32) for side in (a, b)]
        fits = [_fit(_terms(seen[n], rim), seen[1 - n], prior) for n in (0, 1)]
        side = int(fits[1][1] < fits[0][1])
        # A washed-out or dark copy must not hide its differences.
        spreads = [float((colours @ _THIRDS).std()) for colours in seen]
        gain = min(max(max(spreads[side], 30) / (spreads[1 - side] + 1), 1), 3)
        return cls(side, fits[side][0], gain, fits[side][2] * gain)

    def even(self, a: Pixels, b: Pixels, part: Rect = _ALL) -> tuple[Pixels, Pixels]:
        """Both in the same colours, as floats. They may be a `part` of what was fitted."""
        changed, other = (b, a) if self.side else (a, b)
        fitted = _terms(changed.reshape(-1, 3), _rim(a.shape, part)).T @ (self.fit * self.gain)
        fitted = np.clip(fitted, 0, 255 * self.gain, out=fitted).reshape(a.shape)
        kept = np.multiply(other, self.gain, dtype=np.float32)
        return (kept, fitted) if self.side else (fitted, kept)


def colour_measurements(
    pictures: tuple[Pixels, Pixels], evened: tuple[Pixels, Pixels], inside: Pixels, trusted: Pixels
) -> dict[str, float]:
    """A filter changes every pixel by one curve. A product in another colour leaves the rest untouched."""
    chosen = _sample(inside, _MEASURED)
    a, b, even_a, even_b = (
        _LUMA_CHROMA @ side.reshape(-1, 3).take(chosen, 0).T for side in (*pictures, *evened)
    )
    chroma_a, chroma_b = np.hypot(*a[1:]), np.hypot(*b[1:])
    light, tint = np.abs(a[0] - b[0]), np.hypot(*(a - b)[1:])
    # White or black ground is left alone by most filters too, so it says nothing.
    subject = (np.minimum(a[0], b[0]) < 240) & (np.maximum(a[0], b[0]) > 15)
    colourful = np.minimum(chroma_a, chroma_b) > _COLOURFUL
    untouched, agreed = light + tint < _UNTOUCHED, subject & (trusted.ravel()[chosen] > 0)
    levels = {"10": 0.1, "50": 0.5, "90": 0.9, "99": 0.99}
    found = {
        "subject": subject.mean(),
        "untouched": _share(untouched, subject),
        "untouched_colours": _share(untouched, colourful),
        "untouched_chroma": _share(tint < _UNTOUCHED / 2, np.maximum(chroma_a, chroma_b) > _COLOURFUL),
        "recoloured": _share(light + tint > 5 * _UNTOUCHED, agreed),
        "other_hue": _share((a[1:] * b[1:]).sum(0) < 0.7 * chroma_a * chroma_b, colourful),
        "colourful": colourful.mean(),
        "chroma_less": min(chroma_a.mean(), chroma_b.mean()),
        "chroma_ratio": abs(np.log((chroma_a.mean() + 1) / (chroma_b.mean() + 1))),
        "brightness_shift": abs((a[0] - b[0]).mean()),
        "tint_shift": np.hypot(*(a - b)[1:].mean(1)),
        "contrast_ratio": abs(np.log((a[0].std() + 1) / (b[0].std() + 1))),
        "light_correlation": np.vdot(a[0] - a[0].mean(), b[0]) / (len(chosen) * a[0].std() * b[0].std() + 1),
        "brightness": (a[0] + b[0]).mean() / 2,
    }
    for name, values in (
        ("light", light[subject]),
        ("tint", tint[subject]),
        ("light_left", np.abs(even_a[0] - even_b[0])[subject]),
        ("tint_left", np.hypot(*(even_a - even_b)[1:])[subject]),
    ):
        found |= quantiles(values, {name + level: share for level, share in levels.items()})
    # Drawn pictures, such as pages and screenshots, are mostly of one or two exact colours.
    grounds = [np.sort(np.bincount(side[0].astype(int) // 6))[-2:].sum() / len(chosen) for side in (a, b)]
    return found | {"ground_less": min(grounds), "ground_more": max(grounds)}


def _share(which: Pixels, among: Pixels) -> float:
    return float(np.count_nonzero(which & among) / (np.count_nonzero(among) + 10))


def _sample(mask: Pixels, count: int) -> Pixels:
    inside = np.flatnonzero(mask > 0) if cv2.countNonZero(mask) else np.arange(mask.size)
    return inside[:: max(1, len(inside) // count) | 1]


def _rim(shape: tuple[int, ...], part: Rect) -> Pixels:
    """Each pixel's squared distance from the middle."""
    down, across = (
        np.arange(count, dtype=np.float32) * np.float32(2 * span / max(count - 1, 1))
        + np.float32(2 * start - 1)
        for count, start, span in ((shape[0], part.top, part.height), (shape[1], part.left, part.width))
    )
    squares: Pixels = down[:, None] ** 2 + across**2
    return squares.ravel()


def _terms(colours: Pixels, rim: Pixels) -> Pixels:
    """What a new colour may depend on: each channel and its square, a curve, and the rim."""
    terms = np.empty((9, len(colours)), np.float32)
    terms[0], terms[1:4] = 1, colours.T
    channels = terms[1:4]
    channels /= 128
    channels -= 1
    level = (channels[0] + channels[1] + channels[2]) / 3
    np.square(channels, out=terms[4:7])
    terms[7], terms[8] = level * level * level, rim * (level + 1)
    return terms


def _fit(terms: Pixels, wanted: Pixels, prior: Pixels) -> tuple[Pixels, float, float]:
    """Iteratively reweighted least squares. Also the error against the target's spread, and in levels.

    What the picture has few colours for, or a curve hardly improves, is left unchanged.
    """
    wanted = np.ascontiguousarray(wanted.T)
    change = wanted - _UNCHANGED.T @ terms
    fit, miss = _UNCHANGED, _THIRDS @ np.abs(change)
    if (error := _error(miss)) > _WORTH_A_CURVE:
        # One product gives both sides of the normal equations.
        both, count, weights = np.vstack([terms, change]), len(terms), prior
        for _ in range(4):
            sums = np.vecdot((terms * weights)[:, None], both)
            curve = _UNCHANGED + cv2.solve(sums[:, :count] + _RIDGE * (sums[0, 0] + 1), sums[:, count:])[1]
            left = _THIRDS @ np.abs((curve.T @ terms).clip(0, 255) - wanted)
            weights = prior / (1 + (left / (2 * middle(left) + 2)) ** 2)
        if _error(left) < error - _WORTH_A_CURVE:
            fit, miss = curve, left
    spread = float(np.abs(wanted - wanted.mean(1, keepdims=True)).mean())
    return fit, _error(miss) / (spread + 1), middle(miss)


def _error(miss: Pixels) -> float:
    return float(np.minimum(miss, 30).sum()) / len(miss)
