"""The sound of the video that is being heard."""

import time
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from PySide6.QtCore import QIODevice, QObject

from twinsight.core.media import worker_tasks
from twinsight.core.media.requests import SAMPLE_BYTES, SOUND_RATE
from twinsight.gui.decoders import Decoders

if TYPE_CHECKING:
    from PySide6.QtMultimedia import QAudioSink

# Decoded sound held ready. Less would risk a gap while a slow frame is being decoded.
AHEAD_BYTES = SOUND_RATE * SAMPLE_BYTES
DEVICE_BYTES = SOUND_RATE * SAMPLE_BYTES // 2
# Past this, the picture has jumped to another segment, and the sound starts again from there.
JUMP_SECONDS = 0.15


def open_sink(parent: QObject) -> "QAudioSink | None":
    """None on a machine without a sound device, or without the libraries for one."""
    try:
        from PySide6.QtMultimedia import QAudioFormat, QAudioSink, QMediaDevices
    except ImportError:
        return None
    if (device := QMediaDevices.defaultAudioOutput()).isNull():
        return None
    samples = QAudioFormat()
    samples.setSampleRate(SOUND_RATE)
    samples.setChannelConfig(QAudioFormat.ChannelConfig.ChannelConfigStereo)
    samples.setSampleFormat(QAudioFormat.SampleFormat.Int16)
    sink = QAudioSink(device, samples, parent)
    sink.setBufferSize(DEVICE_BYTES)
    return sink


class Speaker(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._sink: QAudioSink | None = None
        self._device: QIODevice | None = None
        self._origin: tuple[float, float, float] | None = None  # the system's clock, the video's, its speed
        self._samples = bytearray()
        self._asking = False

    def follow(self, decoder: Decoders, path: Path, at: float, speed: float) -> None:
        """Call with each frame shown, and its time. It keeps the device fed with the sound for that."""
        now = time.monotonic()
        if (
            self._origin
            and abs(self._origin[1] + (now - self._origin[0]) * self._origin[2] - at) > JUMP_SECONDS
        ):
            self.stop()
        if not self._origin:
            self._origin, self._sink = (now, at, speed), open_sink(self)
            self._asking = True
            if self._sink:
                decoder.run(
                    partial(worker_tasks.start_sound, path, at, speed), partial(self._take, self._origin)
                )
        elif not self._asking and len(self._samples) < AHEAD_BYTES:
            self._asking = True
            decoder.run(worker_tasks.more_sound, partial(self._take, self._origin))
        self._feed()

    def stop(self) -> None:
        if self._sink:
            self._sink.reset()
            self._sink.deleteLater()
        self._origin = self._sink = self._device = None
        self._samples.clear()

    def _take(self, origin: tuple[float, float, float], samples: bytes) -> None:
        if origin is self._origin:
            self._samples += samples
            self._asking = not samples  # At the sound's end, ask no more.

    def _feed(self) -> None:
        if not self._sink or not self._origin:
            return
        if not self._device:
            # The picture went on while the first samples were being decoded.
            late = round((time.monotonic() - self._origin[0]) * SOUND_RATE) * SAMPLE_BYTES
            if len(self._samples) <= late:
                return
            del self._samples[:late]
            self._device = self._sink.start()
        if self._device and (room := self._sink.bytesFree() // SAMPLE_BYTES * SAMPLE_BYTES):
            del self._samples[: max(self._device.write(bytes(self._samples[:room])), 0)]
