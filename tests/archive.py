"""A family's archive in tiny pictures: a phone, an old backup, a photo service's export and a chat's folder.

Of every 50 files, 15 are spares. The rest are shots of their own, with bursts and reused names among them.
"""

import io
import json
import random
from dataclasses import dataclass, field
from datetime import datetime, timedelta

from PIL import Image

from tests.media import scene

SIZE = 192, 144
_START, _YEARS = datetime(2016, 1, 1, 9), 8


@dataclass
class Archive:
    """`shots` has the paths of each shot's files, its original first. `captions` are only in the export."""

    shots: list[list[str]] = field(default_factory=list)
    captions: list[str] = field(default_factory=list)


def _jpeg(picture, taken=None, quality=92):
    exif, data = Image.Exif(), io.BytesIO()
    if taken:
        exif[271], exif[272] = "Acme", "Phone 3"
        exif.get_ifd(0x8769)[36867] = f"{taken:%Y:%m:%d %H:%M:%S}"
    picture.save(data, "JPEG", quality=quality, exif=exif)
    return data.getvalue()


def draw(root, files, seed=0):
    rng, archive, count = random.Random(seed), Archive(), files * 7 // 10
    width, height = SIZE

    def write(name, data):
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_bytes(data)
        return name

    def some(among, share):
        return set(rng.sample(sorted(among), max(round(share * files), 1)))

    everything = set(range(count))
    only_backup = some(range(count // 2), 0.04)
    only_export = some(everything - only_backup, 0.01)
    only_chat = some(everything - only_backup - only_export, 0.03)
    phone = everything - only_backup - only_export - only_chat
    backed_up = set(sorted(phone)[: round(0.18 * files)])
    exported, sent = some(phone, 0.06), some(phone, 0.058)
    cropped, bursts = some(phone - sent, 0.002), some({n for n in phone if n - 1 in phone}, 0.01)

    wide, taken = None, _START
    for n in range(count):
        if n in bursts:
            taken, left = taken + timedelta(seconds=1), rng.randrange(4, 16)
        else:
            taken, left = _START + timedelta(seconds=n * _YEARS * 365 * 86400 // count), 0
            wide = Image.fromarray(scene(seed * 10**6 + n, (width + 16, height)))
        picture, name = wide.crop((left, 0, left + width, height)), f"IMG_{n % 10_000:04}.jpg"
        original, paths = _jpeg(picture, taken), []
        month = f"{taken:%Y/%m}"
        # The backup's first year was renamed, and its own shots reuse the names of the phone's.
        backup = f"OldBackup/{month}".replace(str(_START.year), "first phone")
        chat = f"Chat/IMG-{taken:%Y%m%d}-WA{n:05}.jpg"
        if n in phone:
            paths.append(write(f"Phone/{month}/{name}", original))
        if n in backed_up:
            paths.append(write(f"{backup}/{name}", original))
        if n in only_backup:
            reuses = n % 10 == 0 and n + 1 in phone and n + 1 not in backed_up
            paths.append(write(f"{backup}/IMG_{(n + reuses) % 10_000:04}.jpg", original))
        if n in exported or n in only_export:
            paths.append(write(f"Takeout/Photos from {taken:%Y}/{name}", original))
            notes = {"title": name, "description": f"Caption {n}." if n % 5 == 0 else ""}
            archive.captions += filter(None, [notes["description"]])
            write(f"{paths[-1]}.supplemental-metadata.json", json.dumps(notes).encode())
        if n in sent or n in only_chat:
            small = picture.resize((width * 5 // 6, height * 5 // 6), Image.Resampling.LANCZOS)
            paths.append(write(chat, _jpeg(small, quality=75)))
        if n in cropped:
            paths.append(write(chat, _jpeg(picture.crop((12, 8, width - 12, height - 10)), quality=75)))
        archive.shots.append(paths)
    return archive
