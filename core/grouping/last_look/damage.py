"""Damage that a decoder hides, or cannot see."""

import io
import re
from functools import partial

import simplejpeg

from twinsight.core.media.frames import BROKEN
from twinsight.core.media.photo import open_image
from twinsight.core.media.source import open_source
from twinsight.core.model.files import Content

# What libjpeg says when it has to make up a part of the picture, or ends with data to spare. Some cameras
# leave a few bytes over, so fewer than ten are no damage.
_CORRUPT_JPEG = re.compile(
    r"premature end|bad (huffman|arithmetic)|instead of RST|\d\d+ extraneous", re.IGNORECASE
)
# A disk loses whole blocks of this size.
_BLOCK = 4096


def in_photo(photo: Content) -> bool:
    """JPEG is checked by its own decoder's warnings, and PNG by its checksums. Others fail to decode."""
    with open_source(photo.path) as source:
        data = source.read()
    try:
        if photo.facts.format in ("JPEG", "MPO"):
            simplejpeg.decode_jpeg(data, min_height=1, min_width=1, strict=True)
        elif photo.facts.format == "PNG":
            open_image(io.BytesIO(data)).verify()
    except BROKEN as error:
        return photo.facts.format == "PNG" or bool(_CORRUPT_JPEG.search(str(error)))
    return False


def holes(one: Content, other: Content) -> tuple[bool, bool]:
    """Whether each file has zeros in place of the other's data, and is the same otherwise.

    That is what a failing disk or a broken copy leaves, and in many formats it still decodes.
    """
    if one.size != other.size:
        return False, False
    lost, elsewhere = [0, 0], 0
    with open_source(one.path) as first, open_source(other.path) as second:
        readers = (iter(partial(source.read, _BLOCK), b"") for source in (first, second))
        for blocks in zip(*readers, strict=False):
            if blocks[0] != blocks[1]:
                blank = [block.count(0) == len(block) for block in blocks]
                lost = [count + is_blank for count, is_blank in zip(lost, blank, strict=True)]
                elsewhere += not any(blank)
    # Each hole may begin and end inside a block.
    return (lost[0] > 0, lost[1] > 0) if elsewhere <= 2 * sum(lost) else (False, False)
