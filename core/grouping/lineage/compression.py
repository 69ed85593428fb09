"""Measures of detail, noise and compression, from the block DCT of patches at a picture's own size.

The other picture is brought onto this one's pixels and block grid. If it is the parent, quantising it gives
this picture. If it is the child, it has inherited this picture's quantisation.
"""

import math

import cv2
import numpy as np

from twinsight.core.grouping.lineage.pictures import BLOCK, Measures, Picture
from twinsight.core.grouping.lineage.registration import (
    Matrix,
    in_pixels,
    magnification,
    no_finer,
    patch_points,
    sample,
    snapped,
)
from twinsight.core.media.frames import Pixels

_PATCH, _PATCHES, _CANDIDATES_ACROSS = 56, 32, 10
_DCT = cv2.dct(np.eye(BLOCK, dtype=np.float32), flags=cv2.DCT_ROWS).T
_BASIS = np.kron(_DCT, _DCT)
_FREQUENCY = np.hypot(*np.indices((BLOCK, BLOCK))).ravel()
_BANDS = {
    name: (low < _FREQUENCY) & (high >= _FREQUENCY)
    for name, low, high in (("low", 0, 1.5), ("middle", 1.5, 3.2), ("high", 3.2, 5.5), ("top", 5.5, 10))
}
_CHANGE_BANDS = {
    "slow_change": _BANDS["low"] | _BANDS["middle"],
    "fine_change": _BANDS["high"] | _BANDS["top"],
}
# What rounding pixels to whole levels adds to a coefficient: its variance, and about the most it does.
_ROUNDING, _ROUNDING_REACH = 1 / 12, 1.0


def measure(own: Picture, other: Picture, to_other: Matrix, untouched: Pixels) -> Measures:
    points = patch_points(_corners(own, untouched), _PATCH)
    patches, others, whole = _patches(own.luma, other.luma, to_other, points)
    mine, theirs = _coefficients(patches), _coefficients(others)
    gain = _gain(mine, theirs)
    mine, theirs = mine.reshape(-1, BLOCK**2), (theirs * gain).reshape(-1, BLOCK**2)
    scale = math.log(magnification(own.luma, other.luma, to_other))
    measures = {
        "scale": scale,
        "larger": math.tanh(10 * scale),
        "whole_pixels": float(whole),
        "own_grid": _grid_strength(patches),
        "inherited_grid": _grid_strength(others),
        "residual_grid": _grid_strength(patches - others * gain),
    }
    if own.steps is not None:
        measures |= _lattice(mine, theirs, own.steps)
    if own.following is not None and other.following is not None:
        after, others_after, _ = _patches(own.following, other.following, to_other, points)
        changes = after - patches, (others_after - others) * gain
        # Video codecs use blocks of several sizes, which show as steps rather than in one transform.
        seen = {"own": patches, "inherited": others, "own_change": changes[0], "inherited_change": changes[1]}
        measures |= {f"{name}_blocking": _blocking(pixels) for name, pixels in seen.items()}
        measures["residual_blocking"] = _blocking(patches - others * gain)
        measures |= _change(*(_coefficients(change).reshape(mine.shape) for change in changes))
    return measures | _spectrum(mine, theirs, _BANDS)


def _patches(own: Pixels, other: Pixels, to_other: Matrix, points: Pixels) -> tuple[Pixels, Pixels, bool]:
    """The same places in both, and whether the other's pixels could be taken as they are."""
    source = no_finer(own, other, to_other)
    matrix = snapped(in_pixels(to_other, own, source), points)
    whole = np.array_equal(matrix, matrix.round())
    others = sample(source, points, matrix, cv2.INTER_NEAREST if whole else cv2.INTER_LANCZOS4)
    return sample(own, points, how=cv2.INTER_NEAREST), others, whole and source is other


def _corners(own: Picture, untouched: Pixels) -> Pixels:
    """Patches on the block grid, where both show the same, leaving out the plainest."""
    size = np.array(own.luma.shape[::-1])
    x, y, width, height = cv2.boundingRect(untouched.astype(np.uint8))
    zoom = size / untouched.shape[::-1]
    first = np.array([x, y]) * zoom + BLOCK
    last = np.maximum(np.array([x + width, y + height]) * zoom - _PATCH - BLOCK, first)
    spread = np.stack(np.meshgrid(*np.linspace(first, last, _CANDIDATES_ACROSS).T), axis=-1).reshape(-1, 2)
    corners = np.unique(spread // BLOCK * BLOCK + own.grid, axis=0)
    sparse = patch_points(corners, _PATCH, 5)
    clean = sample(untouched.astype(np.uint8), (sparse / zoom).astype(np.float32)).mean(axis=(1, 2))
    texture = sample(own.luma, sparse).std(axis=(1, 2))
    best = np.lexsort((-texture, -clean.round(1)))[: 2 * _PATCHES]
    best = best[clean[best] >= clean.max() - 0.2]
    return np.asarray(corners[best[:: math.ceil(len(best) / _PATCHES)]])


def _coefficients(patches: Pixels) -> Pixels:
    """Patches x blocks x 64."""
    across = patches.shape[1] // BLOCK
    blocks = patches.reshape(-1, across, BLOCK, across, BLOCK).swapaxes(2, 3)
    return np.asarray(blocks.reshape(-1, BLOCK**2) @ _BASIS.T).reshape(len(patches), -1, BLOCK**2)


def _gain(mine: Pixels, theirs: Pixels) -> Pixels:
    """For each patch, the change of contrast from theirs to mine, judged by the means of its blocks."""
    own, other = (blocks[..., 0].var(axis=1) + 400 for blocks in (mine, theirs))
    gain = np.sqrt(own / other)
    return np.asarray(np.ones_like(gain) if np.median(np.abs(gain - 1)) < 0.015 else gain)[:, None, None]


def _grid_strength(patches: Pixels) -> float:
    """How much sparser the coefficients are on the block grid than half a block off it."""
    on, off = (
        float(np.log1p(np.abs(_coefficients(part)[..., 1:])).mean()) + 0.02
        for part in (patches, patches[:, 4:-4, 4:-4])
    )
    return math.asinh(15 * math.log(off / on))


def _blocking(patches: Pixels) -> float:
    """How much larger the steps between neighbours are across the edges of blocks than inside them."""
    steps = sum(
        np.log1p(np.abs(np.diff(side, axis=2))).mean(axis=(0, 1))
        for side in (patches, patches.swapaxes(1, 2))
    )
    edges, beside = (np.asarray(steps)[start::BLOCK][:6].mean() + 0.01 for start in (7, 5))
    return math.asinh(20 * math.log(edges / beside))


def _spectrum(mine: Pixels, theirs: Pixels, bands: dict[str, Pixels]) -> Measures:
    """Band by band, who has more: in busy blocks that is detail, and in calm ones noise."""
    order = np.argsort(((mine + theirs)[:, _FREQUENCY > 0] ** 2).sum(axis=1), kind="stable")
    parts = {"calm": order[: len(order) // 3 + 1], "busy": order[len(order) // 2 :]}
    measures: Measures = {}
    for part, blocks in parts.items():
        one, other = mine[blocks], theirs[blocks]
        # Each block counts about equally, so that a few strong edges do not decide.
        weights = 1 / np.sqrt(((one**2 + other**2)[:, 1:]).mean(axis=1) + 4)
        powers = np.array([weights @ values**2 for values in (one, other, one - other)]) / weights.sum()
        for band, inside in bands.items():
            own, rival, residual = powers[:, inside].mean(axis=1) + _ROUNDING / 2
            measures |= {
                f"{part}_{band}_power": math.log(own) / 3,
                f"{part}_{band}_excess": math.asinh(5 * math.log(own / rival)),
                f"{part}_{band}_residual": math.log(residual) / 2,
                # 1 if the difference is all in this picture, and -1 if it is all in the other.
                f"{part}_{band}_owned": math.asinh((own - rival) / residual),
            }
    return measures


def _change(mine: Pixels, theirs: Pixels) -> Measures:
    """From one frame to the next. Added grain flickers, and what rests in a parent rests in its child."""
    own, other = ((blocks**2).mean(axis=1) for blocks in (mine, theirs))
    resting = own < _ROUNDING
    return _spectrum(mine, theirs, _CHANGE_BANDS) | {
        "resting": float(resting.mean()),
        "resting_alone": math.sqrt((resting & (other > 4 * _ROUNDING)).mean()),
        "more_change": math.asinh(3 * np.log((own + _ROUNDING) / (other + _ROUNDING)).mean()),
    }


def _lattice(mine: Pixels, theirs: Pixels, table: Pixels) -> Measures:
    """How the other's coefficients lie among the multiples of this JPEG's quantisation steps."""
    steps = table.ravel()[1:]
    levels = np.round(mine[:, 1:] / steps)
    # Clipping in bright or saturated blocks moves them off their own lattice.
    exact = (np.abs(mine[:, 1:] - levels * steps) < _ROUNDING_REACH + 0.5).all(axis=1, keepdims=True)
    offsets = theirs[:, 1:] / steps - levels
    missed = np.abs(offsets) > 0.5 + _ROUNDING_REACH / steps
    # Near 1 where the other's lie on the lattice too, and near 0 where they fall anywhere between.
    phase = np.cos(2 * np.pi * offsets)
    used, large = exact & (levels != 0), exact & (np.abs(levels) > 2)
    coarse = used & (
        steps >= np.percentile(np.broadcast_to(steps, used.shape)[used], 75) if used.any() else False
    )

    def mean(values: Pixels, where: Pixels) -> float:
        return float(values[where].sum() / (where.sum() + 20))

    return {
        "step": float(np.log(steps[_FREQUENCY[1:] < 4]).mean()) / 2,
        "lattice": math.asinh(6 * mean(phase, used & (steps > 1))),
        "lattice_large": math.asinh(6 * mean(phase, large & (steps > 1))),
        "lattice_coarse": math.asinh(6 * mean(phase, coarse & (steps > 1))),
        "reproduced": -math.log(mean(missed, used) + 0.002) / 2,
        "zeros_reproduced": -math.log(mean(missed, exact & (levels == 0)) + 0.0002) / 3,
        "offset": math.log(mean(np.abs(offsets).clip(max=3), used) + 0.02),
    }
