"""How two aligned pictures differ, once sharpness and colour are evened out."""

from dataclasses import dataclass

import cv2
import numpy as np

from twinsight.core.matching.filters import band, blur, grey, local_mean, middle
from twinsight.core.matching.measure.overlays import explain
from twinsight.core.matching.measure.shapes import box
from twinsight.core.media.frames import Pixels

# Structure weaker than this many grey levels is compression noise.
_NOISE = 0.7
# Where the two differ slightly all over, structure up to this strong is taken for grain.
_GRAIN = 2.0
# A pixel has changed when it is this many grey levels from where the other picture puts it, more on edges.
_CHANGE = 16.0
_EDGE_SLACK = 0.2
_RIM = 13
# Pixels that a change of colour is fitted to.
_SAMPLES = 1000


@dataclass(frozen=True, slots=True, eq=False)
class Differences:
    """Shares of the shared picture, and maps of it.

    `agreement` is the share of the structure outside overlays that is the same in both. `foreign` is the
    area that shows something else and is no overlay. `marked` is the area under each side's overlays, and
    `detail` each side's fine detail against the sharper one's. `tones` are as in `Side`.
    """

    agreement: float
    support: float
    foreign: float
    marked: tuple[float, float]
    detail: tuple[float, float]
    tones: tuple[tuple[float, ...], ...]
    same: Pixels
    changed: Pixels


def differences(a: Pixels, b: Pixels, valid: Pixels, sideways: bool = False) -> Differences:
    """For two pictures on one canvas, both RGB or both grey."""
    inner = cv2.erode(valid, box(5, 5), borderValue=0)
    a, b = a.astype(np.float32), b.astype(np.float32)
    trusted = (_similarity(grey(a), grey(b))[0] > 0.5) & (inner > 0)
    a, b, detail = _same_sharpness(a, b, trusted)
    toned_a, toned_b, noise = _same_tone(a, b, inner, trusted)
    similarity, structure = _similarity(grey(toned_a), grey(toned_b))
    edges = np.minimum(
        *(cv2.morphologyEx(grey(side), cv2.MORPH_GRADIENT, box(3, 3)) for side in (toned_a, toned_b))
    )
    tolerance = np.where(inner, max(_CHANGE, 4 * noise) + _EDGE_SLACK * edges, np.inf).astype(np.float32)
    found = explain((a, b), (toned_a, toned_b), tolerance, sideways)
    covered = cv2.dilate(cv2.bitwise_or(*found.overlays), box(7, 7))
    # A mere gradient descriptors like structure where it is cut off, so the rim does not count.
    rim = min(_RIM, min(valid.shape) // 2) | 1
    telling = structure * cv2.erode(valid, box(rim, rim), borderValue=0) * (1 - covered)
    same = telling * np.clip(2.5 * similarity - 1, 0, 1)
    area = max(1, int(inner.sum()))
    return Differences(
        agreement=float(same.sum() / (telling.sum() + 1e-3 * area)),
        support=float(same.sum() / area),
        foreign=float(found.foreign.sum() / area),
        marked=(float(found.overlays[0].sum() / area), float(found.overlays[1].sum() / area)),
        detail=detail,
        tones=tuple(_tone(side, trusted & (covered == 0)) for side in (a, b)),
        same=same,
        changed=found.changed,
    )


def _similarity(a: Pixels, b: Pixels) -> tuple[Pixels, Pixels]:
    """Around each pixel: the correlation of the two structures, and from 0 to 1 whether either has any."""
    a, b = band(a), band(b)
    energy_a, energy_b = np.maximum(local_mean(a * a), 0), np.maximum(local_mean(b * b), 0)
    slack = _NOISE**2 / 4
    # Halfway between ignoring a difference in contrast and counting it in full.
    scale = (np.sqrt(energy_a * energy_b) * 3 + (energy_a + energy_b) / 2) / 4
    energy = np.maximum(energy_a, energy_b)
    shared = local_mean(a * b)
    grain = min(max(4 * middle((energy_a + energy_b - 2 * shared)[::3, ::3]), _NOISE**2), _GRAIN**2)
    return (shared + slack) / (scale + slack), energy**2 / (energy**2 + grain**2)


def _tone(picture: Pixels, where: Pixels) -> tuple[float, ...]:
    return tuple(np.ravel(cv2.meanStdDev(picture, mask=where.astype(np.uint8))).round().tolist())


def _same_sharpness(a: Pixels, b: Pixels, trusted: Pixels) -> tuple[Pixels, Pixels, tuple[float, float]]:
    def fineness(picture: Pixels) -> float:
        smooth = blur(picture, 1.0)
        fine, coarse = (
            cv2.norm(part, cv2.NORM_L1, mask) for part in (picture - smooth, smooth - blur(smooth, 2.0))
        )
        return (fine + 1e-3) / (coarse + 1e-3)

    mask = trusted.astype(np.uint8)
    pictures = [blur(a, 0.6), blur(b, 0.6)]
    fine = [fineness(grey(picture)) for picture in pictures]
    sharper = int(fine[1] > fine[0])
    now = fine[sharper]
    for sigma in (0.6, 0.8, 1.1, 1.5):
        if now < 1.08 * min(fine):
            break
        pictures[sharper] = blur(pictures[sharper], sigma)
        now = fineness(grey(pictures[sharper]))
    return pictures[0], pictures[1], (fine[0] / max(fine), fine[1] / max(fine))


def _same_tone(a: Pixels, b: Pixels, inner: Pixels, trusted: Pixels) -> tuple[Pixels, Pixels, float]:
    """Give one picture the other's colours: whichever way fits better, since grey and clipping lose some."""
    inside = np.flatnonzero(inner) if inner.any() else np.arange(inner.size)
    chosen = inside[:: max(1, len(inside) // _SAMPLES) | 1]
    prior = trusted.ravel()[chosen] + np.float32(0.05)
    down, across = (np.linspace(-1, 1, side, dtype=np.float32) ** 2 for side in inner.shape)
    rim = (down[:, None] + across).ravel()
    seen_a, seen_b = (side.reshape(inner.size, -1)[chosen] for side in (a, b))
    fit_a, miss_a = _fit_tone(_terms(seen_a, rim[chosen]), seen_b, prior)
    fit_b, miss_b = _fit_tone(_terms(seen_b, rim[chosen]), seen_a, prior)
    source, target, fit, miss = (a, b, fit_a, miss_a) if miss_a[0] <= miss_b[0] else (b, a, fit_b, miss_b)
    toned = np.clip(_terms(source.reshape(inner.size, -1), rim).T @ fit, 0, 255).reshape(a.shape)
    # A washed-out or dark copy must not hide its differences, nor a harsh one exaggerate them.
    spread = [float(grey(side).ravel()[chosen].std()) for side in (source, target)]
    gain = np.float32(np.clip(max(spread[0], 30) / (spread[1] + 1), 1, 3))
    toned_a, toned_b = (toned, target) if source is a else (target, toned)
    return toned_a * gain, toned_b * gain, miss[1] * float(gain)


def _terms(colours: Pixels, rim: Pixels) -> Pixels:
    """What a new colour may depend on: each channel and its square, a curve, and the distance from the
    middle.
    """
    channels = np.ascontiguousarray(colours.T) / 128 - 1
    level = channels.mean(0)
    return np.vstack(
        [np.ones_like(level), channels, channels * channels, level * level * level, rim * (level + 1)]
    )


def _fit_tone(terms: Pixels, wanted: Pixels, prior: Pixels) -> tuple[Pixels, tuple[float, float]]:
    """The fit, with its error against the target's spread and in grey levels. Outliers are weighted down."""
    wanted, channels = np.ascontiguousarray(wanted.T), wanted.shape[1]
    stiffness = np.diag(np.array([1e-6] + [1e-5] * channels + [2e-4] * (channels + 1) + [2e-3], np.float32))
    say = prior
    for _ in range(4):
        weighted = terms * say
        fit = np.linalg.solve(weighted @ terms.T + stiffness * (say.sum() + 1), weighted @ wanted.T)
        miss = np.abs(np.clip(fit.T @ terms, 0, 255) - wanted).mean(0)
        typical = middle(miss)
        say = prior / (1 + (miss / (2 * typical + 2)) ** 2)
    spread = float(np.abs(wanted - wanted.mean(1, keepdims=True)).mean())
    return fit, (float(np.minimum(miss, 30).sum()) / (spread + 1), typical)
