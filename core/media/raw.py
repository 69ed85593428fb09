"""A camera RAW as a picture: developed by LibRaw, or else the largest preview in it."""

import io
import logging
import re
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import rawpy
from PIL import Image, JpegImagePlugin

from twinsight.core.media.frames import BROKEN, check_size
from twinsight.core.model.errors import UnreadableError

if TYPE_CHECKING:
    from tifffile import TiffPage

# A preview with this share of the sensor's width stands for the picture.
_FULL_SIZE = 0.5
# Editors may leave a preview as it was, so tiles at these shares of the way through are compared with it.
_CHECKED_TILES, _CHECKED_SIZE, _SAME_CORRELATION = (0.1, 0.3, 0.45, 0.6, 0.8), (4, 4), 0.9
_MOSAIC, _LINEAR_RAW = 32803, 34892
_PREVIEWS = (1, 2, 6)  # Grey, RGB and YCbCr.
# The tags of a DNG that say how to develop it: its camera, the colour filter, the levels and the colours.
_DEVELOPING_TAGS = {271, 272, 274, 33421, 33422, *range(50706, 50735), 50778, 50779, 50829, 50964, 50965}

logging.getLogger("tifffile").setLevel(logging.CRITICAL)  # Makers' own tags are no faults to report.


class Rendering(NamedTuple):
    """`size` is the whole picture's. A preview is not `upright` yet, where LibRaw's picture is."""

    image: Image.Image
    size: tuple[int, int]
    upright: bool


class _Preview(NamedTuple):
    size: tuple[int, int]
    decode: Callable[[], Image.Image]


def render(data: bytes, longest: int | None) -> Rendering:
    with suppress(rawpy.LibRawError):
        return _developed(data, longest)
    pages = _tiff_pages(data)
    sensor = max(
        (page for page in pages if page.photometric in (_MOSAIC, _LINEAR_RAW)), key=_area, default=None
    )
    previews = sorted([*_jpegs(data), *_tiff_previews(pages)], key=lambda each: -each.size[0] * each.size[1])
    if sensor:
        with suppress(*BROKEN):
            if previews and (image := _true_preview(previews[0], sensor, data)):
                return Rendering(image, image.size, upright=False)
        with suppress(rawpy.LibRawError, *BROKEN):
            return _developed(_uncompressed(pages[0], sensor), longest)
    for preview in previews:
        check_size(*preview.size)
        with suppress(*BROKEN):
            return Rendering(preview.decode(), preview.size, upright=False)
    raise UnreadableError("The RAW file is damaged, or from a camera that is not supported.")


def _true_preview(preview: _Preview, sensor: "TiffPage", data: bytes) -> Image.Image | None:
    """If it is large enough, and still shows the sensor's picture. Their tones differ, so only correlate."""
    if max(preview.size) < _FULL_SIZE * max(sensor.imagewidth, sensor.imagelength):
        return None
    check_size(*preview.size)
    image, sensed, shown = preview.decode(), [], []
    scale = np.divide(image.size * 2, (sensor.imagewidth, sensor.imagelength) * 2)
    for number in {int(share * len(sensor.dataoffsets)) for share in _CHECKED_TILES}:
        start = sensor.dataoffsets[number]
        tile, (_, _, top, left, _), _ = sensor.decode(
            data[start : start + sensor.databytecounts[number]], number
        )
        light = np.asarray(tile)[0, : sensor.imagelength - top, : sensor.imagewidth - left].mean(
            2, np.float32
        )
        box = scale * (left, top, left + light.shape[1], top + len(light))
        sensed.append(
            np.asarray(Image.fromarray(light).resize(_CHECKED_SIZE, Image.Resampling.BOX)) ** (1 / 2.2)
        )
        shown.append(
            np.asarray(image.crop(tuple(box)).convert("L").resize(_CHECKED_SIZE, Image.Resampling.BOX))
        )
    return image if np.corrcoef(np.ravel(sensed), np.ravel(shown))[0, 1] >= _SAME_CORRELATION else None


def _developed(data: bytes, longest: int | None) -> Rendering:
    with rawpy.imread(io.BytesIO(data)) as raw:
        size = raw.sizes.width, raw.sizes.height
        check_size(*size)
        pixels = raw.postprocess(
            half_size=longest is not None and max(size) >= 2 * longest, use_camera_wb=True
        )
        return Rendering(
            Image.fromarray(pixels), size[::-1] if raw.sizes.flip in (5, 6) else size, upright=True
        )


def _uncompressed(first: "TiffPage", sensor: "TiffPage") -> bytes:
    """The same DNG without its compression, since LibRaw cannot undo JPEG XL."""
    import tifffile

    check_size(sensor.imagewidth, sensor.imagelength)
    tags = {
        tag.code: tag.astuple()
        for page in (first, sensor)
        for tag in page.tags
        if tag.code in _DEVELOPING_TAGS
    }
    tifffile.imwrite(
        written := io.BytesIO(),
        sensor.asarray(),
        byteorder=first.parent.byteorder,
        photometric=sensor.photometric,
        extratags=list(tags.values()),
        metadata=None,
    )
    return written.getvalue()


def _jpegs(data: bytes) -> Iterator[_Preview]:
    """Every maker keeps its previews as JPEGs, each in a place of its own."""
    for start in re.finditer(rb"\xff\xd8\xff[\xc0-\xfe]", data):
        with suppress(*BROKEN):
            (source := io.BytesIO(data)).seek(start.start())
            size = JpegImagePlugin.JpegImageFile(source).size
            yield _Preview(size, partial(_decoded_jpeg, data, start.start()))


def _decoded_jpeg(data: bytes, start: int) -> Image.Image:
    return Image.open(io.BytesIO(data[start:]), formats=["JPEG"]).convert("RGB")


def _tiff_pages(data: bytes) -> list["TiffPage"]:
    import tifffile

    with suppress(*BROKEN):
        tops = [page.aspage() for page in tifffile.TiffFile(io.BytesIO(data)).pages]
        return [page for top in tops for page in (top, *(below.aspage() for below in top.pages or ()))]
    return []


def _tiff_previews(pages: list["TiffPage"]) -> Iterator[_Preview]:
    for page in pages:
        if page.photometric in _PREVIEWS and page.dtype == np.uint8:
            yield _Preview((page.imagewidth, page.imagelength), partial(_decoded_page, page))


def _decoded_page(page: "TiffPage") -> Image.Image:
    return Image.fromarray(page.asarray())


def _area(page: "TiffPage") -> int:
    return page.imagewidth * page.imagelength
