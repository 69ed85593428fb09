"""Reading a photo as it is displayed: upright, in sRGB, and on white where it is transparent."""

import io
import math
import re
import warnings
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from enum import Enum, auto
from typing import Any, BinaryIO, NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, PngImagePlugin, UnidentifiedImageError

from twinsight.core.media import colour, formats, jpeg_xl
from twinsight.core.media.frames import BROKEN, Pixels, check_size, fit
from twinsight.core.media.pages import frames_of_pages
from twinsight.core.media.progressive import without_fine_scans
from twinsight.core.media.source import Readable, open_source
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Facts, Kind

Image.MAX_IMAGE_PIXELS = None
# Editors leave many megabytes of history in a PNG's XMP.
PngImagePlugin.MAX_TEXT_CHUNK, PngImagePlugin.MAX_TEXT_MEMORY = 128 << 20, 256 << 20

# Pillow knows more, but some of those run other programs (EPS) or take any bytes for a picture.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "JPEG2000", "ICO", "PPM", "PSD")
# TGA has no signature. Its header starts with a palette and a kind that has one, or with neither.
_TGA_HEADER = re.compile(
    rb".(?:\x01[\x01\x09].{4}|\0[\x02\x03\x0a\x0b]\0{4}).{9}[\x01\x08\x0f\x10\x18\x20]", re.DOTALL
)
_HIGH_RANGE_HEADER = re.compile(rb"(?:cICP.|colrnclx...)([\x10\x12])", re.DOTALL)
_HEADER_BYTES = 64 * 1024
_ANIMATIONS = ("GIF", "PNG", "AVIF", "WEBP")
_HEIF_BRANDS = (b"heic", b"heix", b"heim", b"heis", b"hevc", b"hevx", b"mif1", b"msf1")
_UPRIGHT = {
    2: Image.Transpose.FLIP_LEFT_RIGHT,
    3: Image.Transpose.ROTATE_180,
    4: Image.Transpose.FLIP_TOP_BOTTOM,
    5: Image.Transpose.TRANSPOSE,
    6: Image.Transpose.ROTATE_270,
    7: Image.Transpose.TRANSVERSE,
    8: Image.Transpose.ROTATE_90,
}
# libjpeg slows down near the end of each block. Larger ones push the rest out of the processor's cache.
_READ_BYTES = 512 * 1024
# Up to this ratio, interpolating hardly aliases, and takes an eighth of the time of filtering.
# Up to twice that, a picture is interpolated to double the size and then halved.
_SLIGHT_SHRINK = 4 / 3


class NotAPhotoError(UnreadableError):
    """The bytes are no still picture, and may be a video."""


class Care(Enum):
    """How faithfully a photo is shrunk."""

    EXACT = auto()
    DRAFT = auto()  # More roughly: quicker, and as good for comparing.
    GLANCE = auto()  # It may be the file's own thumbnail, which is good enough to sign.


class Photo(NamedTuple):
    pixels: Pixels
    facts: Facts


class Thumbnail(Photo):
    """What `Care.GLANCE` may give. It is too rough to compare."""


def read_photo(
    path: Readable, longest: int | None = None, care: Care = Care.EXACT, managed: bool = True, page: int = 0
) -> Photo:
    """Decode no more than is needed for `longest` pixels on the long side.

    Unless `managed`, a colour profile is ignored, which leaves the stored values as they are.
    """
    (photo,) = _read_pages(path, longest, care, managed, slice(page, page + 1))
    return photo


def read_pages(path: Readable, longest: int, care: Care) -> list[Photo]:
    return _read_pages(path, longest, care, True, slice(None))


def _read_pages(path: Readable, longest: int | None, care: Care, managed: bool, pages: slice) -> list[Photo]:
    with open_source(path) as source, warnings.catch_warnings(action="ignore"):
        try:
            if is_raw(path, source):
                return [_read_raw(source, longest)]
            image = open_image(source)
            check_size(*image.size)
            if image.format in _ANIMATIONS and getattr(image, "is_animated", False):
                raise NotAPhotoError("It is an animation.")
            frames, photos = frames_of_pages(image), []
            for frame in frames[pages]:
                if frame != image.tell():
                    image.seek(frame)
                photo = _read(image, source, longest, care, managed)
                photos.append(photo._replace(facts=replace(photo.facts, pages=len(frames))))
            return photos
        except UnidentifiedImageError as error:
            raise NotAPhotoError("It is damaged, or not a photo in a known format.") from error
        except BROKEN as error:
            raise UnreadableError(f"The picture is damaged: {str(error).strip()}.") from error


def is_raw(path: Readable, source: BinaryIO) -> bool:
    """A DNG under any name, or whatever is named as a RAW and is no other kind of picture."""
    source.seek(0)
    named = formats.suffix_of(path.name) in formats.RAW
    if source.read(2) in (b"II", b"MM") and not named:
        with suppress(*BROKEN):
            source.seek(0)
            (tags := Image.Exif()).load_from_fp(source)
            return ExifTags.Base.DNGVersion in tags
    with suppress(*BROKEN):
        return named and open_image(source).format == "TIFF"
    source.seek(0)
    # Canon's CR3 is made of the same boxes as a video.
    return named and ((head := source.read(12))[4:8] != b"ftyp" or head[8:] == b"crx ")


def open_image(source: BinaryIO) -> ImageFile.ImageFile:
    source.seek(0)
    head = source.read(18)
    source.seek(0)
    if head[8:12] in _HEIF_BRANDS:
        import pi_heif

        pi_heif.register_heif_opener(decode_threads=1, thumbnails=False, depth_images=False, aux_images=False)
        return Image.open(source, formats=("AVIF", "HEIF"))
    if head.startswith(jpeg_xl.SIGNATURES):
        return jpeg_xl.JpegXlFile(source)
    return Image.open(source, formats=("TGA",) if _TGA_HEADER.match(head) else _FORMATS)


def transfer_of(image: ImageFile.ImageFile, source: BinaryIO) -> int | None:
    """Its transfer characteristic, if it has a high dynamic range. Pillow does not tell."""
    if image.format not in ("HEIF", "AVIF", "PNG"):
        return None
    place = source.tell()
    source.seek(0)
    stated = _HIGH_RANGE_HEADER.search(source.read(_HEADER_BYTES))
    transfer = stated[1][0] if stated else None
    if stated and image.format != "PNG":  # It may be about another of its pictures, such as a gain map's.
        import pi_heif

        source.seek(0)
        transfer = pi_heif.open_heif(source).info.get("nclx_profile", {}).get("transfer_characteristics")
    source.seek(place)
    return transfer if transfer in colour.HIGH_RANGE else None


def _read(
    image: ImageFile.ImageFile, source: BinaryIO, longest: int | None, care: Care, managed: bool
) -> Photo:
    size = image.size
    exif, transfer = exif_of(image), transfer_of(image, source)
    image.draft(None, fit(*size, longest))
    if image.info.get("progressive") and max(image.size) == math.ceil(max(size) / 8):
        source.seek(0)
        image = open_image(io.BytesIO(without_fine_scans(source.read())))
        image.draft(None, fit(*size, longest))
    quick, is_thumbnail = _from_tiles(image, source, longest, care) or (None, False)
    damaged = not quick and _load(image)
    shown = quick or _shrink(colour.eight_bit(image), longest, care is not Care.EXACT)
    if transfer:
        shown = Image.fromarray(colour.tone_mapped(np.asarray(shown.convert("RGB")), transfer))
    else:
        shown = colour.in_srgb(shown, image.info.get("icc_profile") if managed else None)
    # These two are turned as they are decoded.
    shown, size = (shown, image.size) if image.format in ("TIFF", "JXL") else _turned(shown, size, exif)
    facts = Facts(Kind.PHOTO, *size, image.format or "", damaged=damaged, **_camera(exif))  # type: ignore[arg-type]
    return (Thumbnail if is_thumbnail else Photo)(np.asarray(shown), facts)


def _from_tiles(
    image: ImageFile.ImageFile, source: BinaryIO, longest: int | None, care: Care
) -> tuple[Image.Image, bool] | None:
    """Shrinking by half or more hides what the quick way leaves out."""
    if image.format != "HEIF" or image.mode != "RGB" or not image.info["primary"]:
        return None
    if not longest or max(image.size) < 2 * longest:
        return None
    from twinsight.core.media import heif_tiles  # It loads FFmpeg.

    source.seek(0)
    return heif_tiles.shrunk(source.read(), fit(*image.size, longest), from_thumbnail=care is Care.GLANCE)


def _turned(
    image: Image.Image, size: tuple[int, int], exif: dict[int, Any]
) -> tuple[Image.Image, tuple[int, int]]:
    if (turn := _UPRIGHT.get(exif.get(ExifTags.Base.Orientation, 1))) is None:
        return image, size
    return image.transpose(turn), size[::-1] if exif[ExifTags.Base.Orientation] >= 5 else size


def _load(image: ImageFile.ImageFile) -> bool:
    """Decode what is there, and say whether the end was missing."""
    image.decodermaxblock = _READ_BYTES
    try:
        image.load()
    except OSError as error:
        if "truncated" not in str(error).lower() or image.format not in ("JPEG", "MPO", "PNG", "BMP"):
            raise
        ImageFile.LOAD_TRUNCATED_IMAGES = True
        try:
            image.load()
        finally:
            ImageFile.LOAD_TRUNCATED_IMAGES = False
        return True
    return False


def exif_of(image: Image.Image) -> dict[int, Any]:
    """The tags that can be read: broken metadata does not spoil a picture."""
    tags: dict[int, Any] = {}
    with suppress(*BROKEN):
        exif = image.getexif()
        tags |= exif
        tags |= exif.get_ifd(ExifTags.IFD.Exif)
    return tags


def _camera(exif: dict[int, Any]) -> dict[str, str | None]:
    make, model, taken = (
        str(exif.get(tag, "")).strip("\0 ")
        for tag in (ExifTags.Base.Make, ExifTags.Base.Model, ExifTags.Base.DateTimeOriginal)
    )
    camera = model if model.lower().startswith(make.lower().partition(" ")[0]) else f"{make} {model}".strip()
    with suppress(ValueError):
        if taken:
            return {
                "camera": camera or None,
                "taken": datetime.strptime(taken, "%Y:%m:%d %H:%M:%S").isoformat(),
            }
    return {"camera": camera or None}


def _shrink(image: Image.Image, longest: int | None, draft: bool = False) -> Image.Image:
    size = fit(*image.size, longest)
    if draft and 1 < (ratio := max(image.size) / max(size)) <= 2 * _SLIGHT_SHRINK:
        over = 1 if ratio <= _SLIGHT_SHRINK else 2
        pixels = cv2.resize(np.asarray(image), (over * size[0], over * size[1]))
        return Image.frombytes(image.mode, size, cv2.resize(pixels, size, interpolation=cv2.INTER_AREA).data)
    return image.resize(size, Image.Resampling.HAMMING, reducing_gap=2.0)


def _read_raw(source: BinaryIO, longest: int | None) -> Photo:
    from twinsight.core.media import raw

    source.seek(0)
    image, size, upright = raw.render(source.read(), longest)
    exif = exif_of(image)
    with suppress(*BROKEN):
        source.seek(0)
        tags = Image.Exif()
        tags.load_from_fp(source)
        exif |= dict(tags) | tags.get_ifd(ExifTags.IFD.Exif)
    shown, size = _turned(_shrink(image.convert("RGB"), longest), size, {} if upright else exif)
    return Photo(np.asarray(shown), Facts(Kind.PHOTO, *size, "RAW", **_camera(exif)))  # type: ignore[arg-type]
