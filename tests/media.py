"""Photos and videos for tests, drawn from a seed."""

import struct
from fractions import Fraction

import av
import cv2
import numpy as np
from PIL import Image, TiffImagePlugin


def scene(seed, size=(320, 240)):
    """An RGB picture with detail at every scale, as photos have. Each seed gives an unrelated one."""
    rng = np.random.default_rng(seed)
    picture = np.zeros((size[1], size[0], 3), np.float32)
    for cells, strength in ((3, 34), (6, 26), (12, 20), (24, 14), (48, 9), (96, 5)):
        layer = rng.normal(size=(cells, cells, 1)) + 0.5 * rng.normal(size=(cells, cells, 3))
        picture += strength * cv2.resize(layer.astype(np.float32), size, interpolation=cv2.INTER_CUBIC)
    return np.clip(picture + 125, 0, 255).astype(np.uint8)


def film(seed, seconds=6.0, rate=12, size=(320, 240)):
    """The frames of a slow pan over a scene, which a ball crosses."""
    width, height = size
    wide = scene(seed, (width * 3 // 2, height))
    rng = np.random.default_rng(seed + 1)
    phase, turns = rng.uniform(0, 6, 2), rng.uniform(0.5, 1.3, 2)
    frames = []
    for time in np.arange(round(seconds * rate)) / rate:
        left = round(time / seconds * (width // 2))
        frame = wide[:, left : left + width].copy()
        x, y = (0.5 + 0.35 * np.sin(phase + turns * time)) * size
        cv2.circle(frame, (round(x), round(y)), height // 8, (240, 220, 60), -1, cv2.LINE_AA)
        frames.append(frame)
    return frames


def tune(seed, seconds=6.0, rate=16000):
    """Mono samples of a few random notes a second."""
    notes = np.random.default_rng(seed).uniform(200, 2000, int(seconds * 4) + 1)
    pitch = np.repeat(notes, rate // 4)[: int(seconds * rate)]
    return (0.4 * np.sin(2 * np.pi * np.cumsum(pitch) / rate)).astype(np.float32)


def write_photo(path, pixels, **options):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(np.ascontiguousarray(pixels)).save(path, **options)
    return path


def write_raw(path, pixels):
    """A DNG of what a Bayer sensor would have seen."""
    rows, columns = np.indices(pixels.shape[:2])
    light = (pixels[rows, columns, rows % 2 + columns % 2] / 255) ** 2.2
    info = TiffImagePlugin.ImageFileDirectory_v2()
    for tag, kind, value in (
        (50706, 1, b"\1\4\0\0"),
        (33421, 3, (2, 2)),
        (33422, 1, b"\0\1\1\2"),
        (50717, 3, 65535),
    ):
        info.tagtype[tag], info[tag] = kind, value
    info[271], info[272] = "Acme", "Box 1"
    write_photo(path, (light * 65535).astype(np.uint16), format="TIFF", tiffinfo=info)
    grey, mosaic = (struct.pack("<HHIH", 262, 3, 1, meaning) for meaning in (1, 32803))
    path.write_bytes(path.read_bytes().replace(grey, mosaic))
    return path


def high_range(frames):
    """The same frames, coded with the perceptual quantiser of HDR10."""
    root = ((np.array(frames) / 255) ** 2.4 * 203 / 10_000) ** 0.1593017578125
    coded = ((0.8359375 + 18.8515625 * root) / (1 + 18.6875 * root)) ** 78.84375
    return (coded * 255).round().astype(np.uint8)


def write_video(
    path, frames, rate=12, sound=None, codec="libx264", keyframes=24, crf=23, times=None, prepare=None
):
    """`times` makes the rate variable, and `prepare(stream)` may change the stream before it is opened."""
    path.parent.mkdir(parents=True, exist_ok=True)
    with path.open("wb") as file, av.open(file, "w") as container:
        options = {"preset": "veryfast", "crf": str(crf)} if codec == "libx264" else {}
        stream = container.add_stream(codec, rate=rate, options=options)
        stream.height, stream.width = frames[0].shape[:2]
        stream.codec_context.gop_size = keyframes
        if times is not None:
            stream.codec_context.time_base = Fraction(1, 1000)
        if prepare:
            prepare(stream)
        audio = None if sound is None else container.add_stream("aac", rate=16000, layout="mono")
        for number, pixels in enumerate(frames):
            frame = av.VideoFrame.from_ndarray(np.ascontiguousarray(pixels), "rgb24")
            frame.pts = number if times is None else round(times[number] * 1000)
            container.mux(stream.encode(frame))
        container.mux(stream.encode())
        if audio:
            samples = av.AudioFrame.from_ndarray(sound[None], "fltp", "mono")
            samples.sample_rate, samples.pts = 16000, 0
            container.mux([*audio.encode(samples), *audio.encode()])
    return path
