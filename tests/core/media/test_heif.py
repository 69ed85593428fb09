"""A phone's HEIC, in tiles and with a thumbnail."""

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tests.media import scene
from twinsight.core.media import heif_items, heif_tiles
from twinsight.core.media.photo import read_photo

PICTURE = scene(1, (600, 440))


def write_heic(path, pixels=PICTURE, orientation=1):
    image = Image.fromarray(pixels)
    image.getexif()[274] = orientation
    image.info.update(thumbnails=[160], exif=image.getexif().tobytes())
    pillow_heif.from_pillow(image).save(path, quality=60, tile_size=128, enc_params={"preset": "ultrafast"})
    return path


def off(path, pixels):
    """Levels from all of the picture, as libheif decodes it."""
    whole = Image.fromarray(read_photo(path).pixels).resize(pixels.shape[1::-1], Image.Resampling.HAMMING)
    return np.abs(pixels - np.asarray(whole, int)).mean()


@pytest.mark.parametrize("orientation", [1, 2, 6, 7])
def test_tiles_and_thumbnail_show_what_the_whole_picture_does(tmp_path, orientation):
    path = write_heic(tmp_path / "a.heic", orientation=orientation)
    size = read_photo(path, 160).pixels.shape[1::-1]
    tiles, thumbnail = (
        np.asarray(heif_tiles.shrunk(path.read_bytes(), size, choice)) for choice in (False, True)
    )
    assert off(path, tiles) < 3
    assert off(path, tiles) < off(path, thumbnail) < 7


def test_a_stale_thumbnail_is_not_trusted(tmp_path):
    data = write_heic(path := tmp_path / "a.heic").read_bytes()
    other = write_heic(tmp_path / "b.heic", PICTURE // 2).read_bytes()
    own, stale = (heif_items.primary_item(each).thumbnails[0].data for each in (data, other))
    room = len(own) - len(stale) - 4
    filler = room.to_bytes(4) + b"\x4c\x01" + b"\xff" * (room - 3) + b"\x80"
    path.write_bytes(data.replace(own, stale + filler))
    assert off(path, np.asarray(heif_tiles.shrunk(path.read_bytes(), (160, 117), from_thumbnail=True))) < 3
