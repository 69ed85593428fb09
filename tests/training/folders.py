"""Labelled folders: media, and a `pairs.csv` with the columns of `Labelled`."""

import csv
import random
import re
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import cv2

from tests.media import write_video
from tests.training import photo_pairs, video_pairs
from twinsight.core.media import formats


class Labelled(NamedTuple):
    """`relation` is same, edited or variant; or `copy` or `not same` where only that much is known.

    The sources are what cross-validation leaves out whole: a shop, a deck, a photo with all its copies.
    """

    a: str
    b: str
    relation: str
    kind: str
    a_source: str
    b_source: str


def read(folder):
    with (folder / "pairs.csv").open(newline="", encoding="utf-8") as table:
        return [Labelled(**row) for row in csv.DictReader(table)]


def write(folder, pairs):
    with (folder / "pairs.csv").open("w", newline="", encoding="utf-8") as table:
        csv.writer(table).writerows([Labelled._fields, *pairs])


def listed(folder):
    """From its `truth.csv`, by file: its works, its edit if known, and its source."""
    found = {}
    with (folder / "truth.csv").open(newline="", encoding="utf-8") as table:
        for row in csv.DictReader(table):
            works = found.get(row["file"], [set()])[0] | {row["work"]}
            found[row["file"]] = works, row.get("edit", ""), row.get("source") or _source(row["work"])
    return found


def _source(name):
    return re.sub(r"-(part)?\d$|-(play|win|history)\d+", "", name)


def label(folder, candidates):
    """For a folder with a `truth.csv`: all its copies, and the other `candidates`."""
    files, pairs = listed(folder), []
    for a, b in combinations(sorted(files), 2):
        (works_a, edit_a, source_a), (works_b, edit_b, source_b) = files[a], files[b]
        edits = {edit_a, edit_b} - {"original"}
        if works_a & works_b:
            plain = all(re.search("recompress|resize|hevc", edit) for edit in edits)
            relation = "copy" if edits & {"", "plain/framerate"} else "same" if plain else "edited"
        else:
            relation = "not same" if edit_a == "bracket" and source_a == source_b else "variant"
        if relation != "variant" or frozenset((a, b)) in candidates:
            pairs.append((f"media/{a}", f"media/{b}", relation, "+".join(sorted(edits)), source_a, source_b))
    write(folder, pairs)


def generate(out, sources, families, seed, videos):
    """From the media in folders that have a `truth.csv`. Each family draws a folder, then a file of it."""
    pools = {False: [], True: []}
    for folder in sources:
        for is_video, pool in pools.items():
            files = [
                (folder / "media" / name, source)
                for name, (_, edit, source) in listed(folder).items()
                if edit in ("", "original") and _is_video(name) == is_video
            ]
            pool += [files] * min(4, (len(files) + 59) // 60)
    (out / "media").mkdir(parents=True)
    pairs = []
    for number in range(families):
        rng, names = random.Random(f"{seed}:{number}"), {}
        (path, source), (other, _), (video, video_source) = (
            rng.choice(rng.choice(pools[n == 2])) for n in range(3)
        )
        photo = photo_pairs.load(path, rng)
        if rng.random() < 0.12:
            family, source = (video_pairs.moments if videos else photo_pairs.bursts)(video, rng), video_source
        elif videos:
            family, source = (
                rng.choice(video_pairs.FAMILIES)(video_pairs.footage(video, rng), photo, rng),
                video_source,
            )
        else:
            family = rng.choice(photo_pairs.FAMILIES)(photo, photo_pairs.load(other, rng), rng)
        for *both, relation, kind in list(family):
            for media in both:
                if id(media) not in names:
                    names[id(media)] = _save(out, f"media/{number}-{len(names)}", media, rng)
            pairs.append((names[id(both[0])], names[id(both[1])], relation, kind, source, source))
    write(out, pairs)


def _is_video(name):
    return formats.suffix_of(name) in {*formats.VIDEO, ".gif"}


def _save(out, stem, media, rng):
    if isinstance(media, list):
        size = tuple(max(2, side // 2 * 2) for side in media[0].shape[1::-1])
        frames = [cv2.resize(frame, size) for frame in media]
        write_video(out / f"{stem}.mp4", frames, video_pairs.RATE, crf=rng.choice([20, 23, 27, 30, 35]))
        return f"{stem}.mp4"
    name = f"{stem}.{'bmp' if rng.random() < 0.15 else 'jpg'}"
    media.convert("RGB").save(Path(out, name), quality=rng.randint(88, 97))
    return name
