"""Each form of a photo is read upright, in its right shape and colours."""

import io
import struct
import zlib

import imagecodecs
import numpy as np
import pillow_heif
import pytest
import tifffile
from PIL import ExifTags, Image, ImageCms, ImageOps, PngImagePlugin

from tests.media import high_range, scene, write_photo, write_raw
from twinsight.core.media.inventory import photos as inventory
from twinsight.core.media.photo import read_photo
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.inventory import Part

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


def test_a_first_frame_never_passes_for_the_whole_animation(shelf):
    for suffix in ("webp", "png"):
        for seed in (1, 2):
            more = [Image.fromarray(scene(10 * seed + page)) for page in range(4)]
            IMAGE.save(shelf / f"{seed}.{suffix}", save_all=True, append_images=more, duration=1000)
    shelf.scan()
    assert set(shelf.pairs()) == {("1.png", "1.webp"), ("2.png", "2.webp")}


def photoshop(path):
    head = b"8BPS" + struct.pack(">H6xHIIHH", 1, 3, IMAGE.height, IMAGE.width, 8, 3) + bytes(14)
    path.write_bytes(head + b"".join(band.tobytes() for band in IMAGE.split()))


def png_with_a_long_history(path):
    (text := PngImagePlugin.PngInfo()).add_itxt("XML:com.adobe.xmp", "<a/>" * 600_000, zip=True)
    IMAGE.save(path, pnginfo=text)


WRITERS = {
    "a.jxl": lambda path: path.write_bytes(imagecodecs.jpegxl_encode(PICTURE, distance=0.5, effort=1)),
    "boxed.jxl": lambda path: path.write_bytes(
        imagecodecs.jpegxl_encode(PICTURE * np.uint16(257), usecontainer=True, effort=1)
    ),
    "a.psd": photoshop,
    "a.tga": IMAGE.save,
    "packed.tga": lambda path: IMAGE.convert("RGBA").save(path, compression="tga_rle"),
    "a.ppm": IMAGE.save,
    "history.png": png_with_a_long_history,
}


@pytest.mark.parametrize("name", WRITERS)
def test_a_less_common_format_is_indexed_and_shown(shelf, name):
    WRITERS[name](shelf / name)
    shelf.scan()
    assert shelf.files() == [name]
    assert_shows(shelf / name)


@pytest.mark.parametrize("size", [(8, 8), (37, 901), (640, 480), (1001, 3)])
def test_a_jpeg_xl_of_any_shape_is_read_and_a_huge_one_refused(tmp_path, size, monkeypatch):
    (path := tmp_path / "a.jxl").write_bytes(imagecodecs.jpegxl_encode(scene(1, size), effort=1))
    assert read_photo(path).pixels.shape == (*size[::-1], 3)
    monkeypatch.setattr("twinsight.core.media.frames.MAX_PIXELS", 60)
    with pytest.raises(UnreadableError, match=f"At {size[0]}×{size[1]} it is over the limit"):
        read_photo(path)


def write_jpeg_xl_raw(path, preview):
    """A linear DNG as phones write them, with a thumbnail first."""
    light = ((PICTURE / 255) ** 2.2 * 65535).astype(np.uint16)
    about = [(50706, 1, 4, (1, 7, 0, 0)), (271, 2, None, "Acme"), (272, 2, None, "Box 1")]
    with tifffile.TiffWriter(path) as file:
        file.write(
            PICTURE[::8, ::8],
            subfiletype=1,
            subifds=1 + (preview is not None),
            extratags=about,
            metadata=None,
        )
        options = {"compression": 52546, "tile": (128, 128), "metadata": None}
        file.write(light, photometric=34892, extratags=[(50717, 4, 3, (65535,) * 3)], **options)
        if preview is not None:
            file.write(preview, photometric="rgb", subfiletype=1, **options)


@pytest.mark.parametrize("preview", [None, PICTURE], ids=["bare", "with a preview"])
@pytest.mark.parametrize("name", ["a.dng", "a.tif"])
def test_a_dng_with_jpeg_xl_data_is_a_raw_at_its_full_size(tmp_path, name, preview):
    write_jpeg_xl_raw(tmp_path / name, preview)
    photo = read_photo(tmp_path / name)
    assert (photo.facts.format, photo.facts.camera, photo.pixels.shape) == (
        "RAW",
        "Acme Box 1",
        PICTURE.shape,
    )
    assert np.corrcoef(photo.pixels.ravel(), PICTURE.ravel())[0, 1] > 0.95


def test_a_raws_preview_stands_for_it_in_whatever_tones(tmp_path):
    toned = ((PICTURE / 255) ** 1.5 * 200).astype(np.uint8)
    write_jpeg_xl_raw(path := tmp_path / "a.dng", toned)
    assert_shows(path, toned)


@pytest.mark.parametrize(
    "stale", [PICTURE[:, ::-1], PICTURE[40:, 60:], scene(6)], ids=["mirrored", "cropped", "another"]
)
def test_a_raws_stale_preview_is_not_trusted(tmp_path, stale):
    write_jpeg_xl_raw(path := tmp_path / "a.dng", np.ascontiguousarray(stale))
    assert np.corrcoef(read_photo(path).pixels.ravel(), PICTURE.ravel())[0, 1] > 0.95


def test_a_raw_of_an_unknown_camera_is_matched_by_its_largest_preview(tmp_path):
    previews = []
    for image in IMAGE.reduce(4), IMAGE.transpose(Image.Transpose.ROTATE_90):
        (exif := Image.Exif())[274] = 6
        image.save(data := io.BytesIO(), "JPEG", quality=95, exif=exif)
        previews.append(data.getvalue())
    (path := tmp_path / "a.raf").write_bytes(b"NEWCAMERA" + bytes(999).join(previews) + bytes(9999))
    assert_shows(path)
    assert read_photo(path).facts.format == "RAW"
    assert inventory.take(path).has(Part.RAW)


def test_a_wide_profile_is_applied_whatever_it_is_called(tmp_path):
    profile = bytearray(ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes())
    red, blue = (profile.index(tag) for tag in (b"rXYZ", b"bXYZ"))
    profile[red : red + 4], profile[blue : blue + 4] = b"bXYZ", b"rXYZ"
    path = write_photo(tmp_path / "a.png", PICTURE[..., ::-1], icc_profile=bytes(profile) + b"sRGB")
    assert_shows(path)


def test_a_high_dynamic_range_photo_is_tone_mapped(tmp_path):
    coded = pillow_heif.from_pillow(Image.fromarray(high_range(PICTURE)))
    coded.save(
        tmp_path / "a.heic", quality=80, color_primaries=9, transfer_characteristics=16, matrix_coefficients=9
    )
    assert read_photo(tmp_path / "a.heic").pixels.std() == pytest.approx(PICTURE.std(), rel=0.25)
    assert inventory.take(tmp_path / "a.heic").has(Part.HDR)
