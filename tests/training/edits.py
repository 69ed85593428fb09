"""What leaves a picture a copy: plain saving, and a wider range of edits than the benchmark's."""

import io

import av
import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageEnhance, ImageFilter, ImageOps

from tests.benchmarks import photo_edits as basic
from tests.training.lettering import colour, face, font, line, words

RESAMPLING = [Image.Resampling[name] for name in ("LANCZOS", "BICUBIC", "BILINEAR", "BOX", "LANCZOS")]


def noise(rng, shape):
    return np.random.default_rng(rng.getrandbits(32)).standard_normal(shape, np.float32)


def image_of(pixels):
    return Image.fromarray(np.clip(pixels, 0, 255).astype(np.uint8))


def resaved(photo, rng, least=0.3, worst=15):
    """Only resized and re-encoded."""
    if rng.random() < 0.65:
        scale = max(rng.uniform(least, 1.1), min(1, 100 / min(photo.size)))
        photo = ImageOps.scale(photo, scale, rng.choice(RESAMPLING))
    way, quality = (
        rng.random(),
        rng.choice([rng.randint(worst, 60), rng.randint(60, 95), rng.randint(60, 95)]),
    )
    if way < 0.12:
        return as_video_frame(photo, 40 - quality // 4)
    if way < 0.15:
        return photo.quantize(256, Image.Quantize.FASTOCTREE).convert("RGB")
    photo.save(data := io.BytesIO(), "WEBP" if way < 0.3 else "JPEG", quality=quality, method=0)
    return Image.open(data).convert("RGB")


def as_video_frame(photo, crf):
    encoder = av.CodecContext.create("libx264", "w")
    encoder.width, encoder.height, encoder.pix_fmt = photo.width // 2 * 2, photo.height // 2 * 2, "yuv420p"
    encoder.options, encoder.thread_count = {"qp": str(crf), "preset": "veryfast"}, 1
    frame = av.VideoFrame.from_image(photo).reformat(encoder.width, encoder.height, "yuv420p")
    decoder = av.CodecContext.create("h264", "r")
    packets = [*encoder.encode(frame), *encoder.encode(), None]
    return next(frame for packet in packets for frame in decoder.decode(packet)).to_image()


def app_filter(photo, rng):
    """As phone apps have: curves, a wash, local contrast, a dark rim, and a blurred edge."""
    if rng.random() < 0.4:
        photo = photo.filter(
            ImageFilter.UnsharpMask(max(photo.size) / rng.uniform(15, 200), rng.randint(40, 150), 0)
        )
    photo = ImageEnhance.Color(photo).enhance(rng.choice([0, 0.5, 0.8, 1.2, 1.5, 2]))
    levels, shared = (
        np.linspace(0, 255, 5),
        noise(rng, 5) * 20 + rng.uniform(0, 25) * np.array([-1, -1, 0, 1, 1]),
    )
    curves = [np.sort(levels + shared + noise(rng, 5) * rng.choice([5, 16])) for _ in range(3)]
    photo = photo.point(
        [int(v) for curve in curves for v in np.interp(range(256), levels, curve).clip(0, 255)]
    )
    x, y = np.meshgrid(*[np.linspace(-1, 1, 32)] * 2)
    rim = image_of(255 * (x * x + y * y) / 2).resize(photo.size, Image.Resampling.BILINEAR)
    if rng.random() < 0.25:
        photo = Image.composite(photo.filter(ImageFilter.BoxBlur(max(photo.size) / 150)), photo, rim)
    shade, strength = (
        Image.new("RGB", photo.size, rng.choice(["black", "black", colour(rng)])),
        rng.uniform(0, 0.9),
    )
    return Image.composite(shade, photo, rim.point(lambda v: v * strength))


def at_night(photo, rng):
    """Another original, most of which is nearly black."""
    power = rng.uniform(2.5, 5)
    return photo.point(lambda level: 255 * (level / 255) ** power)


def line_drawing(photo, rng):
    """Another original: black strokes on white."""
    grey, size = np.asarray(photo.convert("L"), np.float32), max(photo.size) / rng.uniform(120, 300)
    dark = cv2.GaussianBlur(grey, (0, 0), size) - cv2.GaussianBlur(grey, (0, 0), 2 * size)
    return image_of((dark - np.quantile(dark, rng.uniform(0.05, 0.2))) * 400 + 128).convert("RGB")


def slight_tone(photo, rng):
    enhancer = rng.choice([ImageEnhance.Brightness, ImageEnhance.Contrast])
    return enhancer(photo).enhance(
        rng.choice([rng.uniform(0.75, 0.9), rng.uniform(0.75, 0.9), rng.uniform(1.15, 1.4)])
    )


def site_mark(photo, rng):
    """A site's watermark: faint anywhere, or solid and small at an edge, or on a bar along one."""
    photo, pen, width, height = basic.drawn_on(photo)
    text, way = rng.choice([words(rng, 1) + ".example", words(rng, 2)]), rng.random()
    if way < 0.5:
        at = rng.choice([(0.5, 0.5), (0.5, 0.5), (rng.uniform(0.25, 0.8), rng.uniform(0.1, 0.93))])
        paint = (*rng.choice([(255,) * 3] * 4 + [(0,) * 3, (128,) * 3]), rng.randint(70, 165))
        layer = Image.new("RGBA", photo.size)
        size = width / rng.uniform(7, 22)
        ImageDraw.Draw(layer).text((width * at[0], height * at[1]), text, paint, font(face(rng), size), "mm")
        photo.paste(layer, mask=layer)
    if 0.35 < way < 0.7:
        tall = height * rng.uniform(0.05, 0.14)
        top = rng.choice([0, height - tall, height - tall])
        pen.rectangle((0, top, width, top + tall), (*colour(rng, 0, 200), rng.choice([150, 240, 255])))
        pen.text(
            (width * rng.uniform(0.01, 0.5), top + tall / 2), text, "white", font(face(rng), tall * 0.6), "lm"
        )
    if way > 0.7:
        across, down = rng.choice("lrr"), rng.choice("tbbb")
        at = width * (0.015 if across == "l" else 0.985), height * (0.015 if down == "t" else 0.985)
        paint = rng.choice(["white", "white", "black", colour(rng)])
        pen.text(at, text, paint, font(face(rng), width / rng.uniform(20, 55)), across + down)
    return photo


def sticker(photo, rng):
    photo, pen, width, height = basic.drawn_on(photo)
    side = min(photo.size) * rng.uniform(0.05, 0.14)
    x, y, paint = rng.uniform(side, width - side), rng.uniform(side, height - side), colour(rng)
    if (way := rng.random()) < 0.35:
        pen.circle((x, y), side, rng.choice(["gold", paint]), "black", int(side / 15))
        for eye in (-0.35, 0.35):
            pen.circle((x + eye * side, y - 0.25 * side), side / 8, "black")
        pen.arc(
            (x - side / 2, y - side / 2, x + side / 2, y + side * 0.6), 20, 160, "black", int(side / 10) + 1
        )
    elif way < 0.55:
        pen.regular_polygon((x, y, side), rng.choice([3, 4, 5, 6]), rng.choice([0, 30]), paint, "white")
    elif way < 0.8:
        pen.ellipse((x - side * 1.5, y - side, x + side * 1.5, y + side), None, "red", int(side / 10) + 1)
    else:
        points = np.cumsum(noise(rng, (6, 2)) * side / 2, axis=0) + (x, y)  # noqa: RUF005
        pen.line(points.ravel().tolist(), paint, int(side / 8) + 2, "curve")
    return photo


def caption(photo, rng, text=None):
    """Words on a picture, as on a meme. `rng` draws the style and places, and `text` the words."""
    photo, pen, width, height = basic.drawn_on(photo)
    text, way = text or rng, rng.random()
    if way < 0.2:
        typeface, rows, dark = (
            font(face(rng), width / rng.uniform(14, 28)),
            rng.randint(1, 3),
            rng.random() < 0.2,
        )
        page = Image.new(
            "RGB", (width, height + int(typeface.size * 1.3 * (rows + 1))), "black" if dark else "white"
        )
        page.paste(photo, (0, page.height - height))
        lines = "\n".join(line(text, typeface, width * text.uniform(0.5, 0.9)) for _ in range(rows))
        ImageDraw.Draw(page).text(
            (width / 30, typeface.size / 2), lines, "white" if dark else "black", typeface
        )
        return page
    classic = way < 0.6
    typeface = font(face(rng, bold=classic), width / (rng.uniform(9, 20) if classic else rng.uniform(14, 28)))
    spots = [(0.5, y) for y in rng.choice([(0.1, 0.88)] * 3 + [(0.1,), (0.86,)])] if classic else []
    for x, y in spots or [(rng.uniform(0.2, 0.8), rng.uniform(0.1, 0.85)) for _ in range(rng.randint(2, 3))]:
        long = width * (text.uniform(0.4, 0.8) if classic else text.uniform(0.12, 0.3))
        said = "\n".join(line(text, typeface, long) for _ in range(text.choice([1, 1, 2])))
        at = width * (x + text.gauss(0, 0.01)), height * (y + text.gauss(0, 0.015))
        if way > 0.8:
            box = np.add(pen.textbbox(at, said, typeface, "mm"), np.array([-1, -1, 1, 1]) * typeface.size / 3)
            pen.rectangle(box.tolist(), "white")
            pen.text(at, said, "black", typeface, "mm", align="center")
        else:
            outline = {"stroke_width": 1 + typeface.size // 18, "stroke_fill": "black", "align": "center"}
            pen.text(at, said.upper() if classic else said, "white", typeface, "mm", **outline)
    return photo


def headline(photo, rng):
    """A line or two in any colour, anywhere."""
    photo, pen, width, height = basic.drawn_on(photo)
    typeface = font(face(rng, rng.random() < 0.7), width / rng.uniform(10, 26))
    said = "\n".join(line(rng, typeface, width * rng.uniform(0.3, 0.7)) for _ in range(rng.randint(1, 2)))
    paint, at = rng.choice(["red", "yellow", "white", colour(rng)]), (0.5, rng.uniform(0.1, 0.9))
    outline = {
        "stroke_width": rng.choice([0, 1 + typeface.size // 16]),
        "stroke_fill": rng.choice(["white", "black"]),
    }
    pen.text((width * at[0], height * at[1]), said, paint, typeface, "mm", align="center", **outline)
    return photo


def frame(photo, rng):
    """A frame with round corners, laid over the picture's edge or around it."""
    paint, wide = (
        rng.choice(["black", "white", colour(rng)]),
        int(min(photo.size) * rng.uniform(0.015, 0.07)) + 1,
    )
    photo = ImageOps.expand(photo, wide * rng.choice([0, 1]), paint)
    mask = Image.new("L", photo.size, 255)
    ImageDraw.Draw(mask).rounded_rectangle(
        (wide, wide, photo.width - wide, photo.height - wide), wide * rng.random(), 0
    )
    photo.paste(paint, mask=mask)
    return photo


def deep_crop(photo, rng):
    return basic.window(photo, rng, *rng.sample([rng.uniform(0.45, 0.8), rng.uniform(0.7, 1)], 2))


def slight_crop(photo, rng):
    return basic.window(photo, rng, *rng.sample([rng.uniform(0.88, 0.95), rng.choice([1, 0.97])], 2))


def turn(photo, rng):
    ground = rng.choice(["black", "white", colour(rng)])
    whole = rng.random() < 0.6
    angle = rng.uniform(6, 354) if whole else rng.uniform(-30, 30)
    return photo.rotate(angle, Image.Resampling.BICUBIC, whole, fillcolor=ground)


def keystone(photo, rng):
    """From the side, on plain ground."""
    (width, height), far = photo.size, rng.choice([0.15, 0.15, 0.35])
    out = [rng.uniform(0.02, far) * sign for sign in (-1, -1, -1, 1, 1, 1, 1, -1)]
    quad = np.add([0, 0, 0, 1, 1, 1, 1, 0], out).reshape(4, 2) * photo.size
    corners = np.float32([[0, 0], [0, height], [width, height], [width, 0]])
    inward = cv2.getPerspectiveTransform(corners, quad.astype(np.float32)).ravel()[:8]
    way = rng.choice([(Image.Transform.PERSPECTIVE, inward)] * 2 + [(Image.Transform.QUAD, quad.ravel())])
    return photo.transform(
        photo.size, way[0], way[1].tolist(), Image.Resampling.BILINEAR, fillcolor=colour(rng, 30, 200)
    )


def photographed(photo, rng):
    """A print on a table, in uneven light."""
    seen = keystone(photo, rng)
    light = cv2.resize(noise(rng, (3, 3)), photo.size, interpolation=cv2.INTER_CUBIC)[
        ..., None
    ] * rng.uniform(0, 18)
    return scanned(image_of(np.asarray(seen) * np.float32(rng.uniform(0.7, 1)) + light), rng, 0)


def creased(page, rng):
    """Another sheet: it lies a little otherwise, is printed unevenly, and may have a torn corner."""
    (width, height), far = page.size, rng.uniform(0.5, 3)
    x, y, fading = (
        cv2.resize(noise(rng, (rng.randint(4, 9), 3)), page.size, interpolation=cv2.INTER_CUBIC)
        for _ in range(3)
    )
    rows, columns = np.indices((height, width), np.float32)
    pixels = cv2.remap(np.asarray(page), columns + far * x, rows + far * y, 1, None, cv2.BORDER_REPLICATE)
    page = image_of(255 - (255 - pixels) * np.clip(1 - rng.uniform(0, 0.2) * fading, 0.3, 1)[..., None])
    if rng.random() < 0.4:
        at, side = (rng.choice([0, width]), rng.choice([0, height])), rng.uniform(0.03, 0.2) * width
        ImageDraw.Draw(page).regular_polygon((*at, side), 3, rng.uniform(0, 120), colour(rng, 0, 60))
    return page


def scanned(page, rng, shift=1):
    move = tuple(rng.uniform(-0.012, 0.012) * side * shift for side in page.size)
    page = page.rotate(
        rng.uniform(-1, 1) * shift, Image.Resampling.BICUBIC, translate=move, fillcolor=page.getpixel((2, 2))
    )
    pixels = cv2.GaussianBlur(np.asarray(page), (0, 0), rng.uniform(0.4, 1)) * np.float32(
        rng.uniform(0.8, 0.95)
    )
    return image_of(
        pixels + rng.uniform(5, 20) + noise(rng, (page.height, page.width, 1)) * rng.uniform(1, 5)
    )


TONES = [app_filter] * 5 + [slight_tone, slight_tone, basic.tone, basic.tone, basic.filtered, basic.grain]
TONES += [basic.EDITS["plain/blur"], basic.EDITS["plain/grey"]]
CUTS = [basic.crop] * 3 + [deep_crop] * 3 + [slight_crop] * 2 + [basic.tilt, basic.squeeze, basic.mirror]
CUTS += [basic.EDITS["frame/rotate"], turn, photographed]
MARKS = [site_mark] * 6 + [basic.watermark, basic.banner, basic.logo, sticker, sticker]
FRAMES = [frame] * 3 + [basic.border, basic.border, basic.blurred_fill]
SURROUNDS = [*FRAMES, basic.backdrop, basic.screenshot]


def edited(photo, rng, words_too=True):
    """One to three edits, and their names. Two copies with words of their own would be no copies."""
    stages = [
        TONES,
        CUTS,
        MARKS + [caption, caption, headline] * 2 * words_too,
        SURROUNDS[: None if words_too else -2],
    ]
    chosen = set(rng.choices(range(4), [3, 3, 3, 1.5], k=rng.choice([1, 1, 2, 2, 3])))
    edits = [rng.choice(stages[n]) for n in sorted(chosen)]
    for edit in edits:
        photo = edit(photo, rng).convert("RGB")
    return photo, "+".join(edit.__name__.strip("<>") for edit in edits)
