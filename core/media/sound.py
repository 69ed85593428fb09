"""How loud a video's sound is in a few bands, over time."""

from contextlib import suppress
from pathlib import Path

import numpy as np

from twinsight.core.media.frames import Pixels

STEPS_A_SECOND = 25
_RATE = 8000
_STEP = _RATE // STEPS_A_SECOND
# In hertz, about an octave each: wide enough to outlast a low bit rate or a slight change of pitch.
_BAND_EDGES = np.array([75, 200, 350, 600, 1000, 1600, 2500, 3800])
BANDS = len(_BAND_EDGES) - 1


def loudness(path: Path, start: float, seconds: float) -> Pixels:
    """A row of decibels below full scale for each step.

    No rows where there is no sound that can be decoded.
    """
    samples = _samples(path, start, seconds)
    steps = samples[: len(samples) // _STEP * _STEP].reshape(-1, _STEP)
    power = np.abs(np.fft.rfft(steps * np.hanning(_STEP) / _STEP)) ** 2
    bands = np.add.reduceat(power, _BAND_EDGES // STEPS_A_SECOND, axis=1)[:, :-1]
    decibels: Pixels = (10 * np.log10(bands + 1e-12)).astype(np.float32)
    return decibels


def _samples(path: Path, start: float, seconds: float) -> Pixels:
    # Here, so that a scan of photos never loads FFmpeg.
    import av
    from av.stream import Discard

    from twinsight.core.media.container import main_sound, open_container

    parts, first = [np.zeros(0, np.float32)], None
    with open_container(path) as container, suppress(av.FFmpegError, ValueError, IndexError):
        stream, origin = (
            main_sound(container) or container.streams.audio[0],
            (container.start_time or 0) / av.time_base,
        )
        for other in container.streams:
            if other is not stream:
                other.discard = Discard.all
        if start:
            container.seek(round((origin + start) * av.time_base))
        resampler = av.AudioResampler("flt", "mono", _RATE, frame_size=_RATE)
        for frame in container.decode(stream):
            time = (frame.time or 0.0) - origin
            first = time if first is None else first
            if time > start + seconds + 1:
                break
            parts += [part.to_ndarray()[0] for part in resampler.resample(frame)]
        parts += [part.to_ndarray()[0] for part in resampler.resample(None)]
    late = round(min((first or 0.0) - start, seconds) * _RATE)
    return np.pad(np.concatenate(parts), (max(late, 0), 0))[max(-late, 0) :][: round(seconds * _RATE)]
