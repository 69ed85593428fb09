"""Whether anything can be heard in a spare's sound track that cannot in the keeper's."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, NamedTuple

import av
import cv2
import numpy as np

from twinsight.core.grouping.last_look import stretches
from twinsight.core.model.alignment import Segment
from twinsight.core.model.arrays import Array
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.inventory import Track
from twinsight.core.model.timing import time_in_b

_RATE, _STEPS_A_SECOND = 8000, 25
_STEP = _RATE // _STEPS_A_SECOND
# Bands of about a fifth of an octave from 50 Hz to 3.5 kHz, which even a voice message keeps.
_BAND_EDGES = np.unique(np.geomspace(50, 3500, 32) // _STEPS_A_SECOND).astype(int)
# In decibels: below full scale, what is silence; below a moment's loudest band, what that band masks; above
# the keeper, what is a sound of its own; and the most by which a whole copy is made louder or quieter.
_SILENT, _MASKED, _LOUDER, _MOST_GAIN = -66, 20, 10, 20
# Each piece of the spare is sought this far either side of where its pictures are in the keeper.
_PIECE_STEPS, _SEARCH_STEPS = 100, 38
# Sound is the spare's own when it is louder for this share of a second.
_OWN_SHARE = 0.25
# Left and right differ audibly when their difference has this share of the energy.
_STEREO = 0.01
# Time stamps that leap further than this are a break in a recording, and not a pause in its sound.
_LONGEST_PAUSE_SECONDS = 600


class Recording(NamedTuple):
    """A spectrogram in decibels, a row a step from the video's first frame."""

    levels: Array
    is_stereo: bool


class Listener:
    """Takes a sound track's packets in order. `origin` is the time stamp of the video's first frame."""

    def __init__(self, origin: float) -> None:
        self._origin = origin
        self._resamplers: dict[object, av.AudioResampler] = {}
        self._rows = [np.zeros((0, len(_BAND_EDGES) - 1), np.float32)]
        self._waiting: list[Array] = []
        self._seconds, self._mid, self._side, self._packets, self._failed = 0.0, 0.0, 0.0, 0, 0

    def hear(self, packet: "av.Packet[Any]") -> None:
        self._packets += 1
        self._failed += 1
        with suppress(av.FFmpegError):
            for frame in packet.decode():
                self._hear(frame)
            self._failed -= 1

    def recording(self) -> Recording:
        if self._failed > 2 + self._packets // 10:
            raise UnreadableError("Its sound cannot be decoded.")
        self._analyse()
        return Recording(np.concatenate(self._rows), self._side > _STEREO * self._mid)

    def _hear(self, frame: av.AudioFrame) -> None:
        pause = 0.0 if frame.time is None else frame.time - self._origin - self._seconds
        if 1 / _STEPS_A_SECOND < pause < _LONGEST_PAUSE_SECONDS:
            self._waiting.append(np.zeros((2, round(pause * _RATE)), np.float32))
            self._seconds += pause
        # A broadcast changes its channels between programmes.
        setup = frame.format.name, frame.layout.name, frame.sample_rate
        if setup not in self._resamplers:
            self._resamplers[setup] = av.AudioResampler("fltp", "stereo", _RATE)
        frame.pts = None
        self._waiting += [part.to_ndarray() for part in self._resamplers[setup].resample(frame)]
        self._seconds += frame.samples / frame.sample_rate
        if len(self._waiting) > _PIECE_STEPS:
            self._analyse()

    def _analyse(self) -> None:
        samples = np.concatenate([np.zeros((2, 0), np.float32), *self._waiting], axis=1)
        whole = samples.shape[1] // _STEP * _STEP
        (left, right), self._waiting = samples[:, :whole], [samples[:, whole:]]
        self._mid += float(np.square(left + right).sum())
        self._side += float(np.square(left - right).sum())
        steps = (left + right).reshape(-1, _STEP) / 2
        power = np.abs(np.fft.rfft(steps * np.hanning(_STEP) * 4 / _STEP)) ** 2
        self._rows.append(
            (10 * np.log10(np.add.reduceat(power, _BAND_EDGES, axis=1)[:, :-1] + 1e-12)).astype(np.float32)
        )


def own_sound(
    track: Track, own: Recording, kept: Mapping[Track, Recording], segments: tuple[Segment, ...]
) -> tuple[str, ...]:
    """What of one track is in none of the keeper's, in words."""
    audible = own.levels.max(1, initial=_SILENT) > _SILENT
    unheard = {other: _unheard(own.levels, each.levels, segments) for other, each in kept.items()}
    closest = min(unheard, key=lambda other: (len(unheard[other]), -other.channels), default=None)
    if not audible.any():
        return ()
    if closest is None or len(unheard[closest]) > audible.sum() / 2:
        return (track.words,)
    found = stretches.describe("sound", stretches.joined(unheard[closest], 2.0))
    if track.channels > max(closest.channels, 2):
        return (*found, "surround sound")
    return (*found, "stereo sound") if own.is_stereo and closest.channels < 2 else found


def _unheard(own: Array, kept: Array, segments: tuple[Segment, ...]) -> list[float]:
    """The times at which the spare is louder than the keeper in some band."""
    if not len(own):
        return []
    silence = np.full((1, own.shape[1]), -120, np.float32)
    # Each step may match its neighbours, since the two are not cut into steps at the same samples.
    ceiling = np.concatenate([cv2.dilate(kept, np.ones((3, 3), np.uint8)) if len(kept) else silence, silence])
    gain = float(
        np.clip(np.quantile(own.max(1), 0.9) - np.quantile(ceiling.max(1), 0.9), -_MOST_GAIN, _MOST_GAIN)
    )
    heard = np.where((own > _SILENT) & (own > own.max(1, keepdims=True) - _MASKED), own - max(gain, 0), -200)
    shifts = np.arange(-_SEARCH_STEPS, _SEARCH_STEPS + 1)[:, None]
    louder = []
    for start in range(0, len(own), _PIECE_STEPS):
        piece = heard[start : start + _PIECE_STEPS]
        times = (time_in_b(segments, step / _STEPS_A_SECOND) for step in range(start, start + len(piece)))
        steps = np.round(np.fromiter(times, float) * _STEPS_A_SECOND).astype(int) + shifts
        exceeds: Array = np.asarray(
            (piece > ceiling[np.where((steps >= 0) & (steps < len(kept)), steps, -1)] + _LOUDER).any(2)
        )
        louder.append(exceeds[exceeds.sum(1).argmin()])
    exceeds = np.concatenate(louder)
    around = np.convolve(exceeds, np.ones(_STEPS_A_SECOND))[_STEPS_A_SECOND // 2 :][: len(exceeds)]
    return list(
        (np.flatnonzero(exceeds & (around >= _OWN_SHARE * _STEPS_A_SECOND)) / _STEPS_A_SECOND).tolist()
    )
