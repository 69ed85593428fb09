"""The edits that lineage is fitted on. It is measured on others: `photo_edits` and `video_edits`.

Each takes a picture and a random generator, and returns an `Edited`. A video's frames each get a generator in
the same state.
"""

import string
import zlib
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont

from twinsight.core.model.lineage import Sign

FILTERS = [Image.Resampling[name] for name in ("LANCZOS", "LANCZOS", "BICUBIC", "BICUBIC", "BILINEAR", "BOX")]


class Edited(NamedTuple):
    """`geometry` maps the source to the picture, in shares of each. Signs in `maybe` are not taught."""

    picture: Image.Image
    signs: tuple = ()
    geometry: np.ndarray = np.eye(3)
    maybe: tuple = ()


def placed(left, top, width, height):
    return np.array([[width, 0, left], [0, height, top], [0, 0, 1]])


def any_colour(rng):
    return rng.choice(
        [(255,) * 3, (255,) * 3, (0,) * 3, *(tuple(rng.choices(range(256), k=3)) for _ in "abc")]
    )


def text(rng, most):
    return "".join(rng.choices(string.ascii_letters + "0123 @.    ", k=rng.randint(4, most)))


def scaled(picture, rng, across, down):
    size = max(round(picture.width * across), 32), max(round(picture.height * down), 32)
    return picture.resize(size, rng.choice(FILTERS[:5] if across > 1 else FILTERS))


def unchanged(picture, _):
    return Edited(picture)


def shrink(picture, rng):
    scale = rng.choice([0.5, rng.uniform(0.25, 0.93), rng.uniform(0.5, 0.93)])
    return Edited(scaled(picture, rng, scale, scale), (Sign.LESS_DETAIL,))


def enlarge(picture, rng):
    scale = rng.choice([2, 1.5, rng.uniform(1.08, 2.4)])
    return Edited(scaled(picture, rng, scale, scale), (Sign.ENLARGED,))


def wear(picture, rng):
    """A compressed generation in between, which is not kept."""
    pixels = np.asarray(picture)
    data = cv2.imencode(".jpg", pixels[..., ::-1], [cv2.IMWRITE_JPEG_QUALITY, rng.randint(15, 60)])[1]
    return Edited(Image.fromarray(cv2.imdecode(data, cv2.IMREAD_COLOR_RGB)), maybe=(Sign.LESS_DETAIL,))


def down_and_up(picture, rng):
    scale = rng.uniform(0.3, 0.7)
    small = scaled(picture, rng, scale, scale)
    return Edited(small.resize(picture.size, rng.choice(FILTERS[:5])), (Sign.LESS_DETAIL,))


def stretch(picture, rng):
    scale = rng.choice([rng.uniform(0.55, 0.9), rng.uniform(1.1, 1.5)])
    scales = rng.sample([scale, 1], 2)
    return Edited(scaled(picture, rng, *scales), (Sign.ENLARGED if scale > 1 else Sign.LESS_DETAIL,))


def soften(picture, rng):
    blur = ImageFilter.GaussianBlur(0.6 * 8 ** rng.random())
    return Edited(picture.filter(blur), (Sign.LESS_DETAIL,))


def sharpen(picture, rng):
    mask = ImageFilter.UnsharpMask(rng.uniform(0.8, 2.5), rng.randint(60, 180), rng.choice([0, 3]))
    return Edited(picture.filter(mask), (Sign.SHARPENED,))


def add_grain(picture, rng):
    pixels = np.asarray(picture)
    shape = *pixels.shape[:2], rng.choice([1, 3])
    noise = np.random.default_rng(zlib.crc32(pixels.tobytes())).standard_normal(shape, np.float32)
    if rng.random() < 0.25:
        noise = 2 * cv2.GaussianBlur(noise, (0, 0), 0.7).reshape(shape)
    noisy = pixels + noise * 3.5 * 6 ** rng.random() + 0.5
    return Edited(Image.fromarray(noisy.clip(0, 255).astype(np.uint8)), (Sign.GRAIN,))


def recolour(picture, rng):
    for step in rng.sample(range(6), rng.randint(1, 3)):
        amount = rng.uniform(1.08, 1.45) ** rng.choice([-1, 1])
        if step < 3:
            enhancer = (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color)[step]
            picture = enhancer(picture).enhance(amount)
        elif step < 5:
            gammas = [amount * (rng.uniform(0.8, 1.25) if step == 4 else 1) for _ in "rgb"]
            picture = picture.point([round(255 * (v / 255) ** gamma) for gamma in gammas for v in range(256)])
        else:
            luma, blue, red = np.moveaxis(np.asarray(picture.convert("YCbCr"), np.float32), -1, 0)
            turned = (blue - 128 + 1j * (red - 128)) * np.exp(1.5j * np.log(amount))
            mixed = np.dstack([luma, turned.real + 128.5, turned.imag + 128.5]).clip(0, 255).astype(np.uint8)
            picture = Image.fromarray(cv2.cvtColor(mixed[..., [0, 2, 1]], cv2.COLOR_YCrCb2RGB))
    if rng.random() < 0.25:
        depth = rng.uniform(0.15, 0.6)
        rim = Image.radial_gradient("L").point(lambda v: 255 * depth * (v / 255) ** 2)
        picture = Image.composite(Image.new("RGB", picture.size), picture, rim.resize(picture.size))
    return Edited(picture, (Sign.RECOLOURED,))


def drain(picture, _):
    return Edited(picture.convert("L").convert("RGB"), (Sign.GREY,), maybe=(Sign.RECOLOURED,))


def box(picture, rng, least, most):
    width, height = (side * rng.uniform(least, most) for side in picture.size)
    left = (picture.width - width) * rng.choice([0.03, 0.97, rng.random()])
    top = (picture.height - height) * rng.choice([0.03, 0.97, rng.random()])
    return round(left), round(top), round(left + width), round(top + height)


def mark(picture, rng):
    layer = Image.new("RGBA", picture.size)
    pen, (width, height) = ImageDraw.Draw(layer), picture.size
    alpha = rng.choice([255, 255, rng.randint(70, 230)])
    ink, ground = (*any_colour(rng), alpha), (*any_colour(rng), alpha)
    style = rng.choice(["badge", "badge", "line", "line", "line", "band", "tiles"])
    size = max(8, round(min(picture.size) * 0.04 * 4 ** rng.random()))
    font = ImageFont.load_default(size)
    if style == "badge":
        corners = box(picture, rng, 0.07, 0.28)
        rng.choice([pen.ellipse, pen.rectangle])(corners, ground, ink, rng.choice([0, 0, 3]))
        letters = ImageFont.load_default(max(6, (corners[2] - corners[0]) // 3))
        pen.text(np.add(corners[:2], corners[2:]) / 2, text(rng, 4)[: rng.randint(0, 4)], ink, letters, "mm")
    elif style == "line":
        at = width * rng.uniform(0.25, 0.75), height * rng.choice([0.08, 0.9, rng.uniform(0.1, 0.9)])
        stroke = rng.choice([0, size // 12 + 1])
        pen.text(at, text(rng, 24), ink, font, "mm", stroke_width=stroke, stroke_fill=(0, 0, 0, alpha))
    elif style == "band":
        tall = height * rng.uniform(0.06, 0.22)
        top = (height - tall) * rng.choice([0, 1, rng.random()])
        pen.rectangle((0, top, width, top + tall), ground)
        pen.text((width * rng.random() / 3, top + tall / 2), text(rng, 30), ink, font, "lm")
    else:
        words = text(rng, 12) + "     "
        for y in range(0, height, size * rng.randint(3, 6)):
            pen.text((-y % 50, y), words * 8, (*ink[:3], min(alpha, 140)), font)
        layer = layer.rotate(rng.choice([0, rng.uniform(-40, 40)]))
    return Edited(Image.alpha_composite(picture.convert("RGBA"), layer).convert("RGB"), (Sign.MARKED,))


def blur_out(picture, rng):
    picture = picture.copy()
    for _ in range(rng.choice([1, 1, 2])):
        corners = box(picture, rng, 0.12, 0.4)
        part, strength = picture.crop(corners), rng.uniform(3, 14)
        if rng.random() < 0.7:
            part = part.filter(ImageFilter.GaussianBlur(strength))
        else:
            part = part.reduce(round(1.5 * strength)).resize(part.size, Image.Resampling.NEAREST)
        picture.paste(part, corners)
    return Edited(picture, (Sign.BLURRED_IN_PART,))


def crop(picture, rng):
    shares = rng.choice([(rng.uniform(0.55, 0.96),) * 2, rng.sample([1, rng.uniform(0.5, 0.95)], 2)])
    width, height = (round(side * share) for side, share in zip(picture.size, shares, strict=True))
    left, top = (
        round(room * rng.choice([0.5, rng.random()])) for room in np.subtract(picture.size, (width, height))
    )
    kept = placed(left / picture.width, top / picture.height, width / picture.width, height / picture.height)
    return Edited(picture.crop((left, top, left + width, top + height)), (Sign.CROPPED,), np.linalg.inv(kept))


def frame(picture, rng):
    """A plain border, bars, a blurred fill, a pattern or a page of text."""
    style = rng.choice(["plain", "plain", "blurred", "pattern", "page"])
    grown = rng.choice(
        [(rng.uniform(1.05, 1.5), rng.uniform(1.05, 1.7)), rng.sample([1, rng.uniform(1.1, 2.4)], 2)]
    )
    width, height = (round(side * share) for side, share in zip(picture.size, grown, strict=True))
    ground = Image.new("RGB", (width, height), any_colour(rng))
    pen = ImageDraw.Draw(ground)
    if style == "blurred":
        small = picture.reduce(8).filter(ImageFilter.GaussianBlur(rng.uniform(1, 3)))
        ground = ImageEnhance.Brightness(small).enhance(rng.uniform(0.6, 1)).resize(ground.size)
    elif style == "pattern":
        cells = np.random.default_rng(rng.getrandbits(32)).integers(0, 256, (rng.randint(2, 40),) * 2 + (3,))
        ground = Image.fromarray(cells.astype(np.uint8)).resize(ground.size, rng.choice(FILTERS))
    elif style == "page":
        for y in range(0, height, rng.randint(30, 90)):
            pen.text((10, y), text(rng, 40), any_colour(rng), ImageFont.load_default(rng.randint(14, 28)))
    left, top = (
        round(room * rng.choice([0.5, 0.5, 0.5, 1, rng.random()]))
        for room in np.subtract(ground.size, picture.size)
    )
    ground.paste(picture, (left, top))
    geometry = placed(left / width, top / height, picture.width / width, picture.height / height)
    return Edited(ground, (Sign.BORDERED,), geometry)


def turn(picture, rng):
    how, matrix = rng.choice(
        [
            *[("FLIP_LEFT_RIGHT", [[-1, 0, 1], [0, 1, 0]])] * 3,
            ("ROTATE_180", [[-1, 0, 1], [0, -1, 1]]),
            ("ROTATE_90", [[0, 1, 0], [-1, 0, 1]]),
            ("ROTATE_270", [[0, -1, 1], [1, 0, 0]]),
        ]
    )
    return Edited(picture.transpose(Image.Transpose[how]), (), np.array([*matrix, [0, 0, 1]]))


def straighten(picture, rng):
    (width, height), zoom = picture.size, rng.choice([1, rng.uniform(1.05, 1.25)])
    matrix = cv2.getRotationMatrix2D((width / 2, height / 2), rng.uniform(0.7, 7) * rng.choice([-1, 1]), zoom)
    how = rng.choice([cv2.INTER_LINEAR, cv2.INTER_CUBIC])
    turned = cv2.warpAffine(np.asarray(picture), matrix, picture.size, flags=how)
    pixels = placed(-0.5, -0.5, width, height)
    geometry = np.linalg.inv(pixels) @ np.vstack([matrix, [0, 0, 1]]) @ pixels
    maybe = Sign.BORDERED, Sign.ENLARGED, Sign.LESS_DETAIL
    return Edited(Image.fromarray(turned), (Sign.CROPPED,), geometry, maybe)


# How often each is drawn.
EDITS = {
    unchanged: 5,
    shrink: 3,
    enlarge: 3,
    down_and_up: 0.6,
    stretch: 0.8,
    soften: 0.8,
    sharpen: 0.8,
    add_grain: 2,
    recolour: 3,
    drain: 0.7,
    mark: 4,
    blur_out: 1.5,
    crop: 2.5,
    frame: 2.5,
    turn: 1.5,
    straighten: 0.8,
}


def draw_edits(rng):
    """One to three edits, in an order that people use."""
    chosen = list(
        dict.fromkeys(rng.choices(list(EDITS), EDITS.values(), k=rng.choice([1, 1, 1, 1, 2, 2, 3])))
    )
    sizing = [edit for edit in chosen if edit in (shrink, enlarge, stretch)][:1]
    if (frame in chosen or crop in chosen) and not sizing and rng.random() < 0.4:
        sizing = [rng.choice([shrink, shrink, enlarge])]
    worn = [wear] if rng.random() < (0.35 if enlarge in sizing else 0.05) else []
    return worn + [edit for edit in chosen if edit not in (shrink, enlarge, stretch)] + sizing


def apply(edits, picture, rng):
    done = Edited(picture)
    for edit in edits:
        step = edit(done.picture, rng)
        done = Edited(
            step.picture, done.signs + step.signs, step.geometry @ done.geometry, done.maybe + step.maybe
        )
    return done
