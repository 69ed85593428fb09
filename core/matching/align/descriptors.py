"""Tiny descriptions of two videos' frames on their shared canvas, for comparing each with each."""

from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import cv2
import numpy as np

from twinsight.core.matching.align.canvas import Canvas
from twinsight.core.matching.align.frame_store import FrameStore
from twinsight.core.matching.align.temporal import COINCIDENT, Line, SimilarityMatrix, Track
from twinsight.core.media.frames import Pixels

# Few enough that a frame still resembles the next in fast motion.
DESCRIPTOR_PIXELS = 900
# A frame with less structure than this many grey levels is blank.
_BLANK = 0.25
# A cell moves when it varies by more than this many grey levels, and this share of the picture's structure.
_STILL, _STILL_SHARE = 0.6, 0.08
_CELL = 4
# Shares of the picture. With less, what moves may be noise or a clock; with more, it is the subject.
_SOME_MOTION, PLAIN_MOTION = 0.02, 0.1
_COVERED = 0.15
_ENOUGH_SAMPLES = 16
# Motion that correlates less than this is another take's: plain motion, and slight motion.
_UNLIKE, _UNRELATED = 0.6, 0.15


class Motion(NamedTuple):
    """The share of the picture that moves in both videos, and how well that motion correlates."""

    share: float
    alike: float

    @property
    def any(self) -> bool:
        return self.share >= _SOME_MOTION

    @property
    def plain(self) -> bool:
        return self.share >= PLAIN_MOTION


class _Side:
    """One video's samples: the `details` of each, those as `units`, and whether it is `blank`."""

    def __init__(self, store: FrameStore, draw: Callable[[Pixels], Pixels], valid: Pixels) -> None:
        self._reel, self._draw, self._valid = store, draw, valid
        self._times = store.times
        self.details, self.units, self.blank = self._describe(store.frames())

    def catch_up(self) -> None:
        """With the samples that its store has gained."""
        times = self._reel.times
        if len(times) > len(self._times):
            new = np.flatnonzero(~np.isin(times, self._times))
            places = np.searchsorted(self._times, times[new])
            self.details, self.units, self.blank = (
                np.insert(known, places, more, axis=0)
                for known, more in zip(
                    (self.details, self.units, self.blank),
                    self._describe(self._reel.frames(new)),
                    strict=True,
                )
            )
            self._times = times

    def _describe(self, frames: Pixels) -> tuple[Pixels, Pixels, Pixels]:
        drawn = self._draw(frames).astype(np.float32)
        details = _blurred(drawn, 0.6)
        details -= _blurred(drawn, 2.0)
        details *= self._valid
        return details, *_unit(details)


class Descriptors:
    def __init__(self, a: FrameStore, b: FrameStore, canvas: Canvas) -> None:
        self._a, self._b = a, b
        valid = canvas.valid.astype(np.float32)
        self._sides = _Side(a, canvas.draw_a, valid), _Side(b, canvas.draw_b, valid)

    def similarity(self) -> SimilarityMatrix:
        """Of the samples that the stores hold now."""
        for side in self._sides:
            side.catch_up()
        (a, blank_a), (b, blank_b) = ((side.units, side.blank) for side in self._sides)
        table = np.where(blank_a[:, None] & blank_b, np.nan, a @ b.T)
        steps = np.where(np.diff(self._a.times) <= 2 * COINCIDENT, np.vecdot(a[1:], a[:-1]), 1)
        steadiness = np.maximum(np.append(steps, 1), np.append(1, steps))
        whole = Line(0, self._b.duration / (self._a.duration or 1))
        return SimilarityMatrix(self._a.times, self._b.times, table, whole, steadiness)

    def motion(self, track: Track) -> Motion:
        """What is left of a track's frames once each side's mean picture is taken away."""
        track = track.distinct().likest(max(_ENOUGH_SAMPLES, len(track.rows) // 3))
        a, b = self._sides[0].details[track.rows], self._sides[1].details[track.columns]
        strengths = [float(np.sqrt(np.vdot(side, side) / side.size)) for side in (a, b)]
        a, b = a - a.mean(0), b - b.mean(0)
        aa, bb, ab = (
            cv2.blur(np.einsum("nyx,nyx->yx", x, y) / len(x), (_CELL, _CELL))
            for x, y in ((a, a), (b, b), (a, b))
        )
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
        if len(track.rows) < _ENOUGH_SAMPLES:
            return False
        motion = self.motion(track)
        return motion.any and motion.alike < (_UNLIKE if motion.plain else _UNRELATED)


def _unit(details: Pixels) -> tuple[Pixels, Pixels]:
    """Each frame as a vector of length 1 whose structure is evened out, and whether it is blank."""
    energy = _blurred(details * details, 2.0).reshape(len(details), -1)
    mean = energy.mean(1)
    energy += (0.2 * mean + 0.1)[:, None]
    level = details.reshape(energy.shape) / np.sqrt(energy, out=energy)
    level /= (np.sqrt(np.vecdot(level, level)) + 1e-6)[:, None]
    return level, mean < _BLANK**2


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
