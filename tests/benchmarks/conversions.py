"""Build a labelled library of copies that look as good as their originals, or better. Needs ffmpeg.

These are what makes a keeper hard to choose: most are the larger file. The layout is `edited_library`'s.
"""

import argparse
import csv
import random
import shutil
from pathlib import Path

import pillow_heif
from PIL import Image, ImageOps

from tests.benchmarks.video_edits import ffmpeg
from twinsight.core.media import formats

BLUR_OUT = "split[a][b];[b]crop=iw/4:ih/4:iw*0.4:ih*0.3,boxblur=min(w\\,h)/10[c];[a][c]overlay=W*0.4:H*0.3"
EVEN = "scale=trunc(iw/2)*2:trunc(ih/2)*2"

# Each is a list of steps: the suffix that a step writes, and its options for ffmpeg or else for Pillow.
PHOTOS = {
    "enlarged": [(".jpg", "-vf scale=iw*1.5:-1:flags=spline -q:v 2")],
    "worn-enlarged": [(".jpg", "-q:v 14"), (".jpg", "-vf scale=iw*1.3:-1:flags=lanczos -q:v 2")],
    "higher-quality": [(".jpg", {"quality": 98})],
    "other-encoder": [(".jpg", "-q:v 2")],
    "png": [(".png", "-compression_level 1")],
    "png-of-crop": [(".png", "-vf crop=iw*0.8:ih*0.75 -compression_level 1")],
    "light-grain": [(".jpg", "-vf noise=c0s=12 -q:v 2")],
    "blurred-out": [(".jpg", f"-vf {BLUR_OUT} -q:v 2")],
    "half-size": [(".jpg", "-vf scale=iw/2:-1 -q:v 2")],
}
# For these, the first step makes the original.
FROM_MODERN = {
    "jpeg-of-avif": [(".avif", {"quality": 65, "speed": 9}), (".jpg", {"quality": 92})],
    "jpeg-of-webp": [(".webp", {"quality": 85, "method": 1}), (".jpg", {"quality": 88})],
    "jpeg-of-heic": [
        (".heic", {"quality": 55, "enc_params": {"preset": "ultrafast"}}),
        (".jpg", {"quality": 95}),
    ],
}
VIDEOS = {
    "enlarged": [(".mp4", f"-vf scale=iw*1.5:ih*1.5,{EVEN} -crf 19")],
    "worn-enlarged": [(".mp4", "-crf 35"), (".mp4", f"-vf scale=iw*1.5:ih*1.5:flags=lanczos,{EVEN} -crf 19")],
    "higher-quality": [(".mp4", "-crf 14")],
    "re-encoded": [(".mp4", "-crf 23")],
    "light-grain": [(".mp4", "-vf noise=c0s=9:c0f=t -crf 20")],
    "blurred-out": [(".mp4", f"-vf {BLUR_OUT} -crf 18")],
    "half-size": [(".mp4", f"-vf scale=iw/2:ih/2,{EVEN} -crf 16")],
}


def convert(source, target, options):
    if isinstance(options, dict):
        ImageOps.exif_transpose(Image.open(source)).convert("RGB").save(target, **options)
    elif target.suffix == ".mp4":
        ffmpeg(
            "-i",
            source,
            *options.split(),
            "-preset",
            "veryfast",
            "-pix_fmt",
            "yuv420p",
            "-vsync",
            "vfr",
            target,
        )
    elif source.suffix.lower() == ".jpg":
        ffmpeg("-i", source, *options.split(), "-frames:v", 1, target)
    else:
        convert(source, plain := target.with_suffix(".bmp"), {})
        ffmpeg("-i", plain, *options.split(), target)
        plain.unlink()


def build(sources, out, copies=3, seed=1):
    pillow_heif.register_heif_opener()
    rng, rows = random.Random(seed), []
    (out / "media").mkdir(parents=True)

    def add(source, steps, work, edit):
        made = []
        for suffix, options in steps:
            made.append(out / "media" / f"{rng.getrandbits(40):010x}{suffix}")
            if options is None:
                shutil.copyfile(source, made[-1])
            else:
                convert(source, made[-1], options)
            source = made[-1]
        for between in made[:-1]:
            between.unlink()
        rows.append((source.name, work, edit))
        return source

    for number, source in enumerate(
        sorted(path for path in sources.iterdir() if formats.is_media_name(path.name))
    ):
        is_video = formats.suffix_of(source.name) in formats.VIDEO
        if not is_video and number % 4 == 3:
            name, steps = list(FROM_MODERN.items())[number // 4 % len(FROM_MODERN)]
            add(add(source, steps[:1], source.stem, "original"), steps[1:], source.stem, f"convert/{name}")
            continue
        original = add(source, [(source.suffix, None)], source.stem, "original")
        for name, steps in rng.sample(list((VIDEOS if is_video else PHOTOS).items()), copies):
            add(original, steps, source.stem, f"convert/{name}")
    with (out / "truth.csv").open("w", newline="", encoding="utf-8") as table:
        csv.writer(table).writerows([("file", "work", "edit"), *rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--copies", type=int, default=3, help="converted copies of each source")
    parser.add_argument("--seed", type=int, default=1)
    build(**vars(parser.parse_args()))
