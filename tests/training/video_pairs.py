"""Families of generated videos, each a list of small RGB frames.

Each yields (video, video, relation, kind).
"""

import random
from itertools import islice

import cv2
import numpy as np
from PIL import Image, ImageDraw, ImageOps

from tests.media import film
from tests.training import edits, pages, scenes
from tests.training.lettering import colour, face, font, words
from twinsight.core.media.video import open_video

RATE, FRAMES, SIZE = 12, 66, (320, 200)


def footage(video, rng):
    with open_video(video) as opened:
        step = max(1, round(opened.facts.frame_rate / RATE))
        start = rng.uniform(0, max(0, opened.facts.duration - FRAMES / RATE - 1))
        return [frame.pixels for frame in islice(opened.frames(start, SIZE[0]), 0, FRAMES * step, step)]


def _each(edit, frames, rng, every=FRAMES):
    """The same edit of each frame, drawn anew every so many."""
    seed = rng.random()
    return [
        np.asarray(edit(Image.fromarray(f), random.Random(seed + n // every)).convert("RGB"))
        for n, f in enumerate(frames)
    ]


def _subtitles(frames, rng):
    lines, y = [words(rng, 4) for _ in range(4)], int(len(frames[0]) * rng.uniform(0.7, 0.95))
    speed, done = rng.choice([0, 0, 5]), []
    for n, frame in enumerate(frames):
        frame = frame.copy()
        frame[y - 15 : y + 5] //= 4 if speed else 1
        done.append(
            cv2.putText(
                frame,
                lines[0 if speed else n // 20 % 4],
                (60 - speed * n + 30 * speed, y),
                0,
                0.55,
                (255,) * 3,
                2,
            )
        )
    return done


def edited(frames, rng):
    for way in sorted(rng.sample(range(5), rng.choice([1, 1, 2]))):
        if way == 0:
            frames = [
                frames[int(at)]
                for at in np.arange(rng.choice([0, 5]), len(frames), rng.choice([0.8, 1.1, 1.25]))
            ]
        elif way == 1:
            frames = _each(
                rng.choice([edits.basic.tone, edits.slight_tone, edits.basic.EDITS["plain/blur"]]),
                frames,
                rng,
            )
        elif way == 2:
            frames = _each(rng.choice(edits.CUTS[:-2] + edits.SURROUNDS[:1]), frames, rng)
        elif way == 3:
            frames = _each(
                rng.choice([edits.site_mark, edits.basic.logo, edits.sticker, edits.basic.caption]),
                frames,
                rng,
                rng.choice([FRAMES * 2, 24]),
            )
        else:
            frames = _subtitles(frames, rng)
    return frames


def copies(frames, photo, rng):
    first, second = edited(frames, rng), edited(frames, rng)
    scale = rng.choice([0.12, 0.5, 0.7, 1])
    held = rng.choice([1, 1, 1.5, 2])  # As at a lower frame rate.
    plain = [
        cv2.resize(frames[int(n // held * held)], None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)
        for n in range(len(frames))
    ]
    yield frames, plain, "same" if held == 1 else "copy", "plain"
    yield rng.choice([frames, plain]), first, "edited", "edit"
    yield frames, second, "edited", "edit"
    yield first, second, "edited", "two edits"


def regraded(frames, photo, rng):
    """With another tone curve, and squeezed into few levels while it was encoded, as HDR is."""
    frames = rng.choice([frames, frames, film(rng.getrandbits(20), rng.uniform(3, FRAMES / RATE))])
    for _ in range(2):
        gamma, levels, crf = 1.8 ** rng.uniform(-1, 1), rng.uniform(0.25, 0.8), rng.randint(22, 32)
        curve = (255 * levels * np.linspace(0, 1, 256) ** gamma).astype(np.uint8)
        coded = (edits.as_video_frame(Image.fromarray(cv2.LUT(frame, curve)), crf) for frame in frames)
        yield (
            frames,
            [cv2.convertScaleAbs(np.asarray(f), alpha=1 / levels) for f in coded],
            "edited",
            "graded",
        )


def captions(frames, photo, rng):
    """Words that come and go over the footage, which is the content."""

    def captioned():
        height, width = frames[0].shape[:2]
        typeface, y = font(face(rng, rng.random() < 0.5), width / rng.uniform(9, 24)), rng.uniform(0.1, 0.9)
        every, ink, stroke = rng.randint(8, 36), rng.choice(["white", "white", "yellow"]), rng.randint(1, 2)
        start, ends = rng.choice(["", words(rng, 2) + " "]), [words(rng, rng.randint(1, 3)) for _ in frames]
        for n, frame in enumerate(frames):
            pen = ImageDraw.Draw(image := Image.fromarray(frame))
            place, text = (width / 2, y * height), start + ends[n // every]
            pen.text(place, text, ink, typeface, "mm", stroke_width=stroke, stroke_fill="black")
            yield np.asarray(image)

    one, two = list(captioned()), list(captioned())
    yield frames, one, "edited", "captions"
    yield frames, two, "edited", "captions"
    yield rng.choice([frames, two]), edited(one, rng), "edited", "captions edited"


def _with_figure(frames, photo, rng, share, seed):
    """`seed` draws the figure, and `rng` its path."""
    size, done = frames[0].shape[1::-1], []
    mask = scenes.figure(size, random.Random(seed), share, (0.5, 0.5))
    box = mask.getbbox()
    mask = mask.crop(box)
    cloth = ImageOps.fit(photo, mask.size)
    phase, speed = np.array([[rng.uniform(0, 6), rng.uniform(0.05, 0.25)] for _ in "xy"]).T
    for n, frame in enumerate(frames):
        image = Image.fromarray(frame)
        image.paste(
            cloth, tuple(((0.4 + 0.25 * np.sin(phase + speed * n)) * size).astype(int).tolist()), mask
        )
        done.append(np.asarray(image))
    return done


def takes(frames, photo, rng):
    """One ground, still or scrolling as in a game, on which a figure moves in another way."""
    wide, pace = np.tile(np.asarray(ImageOps.fit(photo, SIZE)), (1, 3, 1)), rng.choice([0, 2, 6])
    grounds = [frames, [frames[0]] * FRAMES, [wide[:, n * pace : n * pace + SIZE[0]] for n in range(FRAMES)]]
    ground = rng.choice([*grounds, grounds[2], [np.zeros_like(frames[0])] * FRAMES])
    cloth = ImageOps.invert(photo) if ground[0].any() else Image.new("RGB", SIZE, colour(rng, 160))
    share, seed = rng.choice([0.1, 0.15, 0.25, 0.5]), rng.random()
    one, two = (_with_figure(ground, cloth, rng, share, seed) for _ in range(2))
    yield one, two if rng.random() < 0.7 else edited(two, rng), "variant", "take"
    yield one, edited(one, rng), "edited", "take edited"
    yield (
        two,
        [cv2.resize(frame, None, fx=0.7, fy=0.7, interpolation=cv2.INTER_AREA) for frame in two],
        "same",
        "plain",
    )


def runs(frames, photo, rng):
    """Two runs through one scrolling level, each at a pace of its own and with a small figure of its own."""
    tiles = [np.asarray(ImageOps.fit(photo, SIZE)), np.asarray(scenes.level(SIZE, rng))]
    level, pace = np.hstack([rng.choice(tiles)] * 4), rng.uniform(3, 8)
    cloth, share, seed = Image.new("RGB", SIZE, colour(rng)), rng.choice([0.08, 0.12, 0.18]), rng.random()

    def run():
        sway = rng.uniform(0.02, 0.3) * np.sin(rng.uniform(0, 6) + rng.uniform(0.05, 0.3) * np.arange(FRAMES))
        places = np.cumsum(pace * rng.uniform(0.85, 1.15) * (1 + sway)).astype(int)
        return _with_figure([level[:, at : at + SIZE[0]] for at in places], cloth, rng, share, seed)

    one, two = run(), run()
    yield one, two, "variant", "run"
    yield run(), edited(two, rng), "variant", "run"
    yield one, edited(one, rng), "edited", "run edited"


def insets(frames, photo, rng):
    """Two videos on one backdrop, which may move."""
    ground = rng.choice([frames, [np.asarray(ImageOps.fit(photo, SIZE))] * len(frames)])
    height, width = ground[0].shape[:2]
    size, both = (int(width * (share := rng.uniform(0.3, 0.7))), int(height * share)), []
    for _ in range(2):
        both.append(np.array(ground))
        both[-1][:, 20 : 20 + size[1], 20 : 20 + size[0]] = film(
            rng.getrandbits(20), len(ground) / RATE, RATE, size
        )
    yield list(both[0]), list(both[1]), "variant", "inset"


def talks(frames, photo, rng):
    """Slides of one design, or a still picture."""
    design, seed = rng.choice([pages.slide, pages.slide, pages.chart]), rng.random()
    slides = [
        design(random.Random(seed), pages.Fields(n + seed, None), photo).resize((480, 270)) for n in range(4)
    ]
    one, two = (
        [np.asarray(each) for each in part for _ in range(FRAMES // 2)] for part in (slides[:2], slides[2:])
    )
    yield one, two, "variant", "talk"
    yield from islice(
        copies(rng.choice([one, [np.asarray(ImageOps.fit(photo, SIZE))] * FRAMES]), photo, rng), 2
    )


def drawn(frames, photo, rng):
    yield from copies(film(rng.getrandbits(20), FRAMES / RATE), photo, rng)


def moments(video, rng):
    """Two stretches of one source, which for a fixed camera are two takes."""
    with open_video(video) as opened:
        step = max(1, round(opened.facts.frame_rate / RATE))
        frames = [frame.pixels for frame in islice(opened.frames(0, SIZE[0]), 0, 2 * FRAMES * step, step)]
    half = len(frames) // 2
    if half > FRAMES // 2 and np.mean(cv2.absdiff(frames[half // 2], frames[half + half // 2]) > 25) > 0.01:
        yield frames[:half], frames[half:], "variant", "moment"


FAMILIES = [copies] * 4 + [takes] * 4 + [runs, captions] * 2 + [regraded, insets, talks, drawn]
