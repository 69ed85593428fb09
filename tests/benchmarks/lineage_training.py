"""Fit the network that decides which of two copies is the parent, and write its weights into the package.

    python -m tests.benchmarks.lineage_training WORK --photos FOLDER --videos FOLDER

Makes parents from the sources and a child of each, measures them and fits. Pairs and measures are kept in
WORK: delete its `*.measured` files after a change to the measures. Photos should be camera originals. Raise
`model.lineage.VERSION` with new weights.
"""

import argparse
import pickle
import random
import zlib
from fractions import Fraction
from functools import lru_cache, partial
from itertools import islice
from pathlib import Path
from typing import NamedTuple

import av
import cv2
import numpy as np
import pillow_heif
from PIL import Image, ImageFilter
from threadpoolctl import threadpool_limits

from tests.benchmarks import lineage_edits
from tests.benchmarks.lineage_network import fit, report
from twinsight.core.grouping.lineage import tracing
from twinsight.core.media.photo import NotAPhotoError, read_photo
from twinsight.core.media.video import open_video
from twinsight.core.model.alignment import Alignment, Geometry, Segment
from twinsight.core.model.files import Content
from twinsight.core.model.lineage import Sign

WEIGHTS = Path(__file__).parents[2] / "core/grouping/lineage/weights.npz"
CLIP_SECONDS = 0.5
SOFT_EDITS = (
    [lineage_edits.shrink] * 4
    + [lineage_edits.add_grain, lineage_edits.blur_out] * 2
    + [lineage_edits.enlarge]
)


class Made(NamedTuple):
    parent: Path
    child: Path
    edited: lineage_edits.Edited
    names: list
    segments: tuple = ()
    sibling_signs: tuple | None = None


def content(path):
    try:
        facts = read_photo(path, 32).facts
    except NotAPhotoError:
        with open_video(path) as video:
            facts = video.facts
    return Content(0, path.name, None, path.stat().st_size, facts, path, (path,))


@lru_cache(1)
def opened(path):
    photo = Image.open(path)
    return photo.convert("RGB"), getattr(photo, "quantization", None)


def save_photo(picture, stem, rng, suffixes, lowest, tables=None):
    path = stem.with_suffix("." + rng.choices(list(suffixes), suffixes.values())[0])
    quality = rng.choice(
        [rng.randint(lowest, 100), rng.randint(lowest, 95), rng.choice([75, 80, 85, 90, 92, 95])]
    )
    picture.info.clear()
    if path.suffix == ".heic":
        pillow_heif.from_pillow(picture).save(path, quality=quality - 30, enc_params={"preset": "ultrafast"})
        return path
    options = {
        ".jpg": {"qtables": tables} if tables else {"quality": quality, "subsampling": rng.choice([0, 2, 2])},
        ".webp": {"quality": quality, "method": 2},
        ".avif": {"quality": max(quality - 18, 30), "speed": 10, "max_threads": 1},
        ".png": {"compress_level": 1},
    }
    picture.save(path, **options[path.suffix])
    return path


def photo_pair(source, stem, rng):
    """The parent is a part of the camera's own pixels, or the whole at a smaller size."""
    photo, tables = opened(source)
    longest = rng.choice([400, 512, 640, 800])
    if rng.random() < 0.35 and min(photo.size) > longest:
        left, top = (rng.randrange(side - longest) // 16 * 16 for side in photo.size)
        photo = photo.crop((left, top, left + longest, top + longest * 3 // 4))
    else:
        photo, tables = photo.copy(), None
        photo.thumbnail((longest, longest), Image.Resampling.LANCZOS, reducing_gap=1.5)
        if rng.random() < 0.2:  # A parent may have a past of its own.
            past = rng.choice(
                [
                    lineage_edits.mark,
                    lineage_edits.frame,
                    lineage_edits.sharpen,
                    lineage_edits.soften,
                    None,
                    None,
                ]
            )
            if past:
                photo = past(photo, rng).picture
            else:
                photo = Image.open(save_photo(photo, stem.with_name("past"), rng, {"jpg": 1}, 80)).convert(
                    "RGB"
                )
    kinds = (
        {"jpg": 1}
        if tables and rng.random() < 0.8
        else {"jpg": 14, "png": 2, "webp": 1, "avif": 1.5, "heic": 1}
    )
    parent = save_photo(photo, stem.with_name(f"{stem.name}-parent"), rng, kinds, 70, tables)
    return Made(parent, *photo_child(parent, stem.with_name(f"{stem.name}-child"), rng))


def photo_child(parent, stem, rng, edits=None, lowest=30):
    edits = edits or lineage_edits.draw_edits(rng)
    edited = lineage_edits.apply(edits, Image.fromarray(read_photo(parent).pixels), rng)
    kinds = {"jpg": 14, "png": 2.5, "webp": 3, "avif": 0.4, "heic": 0.2}
    return save_photo(edited.picture, stem, rng, kinds, lowest), edited, [edit.__name__ for edit in edits]


def sibling_pair(source, stem, rng):
    """Two children of a parent that is gone. One may be a faithful copy of it."""
    made, faithful = photo_pair(source, stem, rng), rng.random() < 0.4
    edits = [lineage_edits.unchanged] if faithful else rng.choices(list(lineage_edits.EDITS), k=1)
    path, sibling, _ = photo_child(made.parent, stem.with_name(f"{stem.name}-sibling"), rng, edits, 80)
    geometry = made.edited.geometry @ np.linalg.inv(sibling.geometry)
    edited = made.edited._replace(geometry=geometry, maybe=made.edited.maybe + sibling.maybe)
    return made._replace(parent=path, edited=edited, sibling_signs=sibling.signs)


def soft_pair(source, stem, rng):
    """A parent that is out of focus or zoomed, which must not pass for an enlargement or for the worn one."""
    photo, _ = opened(source)
    zoom, size = 7 ** rng.random(), (rng.choice([384, 480]), rng.choice([288, 360]))
    small = photo.resize([round(side / zoom) for side in size], reducing_gap=1)
    soft = small.resize(size, rng.choice(lineage_edits.FILTERS[:4]))
    parent = save_photo(
        soft, stem.with_name(f"{stem.name}-parent"), rng, {"jpg": 12, "png": 1, "webp": 1}, 75
    )
    edit = rng.choice(SOFT_EDITS)
    # A small copy is often exported from the same pixels as the large one.
    if edit is lineage_edits.shrink and rng.random() < 0.5:
        soft.save(exported := stem.with_name("exported.bmp"))
        return Made(parent, *photo_child(exported, stem.with_name(f"{stem.name}-child"), rng, [edit], 60))
    edits = [lineage_edits.wear, edit] if edit is lineage_edits.enlarge and rng.random() < 0.3 else [edit]
    return Made(parent, *photo_child(parent, stem.with_name(f"{stem.name}-child"), rng, edits, 60))


def save_video(pictures, path, rate, crf, rng, blocky=False):
    codec = rng.choices(["libx264", "mpeg4", "libvpx-vp9", "libx265"], [12, 1, 0.5, 1])[0]
    options = {
        "libx264": {
            "crf": str(crf),
            "preset": rng.choice(["ultrafast", "veryfast", "veryfast", "veryfast", "fast"]),
        },
        "libx265": {"crf": str(crf), "preset": "ultrafast", "x265-params": "log-level=none:pools=none"},
        "mpeg4": dict.fromkeys(("qmin", "qmax"), str(max(2, round(2 ** (crf / 6 - 2))))),
        "libvpx-vp9": {"crf": str(crf + 8), "b": "0", "deadline": "realtime", "cpu-used": "8"},
    }[codec]
    if blocky:
        codec, options = "libx264", {"crf": str(crf), "preset": "ultrafast"}
    with av.open(path, "w") as container:
        stream = container.add_stream(codec, Fraction(rate).limit_denominator(100), options)
        stream.width, stream.height = (side // 2 * 2 for side in pictures[0].size)
        stream.codec_context.gop_size, stream.codec_context.thread_count = rng.choice([12, 60, 250]), 1
        for picture in pictures:
            even = np.asarray(picture)[: stream.height, : stream.width]
            planes = cv2.cvtColor(even, cv2.COLOR_RGB2YUV_I420)
            container.mux(stream.encode(av.VideoFrame.from_ndarray(planes, "yuv420p")))
        container.mux(stream.encode())
    return path


def decoded(path):
    """By OpenCV's conversion, which `save_video` undoes: a real transcode never passes through RGB."""
    with av.open(path) as container:
        planes = [frame.to_ndarray() for frame in container.decode(video=0)]
    return [Image.fromarray(cv2.cvtColor(each, cv2.COLOR_YUV2RGB_I420)) for each in planes]


def filmed(photo, longest, count, rng):
    """A hand-held shot of a photo, with a sensor's noise: sharper footage than most sources have."""
    pixels = np.asarray(photo.reduce(rng.randint(1, max(1, photo.width // (2 * longest)))))
    size, noise = (longest, longest * 9 // 32 * 2), np.random.default_rng(rng.getrandbits(32))
    path = np.cumsum(noise.normal(noise.normal(0, 1.5, 2), 0.7, (count, 2)), axis=0)
    grain = noise.normal(0, rng.uniform(0, 3), (size[1] + count * 3, size[0], 1)).astype(np.float32)
    corner = noise.random(2) * np.subtract(pixels.shape[1::-1], np.multiply(size, 1.5)).clip(0)
    for number, (x, y) in enumerate(path - corner):
        view = np.array([[1.0, 0, x], [0, 1, y]])
        wide = cv2.warpAffine(
            pixels, view, (size[0] * 3 // 2, size[1] * 3 // 2), borderMode=cv2.BORDER_REFLECT
        )
        frame = cv2.resize(wide, size) + grain[number * 3 :][: size[1]]
        yield Image.fromarray(frame.clip(0, 255).astype(np.uint8))


@lru_cache(1)
def video_parent(source, path, soft):
    rng = random.Random(path.name)
    longest = rng.choice([320, 384, 480])
    facts = content(source).facts
    rate = facts.frame_rate or rng.choice([24, 30])
    count = round(rate * CLIP_SECONDS)
    if facts.duration:
        start = rng.uniform(0, max(facts.duration - 1.5 * CLIP_SECONDS, 0))
        with open_video(source) as video:
            shown = islice(video.frames(start, rng.choice([longest, longest, 640])), count)
            frames = [Image.fromarray(frame.pixels) for frame in shown]
    else:
        frames = list(filmed(opened(source)[0], longest, count, rng))
    if soft:
        blur = ImageFilter.GaussianBlur(rng.uniform(0.6, 2.5))
        frames = [frame.filter(blur) for frame in frames]
    save_video(frames, path, rate, rng.randint(16, 28), rng)
    return decoded(path), rate


def video_pair(source, stem, rng, soft=False, blocky=False):
    """Four pairs share each parent.

    A `blocky` child is resized and saved with no deblocking filter, whose edges can pass for finer detail.
    """
    family, _, number = stem.name.rpartition("-")
    parent = stem.with_name(f"{family}-{int(number) // 4}-shared.mp4")
    frames, rate = video_parent(source, parent, soft)
    edits, seed = lineage_edits.draw_edits(rng), rng.getrandbits(32)
    if blocky:
        edits = [rng.choice([lineage_edits.shrink] * 4 + [lineage_edits.enlarge])]
    elif soft:
        edits = [rng.choice(SOFT_EDITS)]
    elif rng.random() < 0.25:  # The commonest, and the hardest to tell.
        edits = [rng.choice([lineage_edits.unchanged, lineage_edits.enlarge, lineage_edits.add_grain])]
    names = [edit.__name__ for edit in edits if edit is not lineage_edits.wear]
    if lineage_edits.wear in edits:
        frames, names = (
            decoded(save_video(frames, stem.with_name("worn.mp4"), rate, rng.randint(30, 38), rng)),
            [*names, "wear"],
        )
    steps = [edit for edit in edits if edit is not lineage_edits.wear]
    done = [lineage_edits.apply(steps, frame, random.Random(seed)) for frame in frames]
    edited, speed, new_rate = done[0], 1.0, rate
    if rng.random() < 0.25:
        new_rate = rng.choice(
            [each for each in (10, 12, 15, 24, 25, 30, 50, 60) if abs(each / rate - 1) > 0.15]
        )
        speed = rng.choice([1, 1, 1, rng.uniform(0.75, 1.4)])
        sign = Sign.LOWER_FRAME_RATE if new_rate < rate else Sign.REPEATED_FRAMES
        edited = (
            edited._replace(signs=(*edited.signs, sign))
            if speed == 1
            else edited._replace(maybe=(*edited.maybe, sign))
        )
        names.append("retime")
    shown = [
        done[int(at)].picture for at in np.arange(rng.choice([0, 0, 1]), len(done), rate * speed / new_rate)
    ]
    crf = rng.randint(20, 33) if blocky else rng.randint(12, 38)
    child = save_video(shown, stem.with_name(f"{stem.name}-child.mp4"), new_rate, crf, rng, blocky)
    seconds, (width, height) = len(shown) / new_rate, shown[0].size
    trimmed = lineage_edits.placed(0, 0, width / (width // 2 * 2), height / (height // 2 * 2))
    edited = edited._replace(geometry=trimmed @ edited.geometry)
    return Made(
        parent,
        child,
        edited,
        names,
        (Segment(len(done) / rate - seconds * speed, len(done) / rate, 0, seconds),),
    )


def example(make, source, stem):
    """Each step's result is kept, so that a run can be stopped and taken up again."""
    made, measured = stem.with_suffix(".made"), stem.with_suffix(".measured")
    rng = random.Random(stem.name)
    if not made.exists():
        parent, child, edited, names, segments, sibling_signs = make(source, stem, rng)
        # As far off as the matcher's geometry is.
        error = np.vstack([[[rng.gauss(0, 0.0015) for _ in range(3)] for _ in range(2)], np.zeros(3)])
        alignment = Alignment(
            Geometry(*((np.eye(3) + error) @ edited.geometry)[:2].ravel()), segments=segments
        )
        pair = {
            "files": (parent, child),
            "alignment": alignment.to_json(),
            "edits": names,
            "source": source.stem,
        }
        labels = {"signs": {s.name for s in edited.signs}, "maybe": {s.name for s in edited.maybe}}
        if sibling_signs is not None:
            labels["sibling_signs"] = {sign.name for sign in sibling_signs}
        made.write_bytes(pickle.dumps(pair | labels))
    if not measured.exists():
        pair = pickle.loads(made.read_bytes())
        sides = tracing.measure(*map(content, pair["files"]), Alignment.from_json(pair["alignment"]))
        measured.write_bytes(pickle.dumps(pair | {"measures": sides}))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("work", type=Path)
    parser.add_argument("--photos", type=Path)
    parser.add_argument("--videos", type=Path)
    parser.add_argument(
        "--rounds", type=int, default=4, help="each makes more pairs of videos, and the first three of photos"
    )
    options = parser.parse_args()
    options.work.mkdir(parents=True, exist_ok=True)
    cv2.setNumThreads(1)
    threadpool_limits(1)
    photos, videos = (
        sorted(folder.iterdir()) if folder else [] for folder in (options.photos, options.videos)
    )
    for turn in range(options.rounds):
        jobs = [(photo_pair, source, n) for source in photos for n in range(4 if turn < 3 else 0)]
        jobs += [(sibling_pair, source, n) for source in photos for n in range(6, 8 if turn < 3 else 0)]
        jobs += [(soft_pair, source, n) for source in photos for n in range(4, 6 if turn < 3 else 0)]
        jobs += [(video_pair, source, n) for source in photos[turn % 3 :: 3] for n in range(8, 12)]
        jobs += [(video_pair, source, n) for source in videos for n in range(8, 20)]
        jobs += [(partial(video_pair, soft=True), source, n) for source in videos for n in range(20, 24)]
        jobs += [
            (partial(video_pair, soft=n >= 28, blocky=True), source, n)
            for source in videos
            for n in range(24, 32)
        ]
        for make, source, number in sorted(jobs, key=lambda job: zlib.crc32(job[1].name.encode())):
            example(make, source, options.work / f"{zlib.crc32(source.name.encode()):08x}-{turn}-{number}")
    pairs = [pickle.loads(path.read_bytes()) for path in sorted(options.work.glob("*.measured"))]
    aside = [zlib.crc32(pair["source"][:9].encode()) % 4 == 0 for pair in pairs]
    print(f"{len(pairs)} pairs. Fitted on three quarters of the sources, and tried on the rest:")
    rest = [pair for pair, out in zip(pairs, aside, strict=True) if not out]
    report([pair for pair, out in zip(pairs, aside, strict=True) if out], fit(rest, nets=2))
    np.savez_compressed(WEIGHTS, **fit(pairs))


if __name__ == "__main__":
    main()
