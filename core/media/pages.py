"""The pages of a file that holds several pictures."""

from collections.abc import Callable
from functools import cache

import numpy as np
from PIL import ExifTags, Image, ImageFile

from twinsight.core.media.colour import eight_bit
from twinsight.core.media.frames import Pixels, check_size
from twinsight.core.model.errors import UnreadableError

# Several times the longest scanned book.
MOST_PAGES = 5000
_PAGED = ("TIFF", "HEIF", "JXL")
# TIFF's flags for a smaller version of a picture, and for a mask.
_NO_PAGE = 0b101
# A thumbnail has the main picture's shape, to this share, and is this close to it at 16 pixels a side.
_SAME_SHAPE, _SAME_LEVELS = 0.03, 4


def frames_of_pages(image: ImageFile.ImageFile) -> list[int]:
    """Pillow's number for each page, the main picture first. Thumbnails are no pages."""
    main = image.tell()
    if image.format not in _PAGED or not getattr(image, "is_animated", False):
        return [main]
    if (count := getattr(image, "n_frames", 1)) > MOST_PAGES:
        raise UnreadableError(f"At {count:,} pages it is over the limit of {MOST_PAGES:,}.")
    size, pages = image.size, [main]

    @cache
    def main_glance() -> Pixels:
        image.seek(main)
        return _glance(image)

    for frame in range(count):
        image.seek(frame)
        check_size(*image.size)
        if frame != main and not _is_thumbnail(image, size, main_glance):
            pages.append(frame)
    image.seek(main)
    return pages


def _is_thumbnail(
    image: ImageFile.ImageFile, size: tuple[int, int], main_glance: Callable[[], Pixels]
) -> bool:
    """Not every program flags one."""
    if image.format == "TIFF" and image.getexif().get(ExifTags.Base.NewSubfileType, 0) & _NO_PAGE:
        return True
    if 2 * image.width > size[0] or abs(image.width * size[1] / image.height / size[0] - 1) > _SAME_SHAPE:
        return False
    return bool(np.abs(_glance(image) - main_glance()).mean() <= _SAME_LEVELS)


def _glance(image: Image.Image) -> Pixels:
    return np.asarray(eight_bit(image).convert("L").resize((16, 16), Image.Resampling.BOX), np.int16)
