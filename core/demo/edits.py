"""What people do to a picture before they post it again. Each edit takes 8-bit RGB and returns a new one."""

from collections.abc import Callable, Iterable
from functools import cache

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageFont, ImageOps

from twinsight.core.demo.paint import Field, blur

Edit = Callable[[Field], Field]


def apply(changes: Iterable[Edit], pixels: Field) -> Field:
    for change in changes:
        pixels = change(pixels)
    return pixels


def resized(width: int) -> Edit:
    def edit(pixels: Field) -> Field:
        height = round(len(pixels) * width / pixels.shape[1] / 2) * 2
        return cv2.resize(pixels, (width, height), interpolation=cv2.INTER_AREA)

    return edit


def cropped(left: float, top: float, right: float, bottom: float) -> Edit:
    def edit(pixels: Field) -> Field:
        height, width = pixels.shape[:2]
        x0, x1, y0, y1 = (
            round(n / 2) * 2 for n in (left * width, right * width, top * height, bottom * height)
        )
        return pixels[y0:y1, x0:x1].copy()

    return edit


def mirrored(pixels: Field) -> Field:
    return cv2.flip(pixels, 1)


def turned(pixels: Field) -> Field:
    return cv2.rotate(pixels, cv2.ROTATE_90_CLOCKWISE)


def straightened(pixels: Field) -> Field:
    height, width = pixels.shape[:2]
    return cv2.warpAffine(
        pixels, cv2.getRotationMatrix2D((width / 2, height / 2), 3.5, 1.13), (width, height)
    )


def softened(pixels: Field) -> Field:
    return blur(pixels, 2.2)


def sepia(pixels: Field) -> Field:
    return np.asarray(
        ImageOps.colorize(Image.fromarray(pixels).convert("L"), "#140c06", "#fff6e6", "#9a7a58")
    )


def warmed(pixels: Field) -> Field:
    return cv2.transform(pixels, np.array([[1.05, 0.08, 0, 10], [0.02, 0.95, 0, 6], [0, 0.08, 0.74, 12]]))


def framed(pixels: Field) -> Field:
    return cv2.copyMakeBorder(pixels, 50, 130, 50, 50, cv2.BORDER_CONSTANT, value=(247, 244, 236))


def letterboxed(pixels: Field) -> Field:
    bar = len(pixels) // 12 * 2
    return cv2.copyMakeBorder(pixels, bar, bar, 0, 0, cv2.BORDER_CONSTANT)


def upright(pixels: Field) -> Field:
    """For a phone: the picture across the middle of a blurred enlargement of itself."""
    middle = cv2.resize(cropped(0.34, 0, 0.66, 1)(pixels), (27, 48))
    story = cv2.resize(cv2.convertScaleAbs(blur(middle, 2), alpha=0.7), (432, 768))
    small = resized(432)(pixels)
    top = (len(story) - len(small)) // 2
    story[top : top + len(small)] = small
    return story


def _write(
    pen: ImageDraw.ImageDraw, x: float, y: float, text: str, size: float, fill: str, anchor: str = "mm"
) -> None:
    pen.text((x, y), text, fill, ImageFont.load_default(size), anchor)


def _lettered(draw: Callable[[ImageDraw.ImageDraw, int, int], None]) -> Edit:
    """An edit that lays a graphic on top, drawn once for each size."""

    @cache
    def graphic(width: int, height: int) -> Image.Image:
        layer = Image.new("RGBA", (width, height), "#ffffff00")
        draw(ImageDraw.Draw(layer), width, height)
        return layer

    def edit(pixels: Field) -> Field:
        picture = Image.fromarray(pixels)
        picture.paste(graphic(*picture.size), mask=graphic(*picture.size))
        return np.asarray(picture)

    return edit


@_lettered
def watermarked(pen: ImageDraw.ImageDraw, width: int, height: int) -> None:
    _write(pen, width / 2, height * 0.72, "stock.example", width / 10, "#ffffffa0")


@_lettered
def broadcast(pen: ImageDraw.ImageDraw, width: int, height: int) -> None:
    pen.rounded_rectangle(
        (width * 0.04, height * 0.06, width * 0.19, height * 0.16), height / 40, "#e5322df0"
    )
    _write(pen, width * 0.115, height * 0.11, "FAR TV", height / 17, "white")
    pen.rectangle((0, height * 0.9, width, height), "#10182ce6")
    _write(pen, width * 0.04, height * 0.95, "Ten places to see this summer", height / 20, "white", "lm")


def title_card(width: int, height: int) -> Field:
    card = Image.new("RGB", (width, height), "#10182c")
    pen = ImageDraw.Draw(card)
    pen.rounded_rectangle((width * 0.3, height * 0.33, width * 0.7, height * 0.57), height / 20, "#e5322d")
    _write(pen, width / 2, height * 0.45, "FAR TV", height / 7, "white")
    _write(pen, width / 2, height * 0.66, "presents", height / 16, "#aab4cc")
    return np.asarray(card)


def screenshot(pixels: Field) -> Field:
    """The picture in a post on a phone."""
    page = Image.new("RGB", (720, 1100), "white")
    pen = ImageDraw.Draw(page)
    pen.rectangle((0, 0, 720, 110), "#f1f2f5")
    _write(pen, 360, 58, "Explore", 36, "#1c1e24")
    pen.ellipse((30, 140, 100, 210), "#ff9f1c")
    _write(pen, 120, 175, "Picture of the day", 30, "#1c1e24", "lm")
    page.paste(Image.fromarray(resized(720)(pixels)), (0, 240))
    _write(pen, 30, 770, "2,418 likes", 30, "#1c1e24", "lm")
    for line, length in enumerate((620, 540, 590, 320)):
        pen.rounded_rectangle((30, 830 + line * 52, 30 + length, 850 + line * 52), 10, "#e3e5ea")
    return np.asarray(page)
