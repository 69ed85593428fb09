import random
import shutil
from itertools import combinations

import cv2
import numpy as np
import pytest
from PIL import Image

from tests.benchmarks import photo_edits
from tests.media import scene, write_photo
from tests.shelf import Shelf
from twinsight.core.library.database import Library
from twinsight.core.model.alignment import Rect

SIZE = (640, 480)


def edited(pixels, edit, seed=1):
    return np.asarray(photo_edits.EDITS[edit](Image.fromarray(pixels), random.Random(seed)))


def with_subject(seed, at=320):
    """A figure of its own, always before the same ground."""
    rng, mask = np.random.default_rng(seed), np.zeros(SIZE[::-1], np.uint8)
    for _ in range(7):
        centre = np.array([at, 260]) + rng.integers(-1, 2, 2) * rng.integers(0, (45, 90))
        cv2.ellipse(
            mask, (tuple(centre.tolist()), rng.integers(30, 100, 2).tolist(), rng.uniform(0, 180)), 1, -1
        )
    return np.where(mask[..., None], np.tile(scene(100 + seed, (160, 120)), (4, 4, 1)), scene(1, SIZE))


@pytest.mark.parametrize("edit", photo_edits.EDITS)
def test_an_edited_copy_is_found_and_its_edit_alone_makes_no_pair(shelf, edit):
    for work in (1, 2):
        write_photo(shelf / f"{work}.jpg", scene(work, SIZE))
        write_photo(shelf / f"{work}-copy.jpg", edited(scene(work, SIZE), edit), quality=70)
    shelf.scan()
    assert set(shelf.pairs()) == {("1-copy.jpg", "1.jpg"), ("2-copy.jpg", "2.jpg")}


@pytest.mark.parametrize(("mirrored", "turns"), [(False, 1), (False, 2), (True, 0), (True, 3)])
def test_the_alignment_says_what_was_done(shelf, pair, mirrored, turns):
    write_photo(shelf / "a.png", scene(1, SIZE))
    write_photo(shelf / "b.png", np.rot90(scene(1, SIZE)[96:, :480][:, :: -1 if mirrored else 1], -turns))
    shelf.scan()
    _, alignment = pair("a.png", "b.png")
    assert (alignment.geometry.mirrored, alignment.geometry.quarter_turns) == (mirrored, turns)
    assert alignment.a.shared == pytest.approx(Rect(0, 0.2, 0.75, 1), abs=0.01)
    assert alignment.b.shared == pytest.approx(Rect(), abs=0.01)


def test_the_marked_and_the_softer_side_are_told(shelf, pair):
    write_photo(shelf / "a.png", scene(1, SIZE))
    write_photo(shelf / "b.png", edited(scene(1, SIZE), "overlay/caption"))
    write_photo(shelf / "c.png", edited(scene(1, SIZE), "plain/blur"))
    shelf.scan()
    marked, soft = pair("a.png", "b.png")[1], pair("a.png", "c.png")[1]
    assert marked.a.marked < 0.01 < marked.b.marked
    assert soft.b.detail < soft.a.detail == 1


def test_other_subjects_on_the_same_spot_are_look_alikes_and_no_copies(shelf, pair):
    for seed in range(5):
        write_photo(shelf / f"{seed}.jpg", with_subject(seed))
    write_photo(shelf / "nobody.jpg", scene(1, SIZE))
    write_photo(shelf / "0-copy.jpg", edited(with_subject(0), "overlay/banner", seed=2))
    shelf.scan()
    assert set(shelf.pairs()) == {("0-copy.jpg", "0.jpg")}
    assert 20 < pair("1.jpg", "2.jpg")[0] < 100


def test_a_ground_that_many_share_counts_for_little(shelf, pair):
    """A ball looks like a sticker, until the library shows that things come and go on this ground."""
    write_photo(shelf / "nobody.jpg", scene(1, SIZE))
    write_photo(shelf / "ball.jpg", cv2.circle(scene(1, SIZE), (120, 240), 45, (250, 40, 40), -1))
    shelf.scan()
    assert pair("nobody.jpg", "ball.jpg")[0] <= 20
    for seed in range(4):
        write_photo(shelf / f"{seed}.jpg", with_subject(seed, at=80 + 160 * seed))
    shelf.scan()
    assert shelf.pairs() == {}
    assert sorted(shelf.workers.decoded) == ["0.jpg", "1.jpg", "2.jpg", "3.jpg"]


def test_blank_pictures_are_no_copies(shelf):
    for level in (0, 1, 128, 255):
        write_photo(shelf / f"{level}.png", np.full((240, 320, 3), level, np.uint8))
    shelf.scan()
    assert shelf.run("pairs", "--all").rows == []


def test_the_order_of_indexing_and_the_cache_change_nothing(tmp_path, home):
    pictures = [with_subject(seed) for seed in range(4)]
    pictures += [edited(pictures[0], edit) for edit in ("frame/crop", "frame/mirror", "stacked/meme")]
    paths = [write_photo(tmp_path / "media" / f"{n}.jpg", pixels) for n, pixels in enumerate(pictures)]
    results = []
    for order in (paths, paths[::-1]):
        with Library(tmp_path / f"{len(results)}.sqlite") as library:
            shelf = Shelf(library, tmp_path / "media")
            for count, path in enumerate(order):
                write_photo(shelf / f"{len(results)}-{count}" / path.name, pictures[int(path.stem)])
                shelf.scan(shelf / f"{len(results)}-{count}")
                if results:
                    shutil.rmtree(home / "cache")
            rows = shelf.run("pairs", "--all").rows
        results.append({frozenset((row["path_a"][-5:], row["path_b"][-5:])): row["distance"] for row in rows})
    assert results[0] == results[1] and len(results[0]) > 15


def test_a_small_group_has_every_pair_and_a_large_one_stays_connected_cheaply(shelf):
    def add(qualities):
        for quality in qualities:
            write_photo(shelf / f"{quality:03}.jpg", scene(1, (96, 72)), quality=quality)
        shelf.scan()
        return set(shelf.pairs())

    assert add(range(90, 100)) == set(combinations(shelf.files(), 2))
    found, reached = add(range(30, 90)), {"099.jpg"}
    for _ in range(70):
        reached |= {name for names in found if reached & set(names) for name in names}
    assert len(reached) == 70
    assert len(found) < 33 * 32 / 2 + 4 * 37


@pytest.mark.parametrize(
    "edit", ["frame/backdrop", "frame/screenshot", "frame/blurred-fill", "frame/tight-crop"]
)
def test_a_surround_is_not_taken_for_picture_that_the_other_lost(shelf, pair, edit):
    write_photo(shelf / "a.png", scene(1, SIZE))
    write_photo(shelf / "b.png", edited(scene(1, SIZE), edit))
    shelf.scan()
    alignment = pair("a.png", "b.png")[1]
    kept = [side.shared.area / side.picture.area for side in (alignment.a, alignment.b)]
    assert kept == pytest.approx([0.49 if "crop" in edit else 1, 1], abs=0.05)


def test_a_file_replaced_since_its_scan_is_not_compared_in_its_old_name(shelf, home):
    shelf.photo("old.jpg", 41)
    shelf.scan()
    shutil.rmtree(home / "cache")
    shelf.photo("old.jpg", 42)
    shelf.scan(shelf.photo("copy.jpg", 41, quality=60))
    shelf.photo("old.jpg", 41)
    shelf.scan()
    assert set(shelf.pairs()) == {("copy.jpg", "old.jpg")}


def test_a_bar_along_an_edge_is_a_mark_and_no_crop(shelf, pair):
    barred = scene(1, SIZE)
    barred[420:] = 30
    write_photo(shelf / "a.png", scene(1, SIZE))
    write_photo(shelf / "b.png", barred)
    shelf.scan()
    alignment = pair("a.png", "b.png")[1]
    assert (alignment.a.shared, alignment.b.picture) == (Rect(), Rect())
    assert (alignment.a.marked, alignment.b.marked) == pytest.approx((0, 0.125), abs=0.03)


@pytest.mark.parametrize("side", [32, 400])
def test_plain_gradients_are_no_copies(shelf, side):
    x, y = np.meshgrid(*[np.linspace(0, 255, side)] * 2)
    for name, channels in {
        "a": (x, x, x),
        "b": (y, 0 * y, 255 - y),
        "c": (x, y, x),
        "d": (x / 2, x, x),
    }.items():
        write_photo(shelf / f"{name}.png", np.dstack(channels).astype(np.uint8))
    shelf.scan()
    assert shelf.pairs() == {}


@pytest.mark.parametrize("ground", ["plain", "detailed"])
def test_a_logo_is_put_on_the_side_that_has_it(shelf, pair, ground):
    clean = scene(1, SIZE)
    if ground == "plain":
        clean[:150] = np.linspace(200, 230, SIZE[0])[:, None]
    marked = cv2.putText(
        cv2.rectangle(clean.copy(), (480, 30), (610, 100), (220, 40, 40), -1),
        "TV",
        (510, 85),
        0,
        1.5,
        (255,) * 3,
        4,
    )
    write_photo(shelf / "a.png", clean)
    write_photo(shelf / "b.png", marked)
    shelf.scan()
    alignment = pair("a.png", "b.png")[1]
    assert alignment.a.marked < 0.005 < alignment.b.marked
