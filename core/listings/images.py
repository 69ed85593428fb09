"""The images that a table of listings names: which columns hold them, and where each one is."""

import os
import re
from collections.abc import Sequence
from pathlib import Path

from twinsight.core.media.formats import PHOTO, is_media_name

_ADDRESS = re.compile(r"(?:[a-z][a-z0-9+.-]+:)?//", re.IGNORECASE)
_NO_IMAGE = {"-", "n/a", "none", "null", "nan"}
# At the end of a name, or of any part of an address, as in `a.jpg?w=640` and `get?format=webp`.
_EXTENSION = re.compile(
    rf"[.=](?:{'|'.join(suffix[1:] for suffix in sorted(PHOTO))})(?:$|[?&#/;:@!\"])", re.IGNORECASE
)
_PHOTO_WORD = re.compile(
    r"(?<![a-z])(?:imag(?:e|en|em|ene)|immagin[ei]|img|(?:ph|f)oto|picture|pic|thumb(?:nail)?|gallery"
    r"|bild(?:er)?|afbeelding(?:en)?|zdjęci[ae]|фото)s?(?:ur[li]|link|path|file|src)?s?(?![a-z])",
    re.IGNORECASE,
)
# Pictures of the seller, not of the thing that is sold.
_EMBLEM = re.compile(r"logo|avatar|banner|badge|(?<![a-z])icon")


def is_address(image: str) -> bool:
    return bool(_ADDRESS.match(image))


def holds_photos(folder: Path, heading: str, cells: Sequence[str]) -> bool:
    """Whether most of these cells of a column name photos. The heading helps where there is no extension."""
    named = bool(_PHOTO_WORD.search(heading))

    def is_photo(image: str) -> bool:
        if _EXTENSION.search(image):
            return True
        if is_address(image):
            return named or bool(_PHOTO_WORD.search(image))
        return named and ("/" in image.replace("\\", "/") or os.path.isfile(locate(folder, image)))

    # Words such as "no photo" count once, and not at all against a column that is named for photos.
    votes = [list(map(is_photo, images)) for cell in set(cells) if (images := split(folder, cell))]
    enough = any(map(any, votes)) if named else 2 * sum(map(all, votes)) >= max(len(votes), 1)
    return not _EMBLEM.search(heading) and (enough or (named and not votes))


def split(folder: Path, cell: str) -> list[str]:
    """Commas and spaces separate only after an extension or before an address."""
    if not is_address(cell) and os.path.isfile(os.path.join(folder, cell)):
        return [cell]
    if cell.startswith("[") and cell.endswith("]"):
        cell = re.sub(r"""["']\s*,\s*["']""", "\n", cell[1:-1].strip(" \"'")).replace("\\/", "/")
    cell = re.sub(rf"[\s,;]+(?={_ADDRESS.pattern})", "\n", cell, flags=re.IGNORECASE)
    cell = re.sub(
        r"(\.\w+)[\s,;]+", lambda end: f"{end[1]}\n" if is_media_name(f"a{end[1]}") else end[0], cell
    )
    images = (image.strip() for image in re.split(r"[\n|]", cell))
    return [image for image in images if image and image.casefold() not in _NO_IMAGE]


def locate(folder: Path, image: str) -> str | Path:
    """An address as text, or a path."""
    if is_address(image):
        return f"https:{image}" if image.startswith("//") else image
    slashed = image.replace("\\", "/")
    return Path(os.path.realpath(folder / (image if os.path.exists(folder / image) else slashed)))
