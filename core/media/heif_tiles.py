"""A phone's HEIC at a fraction of its size: from its thumbnail, or from tiles that are shrunk one by one.

libheif decodes and converts every pixel. FFmpeg's decoder is quicker, and can leave out the loop filters.
"""

from contextlib import suppress
from typing import NamedTuple

import av
import numpy as np
from av.video.reformatter import Colorspace, Interpolation, VideoReformatter
from PIL import Image

from twinsight.core.media.heif_items import Item, primary_item

# A thumbnail with this share of the wanted width will do.
_LARGE_ENOUGH = 0.8
# Editors may leave a thumbnail as it was, so tiles at these shares of the way through are compared with it.
_CHECKED_TILES = (0.1, 0.45, 0.8)
# Levels by which a true thumbnail differs from a tile, on average, at this many pixels a side.
_SAME_LEVELS, _CHECKED_SIDE = 4, 4
# Encoders round a thumbnail's sides to even numbers.
_ROUNDED_PIXELS = 2
_MATRICES = {1: Colorspace.ITU709, 5: Colorspace.ITU601, 6: Colorspace.ITU601, 9: Colorspace.BT2020}
_TURNS = None, Image.Transpose.ROTATE_90, Image.Transpose.ROTATE_180, Image.Transpose.ROTATE_270
_LIMITED, _FULL = 1, 2
# The scaler's rough ways are off by a level, which is enough to turn a hash's bit in a plain sky.
_SCALING = Interpolation.AREA | Interpolation.ACCURATE_RND | Interpolation.FULL_CHR_H_INT


class Shrunk(NamedTuple):
    image: Image.Image
    is_thumbnail: bool


def shrunk(data: bytes, size: tuple[int, int], from_thumbnail: bool) -> Shrunk | None:
    """Upright, at `size`. None unless it is a grid of HEVC tiles, which is left to libheif."""
    with suppress(ValueError, LookupError, av.FFmpegError):
        item = primary_item(data)
        if item.kind == b"grid" and item.tiles and not item.property(b"clap"):
            grid = _Grid(item, max(size))
            thumbnail = grid.true_thumbnail() if from_thumbnail else None
            image = _upright(item, thumbnail or grid.whole()).resize(size, Image.Resampling.HAMMING)
            return Shrunk(image, thumbnail is not None)
    return None


class _Grid:
    def __init__(self, item: Item, longest: int) -> None:
        self._item, self._longest, self._columns = item, longest, item.data[3] + 1
        self._size, self._tile = item.size(), item.tiles[0].size()
        self._decoders: dict[bytes, av.VideoCodecContext] = {}
        self._scaler = VideoReformatter()
        # Each tile is shrunk by a whole factor, so that the small ones fit together exactly.
        factors = (n for n in (16, 8, 4, 2) if not any(side % n for side in self._tile))
        self._factor = next((n for n in factors if max(self._size) >= n * longest), 1)

    def whole(self) -> Image.Image:
        width, height = (side / self._factor for side in self._size)
        canvas = Image.new("RGB", (int(np.ceil(width)), int(np.ceil(height))))
        for number in range(len(self._item.tiles)):
            left, top, *_ = self._box(number)
            canvas.paste(self._small_tile(number), (left // self._factor, top // self._factor))
        return canvas

    def true_thumbnail(self) -> Image.Image | None:
        """Its smallest thumbnail that is large enough, unturned as the tiles are, if it still shows them."""
        usable = [each for each in self._item.thumbnails if max(each.size()) >= _LARGE_ENOUGH * self._longest]
        item = min(usable, key=Item.size, default=None)
        # With few tiles, checking would cost about as much as decoding them all.
        if not item or item.kind != b"hvc1" or len(self._item.tiles) <= 2 * len(_CHECKED_TILES):
            return None
        thumbnail = _cropped(item, self._decode(item, item, None))
        across, down = thumbnail.width / self._size[0], thumbnail.height / self._size[1]
        if abs(across - down) * min(self._size) > _ROUNDED_PIXELS:
            return None
        for number in {int(share * len(self._item.tiles)) for share in _CHECKED_TILES}:
            left, top, right, bottom = self._box(number)
            in_tile = 0, 0, (right - left) / self._factor, (bottom - top) / self._factor
            in_thumbnail = left * across, top * down, right * across, bottom * down
            shown, stated = (
                np.asarray(image.resize((_CHECKED_SIDE,) * 2, Image.Resampling.BILINEAR, box), np.int16)
                for image, box in ((self._small_tile(number), in_tile), (thumbnail.crop(in_thumbnail), None))
            )
            if np.abs(shown - stated).mean() > _SAME_LEVELS:
                return None
        return thumbnail

    def _box(self, number: int) -> tuple[int, int, int, int]:
        left, top = number % self._columns * self._tile[0], number // self._columns * self._tile[1]
        return left, top, min(left + self._tile[0], self._size[0]), min(top + self._tile[1], self._size[1])

    def _small_tile(self, number: int) -> Image.Image:
        size = self._tile[0] // self._factor, self._tile[1] // self._factor
        return self._decode(self._item.tiles[number], self._item, size)

    def _decode(self, item: Item, whole: Item, size: tuple[int, int] | None) -> Image.Image:
        if item.kind != b"hvc1":
            raise ValueError("not HEVC")
        if not (decoder := self._decoders.get(setup := item.property(b"hvcC"))):
            decoder = self._decoders[setup] = av.VideoCodecContext.create("hevc", "r")
            decoder.extradata, decoder.thread_count = setup, 1
            decoder.options = {"err_detect": "explode"} | ({"skip_loop_filter": "all"} if size else {})
        if not (frames := decoder.decode(av.Packet(item.data))):
            frames = decoder.decode(None)
            decoder.flush_buffers()
        (frame,) = frames
        # What the container says of the colours overrides the stream, which is full range unless it says so.
        stated = whole.property(b"colr", b"nclx") or item.property(b"colr", b"nclx")
        matrix = int.from_bytes(stated[8:10]) if stated else frame.colorspace
        scaled = self._scaler.reformat(
            frame,
            *(size or (frame.width, frame.height)),
            "rgb24",
            src_colorspace=_MATRICES.get(matrix, Colorspace.ITU601),
            interpolation=_SCALING,
            src_color_range=(_FULL if stated[10] & 0x80 else _LIMITED) if stated else frame.color_range,
            dst_color_range=_FULL,
            threads=1,
        )
        return Image.fromarray(scaled.to_ndarray())


def _cropped(item: Item, image: Image.Image) -> Image.Image:
    """An encoder pads a picture at its right and bottom, and says how much of it counts."""
    width, height = item.size()
    if aperture := item.property(b"clap"):
        width, over, height, under = (int.from_bytes(aperture[at : at + 4]) for at in range(0, 16, 4))
        width, height = width // max(over, 1), height // max(under, 1)
    return image.crop((0, 0, width, height))


def _upright(item: Item, image: Image.Image) -> Image.Image:
    for kind, data in item.properties:
        if kind == b"irot" and (turn := _TURNS[data[0] & 3]) is not None:
            image = image.transpose(turn)
        elif kind == b"imir":
            image = image.transpose(
                Image.Transpose.FLIP_LEFT_RIGHT if data[0] & 1 else Image.Transpose.FLIP_TOP_BOTTOM
            )
    return image
