"""Families of generated photos. Each yields (picture, picture, relation, kind)."""

import random

import cv2
import numpy as np
from PIL import Image, ImageOps

from tests.media import scene
from tests.training import edits, pages, scenes
from tests.training.edits import edited, resaved
from tests.training.lettering import colour
from twinsight.core.media.photo import Care, read_photo
from twinsight.core.media.video import open_video


def load(path, rng):
    return Image.fromarray(read_photo(path, rng.choice([500, 640, 800, 1100]), Care.DRAFT).pixels)


def _saved(photo, rng):
    """Still large and clean enough to show a small difference."""
    return resaved(photo, rng, 0.6, 45)


def _maybe_edited(photo, rng):
    return _saved(edited(photo, rng, False)[0] if rng.random() < 0.3 else photo, rng)


def copies(photo, other, rng):
    first, first_kind = edited(photo, rng)
    second, second_kind = edited(photo, rng, words_too=False)
    first, second, plain = _saved(first, rng), _saved(second, rng), resaved(photo, rng)
    yield photo, plain, "same", "plain"
    yield rng.choice([photo, plain]), first, "edited", first_kind
    yield photo, second, "edited", second_kind
    if rng.random() < 0.6:
        yield first, second, "edited", "two edits"
    else:
        marked = [_saved(rng.choice(edits.MARKS[:8])(photo, rng), rng) for _ in range(2)]
        yield *marked, "edited", "two marks"


def reposts(photo, other, rng):
    """Two copies that have each gone their own way, with their own crop, colours, frame and size."""
    both, photo = [], rng.choice([photo] * 4 + [edits.at_night(photo, rng), edits.line_drawing(photo, rng)])
    for marks in ([edits.headline, edits.headline, edits.caption, edits.site_mark], [edits.site_mark]):
        copy = photo
        stages = (0.5, edits.TONES), (0.7, edits.CUTS[:8]), (0.15 * len(marks), marks), (0.3, edits.FRAMES)
        for chance, choices in stages:
            copy = rng.choice(choices)(copy, rng).convert("RGB") if rng.random() < chance else copy
        both.append(resaved(resaved(copy, rng, 0.5, 30), rng, 0.7, 40))
    yield *both, "copy", "repost"
    yield photo, resaved(photo, rng), "same", "plain"
    yield photo, _saved(edits.headline(photo, rng), rng), "edited", "headline"


def prints(photo, other, rng):
    """Seen from the side, as a camera or a careless rectifying gives it."""
    yield photo, _saved(edits.photographed(photo, rng), rng), "edited", "photographed"
    yield photo, _saved(edits.keystone(photo, rng), rng), "edited", "keystone"


def drawn_copies(photo, other, rng):
    """Pictures that are unlike any photo: smooth noise, star fields, and small things on plain ground."""
    if (way := rng.random()) < 0.4:
        drawn = Image.fromarray(scene(rng.getrandbits(30), rng.choice([(320, 240), (640, 480), (96, 72)])))
    elif way < 0.5:
        specks = (edits.noise(rng, (600, 800)) > rng.uniform(2.8, 3.5)) * np.float32(1200)
        drawn = edits.image_of(cv2.GaussianBlur(specks, (0, 0), 1.2)[..., None] + colour(rng, 0, 30))
    else:
        ground = rng.choice(["white", "black", "#eee"])
        drawn = scenes.on_plain_ground(photo, photo, random.Random(seed := rng.random()), ground)
        yield (
            drawn,
            _saved(scenes.on_plain_ground(photo, other, random.Random(seed), ground), rng),
            "variant",
            "thing",
        )
    yield from copies(drawn, other, rng)


def memes(photo, other, rng):
    style = rng.random()
    one, two = (
        edits.caption(photo, random.Random(rng.choice([style] * 4 + [rng.random()])), rng) for _ in range(2)
    )
    yield _saved(one, rng), _maybe_edited(two, rng), "variant", "meme"
    yield one, _saved(edited(one, rng, False)[0], rng), "edited", "meme edited"
    yield photo, _maybe_edited(two, rng), "edited", "captioned"


def documents(photo, other, rng):
    design, seed = rng.choice(pages.DESIGNS), rng.random()
    page = design(random.Random(seed), usual := pages.Fields(seed), photo)
    paper = design is pages.receipt or (
        design in (pages.form, pages.table, pages.text_page) and rng.random() < 0.6
    )
    first = edits.scanned(page, rng) if paper else page
    for count in (rng.choice([1, 1, 2]), rng.choice([3, 5, None])):
        changed = count and rng.sample(range(usual.count), min(count, usual.count))
        variant = design(random.Random(seed), pages.Fields(seed, changed, rng.random() < 0.35), photo)
        if np.count_nonzero(cv2.absdiff(np.asarray(page), np.asarray(variant))[..., 1] > 60) > 25:
            variant = edits.creased(variant, rng) if paper and rng.random() < 0.6 else variant
            variant = edits.scanned(variant, rng) if paper else variant
            variant = edits.slight_crop(variant, rng) if count is None and rng.random() < 0.3 else variant
            yield first, _saved(variant, rng), "variant", f"{design.__name__} {count or 'all'}"
    yield first, resaved(first, rng, 0.4, 25), "same", "plain page"
    yield page, resaved(page, rng, 0.55, 55), "same", "plain page"
    if paper:
        yield first, _saved(edits.scanned(page, rng), rng), "edited", "rescan"
    yield first, _saved(edited(first, rng, False)[0], rng), "edited", "page edited"


def subjects(photo, other, rng):
    if rng.random() < 0.15:
        photo, other = (Image.fromarray(scene(rng.getrandbits(30), (640, 480))) for _ in range(2))
    share, at = rng.uniform(0.15, 0.55), rng.choice([None, (rng.uniform(0.3, 0.7), 0.55)])
    one, two = (scenes.with_subject(photo, side, rng, share, at) for side in (other, ImageOps.flip(other)))
    if np.mean(cv2.absdiff(np.asarray(photo), np.asarray(two)) > 25) > 0.004:
        yield _saved(rng.choice([one, photo]), rng), _maybe_edited(two, rng), "variant", "subject"
    yield photo, _maybe_edited(scenes.another_shot(photo, rng), rng), "variant", "shot"


def marked_subjects(photo, other, rng):
    """A mark must not excuse another subject, nor be taken for one."""
    if rng.random() < 0.4:
        photo, other = (Image.fromarray(scene(rng.getrandbits(30), (640, 480))) for _ in range(2))
    mark = rng.choice(
        [edits.basic.banner, edits.basic.logo, edits.site_mark, edits.sticker, edits.basic.screenshot]
    )
    one, two = (
        scenes.with_subject(photo, side, rng, rng.uniform(0.25, 0.6))
        for side in (other, ImageOps.flip(other))
    )
    marked = _saved(mark(one, rng), rng)
    yield one, marked, "edited", "marked subject"
    yield rng.choice([photo, two]), marked, "variant", "marked subject"


def panoramas(photo, other, rng):
    """Two shots that each show much that the other does not."""
    (width, height), wide, tall = photo.size, rng.uniform(0.55, 0.68), rng.uniform(0.75, 1)
    one = photo.crop((0, 0, width * wide, height * tall))
    seen = rng.choice([photo, edits.scanned(photo, rng), scenes.another_shot(photo, rng)])
    yield (
        one,
        _saved(seen.crop((width * (1 - wide), height * (1 - tall), width, height)), rng),
        "variant",
        "panorama",
    )


def colours(photo, other, rng):
    if rng.random() < 0.3:
        photo = scenes.on_plain_ground(photo, photo, rng, "white")
    if mask := scenes.one_thing(photo, rng):
        one, two = (scenes.recoloured(photo, mask, rng) for _ in range(2))
        yield photo, _saved(one, rng), "variant", "colour"
        yield (
            photo,
            _saved(rng.choice([edits.site_mark, edits.slight_crop])(two, rng), rng),
            "variant",
            "colour",
        )
    yield photo, _saved(rng.choice(edits.TONES)(photo, rng), rng), "edited", "filter"


def bursts(video, rng):
    """Frames a moment apart, in which something has visibly moved."""
    with open_video(video) as opened:
        start = rng.uniform(0, max(0.1, opened.facts.duration - 4))
        times = start, start + rng.uniform(0.15, 0.6), start + rng.uniform(1, 2.8)
        first, *later = (opened.frame_at(time).pixels for time in times)
    for frame in later:
        if np.mean(cv2.blur(cv2.absdiff(first, frame), (5, 5)) > 25) > 0.005:
            yield Image.fromarray(first), _saved(Image.fromarray(frame), rng), "variant", "burst"
    yield from list(copies(Image.fromarray(first), None, rng))[: rng.choice([0, 2])]


FAMILIES = (
    [copies] * 7
    + [documents] * 6
    + [memes] * 3
    + [subjects] * 2
    + [colours] * 2
    + [reposts] * 3
    + [prints, drawn_copies, panoramas, marked_subjects]
)
