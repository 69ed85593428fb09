"""Run a peer over a folder, with a worker process for each core, and print its pairs as CSV.

Without --all, only the pairs within the peer's own default threshold. `eight-frames` needs the ffmpeg
program, `vpdq` the package of that name, `pdq` needs pdqhash, and `dhash` and `phash` imagehash. `sscd` needs
onnxruntime, and SSCD_ONNX naming the model. HEIC needs pillow-heif.
"""

import argparse
import csv
import functools
import io
import itertools
import os
import subprocess
import sys
from collections.abc import Callable
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from PIL import Image, ImageOps


class Peer(NamedTuple):
    sign: Callable[[Path], Any]
    distance: Callable[[Any, Any], float]
    threshold: float


def duration_of(video: Path) -> float:
    return float(
        subprocess.check_output(
            ["ffprobe", "-v", "error", "-show_entries", "format=duration", "-of", "csv=p=0", video]
        )
    )


def frame_at(video: Path, seconds: float) -> Image.Image | None:
    command = [
        "ffmpeg",
        "-v",
        "quiet",
        "-ss",
        f"{seconds:.2f}",
        "-i",
        video,
        "-frames:v",
        "1",
        "-c:v",
        "png",
        "-f",
        "image2pipe",
        "-",
    ]
    png = subprocess.run(command, capture_output=True, stdin=subprocess.DEVNULL).stdout
    return Image.open(io.BytesIO(png)).convert("L") if png else None


def sign_eight_frames(video: Path) -> list[np.ndarray]:
    """dHash eight frames from 5% to 95%. Black bars are cut in-process, sparing a cropdetect run."""
    frames = [frame for t in np.linspace(0.05, 0.95, 8) * duration_of(video) if (frame := frame_at(video, t))]
    boxes = np.array([box for frame in frames if (box := frame.point(lambda v: v > 24).getbbox())])
    content = (*boxes[:, :2].min(0), *boxes[:, 2:].max(0)) if len(boxes) else None
    grids = [np.asarray(frame.crop(content).resize((9, 8), Image.Resampling.LANCZOS)) for frame in frames]
    return [grid[:, :-1] > grid[:, 1:] for grid in grids]


def eight_frame_distance(a: list[np.ndarray], b: list[np.ndarray]) -> float:
    """Sum over aligned frames, skipping the uninformative ones and scaling back to 512 bits."""
    bits = [(x != y).sum() for x, y in zip(a, b, strict=False) if min(x.sum(), y.sum()) >= 10]
    return float(np.mean(bits)) * 8 if bits and len(a) == len(b) else 512.0


def sign_vpdq(video: Path) -> np.ndarray:
    import vpdq

    hashes = {
        f.hex for f in vpdq.computeHash(str(video), seconds_per_hash=1.0, thread_count=1) if f.quality >= 50
    }
    return np.array([np.frombuffer(bytes.fromhex(h), np.uint64) for h in hashes], np.uint64).reshape(-1, 4)


def vpdq_distance(a: np.ndarray, b: np.ndarray) -> float:
    """The percentage of frames with no partner within 31 bits, in the better covered video."""
    if not len(a) or not len(b):
        return 100.0
    near = np.bitwise_count(a[:, None] ^ b[None]).sum(2) <= 31
    return 100 - 100 * max(near.any(0).mean(), near.any(1).mean())


def open_photo(photo: Path) -> Image.Image:
    if photo.suffix.lower() in (".heic", ".heif"):
        import pillow_heif

        pillow_heif.register_heif_opener()
    return Image.open(photo)


def sign_dhash(photo: Path) -> np.ndarray:
    import imagehash

    return imagehash.dhash(open_photo(photo)).hash


def sign_phash(photo: Path) -> np.ndarray:
    import imagehash

    return imagehash.phash(open_photo(photo)).hash


def sign_pdq(photo: Path) -> np.ndarray:
    import pdqhash

    return np.array(pdqhash.compute_dihedral(np.asarray(open_photo(photo).convert("RGB")))[0], bool)


@functools.cache
def sscd_model() -> Any:
    import onnxruntime

    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(os.environ["SSCD_ONNX"], options)


def sign_sscd(photo: Path) -> np.ndarray:
    """Meta's copy-detection network, at 288 pixels on the short side."""
    image = open_photo(photo)
    image.draft("RGB", (320, 320))
    image = ImageOps.exif_transpose(image).convert("RGB")
    size = [min(640, round(side * 288 / min(image.size))) for side in image.size]
    pixels = np.asarray(image.resize(size, Image.Resampling.BILINEAR))
    vector = sscd_model().run(None, {"image": pixels[None]})[0][0]
    return vector / np.linalg.norm(vector)


def hamming(a: np.ndarray, b: np.ndarray) -> float:
    return float(np.count_nonzero(a != b))


PEERS = {
    "eight-frames": Peer(sign_eight_frames, eight_frame_distance, 40),
    "vpdq": Peer(sign_vpdq, vpdq_distance, 20),
    "dhash": Peer(sign_dhash, hamming, 10),
    "phash": Peer(sign_phash, hamming, 10),
    "pdq": Peer(sign_pdq, lambda a, b: float((a != b[0]).sum(1).min()), 31),
    "sscd": Peer(sign_sscd, lambda a, b: float(1 - a @ b), 0.25),
}


def try_sign(peer: str, file: Path) -> Any:
    try:
        return PEERS[peer].sign(file)
    except Exception as error:
        print(f"{peer} cannot read {file.name!r}: {error!r:.100}", file=sys.stderr)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("peer", choices=PEERS)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--all", action="store_true", help="print every pair")
    options = parser.parse_args()
    peer = PEERS[options.peer]
    files = sorted(file for file in options.folder.resolve().iterdir() if file.is_file())
    with ProcessPoolExecutor() as pool:
        signatures = list(pool.map(try_sign, itertools.repeat(options.peer), files))
    sys.stdout.reconfigure(errors="surrogateescape")
    table = csv.writer(sys.stdout)
    table.writerow(["path_a", "path_b", "distance"])
    signed = [
        (file, signature) for file, signature in zip(files, signatures, strict=True) if signature is not None
    ]
    for (file_a, a), (file_b, b) in itertools.combinations(signed, 2):
        if (distance := peer.distance(a, b)) <= peer.threshold or options.all:
            table.writerow([file_a, file_b, distance])
