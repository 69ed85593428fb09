"""Files of everyday size, for timing only. Videos need the ffmpeg program.

Each video is a few seconds of real footage, enlarged, given grain and looped. Each photo is enlarged to 12
megapixels and given grain. Pages are of one layout, with other words on each, and look scanned.
"""

import random
import shutil
from concurrent.futures import ThreadPoolExecutor
from functools import cache, partial
from typing import NamedTuple

import numpy as np
import pillow_heif
from PIL import Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from tests.benchmarks.video_edits import ffmpeg
from tests.training.lettering import line

LOOP_SECONDS = 10
QUICK = "-c:v libx264 -preset veryfast"
QUICK_HEVC = "-c:v libx265 -preset ultrafast -x265-params log-level=none"


class Shape(NamedTuple):
    name: str
    count: int
    size: str
    seconds: int
    kilobits: int
    keyframe_interval: int
    encoder: str = QUICK


QUICK_SHAPES = [
    Shape("web-360p", 4, "640:360", 60, 600, 150),
    Shape("web-720p", 7, "1280:720", 120, 2200, 150),
    Shape("web-1080p", 6, "1920:1080", 120, 4500, 150),
    Shape("episode-1080p", 2, "1920:1080", 1200, 4000, 150),
    Shape("phone-1080p", 4, "1920:1080", 20, 12000, 30),
    Shape("phone-4k", 1, "3840:2160", 40, 25000, 30, QUICK_HEVC),
]
MIXED_SHAPES = [
    Shape("archive-720p", 3, "1280:720", 300, 2500, 250, "-c:v libx264 -preset medium"),
    Shape("archive-1080p", 2, "1920:1080", 600, 5000, 250, "-c:v libx264 -preset fast"),
    Shape("camera-1080p", 3, "1920:1080", 30, 17000, 30, "-c:v libx264 -preset superfast -bf 0"),
    Shape("camera-10-bit", 2, "1920:1080", 30, 9000, 30, f"{QUICK_HEVC} -pix_fmt yuv420p10le"),
    Shape("site-vp9", 1, "1280:720", 180, 1500, 150, "-c:v libvpx-vp9 -deadline realtime -cpu-used 8"),
    Shape("site-av1", 1, "1280:720", 180, 1200, 150, "-c:v libsvtav1 -preset 12"),
]


def render_video(source, shape, number, out):
    loop = out / f"{number}.loop.mp4"
    ffmpeg(
        *("-stream_loop", -1, "-i", source, "-f", "lavfi", "-i", f"anoisesrc=c=pink:seed={number}"),
        *("-map", "0:v", "-map", "1:a", "-t", LOOP_SECONDS, "-ac", 2),
        *("-vf", f"fps=30,scale={shape.size},setsar=1,noise=alls=4:allf=t,format=yuv420p"),
        *shape.encoder.split(),
        *("-b:v", f"{shape.kilobits}k", "-g", shape.keyframe_interval, "-sc_threshold", 0, loop),
    )
    repeats = shape.seconds // LOOP_SECONDS - 1
    ffmpeg("-stream_loop", repeats, "-i", loop, "-c", "copy", out / f"{shape.name}-{number}.mp4")
    loop.unlink()


@cache
def grain():
    return Image.effect_noise((4032, 3024), 60).convert("RGB")


def enlarged(source):
    return Image.blend(ImageOps.fit(Image.open(source).convert("RGB"), grain().size), grain(), 0.08)


def render_jpeg(source, out):
    enlarged(source).save(out / f"{source.stem}.jpg", quality=92)


def render_heic(source, out, thumbnails):
    """In tiles, as a phone saves it."""
    photo = enlarged(source)
    photo.info = {"thumbnails": thumbnails}
    pillow_heif.from_pillow(photo).save(
        out / f"{source.stem}.heic", quality=47, tile_size=512, enc_params={"preset": "ultrafast"}
    )


def render_page(number, out):
    rng, page, typeface = random.Random(number), Image.new("L", (827, 1169), 255), ImageFont.load_default(18)
    for row in range(38):
        ImageDraw.Draw(page).text((90, 100 + row * 25), line(rng, typeface, 650), 0, typeface)
    shift = rng.randint(-8, 8), rng.randint(-8, 8)
    page = page.rotate(rng.uniform(-0.8, 0.8), Image.Resampling.BICUBIC, translate=shift, fillcolor=255)
    ink = np.asarray(page.filter(ImageFilter.GaussianBlur(0.6))) * rng.uniform(0.88, 0.93)
    noise = np.random.default_rng(number).normal(14, 3, ink.shape)
    scan = Image.fromarray((ink + noise).clip(0, 255).astype(np.uint8))
    scan.convert("RGB").save(out / f"page-{number}.jpg", quality=90)


def videos(kinds, sources, _):
    shapes = [shape for shape in kinds for _ in range(shape.count)]
    chosen = random.Random(1).sample(sorted(sources.iterdir()), len(shapes))
    return [partial(render_video, chosen[number], shape, number) for number, shape in enumerate(shapes)]


def photos(render, count, _, sources):
    return [partial(render, source) for source in sorted(sources.iterdir())[:count]]


def pages(count, *_):
    return [partial(render_page, number) for number in range(count)]


# Each takes the folders of videos and of photos, and lists the calls that write its files.
SETS = {
    "media": partial(videos, QUICK_SHAPES),
    "mixed": partial(videos, MIXED_SHAPES),
    "photos": partial(photos, render_jpeg, 200),
    "heic": partial(photos, partial(render_heic, thumbnails=[320]), 60),
    "heic-bare": partial(photos, partial(render_heic, thumbnails=[]), 60),
    "pages-100": partial(pages, 100),
    "pages-1000": partial(pages, 1000),
}


def build_once(folder, renders):
    """`renders()` lists the calls. A build that is broken off leaves no folder that looks whole."""
    if not folder.exists():
        shutil.rmtree(unfinished := folder.with_suffix(".part"), ignore_errors=True)
        unfinished.mkdir(parents=True)
        with ThreadPoolExecutor(2) as pool:
            list(pool.map(lambda render: render(unfinished), renders()))
        unfinished.rename(folder)
    return folder
