"""Tiny descriptions of two videos' frames on their shared canvas, for comparing each with each."""

from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from twinsight.core.matching.canvas import Canvas
from twinsight.core.matching.reel import Reel
from twinsight.core.matching.timeline import COINCIDENT, Likeness, Line, Track
from twinsight.core.media.frames import Pixels

# Few enough that a frame still resembles the next in fast motion.
LOOK_PIXELS = 900
# A frame with less structure than this many grey levels is blank.
_BLANK = 0.25
# A cell moves when it varies by more than this many grey levels, and this share of the picture's structure.
_STILL, _STILL_SHARE = 0.6, 0.08
_CELL = 4
# Shares of the picture. With less, what moves may be noise or a clock; with more, it is the subject.
_SOME_MOTION, _PLAIN_MOTION = 0.02, 0.1
_COVERED = 0.15
_ENOUGH_SAMPLES, _UNLIKE = 16, 0.6


class Motion(NamedTuple):
    """The share of the picture that moves in both videos, and how well that motion correlates."""

    share: float
    alike: float

    @property
    def any(self) -> bool:
        return self.share >= _SOME_MOTION

    @property
    def plain(self) -> bool:
        return self.share >= _PLAIN_MOTION


class Looks:
    def __init__(self, a: Reel, b: Reel, canvas: Canvas) -> None:
        self._a, self._b, self._canvas = a, b, canvas
        self._known: tuple[dict[float, Pixels], ...] = ({}, {})
        self._details: list[Pixels] = []

    def likeness(self) -> Likeness:
        """Of the samples that the reels hold now."""
        self._details = []
        draws = self._canvas.draw_a, self._canvas.draw_b
        for reel, draw, known in zip((self._a, self._b), draws, self._known, strict=True):
            new = [index for index, time in enumerate(reel.times.tolist()) if time not in known]
            if new:
                known.update(zip(reel.times[new].tolist(), self._detail(draw(reel.frames(new))), strict=True))
            self._details.append(np.array([known[time] for time in reel.times.tolist()]))
        (a, blank_a), (b, blank_b) = map(_unit, self._details)
        table = np.where(blank_a[:, None] & blank_b, np.nan, a @ b.T)
        steps = np.where(np.diff(self._a.times) <= 2 * COINCIDENT, (a[1:] * a[:-1]).sum(1), 1)
        steadiness = np.maximum(np.append(steps, 1), np.append(1, steps))
        whole = Line(0, self._b.duration / (self._a.duration or 1))
        return Likeness(self._a.times, self._b.times, table, whole, steadiness)

    def motion(self, track: Track) -> Motion:
        """What is left of a track's frames once each side's mean picture is taken away."""
        track = track.likest(max(_ENOUGH_SAMPLES, len(track.rows) // 3))
        a, b = self._details[0][track.rows], self._details[1][track.columns]
        strengths = [float(np.sqrt(np.mean(side * side))) for side in (a, b)]
        a, b = a - a.mean(0), b - b.mean(0)
        aa, bb, ab = (cv2.blur((x * y).mean(0), (_CELL, _CELL)) for x, y in ((a, a), (b, b), (a, b)))
        moves = [
            energy**2 / (energy**2 + max(_STILL, _STILL_SHARE * strength) ** 4)
            for energy, strength in zip((aa, bb), strengths, strict=True)
        ]
        both = np.minimum(*moves)
        alike = (ab / np.sqrt(np.maximum(aa * bb, 1e-9))).ravel()
        # A ticker or captions move over the picture on one side. Leave out the places that agree least.
        order = np.argsort(-alike, kind="stable")
        weights = both.ravel()[order]
        weights = weights * (weights.cumsum() - weights <= (1 - _COVERED) * weights.sum())
        return Motion(float(both.mean()), float(weights @ alike[order] / (weights.sum() + 1e-6)))

    def differ(self, track: Track) -> bool:
        """Whether this track already shows that both move, and not alike."""
        motion = self.motion(track) if len(track.rows) >= _ENOUGH_SAMPLES else None
        return motion is not None and motion.plain and motion.alike < _UNLIKE

    def _detail(self, frames: Pixels) -> Pixels:
        frames = frames.astype(np.float32)
        detail: Pixels = (_blurred(frames, 0.6) - _blurred(frames, 2.0)) * self._canvas.valid
        return detail


def _unit(details: Pixels) -> tuple[Pixels, Pixels]:
    """Each frame as a vector of length 1 whose structure is evened out, and whether it is blank."""
    energy = _blurred(details * details, 2.0)
    mean = energy.mean(axis=(1, 2), keepdims=True)
    level = (details / np.sqrt(energy + 0.2 * mean + 0.1)).reshape(len(details), -1)
    return level / (np.linalg.norm(level, axis=1, keepdims=True) + 1e-6), mean.ravel() < _BLANK**2


def _blurred(frames: Pixels, sigma: float) -> Pixels:
    count, height, width = frames.shape
    across = (frames.reshape(-1, width) @ _smoother(width, sigma).T).reshape(count, height, width)
    blurred: Pixels = _smoother(height, sigma) @ across
    return blurred


@cache
def _smoother(length: int, sigma: float) -> Pixels:
    """A Gaussian blur as a matrix, which does a whole stack of tiny frames at once."""
    apart = np.abs(np.subtract.outer(np.arange(length), np.arange(length))) / sigma
    weights: Pixels = (np.exp(-0.5 * apart**2) * (apart < 4)).astype(np.float32)
    weights /= weights.sum(1, keepdims=True)
    return weights
