"""The edits that people make to photos, each drawn at random within its range."""

import string

import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageFont, ImageOps


def colour(rng, alpha=None):
    return (*(rng.randrange(256) for _ in range(3)), *([] if alpha is None else [alpha]))


def words(rng, count):
    return " ".join("".join(rng.choices(string.ascii_lowercase, k=rng.randint(3, 7))) for _ in range(count))


def drawn_on(photo):
    photo = photo.copy()
    return photo, ImageDraw.Draw(photo, "RGBA"), *photo.size


def resize(photo, rng):
    return ImageOps.scale(photo, rng.uniform(0.3, 0.7))


def squeeze(photo, rng):
    return photo.resize((int(photo.width * rng.choice([0.7, 0.75, 1.33])), photo.height))


def tone(photo, rng):
    for enhancer in (ImageEnhance.Brightness, ImageEnhance.Contrast, ImageEnhance.Color):
        photo = enhancer(photo).enhance(rng.uniform(0.7, 1.35))
    return photo


def filtered(photo, rng):
    """A tint and a dark rim."""
    x, y = np.meshgrid(np.linspace(-1, 1, photo.width), np.linspace(-1, 1, photo.height))
    tinted = (np.asarray(photo) / 255) ** [rng.uniform(0.65, 1.4) for _ in range(3)]
    rim = 1 - rng.uniform(0, 0.2) * (x**2 + y**2)
    return Image.fromarray((255 * tinted * rim[..., None]).astype(np.uint8))


def grain(photo, rng):
    noise = np.random.default_rng(rng.getrandbits(32)).normal(0, rng.uniform(8, 20), (*photo.size[::-1], 1))
    return Image.fromarray(np.clip(np.asarray(photo) + noise, 0, 255).astype(np.uint8))


def watermark(photo, rng):
    layer = Image.new("RGBA", photo.size)
    pen, (width, height), text = ImageDraw.Draw(layer), photo.size, words(rng, 2)
    fill = (*rng.choice([(255, 255, 255), (255, 255, 255), (0, 0, 0)]), rng.randint(80, 170))
    if rng.random() < 0.5:
        font = ImageFont.load_default(width / rng.uniform(7, 11))
        pen.text(
            (width / 2, height * rng.uniform(0.3, 0.7)), text, fill, font, "mm", stroke_width=width // 400
        )
    else:
        for row in range(5):
            pen.text((0, height * row / 5), f"{text}    " * 5, fill, ImageFont.load_default(width / 22))
    return Image.alpha_composite(photo.convert("RGBA"), layer.rotate(rng.choice([0, 25]))).convert("RGB")


def caption(photo, rng):
    photo, pen, width, height = drawn_on(photo)
    font = ImageFont.load_default(width / rng.uniform(11, 16))
    for y in rng.sample([0.1, 0.88], rng.randint(1, 2)):
        text = words(rng, 3).upper()
        pen.text(
            (width / 2, height * y), text, "white", font, "mm", stroke_width=width // 200, stroke_fill="black"
        )
    return photo


def banner(photo, rng):
    photo, pen, width, height = drawn_on(photo)
    top, tall = height * rng.choice([0, 0.45, 0.72, 0.87]), height * 0.13
    pen.rectangle(
        (0, top, width, top + tall), rng.choice([(0, 0, 0, 140), colour(rng, 230), colour(rng, 255)])
    )
    pen.text((width / 20, top + tall / 2), words(rng, 3), "white", ImageFont.load_default(tall / 2), "lm")
    return photo


def logo(photo, rng):
    photo, pen, width, height = drawn_on(photo)
    side = min(photo.size) * rng.uniform(0.15, 0.28)
    x, y = (rng.choice([0.03, 0.97, rng.random()]) * (length - side) for length in (width, height))
    box = (x, y, x + side, y + side)
    if rng.random() < 0.5:
        pen.ellipse(box, colour(rng), "white", int(side / 16))
    else:
        pen.rounded_rectangle(box, side / 6, colour(rng))
    font = ImageFont.load_default(side / 2.5)
    pen.text(
        (x + side / 2, y + side / 2), words(rng, 1)[:3].upper(), rng.choice(["white", "black"]), font, "mm"
    )
    return photo


def set_on(ground, photo, rng, share, centred=False):
    inset = ImageOps.contain(photo, (int(ground.width * share), int(ground.height * share)))
    x, y = (0.5, 0.5) if centred else (rng.uniform(0.2, 0.8), rng.uniform(0.2, 0.8))
    ground.paste(inset, (int((ground.width - inset.width) * x), int((ground.height - inset.height) * y)))
    return ground


def border(photo, rng):
    return set_on(Image.new("RGB", (900, 900), colour(rng)), photo, rng, rng.uniform(0.8, 1), centred=True)


def blurred_fill(photo, rng):
    size = (540, 960) if photo.width > photo.height else (960, 540)
    return set_on(ImageOps.fit(photo, size).filter(ImageFilter.GaussianBlur(20)), photo, rng, 1, centred=True)


def backdrop(photo, rng):
    """Every copy gets the same one, as on one channel."""
    ground, pen, width, height = drawn_on(
        ImageOps.colorize(Image.linear_gradient("L").resize((960, 720)), "navy", "teal")
    )
    for x in range(-height, width, 60):
        pen.line((x, 0, x + height, height), (255, 255, 255, 60), 9)
    pen.text((20, 650), "PICTURE OF THE DAY", "yellow", ImageFont.load_default(50))
    return set_on(ground, photo, rng, rng.uniform(0.55, 0.75))


def screenshot(photo, rng):
    page, pen, _, _ = drawn_on(Image.new("RGB", (600, 1200), rng.choice(["white", "#15181c"])))
    pen.rectangle((0, 0, 600, 70), "#405060")
    pen.ellipse((20, 100, 90, 170), "orange")
    inset = ImageOps.contain(photo, (rng.choice([560, 600]), 640))
    page.paste(inset, ((600 - inset.width) // 2, 200))
    for y in (115, *range(230 + inset.height, 1100, 40)):
        pen.text((105 if y < 200 else 20, y), words(rng, 6), "#808890", ImageFont.load_default(26))
    return page


def window(photo, rng, across, down):
    width, height = photo.width * across, photo.height * down
    left, top = (photo.width - width) * rng.random(), (photo.height - height) * rng.random()
    return photo.crop((left, top, left + width, top + height))


def crop(photo, rng):
    return window(photo, rng, rng.uniform(0.7, 0.95), rng.uniform(0.7, 0.95))


def tilt(photo, rng):
    turned = photo.rotate(rng.choice([-1, 1]) * rng.uniform(1, 5), Image.Resampling.BICUBIC)
    return ImageOps.crop(turned, int(max(photo.size) * rng.choice([0, 0.05])))


def stacked(*edits):
    def edit(photo, rng):
        for each in edits:
            photo = each(photo, rng)
        return photo

    return edit


def mirror(photo, _):
    return ImageOps.mirror(photo)


EDITS = {
    "plain/resize": resize,
    "plain/squeeze": squeeze,
    "plain/tone": tone,
    "plain/filter": filtered,
    "plain/grey": lambda photo, _: ImageOps.grayscale(photo),
    "plain/blur": lambda photo, _: photo.filter(ImageFilter.GaussianBlur(max(photo.size) / 250)),
    "plain/grain": grain,
    "overlay/watermark": watermark,
    "overlay/caption": caption,
    "overlay/banner": banner,
    "overlay/logo": logo,
    "frame/border": border,
    "frame/blurred-fill": blurred_fill,
    "frame/backdrop": backdrop,
    "frame/screenshot": screenshot,
    "frame/mirror": mirror,
    "frame/rotate": lambda photo, rng: photo.rotate(rng.choice([90, 180, 270]), expand=True),
    "frame/crop": crop,
    "frame/tight-crop": lambda photo, rng: window(photo, rng, 0.7, 0.7),
    "frame/tilt": tilt,
    "stacked/listing": stacked(crop, resize, banner),
    "stacked/disguise": stacked(mirror, crop, filtered),
    "stacked/meme": stacked(caption, screenshot),
    "stacked/repost": stacked(tone, logo, border, resize),
}
