"""How far stored dHashes are from the plain computation: ffmpeg's frames, Pillow's grey and Lanczos.

Files with borders, which the plain computation keeps, count against us. Videos need the ffmpeg program.
"""

import argparse
import io
import statistics
import subprocess
from pathlib import Path

import numpy as np
from PIL import Image, ImageOps

from twinsight.core.model.files import Decoder, Kind
from twinsight.core.signature.hashes import dhash, slot_times
from twinsight.core.signature.signing import sign


def plain_hash(source):
    return dhash(np.asarray(ImageOps.exif_transpose(Image.open(source)).convert("L")))


def frame_at(video, seconds):
    command = ["ffmpeg", "-nostdin", "-v", "fatal", "-ss", str(seconds), "-i", video, "-frames:v", "1"]
    return io.BytesIO(subprocess.check_output([*command, "-c:v", "bmp", "-f", "image2pipe", "-"]))


def bits_off(path, decoder):
    facts, signature = sign(path, path.name, decoder)
    sources = [path] if facts.kind is Kind.PHOTO else [frame_at(path, t) for t in slot_times(facts.duration)]
    return sum(
        (ours ^ plain_hash(source)).bit_count()
        for ours, source in zip(signature.dhashes, sources, strict=True)
    )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folders", type=Path, nargs="+")
    parser.add_argument("--decoder", type=Decoder, default=Decoder.AUTO)
    options = parser.parse_args()
    for folder in options.folders:
        off = sorted(bits_off(path, options.decoder) for path in folder.iterdir())
        print(f"{folder.name}: {len(off)} files, median {statistics.median(off)} bits off, at most {off[-1]}")
