"""What the sample library holds, and where it is kept."""

import shutil
import tempfile
from collections.abc import Callable, Mapping, Sequence
from concurrent.futures import ThreadPoolExecutor, as_completed
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from PIL import ExifTags, Image
from platformdirs import user_data_path

from twinsight.core.demo import closeups, edits, filming, landscapes
from twinsight.core.demo.edits import Edit, cropped, resized
from twinsight.core.demo.filming import Clip
from twinsight.core.demo.paint import Field
from twinsight.core.demo.scene import Scene
from twinsight.core.model.errors import TwinsightError


class Sample(NamedTuple):
    """The sample's media, and a library of its own, so that it never mixes with the user's."""

    folder: Path
    library: Path


@dataclass(frozen=True)
class _Subject:
    """A scene and its files. A photo without edits is the camera's own."""

    draw: Callable[[Generator], Scene]
    photos: Mapping[str, Sequence[Edit]]
    clips: Sequence[Clip] = ()
    sound: Callable[[], Field] | None = None


# Every scene starts from this seed, so two drawings of one place differ only in what stands there.
_SEED = 3
_SUBJECTS = (
    _Subject(
        landscapes.balloons,
        {"Phone/balloons still.jpg": [cropped(0.01, 0.11, 0.94, 0.89)]},
        [
            Clip("Camera/balloons.mp4", compression=21),
            Clip("Downloads/balloons_repost.mp4", [edits.mirrored, resized(640), edits.broadcast]),
            Clip("Phone/balloons story.mp4", [edits.upright], start=2, silent=True),
        ],
        filming.chimes,
    ),
    _Subject(
        landscapes.sunset,
        {},
        [
            Clip("Camera/evening sail.mp4", compression=22),
            Clip("Downloads/sailing_360p.mp4", [resized(480), edits.letterboxed], compression=31),
            Clip("Downloads/FAR TV sunset.mp4", [cropped(0.04, 0.08, 0.9, 0.94)], intro=2),
        ],
        filming.surf,
    ),
    _Subject(
        partial(landscapes.sunset, sails="#4a1420 #d8452e #7a1f28", start=0.82, speed=-0.05),
        {},
        [Clip("Camera/another boat.mp4")],
        filming.surf,
    ),
    _Subject(
        closeups.reef,
        {},
        [
            Clip("Camera/reef.mp4", compression=21),
            Clip("Downloads/reef_fast.mp4", [resized(576), edits.warmed], speed=1.25),
            Clip("Phone/reef small.mp4", [resized(384)], compression=30),
        ],
    ),
    _Subject(
        landscapes.alpine_lake,
        {
            "Camera/alpine lake.jpg": [],
            "Downloads/lake_wallpaper.webp": [cropped(0.04, 0.02, 0.92, 0.8), resized(960)],
            "Downloads/stock_4417.jpg": [edits.watermarked],
            "Phone/Screenshot 1.png": [edits.screenshot],
        },
    ),
    _Subject(
        closeups.flowers,
        {
            "Camera/cosmos.jpg": [],
            "Phone/cosmos square.jpg": [cropped(0.1, 0.04, 0.82, 1.0), edits.warmed],
            "Downloads/pink_flowers.jpg": [edits.mirrored, resized(800)],
        },
    ),
    _Subject(
        landscapes.harbour,
        {
            "Camera/harbour.jpg": [],
            "Downloads/skyline.jpg": [edits.straightened],
            "Downloads/city_at_night.jpg": [resized(900), edits.broadcast],
        },
    ),
    _Subject(
        landscapes.dunes,
        {
            "Camera/dunes.jpg": [],
            "Phone/dunes vintage.jpg": [edits.sepia, edits.framed],
            "Downloads/desert_thumb.jpg": [resized(420)],
        },
    ),
    _Subject(landscapes.aurora, {"Camera/aurora.jpg": [], "Downloads/northern_lights.jpg": [edits.softened]}),
    _Subject(closeups.islands, {"Camera/islands.jpg": [], "Phone/islands turned.jpg": [edits.turned]}),
    _Subject(closeups.planet, {"Camera/rings.jpg": [], "Phone/Screenshot 2.png": [edits.screenshot]}),
    _Subject(closeups.table, {"Camera/oranges.jpg": [], "Phone/oranges small.jpg": [resized(640)]}),
    _Subject(partial(closeups.table, fruit=1), {"Camera/limes.jpg": []}),
)
_BACKED_UP = "aurora.jpg", "cosmos.jpg", "reef.mp4"


def prepare(progress: Callable[[int, int], object] | None = None) -> Sample:
    """The sample in the user's data folder, drawn if this is the first time."""
    home = user_data_path("twinsight", appauthor=False) / "sample"
    sample = Sample(home / "Sample", home / "Sample library.sqlite")
    try:
        if not sample.folder.exists():
            home.mkdir(parents=True, exist_ok=True)
            with tempfile.TemporaryDirectory(dir=home) as unfinished:
                draw(Path(unfinished, "media"), progress)
                Path(unfinished, "media").rename(sample.folder)
    except OSError as error:
        if not sample.folder.exists():  # Else another window was quicker.
            raise TwinsightError(f"Cannot draw the sample library in {home}: {error.strerror}.") from error
    return sample


def draw(folder: Path, progress: Callable[[int, int], object] | None = None) -> None:
    """Write the sample's clips and photos. `progress` hears how many subjects are done, and of how many."""
    with ThreadPoolExecutor(4) as pool:
        drawings = [pool.submit(_draw, subject, folder) for subject in _SUBJECTS]
        for done, drawing in enumerate(as_completed(drawings), 1):
            drawing.result()
            if progress:
                progress(done, len(drawings))
    (folder / "Backup").mkdir()
    for name in _BACKED_UP:
        shutil.copyfile(folder / "Camera" / name, folder / "Backup" / name)


def _draw(subject: _Subject, folder: Path) -> None:
    scene = subject.draw(np.random.default_rng(_SEED))
    if subject.clips:
        filming.film(scene, subject.clips, folder, subject.sound)
    for name, changes in subject.photos.items():
        exif = Image.Exif()
        if not changes:
            exif.update({ExifTags.Base.Make: "Twinsight", ExifTags.Base.Model: "Sample camera"})
        pixels = edits.apply(changes, scene.at(0))
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        Image.fromarray(pixels).save(
            folder / name, quality=80 if changes else 93, exif=exif, compress_level=1
        )
