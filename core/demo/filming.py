"""Filming a scene once into several clips, each with its own edits, and giving them sound."""

from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path

import av
import cv2
import numpy as np
from av.container import OutputContainer

from twinsight.core.demo import edits
from twinsight.core.demo.edits import Edit
from twinsight.core.demo.paint import Field
from twinsight.core.demo.scene import Scene

# Larger, longer or smoother clips look better, and keep a new user waiting longer.
SIZE = 768, 432
SECONDS = 8
FRAME_RATE = 20
SAMPLE_RATE = 22050


@dataclass(frozen=True)
class Clip:
    """A file made from the filming. `start` is in seconds of it, and `intro` in seconds of a title card."""

    name: str
    edits: Sequence[Edit] = ()
    start: int = 0
    speed: float = 1.0
    intro: int = 0
    compression: int = 25
    silent: bool = False


def surf() -> Field:
    time = np.arange(SECONDS * SAMPLE_RATE) / SAMPLE_RATE
    hiss = np.convolve(np.random.default_rng(0).standard_normal(len(time)), np.hanning(24), "same")
    return np.asarray(hiss * 0.012 * (1.2 + np.sin(time * 1.5) + 0.2 * np.sin(time * 4.1)))


def chimes() -> Field:
    time = np.arange(SECONDS * SAMPLE_RATE) / SAMPLE_RATE
    sound = np.zeros_like(time)
    for beat, semitones in enumerate((0, 7, 12, 16, 14, 9, 7, 4, 2, 7, 11, 12)):
        since = np.maximum(time - beat * 0.65, 0)
        tone = 2 * np.pi * 262 * 2 ** (semitones / 12) * since
        sound += (np.sin(tone) + 0.3 * np.sin(2 * tone)) * np.exp(-2.2 * since) * 0.09
    return sound


def film(scene: Scene, clips: Sequence[Clip], folder: Path, sound: Callable[[], Field] | None) -> None:
    samples = sound() if sound else None
    with ExitStack() as stack:
        writers = []
        for clip in clips:
            (folder / clip.name).parent.mkdir(parents=True, exist_ok=True)
            file = stack.enter_context((folder / clip.name).open("wb"))
            writers.append(_ClipWriter(stack.enter_context(av.open(file, "w", "mp4")), clip, samples))
        for number in range(SECONDS * FRAME_RATE):
            time = number / FRAME_RATE
            pixels = scene.filmed(time, time / SECONDS, SIZE)
            for writer in writers:
                writer.offer(time, pixels)
        for writer in writers:
            writer.finish()


class _ClipWriter:
    def __init__(self, container: OutputContainer, clip: Clip, samples: Field | None) -> None:
        self._container, self._clip, self._taken = container, clip, 0
        height, width = edits.apply(clip.edits, np.zeros((*SIZE[::-1], 3), np.uint8)).shape[:2]
        options = {"preset": "superfast", "crf": str(clip.compression), "g": "40", "threads": "1"}
        self._video = container.add_stream("libx264", FRAME_RATE, options, width=width, height=height)
        if samples is not None and not clip.silent:
            self._add_sound(samples)
        for _ in range(clip.intro * FRAME_RATE):
            self._write(edits.title_card(width, height))

    def offer(self, time: float, pixels: Field) -> None:
        if time >= self._clip.start + self._taken * self._clip.speed / FRAME_RATE - 1e-6:
            self._write(edits.apply(self._clip.edits, pixels))
            self._taken += 1

    def finish(self) -> None:
        self._container.mux(self._video.encode(None))

    def _write(self, pixels: Field) -> None:
        planes: Field = cv2.cvtColor(pixels, cv2.COLOR_RGB2YUV_I420)
        self._container.mux(self._video.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))

    def _add_sound(self, samples: Field) -> None:
        heard = np.arange(self._clip.start * SAMPLE_RATE, len(samples), self._clip.speed).astype(int)
        track = np.pad(samples[heard], (self._clip.intro * SAMPLE_RATE, 0)).astype(np.float32)
        frame = av.AudioFrame.from_ndarray(track[None], "fltp", "mono")
        frame.sample_rate, frame.pts = SAMPLE_RATE, 0
        stream = self._container.add_stream("aac", SAMPLE_RATE, layout="mono", bit_rate=40_000)
        self._container.mux([*stream.encode(frame), *stream.encode(None)])
