"""Reading a photo as it is displayed: upright, in sRGB, and on white where it is transparent."""

import io
import math
import struct
import warnings
from contextlib import suppress
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple

import cv2
import numpy as np
from PIL import ExifTags, Image, ImageFile, UnidentifiedImageError

from twinsight.core.media import formats
from twinsight.core.media.frames import Pixels, fit
from twinsight.core.media.progressive import without_fine_scans
from twinsight.core.media.source import open_source
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Facts, Kind

# Twice the largest phone picture.
MAX_PIXELS = 400_000_000
Image.MAX_IMAGE_PIXELS = None

# Pillow knows more, but some of those run other programs (EPS) or take any bytes for a picture.
_FORMATS = ("JPEG", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "JPEG2000", "ICO", "PPM")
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
_SLIGHT_SHRINK = 4 / 3
# What Pillow's plugins raise on broken data.
BROKEN = (OSError, ValueError, SyntaxError, EOFError, RuntimeError, TypeError, struct.error)


class NotAPhotoError(UnreadableError):
    """The bytes are no still picture, and may be a video."""


class Photo(NamedTuple):
    pixels: Pixels
    facts: Facts


def read_photo(path: Path, longest: int | None = None, draft: bool = False) -> Photo:
    """Decode no more than is needed for `longest` pixels on the long side.

    A draft is shrunk more roughly: quicker, and as good for signing and comparing.
    """
    with open_source(path) as source, warnings.catch_warnings(action="ignore"):
        try:
            if formats.suffix_of(path.name) in formats.RAW and (raw := _read_raw(source, longest)):
                return raw
            return _read(source, longest, draft)
        except UnidentifiedImageError as error:
            raise NotAPhotoError("It is damaged, or not a photo in a known format.") from error
        except BROKEN as error:
            raise UnreadableError(f"The picture is damaged: {str(error).strip()}.") from error


def open_image(source: BinaryIO) -> ImageFile.ImageFile:
    source.seek(0)
    if source.read(12)[8:] in _HEIF_BRANDS:
        import pi_heif

        pi_heif.register_heif_opener(decode_threads=1, thumbnails=False, depth_images=False, aux_images=False)
        return Image.open(source, formats=("AVIF", "HEIF"))
    return Image.open(source, formats=_FORMATS)


def _check_size(width: int, height: int) -> None:
    if width * height > MAX_PIXELS:
        raise UnreadableError(
            f"At {width}×{height} it is over the limit of {MAX_PIXELS // 10**6} megapixels."
        )


def _check_still(image: ImageFile.ImageFile) -> None:
    """Refuse animations and documents. Further pictures in a JPEG or HEIF are only depth maps or a burst."""
    if not getattr(image, "is_animated", False):
        return
    if image.format in ("GIF", "PNG", "AVIF"):
        raise NotAPhotoError("It is an animation.")
    if image.format == "WEBP":
        raise UnreadableError("It is an animated WebP, which is not supported.")
    if image.format == "TIFF":
        first = image.size
        image.seek(1)
        if 2 * max(image.size) > max(first) and not image.getexif().get(ExifTags.Base.NewSubfileType, 0) & 1:
            raise UnreadableError("It is a document of several pages, which is not supported.")
        image.seek(0)


def _read(source: BinaryIO, longest: int | None, draft: bool) -> Photo:
    image = open_image(source)
    _check_size(*image.size)
    _check_still(image)
    size = image.size
    exif = _exif(image)
    image.draft(None, fit(*size, longest))
    if image.info.get("progressive") and max(image.size) == math.ceil(max(size) / 8):
        source.seek(0)
        image = open_image(io.BytesIO(without_fine_scans(source.read())))
        image.draft(None, fit(*size, longest))
    damaged = _load(image)
    if image.format == "TIFF":  # Pillow turns these by itself, as it loads them.
        size, turn = image.size, None
    else:
        turn = _UPRIGHT.get(exif.get(ExifTags.Base.Orientation, 1))
    shown = _srgb(_shrink(_eight_bit(image), longest, draft), image.info.get("icc_profile"))
    if turn is not None:
        shown = shown.transpose(turn)
        if exif[ExifTags.Base.Orientation] >= 5:
            size = size[::-1]
    facts = Facts(Kind.PHOTO, *size, image.format or "", damaged=damaged, **_camera(exif))  # type: ignore[arg-type]
    return Photo(np.asarray(shown), facts)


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


def _exif(image: Image.Image) -> dict[int, Any]:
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


def _eight_bit(image: Image.Image) -> Image.Image:
    """To L, RGB or CMYK. Pillow's own conversion would clip deep greys and show what is transparent."""
    if image.mode.startswith(("I", "F")):
        deep = np.asarray(image)
        white = 65535 if image.mode.startswith("I;16") else max(float(deep.max()), 1.0)
        return Image.fromarray(cv2.convertScaleAbs(deep.astype(np.float32), alpha=255 / white))
    if image.has_transparency_data:
        rgba = image.convert("RGBA")
        flat = Image.new("RGB", image.size, "white")
        flat.paste(rgba, mask=rgba)
        return flat
    return image if image.mode in ("L", "RGB", "CMYK") else image.convert("RGB")


def _shrink(image: Image.Image, longest: int | None, draft: bool = False) -> Image.Image:
    size = fit(*image.size, longest)
    if draft and 1 < max(image.size) / max(size) <= _SLIGHT_SHRINK:
        return Image.frombytes(image.mode, size, cv2.resize(np.asarray(image), size).data)
    return image.resize(size, Image.Resampling.HAMMING, reducing_gap=2.0)


def _srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile and b"sRGB" not in profile and image.mode != "L":
        from PIL import ImageCms

        with suppress(ImageCms.PyCMSError):
            target = ImageCms.createProfile("sRGB")
            image = ImageCms.profileToProfile(image, io.BytesIO(profile), target, outputMode="RGB") or image
    return image if image.mode == "RGB" else image.convert("RGB")


def _read_raw(source: BinaryIO, longest: int | None) -> Photo | None:
    """None when the bytes are not what the name says."""
    import rawpy

    try:
        raw = rawpy.imread(source)
    except rawpy.LibRawError:
        return None
    with raw:
        size = raw.sizes.width, raw.sizes.height
        _check_size(*size)
        try:
            halved = longest is not None and max(size) >= 2 * longest
            pixels = raw.postprocess(half_size=halved, use_camera_wb=True)
        except rawpy.LibRawError as error:
            raise UnreadableError(
                "The RAW file is damaged, or from a camera that is not supported."
            ) from error
        if raw.sizes.flip in (5, 6):
            size = size[::-1]
    exif: dict[int, Any] = {}
    with suppress(*BROKEN):
        source.seek(0)
        tags = Image.Exif()
        tags.load_from_fp(source)
        exif = dict(tags) | tags.get_ifd(ExifTags.IFD.Exif)
    facts = Facts(Kind.PHOTO, *size, "RAW", **_camera(exif))  # type: ignore[arg-type]
    return Photo(np.asarray(_shrink(Image.fromarray(pixels), longest)), facts)
