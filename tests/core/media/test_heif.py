"""A phone's HEIC, in tiles and with a thumbnail."""

import numpy as np
import pillow_heif
import pytest
from PIL import Image

from tests.media import scene
from twinsight.core.media import heif_items
from twinsight.core.media.cache import Cache
from twinsight.core.media.photo import Care, Thumbnail, read_photo
from twinsight.core.signature.signing import PHOTO_LONGEST, pack_photo, read_small_photo, sign

PICTURE = scene(1, (800, 600))


def write_heic(path, pixels=PICTURE, orientation=1, thumbnails=(320,), quality=60):
    image = Image.fromarray(np.ascontiguousarray(pixels))
    image.getexif()[274] = orientation
    image.info.update(thumbnails=list(thumbnails), exif=image.getexif().tobytes())
    pillow_heif.from_pillow(image).save(
        path, quality=quality, tile_size=128, enc_params={"preset": "ultrafast"}
    )
    return path


def off(path, pixels):
    """Levels from all of the picture, as libheif decodes it."""
    whole = Image.fromarray(read_photo(path).pixels).resize(pixels.shape[1::-1], Image.Resampling.HAMMING)
    return np.abs(pixels - np.asarray(whole, int)).mean()


@pytest.mark.parametrize("orientation", [1, 2, 6, 7])
def test_tiles_and_thumbnail_show_what_the_whole_picture_does(tmp_path, orientation):
    path = write_heic(tmp_path / "a.heic", orientation=orientation)
    tiles, thumbnail = (read_photo(path, PHOTO_LONGEST, care).pixels for care in (Care.DRAFT, Care.GLANCE))
    assert off(path, tiles) < 3
    assert off(path, tiles) < off(path, thumbnail) < 7


STALE = {
    "darker": PICTURE // 2,
    "mirrored": PICTURE[:, ::-1],
    "grey": PICTURE[..., [1, 1, 1]],
    "uncropped": np.asarray(Image.fromarray(PICTURE).crop((-60, -45, 860, 645)).resize((800, 600))),
    "another": scene(2, (800, 600)),
}


@pytest.mark.parametrize("edit", STALE)
def test_a_stale_thumbnail_is_not_signed(tmp_path, edit):
    data = write_heic(path := tmp_path / "a.heic").read_bytes()
    other = write_heic(tmp_path / "b.heic", STALE[edit], quality=35).read_bytes()
    assert isinstance(read_photo(path, PHOTO_LONGEST, Care.GLANCE), Thumbnail)
    own, stale = (heif_items.primary_item(each).thumbnails[0].data for each in (data, other))
    room = len(own) - len(stale) - 4
    filler = room.to_bytes(4) + b"\x4c\x01" + b"\xff" * (room - 3) + b"\x80"
    path.write_bytes(data.replace(own, stale + filler))
    assert off(path, read_photo(path, PHOTO_LONGEST, Care.GLANCE).pixels) < 3


@pytest.mark.parametrize("thumbnails", [[320], []])
def test_signing_keeps_the_tiles_for_comparing_and_never_a_thumbnail(tmp_path, thumbnails):
    path = write_heic(tmp_path / "a.heic", thumbnails=thumbnails)
    kept = Cache.default().read(sign(path, "a").signature.key("a"))
    assert kept == (None if thumbnails else pack_photo(read_small_photo(path, 0).pixels))
