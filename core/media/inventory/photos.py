"""The inventory of a photo."""

import io
import re
import warnings
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

from PIL import Image, ImageFile
from PIL.ExifTags import Base
from xxhash import xxh3_128_hexdigest

from twinsight.core.media.boxes import boxes
from twinsight.core.media.frames import BROKEN
from twinsight.core.media.inventory import trailers
from twinsight.core.media.metadata import embedded
from twinsight.core.media.pages import frames_of_pages
from twinsight.core.media.photo import is_raw, open_image, transfer_of
from twinsight.core.media.source import open_source
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.inventory import Inventory, Item, Part

# Any other format may hold what is not looked for here.
_UNDERSTOOD = ("JPEG", "MPO", "PNG", "WEBP", "GIF", "BMP", "TIFF", "AVIF", "HEIF", "JXL", "PPM", "TGA")
_TIFF_LAYERS, _GEOTIFF = 37724, (33550, 33922, 34264, 34735)
_MP_ENTRIES = 0xB002
_AUXILIARY = {"gainmap": Part.GAIN_MAP, "depth": Part.DEPTH_MAP, "matte": Part.MATTE}
_IN_XMP = {b"GDepth:": Part.DEPTH_MAP, b"GPano:ProjectionType": Part.PROJECTION}
# A second eye's picture or a recording, which Google's cameras keep in XMP of many segments.
_EXTENDED_XMP = re.compile(rb'G(?:Image|Audio):Data="([^"]{256})')


def take(path: Path) -> Inventory:
    with open_source(path) as source:
        data = source.read()
    with warnings.catch_warnings(action="ignore"):
        try:
            image = None if is_raw(path, io.BytesIO(data)) else open_image(io.BytesIO(data))
        except BROKEN:
            return Inventory(unread="it cannot be opened")
        if image is None or (image.format == "TIFF" and Base.SubIFDs in image.getexif()):
            return _of_raw(data)
        return _of_image(image, data)


def _of_image(image: ImageFile.ImageFile, data: bytes) -> Inventory:
    found = Inventory()
    try:
        found = replace(found, bit_depth=_bit_depth(image, data))
        if image.format == "PNG":
            image.load()  # Its text may follow its pixels.
        try:
            found = replace(found, metadata=embedded.of_photo(image))
        except (UnreadableError, *BROKEN):
            found = replace(found, unread="its metadata is damaged")
        found = replace(found, items=tuple(_items(image, data)))
    except BROKEN:
        return replace(found, unread="a part of it cannot be read")
    return (
        found
        if image.format in _UNDERSTOOD
        else replace(found, unread=f"{image.format} can hold more than a picture")
    )


def _of_raw(data: bytes) -> Inventory:
    """Two RAW files hold the same only if every value from the sensor is the same."""
    import rawpy

    try:
        with rawpy.imread(io.BytesIO(data)) as raw:
            sensor = Item(Part.RAW, xxh3_128_hexdigest(raw.raw_image_visible.tobytes()))
            found = Inventory((sensor,), bit_depth=int(raw.white_level).bit_length())
    except rawpy.LibRawError:
        found = Inventory((Item(Part.RAW, xxh3_128_hexdigest(data)),), unread="its RAW data cannot be read")
    try:
        (exif := Image.Exif()).load_from_fp(io.BytesIO(data))
        return replace(found, metadata=embedded.of_exif(exif))
    except (UnreadableError, *BROKEN):
        return replace(found, unread=found.unread or "its metadata cannot be read")


def _bit_depth(image: ImageFile.ImageFile, data: bytes) -> int:
    """Pillow opens most deep pictures as 8-bit ones."""
    match image.format:
        case "PNG":
            return data[24]
        case "TIFF":
            bits = image.getexif().get(Base.BitsPerSample, 8)
            return int(max(bits) if isinstance(bits, tuple) else bits)
        case "HEIF" | "AVIF":
            import pi_heif

            return int(pi_heif.open_heif(data).info["bit_depth"])
        case "JXL":
            return int(image.info["bit_depth"])
        case "PPM":
            return 16 if len(data) >= 2 * image.width * image.height * len(image.getbands()) else 8
    return 8


def _items(image: ImageFile.ImageFile, data: bytes) -> Iterator[Item]:
    listed = (image._getmp() or {}).get(_MP_ENTRIES, ()) if hasattr(image, "_getmp") else ()
    previews = sum("Thumbnail" in entry["Attribute"]["MPType"] for entry in listed)
    yield from trailers.items(trailers.after_picture(data), previews)
    packet = image.info.get("xmp") or b""
    yield from (Item(part) for sign, part in _IN_XMP.items() if isinstance(packet, bytes) and sign in packet)
    yield from (Item(Part.APPENDED, xxh3_128_hexdigest(start)) for start in _EXTENDED_XMP.findall(data))
    if image.format in ("HEIF", "AVIF"):
        yield from _heif_items(data)
    elif image.format == "TIFF":
        tags = image.getexif()
        if layers := tags.get(_TIFF_LAYERS):
            yield Item(Part.LAYERS, xxh3_128_hexdigest(bytes(layers)))
        if georeference := [tags[tag] for tag in _GEOTIFF if tag in tags]:
            yield Item(Part.GEOREFERENCE, xxh3_128_hexdigest(repr(georeference).encode()))
    elif b"jhgm" in image.info.get("boxes", ()):
        yield Item(Part.GAIN_MAP)
    if image.has_transparency_data and any(image.convert("RGBA").getchannel("A").histogram()[:-1]):
        yield Item(Part.TRANSPARENCY)
    if transfer_of(image, io.BytesIO(data)):
        yield Item(Part.HDR)
    yield from _further_pictures(image)


def _heif_items(data: bytes) -> Iterator[Item]:
    import pi_heif

    # Reading a photo to show it turns these off.
    pi_heif.options.AUX_IMAGES = pi_heif.options.DEPTH_IMAGES = True
    about, top = pi_heif.open_heif(data).info, dict(boxes(data))
    parts = {part for kind in about["aux"] for word, part in _AUXILIARY.items() if word in kind.lower()}
    if about["depth_images"]:
        parts.add(Part.DEPTH_MAP)
    if b"tmap" in bytes(top.get(b"meta", b"")):  # ISO 21496's gain map, which libheif does not list.
        parts.add(Part.GAIN_MAP)
    yield from map(Item, sorted(parts))
    if b"moov" in top:
        yield Item(Part.CLIP, xxh3_128_hexdigest(top[b"moov"]))


def _further_pictures(image: ImageFile.ImageFile) -> Iterator[Item]:
    """Each is known by its exact pixels, so that a page with other words never passes for it."""
    for frame in frames_of_pages(image)[1:]:
        image.seek(frame)
        yield Item(Part.PICTURE, xxh3_128_hexdigest(image.tobytes()))
