"""Build a labelled library from a folder of distinct photos or videos. Videos need the ffmpeg program.

OUT/media holds each source and its edited copies under random names. OUT/truth.csv says which work each
file shows, and how it was edited.
"""

import argparse
import csv
import random
import shutil
from pathlib import Path

from PIL import Image, ImageOps

from tests.benchmarks import photo_edits, video_edits
from twinsight.core.media import formats


def build(sources, out, copies=5, seed=1):
    rng = random.Random(seed)
    files = sorted(path for path in sources.iterdir() if formats.is_media_name(path.name))
    videos = [path for path in files if formats.suffix_of(path.name) in formats.VIDEO]
    (out / "media").mkdir(parents=True)
    rows = []

    def add(suffix, edit, *works):
        path = out / "media" / f"{rng.getrandbits(40):010x}{suffix}"
        rows.extend((path.name, work.stem, edit) for work in works)
        return path

    rng.shuffle(files)
    for number, source in enumerate(files):
        shutil.copyfile(source, add(source.suffix, "original", source))
        edits = (video_edits if source in videos else photo_edits).EDITS
        names = random.Random(seed).sample(list(edits), len(edits))
        for name in (names[(number * copies + copy) % len(names)] for copy in range(copies)):
            if source in videos:
                video_edits.render(
                    source, edits[name](rng), rng.choice([48, 120, 250]), add(".mp4", name, source)
                )
            else:
                photo = ImageOps.exif_transpose(Image.open(source)).convert("RGB")
                target = add(rng.choice([".jpg", ".jpg", ".webp"]), name, source)
                edits[name](photo, rng).save(target, quality=rng.randint(40, 88))
    rng.shuffle(videos)
    for part in filter(None, (videos[:12], videos[12:24])):
        video_edits.render_compilation(part, add(".mp4", "time/compilation", *part))
    with (out / "truth.csv").open("w", newline="", encoding="utf-8") as table:
        csv.writer(table).writerows([("file", "work", "edit"), *rows])


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", type=Path)
    parser.add_argument("out", type=Path)
    parser.add_argument("--copies", type=int, default=5, help="edited copies of each source")
    parser.add_argument("--seed", type=int, default=1)
    build(**vars(parser.parse_args()))
