"""Random words in the fonts of this machine."""

import string
from functools import cache
from pathlib import Path

from PIL import ImageFont

_FONTS = [
    path
    for path in sorted(Path("/usr/share/fonts").rglob("*.[ot]tf"))
    if any(name in path.name for name in ("DejaVuS", "Liberation", "OpenSans", "ComicNeue"))
]
_LETTERS = "eeeettaaooiinnsshrdlcum" + string.ascii_lowercase


def face(rng, bold=False):
    """None is Pillow's own font."""
    upright = [path for path in _FONTS if ("Bold" in path.name) >= bold and "Italic" not in path.name]
    return rng.choice([*upright, *[None] * (1 + len(upright) // 8)])


@cache
def _font(path, size):
    return ImageFont.truetype(path, size) if path else ImageFont.load_default(size)


def font(path, size):
    return _font(path, max(7, round(size)))


def words(rng, count):
    return " ".join("".join(rng.choices(_LETTERS, k=rng.randint(2, 8))) for _ in range(count))


def line(rng, typeface, width):
    """Words that about fill this width."""
    return words(rng, 30)[: max(2, int(width / typeface.getlength("nanes ") * 6))].strip()


def colour(rng, low=0, high=255):
    return tuple(rng.randint(low, high) for _ in range(3))
