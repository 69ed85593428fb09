"""From a file's stored values to an ordinary screen's: 8-bit sRGB, on white where it is transparent."""

import io
from contextlib import suppress
from functools import cache, lru_cache
from typing import TYPE_CHECKING

import cv2
import numpy as np
from PIL import Image

from twinsight.core.media.frames import Pixels

if TYPE_CHECKING:
    from PIL.ImageCms import ImageCmsTransform

# The transfer characteristics of ITU-T H.273 that have a high dynamic range.
HIGH_RANGE = _PQ, _HLG = 16, 18
_BT2020_TO_BT709 = np.array(
    [[1.6605, -0.5876, -0.0728], [-0.1246, 1.1329, -0.0083], [-0.0182, -0.1006, 1.1187]]
)
# The matrix is meant for linear light. On coded values, this share of it restores about the same saturation.
_GAMUT = 0.6 * _BT2020_TO_BT709 + 0.4 * np.eye(3)
# A profile that moves none of these colours by more than a level is sRGB, whatever it is called.
_PROBES = bytes([200, 60, 60, 60, 200, 60, 60, 60, 200, 128, 128, 128, 30, 30, 30])


def eight_bit(image: Image.Image) -> Image.Image:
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


def in_srgb(image: Image.Image, profile: bytes | None) -> Image.Image:
    if profile and image.mode != "L" and (transform := _from_profile(profile, image.mode)):
        return transform.apply(image)
    return image if image.mode == "RGB" else image.convert("RGB")


@lru_cache(maxsize=16)
def _from_profile(profile: bytes, mode: str) -> "ImageCmsTransform | None":
    """None for a profile that is broken, or changes nothing."""
    from PIL import ImageCms

    with suppress(ImageCms.PyCMSError):
        transform = ImageCms.buildTransform(io.BytesIO(profile), ImageCms.createProfile("sRGB"), mode, "RGB")
        if mode != "RGB":
            return transform
        moved = transform.apply(Image.frombytes("RGB", (len(_PROBES) // 3, 1), _PROBES)).tobytes()
        if any(abs(before - after) > 1 for before, after in zip(_PROBES, moved, strict=True)):
            return transform
    return None


def tone_mapped(pixels: Pixels, transfer: int) -> Pixels:
    """From BT.2100's coded values, grey or RGB, with highlights rolled off."""
    pixels = cv2.LUT(pixels, _tone_curve(transfer))
    return cv2.transform(pixels, _GAMUT) if pixels.ndim == 3 else pixels


@cache
def _tone_curve(transfer: int) -> Pixels:
    code = np.linspace(0, 1, 256)
    if transfer == _PQ:
        root = code ** (1 / 78.84375)
        nits = 10_000 * (np.maximum(root - 0.8359375, 0) / (18.8515625 - 18.6875 * root)) ** (
            1 / 0.1593017578125
        )
    else:
        scene = np.where(
            code <= 0.5, code**2 / 3, (np.exp((code - 0.55991073) / 0.17883277) + 0.28466892) / 12
        )
        nits = 1000 * scene**1.2
    return np.round(255 * np.tanh(nits / 160) ** (1 / 2.4)).astype(np.uint8)
