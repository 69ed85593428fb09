"""Drawn pictures whose words are their content: forms, receipts, screenshots, slides, charts and comics.

Each function draws its design from `rng`, and what may differ between two of one design from `own`.
"""

import random

from PIL import Image, ImageDraw, ImageOps

from tests.training.lettering import colour, face, font, line


class Fields:
    """Random values for a design's fields. Those in `changed` differ from the usual; None is all.

    A `slight` change is one figure or one word, or a line that is left out.
    """

    def __init__(self, seed, changed=(), slight=False):
        self.seed, self.changed, self.slight, self.count = seed, changed, slight, 0

    def next(self):
        """The usual generator for the next field, and another if it is changed."""
        self.count += 1
        other = self.changed is None or self.count - 1 in self.changed
        return random.Random(f"{self.seed}:{self.count}"), other and random.Random(
            f"{self.seed}/{self.count}"
        )

    def random(self):
        usual, other = self.next()
        return other or usual

    def text(self, typeface, width):
        usual, other = self.next()
        if other and not self.slight:
            return line(other, typeface, width * other.uniform(0.5, 1)) if other.random() < 0.85 else ""
        parts = line(usual, typeface, width * usual.uniform(0.5, 1)).split()
        if other:
            parts[other.randrange(len(parts))] = line(other, typeface, typeface.size * 3)
        return " ".join(parts)

    def number(self):
        usual, other = self.next()
        digits = (
            f"{(other if other and not self.slight else usual).uniform(1, 10 ** usual.randint(1, 4)):.2f}"
        )
        return f"{int(digits[0]) % 9 + 1}{digits[1:]}" if other and self.slight else digits


def _sheet(size, ground):
    page = Image.new("RGB", size, ground)
    return page, ImageDraw.Draw(page), *size


def _theme(rng):
    return rng.choice([("white", "black")] * 3 + [(colour(rng, 225), "#222"), (colour(rng, 0, 50), "#eee")])


def form(rng, own, photo):
    page, pen, width, height = _sheet(
        rng.choice([(827, 1169), (850, 1100), (560, 1300), (1000, 700)]), "white"
    )
    typeface, ruled = font(face(rng), rng.uniform(14, 24)), rng.random() < 0.5
    if rng.random() < 0.5:
        pen.rectangle((40, 40, width - 40, 120), colour(rng, 60, 220))
    pen.text((60, 55), line(rng, title := font(face(rng, True), 36), width * 0.6), "black", title)
    for y in range(150, int(height * rng.uniform(0.6, 0.95)), int(typeface.size * rng.uniform(1.4, 2.4))):
        if ruled:
            pen.line((40, y - 4, width - 40, y - 4), "grey")
        if (way := rng.random()) < 0.85:
            text = own.text(typeface, width / 2) if way < 0.4 else line(rng, typeface, width * way * 0.7)
            pen.text((50, y), text, "black", typeface)
            pen.text((width - 50, y), own.number() if rng.random() < 0.6 else "", "black", typeface, "ra")
    pen.text((width / 2, height - 50), own.number(), "black", typeface)
    return page


def table(rng, own, photo):
    """A printed form whose bars and rules far outweigh the small entries in it."""
    page, pen, width, height = _sheet((rng.randint(750, 950), rng.randint(950, 1250)), "white")
    typeface, margin = font(face(rng), rng.uniform(12, 19)), rng.randint(30, 90)
    top, step = int(height * rng.uniform(0.15, 0.4)), int(typeface.size * rng.uniform(1.8, 3))
    pen.rectangle((margin, margin, width - margin, margin + rng.randint(40, 100)), colour(rng, 20, 200))
    pen.text((margin + 15, margin), line(rng, title := font(face(rng, True), 34), width / 2), "white", title)
    pen.rectangle((margin, top - step, width - margin, top), colour(rng, 150, 235))
    filled = rng.randint(3, 14)
    for row, y in enumerate(range(top, int(height * rng.uniform(0.7, 0.9)), step)):
        pen.line((margin, y, width - margin, y), "grey")
        if row < filled:
            pen.text((margin + 8, y + 6), own.text(typeface, width / 3), "black", typeface)
            pen.text((width - margin - 8, y + 6), own.number(), "black", typeface, "ra")
    pen.text((margin, height - 70), line(rng, typeface, width / 2), "black", typeface)
    return page


def receipt(rng, own, photo):
    """A narrow slip, most of which is the same from one sale to the next."""
    page, pen, width, height = _sheet((rng.randint(500, 800), rng.randint(1100, 1700)), "white")
    typeface = font(face(rng), width * rng.uniform(0.03, 0.042))
    step, ink = typeface.size * rng.uniform(1.15, 1.6), (rng.randint(0, 110),) * 3
    for row, y in enumerate(range(rng.randint(40, 250), height - rng.randint(60, 250), int(step))):
        if row < 6:
            pen.text((width / 2, y), line(rng, typeface, width * rng.uniform(0.3, 0.8)), ink, typeface, "ma")
        elif (way := rng.random()) < 0.15:
            pen.text((20, y), "-" * int((width - 40) / typeface.getlength("-")), ink, typeface)
        elif way < 0.85:
            text = own.text(typeface, width * 0.4) if way < 0.35 else line(rng, typeface, width * way * 0.6)
            pen.text((20, y), text, ink, typeface)
            pen.text((width - 30, y), own.number() if rng.random() < 0.7 else "", ink, typeface, "ra")
    return page


def text_page(rng, own, photo):
    page, pen, width, height = _sheet((rng.randint(700, 900), rng.randint(900, 1200)), "white")
    typeface = font(face(rng), rng.uniform(15, 24))
    for y in range(80, height - 100, int(typeface.size * rng.uniform(1.3, 1.7))):
        pen.text((70, y), line(own.random(), typeface, width - 160), "black", typeface)
    return page


def screenshot(rng, own, photo):
    ground, ink = _theme(rng)
    page, pen, width, height = _sheet(rng.choice([(540, 1170), (720, 1480), (900, 520), (1100, 700)]), ground)
    typeface, y = font(face(rng), rng.uniform(17, 36)), int(height * rng.uniform(0.06, 0.14))
    pen.rectangle((0, 0, width, y), colour(rng, 0, 180))
    pen.text((30, y / 2), line(rng, typeface, width / 3), "white", typeface, "lm")
    if rng.random() < 0.5:
        inset = ImageOps.fit(photo, (width - rng.choice([0, 60]), int(height * rng.uniform(0.25, 0.55))))
        page.paste(inset, ((width - inset.width) // 2, y + 20))
        y += inset.height + 20
    bubbles, end = rng.random() < 0.3, height * rng.uniform(0.7, 0.95)
    pen.text((30, y + 10), own.text(typeface, width * 0.6), ink, typeface)
    while (y := y + int(typeface.size * rng.uniform(1.8, 3))) < end:
        way = rng.random()
        text = line(rng, typeface, width / 2) if way < 0.5 else own.text(typeface, width * 0.6)
        if bubbles:
            pen.rounded_rectangle(
                (60, y - 6, 90 + typeface.getlength(text), y + typeface.size + 10), 12, "#8b9"
            )
        pen.circle((32, y + typeface.size / 2), 14 * (way < 0.3), colour(rng))
        pen.text((70, y), text, ink, typeface)
        pen.text((width - 30, y), own.number() if way < 0.25 else "", ink, typeface, "ra")
    return page


def slide(rng, own, photo):
    ground, ink = _theme(rng)
    page, pen, width, height = _sheet(rng.choice([(960, 540), (960, 720)]), ground)
    title, body = font(face(rng, True), rng.uniform(28, 50)), font(face(rng), rng.uniform(18, 32))
    if rng.random() < 0.5:
        pen.rectangle((0, 0, width, 95), colour(rng, 60, 200))
    pen.text((40, 22), own.text(title, 700), ink, title)
    pen.circle((width - 50, height - 45), 26, colour(rng))
    for row in range(rng.randint(0, 5)):
        pen.text((60, 125 + row * body.size * 1.7), own.text(body, 520), ink, body)
    if (way := rng.random()) < 0.35:
        page.paste(ImageOps.fit(photo, (rng.randint(200, 330), rng.randint(160, 330))), (600, 130))
    elif way < 0.6:
        pen.regular_polygon((720, 330, 110), own.random().randint(3, 9), 0, None, ink, 4)
    elif way < 0.85:
        for cell in range(6):
            x, y = 580 + cell % 3 * 100, 250 + cell // 3 * 100
            pen.rectangle((x, y, x + 100, y + 100), None, "#77a", 3)
            pen.text((x + 50, y + 50), own.random().choice("123456789    "), ink, title, "mm")
    return page


def poster(rng, own, photo):
    """A title or two in large type: alone, or over a picture of a screen that stays as it is."""
    plain = rng.random() < 0.3
    ground, ink = _theme(rng) if plain else (colour(rng, 30, 220), rng.choice(["white", "white", "black"]))
    page, pen, width, height = _sheet((960, 720) if plain else rng.choice([(720, 1280), (900, 1400)]), ground)
    y = height * (rng.uniform(0.2, 0.5) if plain else rng.uniform(0.02, 0.06))
    for size in [rng.uniform(40, 70), rng.uniform(26, 44)][: rng.randint(1, 2)]:
        typeface = font(face(rng, rng.random() < 0.5), size)
        pen.text((width / 2, y), own.text(typeface, width * 0.85), ink, typeface, "ma")
        y += 1.5 * size
    if not plain:
        screen = screenshot(rng, Fields(rng.random()), photo)
        screen = ImageOps.fit(screen, (int(width * rng.uniform(0.6, 0.85)), int(height * 0.8)))
        page.paste(ImageOps.expand(screen, 14, "#111"), ((width - screen.width) // 2 - 14, int(y) + 30))
    return page


def chart(rng, own, photo):
    ground, ink = _theme(rng)
    page, pen, width, height = _sheet((rng.randint(600, 1000), rng.randint(400, 650)), ground)
    typeface, paint, bars, count = (
        font(face(rng), 16),
        colour(rng, 40, 220),
        rng.random() < 0.5,
        rng.randint(5, 14),
    )
    pen.text((width / 3, 10), own.text(typeface, 300), ink, typeface)
    for y in range(50, height - 30, 60):
        pen.line((60, y, width - 20, y), "#aaa")
        pen.text((50, y), str(height - y), ink, typeface, "rm")
    step = (width - 100) / count
    points = [(80 + n * step, own.random().uniform(60, height - 60)) for n in range(count)]
    for x, y in points * bars:
        pen.rectangle((x, y, x + step * 0.7, height - 40), paint)
    pen.line(points, paint, 3 * (not bars))
    return page


def comic(rng, own, photo):
    across, down = rng.choice([(3, 1), (2, 2), (1, 2), (2, 1)])
    page, pen, _, _ = _sheet((330 * across, 320 * down), "white")
    typeface = font(face(rng), rng.uniform(15, 24))
    for panel in range(across * down):
        x, y = panel % across * 330, panel // across * 320
        pen.rectangle((x + 8, y + 8, x + 322, y + 312), rng.choice(["white", colour(rng, 130)]), "black", 3)
        for left in (x + rng.randint(60, 120), x + rng.randint(200, 270)):
            pen.ellipse((left - 35, y + 210, left + 35, y + 305), colour(rng), "black", 3)
            pen.circle((left, y + 185), rng.randint(25, 40), colour(rng, 170), "black", 3)
            pen.line(
                [v for _ in range(4) for v in (left + rng.randint(-20, 20), y + rng.randint(170, 200))],
                "black",
                2,
            )
        pen.ellipse((x + 25, y + 18, x + 305, y + 130), "white", "black", 2)
        pen.text(
            (x + 165, y + 72), "\n".join(own.text(typeface, 200) for _ in range(2)), "black", typeface, "mm"
        )
    return page


DESIGNS = [form, table, text_page, poster, chart, comic, *[receipt, slide] * 2, *[screenshot] * 3]
