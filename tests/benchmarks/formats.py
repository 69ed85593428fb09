"""Scans of other formats, of 5 distinct files and of 50.

    python -m tests.benchmarks.formats PHOTOS WORK [--only raw jxl]

The sets are built in WORK from a folder of 50 photos, unless they are there. RAW, AVIF and JPEG XL are of 12
megapixels, with grain. A RAW is a DNG in lossless JPEG tiles. A screenshot is a PNG of 3 megapixels, and a
GIF a pan of 60 frames at 480x270.
"""

import argparse
import os
import random
from functools import partial
from pathlib import Path

import imagecodecs
import numpy as np
import tifffile
from PIL import Image, ImageOps

from tests.benchmarks.speed import read_through, scan
from tests.benchmarks.speed_set import build_once, enlarged, photos
from tests.training import pages

SMALL, LARGE = 5, 50
_TILE = 256


def render_png(source, out):
    drawn = pages.screenshot(random.Random(source.name), pages.Fields(source.name), Image.open(source))
    scale = (3e6 / drawn.width / drawn.height) ** 0.5
    ImageOps.scale(drawn, scale).convert("RGBA").save(out / f"{source.stem}.png")


def render_raw(source, out):
    pixels = np.asarray(enlarged(source))
    mosaic = np.empty(pixels.shape[:2], np.uint16)
    light = (np.linspace(0, 1, 256) ** 2.2 * 4095).astype(np.uint16)
    for row, column in np.ndindex(2, 2):
        mosaic[row::2, column::2] = light[pixels[row::2, column::2, row + column]]
    padded = np.pad(mosaic, [(0, -side % _TILE) for side in mosaic.shape])
    tiles = (
        imagecodecs.ljpeg_encode(padded[top : top + _TILE, left : left + _TILE].copy(), bitspersample=12)
        for top in range(0, len(padded), _TILE)
        for left in range(0, padded.shape[1], _TILE)
    )
    tags = [(50706, 1, 4, (1, 4, 0, 0)), (271, 2, None, "Acme"), (272, 2, None, "Box 1")]
    tags += [(33421, 3, 2, (2, 2)), (33422, 1, 4, (0, 1, 1, 2)), (50717, 4, 1, 4095)]
    layout = {"shape": mosaic.shape, "dtype": mosaic.dtype, "tile": (_TILE, _TILE), "photometric": "cfa"}
    tifffile.imwrite(
        out / f"{source.stem}.dng", tiles, compression=7, extratags=tags, metadata=None, **layout
    )


def render_avif(source, out):
    enlarged(source).save(out / f"{source.stem}.avif", quality=60, speed=10, max_threads=1)


def render_jxl(source, out):
    data = imagecodecs.jpegxl_encode(np.asarray(enlarged(source)), distance=1.5, effort=3, numthreads=1)
    (out / f"{source.stem}.jxl").write_bytes(data)


def render_gif(source, out):
    wide = ImageOps.fit(Image.open(source).convert("RGB"), (600, 270)).quantize()
    first, *rest = (wide.crop((left, 0, left + 480, 270)) for left in range(0, 120, 2))
    first.save(out / f"{source.stem}.gif", save_all=True, append_images=rest, duration=70, optimize=False)


FORMATS = {"png": render_png, "raw": render_raw, "avif": render_avif, "jxl": render_jxl, "gif": render_gif}


def sets_of(name, sources, work):
    large = build_once(work / f"{name}-{LARGE}", partial(photos, FORMATS[name], LARGE, None, sources))
    links = [
        lambda out, path=path: os.link(path, out / path.name) for path in sorted(large.iterdir())[:SMALL]
    ]
    return build_once(work / f"{name}-{SMALL}", lambda: links), large


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("photos", type=Path)
    parser.add_argument("work", type=Path)
    parser.add_argument("--only", nargs="+", choices=FORMATS, default=FORMATS)
    options = parser.parse_args()
    for name in options.only:
        small, large = sets_of(name, options.photos, options.work)
        read_through(large)
        few, many = scan(small), scan(large)
        each = (many.processor - few.processor) / (LARGE - SMALL) * 1000
        print(
            f"{name}: {few.wall:.2f} s and {many.wall:.2f} s; of processor time {few.processor:.2f} s and "
            f"{many.processor:.2f} s, or {each:.0f} ms for each further file",
            flush=True,
        )


if __name__ == "__main__":
    main()
