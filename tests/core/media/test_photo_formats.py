"""Each form of a photo is read upright, in its right shape and colours."""

import struct
import zlib

import numpy as np
import pillow_heif
import pytest
from PIL import ExifTags, Image, ImageOps

from tests.media import scene, write_photo, write_raw
from twinsight.core.media.photo import read_photo
from twinsight.core.model.errors import UnreadableError

PICTURE = scene(5)
IMAGE = Image.fromarray(PICTURE)


def assert_shows(path, wanted=PICTURE, within=5):
    photo = read_photo(path)
    assert (photo.facts.height, photo.facts.width, 3) == photo.pixels.shape == wanted.shape
    assert np.abs(photo.pixels.astype(int) - wanted).mean() < within
    return photo.facts


def tags(**values):
    exif = Image.Exif()
    exif.update({ExifTags.Base[name]: value for name, value in values.items()})
    return exif


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "avif", "tiff", "bmp", "jp2"])
def test_a_format_is_known_by_its_bytes_whatever_its_name(tmp_path, suffix):
    saved = write_photo(tmp_path / f"a.{suffix}", PICTURE)
    for name in ("b.jpg", "b.dng", "b.mp4"):
        (tmp_path / name).write_bytes(saved.read_bytes())
        assert not assert_shows(tmp_path / name).damaged


@pytest.mark.parametrize("suffix", ["jpg", "png", "webp", "tiff", "avif", "heic"])
@pytest.mark.parametrize("orientation", [2, 3, 5, 6, 8])
def test_orientation_is_applied_once(tmp_path, suffix, orientation):
    path, exif = tmp_path / f"a.{suffix}", tags(Orientation=orientation)
    stored = IMAGE.copy()
    stored.info["exif"] = exif.tobytes()
    if suffix == "heic":
        pillow_heif.encode(
            "RGB", IMAGE.size, IMAGE.tobytes(), path, exif=exif.tobytes(), enc_params={"preset": "ultrafast"}
        )
    else:
        IMAGE.save(path, exif=exif, **({"speed": 10} if suffix == "avif" else {}))
    assert_shows(path, np.asarray(ImageOps.exif_transpose(stored)))


def test_cmyk_keeps_its_colours(tmp_path):
    IMAGE.convert("CMYK").save(tmp_path / "print.jpg", quality=90)
    assert_shows(tmp_path / "print.jpg")


@pytest.mark.parametrize("suffix", ["png", "tiff"])
def test_sixteen_bit_grey_is_not_clipped(tmp_path, suffix):
    grey = np.asarray(IMAGE.convert("L"))
    assert_shows(
        write_photo(tmp_path / f"deep.{suffix}", grey.astype(np.uint16) * 257), np.dstack([grey] * 3), 1
    )


def test_what_is_transparent_is_white(tmp_path):
    alpha = np.full((*PICTURE.shape[:2], 1), 255, np.uint8)
    alpha[:100] = 0
    assert_shows(
        write_photo(tmp_path / "a.png", np.dstack([PICTURE, alpha])), np.where(alpha, PICTURE, 255), 1
    )


def test_a_camera_raw_is_developed(tmp_path):
    photo = read_photo(write_raw(tmp_path / "a.dng", PICTURE))
    assert (photo.facts.format, photo.facts.camera, photo.pixels.shape) == (
        "RAW",
        "Acme Box 1",
        PICTURE.shape,
    )
    assert np.corrcoef(photo.pixels.ravel(), PICTURE.ravel())[0, 1] > 0.95


def test_camera_and_date_are_read_and_broken_metadata_is_passed_over(tmp_path):
    exif = tags(Make="Acme", Model="Acme Box")
    exif.get_ifd(ExifTags.IFD.Exif)[ExifTags.Base.DateTimeOriginal] = "2020:05:17 09:30:00"
    facts = assert_shows(write_photo(tmp_path / "a.jpg", PICTURE, exif=exif))
    assert (facts.camera, facts.taken) == ("Acme Box", "2020-05-17T09:30:00")
    for junk in (b"Exif\0\0II*\0\xff\xff\xff\x7f", b"Exif\0\0nonsense", exif.tobytes()[:30]):
        assert_shows(write_photo(tmp_path / "b.jpg", PICTURE, exif=junk))


@pytest.mark.parametrize("suffix", ["jpg", "png", "bmp"])
def test_missing_last_bytes_mark_a_photo_as_damaged(tmp_path, suffix):
    path = write_photo(tmp_path / f"a.{suffix}", PICTURE)
    path.write_bytes(path.read_bytes()[:-300])
    assert assert_shows(path, within=8).damaged


def test_a_picture_past_the_limit_is_refused_unread(tmp_path):
    data = write_photo(tmp_path / "a.png", PICTURE).read_bytes()
    header = b"IHDR" + struct.pack(">II", 30_000, 30_000) + data[24:29]
    (tmp_path / "a.png").write_bytes(data[:12] + header + struct.pack(">I", zlib.crc32(header)) + data[33:])
    with pytest.raises(UnreadableError, match="over the limit of 400 megapixels"):
        read_photo(tmp_path / "a.png")


def test_tiny_and_thin_pictures_are_indexed(shelf):
    sizes = [(1, 1), (2, 3), (16, 16), (1, 900), (900, 5), (30, 2000)]
    for width, height in sizes:
        for suffix in ("png", "bmp"):
            write_photo(shelf / f"{width}x{height}.{suffix}", scene(width + height, (width, height)))
    shelf.scan()
    assert (len(shelf.files()), shelf.problems()) == (2 * len(sizes), {})
    assert ("16x16.bmp", "16x16.png") in shelf.pairs()
    assert all(a[:-3] == b[:-3] for a, b in shelf.pairs())


def test_a_first_page_or_frame_never_passes_for_the_whole_file(shelf):
    for suffix in ("tiff", "webp", "png"):
        for seed in (1, 2):
            more = [Image.fromarray(scene(10 * seed + page)) for page in range(4)]
            IMAGE.save(shelf / f"{seed}.{suffix}", save_all=True, append_images=more, duration=1000)
    IMAGE.save(shelf / "thumbnail.tiff", save_all=True, append_images=[IMAGE.resize((80, 60))])
    shelf.scan()
    assert set(shelf.problems()) == {"1.tiff", "2.tiff", "1.webp", "2.webp"}
    assert not {("1.png", "2.png")} & set(shelf.pairs())
    assert_shows(shelf / "thumbnail.tiff")
