"""Files of everyday size, for timing only: 24 distinct videos (2 GB), and 12-megapixel JPEGs.

Each video is a few seconds of real footage, enlarged, given grain and looped.
"""

import random
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from PIL import Image, ImageOps

from tests.benchmarks.video_edits import ffmpeg

LOOP_SECONDS = 10


class Shape(NamedTuple):
    name: str
    count: int
    size: str
    seconds: int
    kilobits: int
    keyframe_interval: int
    codec: str = "libx264"


SHAPES = [
    Shape("web-360p", 4, "640:360", 60, 600, 150),
    Shape("web-720p", 7, "1280:720", 120, 2200, 150),
    Shape("web-1080p", 6, "1920:1080", 120, 4500, 150),
    Shape("episode-1080p", 2, "1920:1080", 1200, 4000, 150),
    Shape("phone-1080p", 4, "1920:1080", 20, 12000, 30),
    Shape("phone-4k", 1, "3840:2160", 40, 25000, 30, "libx265"),
]


def render_video(source: Path, shape: Shape, target: Path) -> None:
    loop = target.with_suffix(".loop.mp4")
    tuning = (
        ["-preset", "ultrafast", "-x265-params", "log-level=none"]
        if shape.codec == "libx265"
        else ["-preset", "veryfast"]
    )
    ffmpeg(
        *(
            "-stream_loop",
            -1,
            "-i",
            source,
            "-f",
            "lavfi",
            "-i",
            f"anoisesrc=c=pink:seed={target.stem.split('-')[-1]}",
        ),
        *("-map", "0:v", "-map", "1:a", "-t", LOOP_SECONDS, "-ac", 2),
        *("-vf", f"fps=30,scale={shape.size},setsar=1,noise=alls=4:allf=t,format=yuv420p"),
        *(
            "-c:v",
            shape.codec,
            *tuning,
            "-b:v",
            f"{shape.kilobits}k",
            "-g",
            shape.keyframe_interval,
            "-sc_threshold",
            0,
            loop,
        ),
    )
    ffmpeg("-stream_loop", shape.seconds // LOOP_SECONDS - 1, "-i", loop, "-c", "copy", target)
    loop.unlink()


def render_photo(source: Path, grain: Image.Image, target: Path) -> None:
    Image.blend(ImageOps.fit(Image.open(source).convert("RGB"), grain.size), grain, 0.08).save(
        target, quality=92
    )


def build(video_sources, photo_sources, out):
    for folder in ("media", "photos"):
        (out / folder).mkdir(parents=True)
    shapes = [shape for shape in SHAPES for _ in range(shape.count)]
    sources = random.Random(1).sample(sorted(video_sources.iterdir()), len(shapes))
    videos = [out / "media" / f"{shape.name}-{number}.mp4" for number, shape in enumerate(shapes)]
    grain = Image.effect_noise((4032, 3024), 60).convert("RGB")
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(render_video, sources, shapes, videos))
    for photo in sorted(photo_sources.iterdir())[:200]:
        render_photo(photo, grain, out / "photos" / f"{photo.stem}.jpg")
