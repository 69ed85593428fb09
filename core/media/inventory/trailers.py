"""What follows the picture in a photo's file: a motion photo's clip, a gain map, or anything else."""

import re
from collections.abc import Iterator

from xxhash import xxh3_128_hexdigest

from twinsight.core.media.boxes import boxes
from twinsight.core.media.progressive import segments
from twinsight.core.model.inventory import Item, Part

# Messengers and cameras append a few bytes of their own. A trailer up to this size holds nobody's work.
_PADDING_BYTES = 64
# Samsung's trailer has the time and the network's country in it, and is larger only with a picture or sound.
_SAMSUNG_END, _SAMSUNG_NOTES_BYTES = b"SEFT", 1024
_JPEG_START, _MOVIE_START = b"\xff\xd8\xff", re.compile(rb"\0\0\0.ftyp", re.DOTALL)
_GAIN_MAP = re.compile(rb"hdr-?gain-?map|iso:ts:21496", re.IGNORECASE)
_DEPTH_MAP = re.compile(rb"depthData|auxid:2|auxiliary:depth|GDepth:Data")
# A further picture says what it is near its start.
_HEADER_BYTES = 64 * 1024
_MOVIE_BOXES = (b"ftyp", b"moov", b"mdat", b"free", b"wide", b"uuid", b"meta")


def after_picture(data: bytes) -> bytes:
    if data.startswith(_JPEG_START):
        *_, last = segments(data)
        return bytes(last[2:]) if bytes(last[:2]) == b"\xff\xd9" else b""
    if data.startswith(b"\x89PNG"):
        return data.partition(b"IEND\xaeB`\x82")[2]
    if data.startswith((b"RIFF", b"BM")):
        riff = data.startswith(b"RIFF")
        size = int.from_bytes(data[4:8] if riff else data[2:6], "little")
        return data[size + 8 * riff :] if size else b""
    if data[4:8] == b"ftyp":
        found = list(boxes(data))
        extra = [box[8:] for kind, box in found if kind in (b"mpvd", b"sefd")]
        return b"".join([*extra, data[sum(len(box) for _, box in found) :]])
    return b""


def items(trailer: bytes, previews: int = 0) -> Iterator[Item]:
    """`previews` is how many of the JPEGs in it the file lists as smaller copies of its picture."""
    while (rest := trailer.lstrip(b"\0\xff")).startswith(_JPEG_START[1:]):
        rest = b"\xff" + rest
        trailer = after_picture(rest)
        if _GAIN_MAP.search(rest[: len(rest) - len(trailer)], endpos=_HEADER_BYTES):
            yield Item(Part.GAIN_MAP)
        elif _DEPTH_MAP.search(rest[: len(rest) - len(trailer)], endpos=_HEADER_BYTES):
            yield Item(Part.DEPTH_MAP)
        elif (previews := previews - 1) < 0:
            yield Item(Part.PICTURE, xxh3_128_hexdigest(rest[: len(rest) - len(trailer)]))
    if movie := _MOVIE_START.search(trailer):
        clip = b"".join(box for kind, box in boxes(trailer[movie.start() :]) if kind in _MOVIE_BOXES)
        yield Item(Part.CLIP, xxh3_128_hexdigest(clip))
        trailer = trailer[: movie.start()] + trailer[movie.start() + len(clip) :]
    rest = trailer.strip(b"\0\xff \r\n")
    if len(rest) > (_SAMSUNG_NOTES_BYTES if rest.endswith(_SAMSUNG_END) else _PADDING_BYTES):
        yield Item(Part.APPENDED, xxh3_128_hexdigest(rest))
