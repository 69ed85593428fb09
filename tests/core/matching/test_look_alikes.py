"""A copy against a look-alike: the relation, and the places that differ."""

import random

import cv2
import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont
from PIL.ExifTags import IFD, Base

import twinsight
from tests.media import film, scene, write_photo, write_video
from tests.training.lettering import words
from twinsight.core.model.alignment import Change, Rect

PAGE = (720, 900)


def ticket(seat="12A", name="Ada Lovelace", photo=True):
    page = Image.new("RGB", PAGE, "white")
    pen, font = ImageDraw.Draw(page), ImageFont.load_default(26)
    pen.rectangle((0, 0, 720, 90), "#14406e")
    if photo:
        page.paste(Image.fromarray(scene(3, (640, 380))), (40, 110))
    for row, text in enumerate(
        ["North to South, 14 August", f"For: {name}", f"Seat: {seat}", "Doors: 09:40"]
    ):
        pen.text((40, 540 + 80 * row), text, "black", font)
    return np.asarray(page)


def smaller(pixels, scale=0.7):
    return cv2.resize(pixels, None, fx=scale, fy=scale, interpolation=cv2.INTER_AREA)


def relations(shelf):
    rows = shelf.run("pairs").rows
    return {tuple(sorted(shelf.name(row[f"path_{n}"]) for n in "ab")): row["relation"] for row in rows}


def test_one_other_figure_beside_a_photo_makes_a_variant_and_is_pointed_out(shelf, pair):
    write_photo(shelf / "a.png", ticket())
    write_photo(shelf / "b.png", ticket(seat="17A"))
    write_photo(shelf / "a-small.jpg", smaller(ticket()), quality=70)
    shelf.scan()
    assert relations(shelf) == {("a-small.jpg", "a.png"): "same"}
    (difference,) = pair("a.png", "b.png")[1].differences
    assert difference.a == pytest.approx(Rect(0.165, 0.78, 0.19, 0.81), abs=0.025)
    assert pair("a.png", "a-small.jpg")[1].differences == ()


def test_a_header_in_colour_is_not_outlined_on_a_copy_with_a_mark(tmp_path):
    """A curve that is fitted to the grey text says nothing of the header's blue."""
    page = np.full((540, 960, 3), 255, np.uint8)
    page[:90] = 31, 56, 100
    for row in range(6):
        cv2.putText(page, words(random.Random(row), 6), (60, 150 + 56 * row), 0, 1, (0, 0, 0), 2)
    marked = cv2.circle(page.copy(), (860, 480), 30, (230, 40, 40), -1)
    one, other = write_photo(tmp_path / "a.jpg", page), write_photo(tmp_path / "b.jpg", smaller(marked, 0.67))
    (difference,) = twinsight.compare(one, other).alignment.differences
    assert difference.a == pytest.approx(Rect(0.865, 0.83, 0.93, 0.945), abs=0.03)


def test_the_sentence_counts_the_places_with_other_text(tmp_path):
    one = write_photo(tmp_path / "a.png", ticket())
    other = write_photo(tmp_path / "b.png", ticket("48C", "Grace Hopper"))
    assert twinsight.compare(one, other).sentence == "The same form, with different text in 2 places."


def test_a_plain_copy_is_found_in_a_crowd_larger_than_its_candidates(shelf):
    rng = random.Random(1)
    pages = [smaller(ticket(str(rng.randrange(10**6)), str(rng.random()), False), 0.5) for _ in range(14)]
    for number, page in enumerate(pages):
        write_photo(shelf / f"{number}.png", page)
    write_photo(shelf / "copy.jpg", smaller(pages[9], 0.9), quality=75)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("twinsight.core.indexing.candidates.FULL_GROUP", 1)
        shelf.scan()
    assert set(shelf.pairs()) == {("9.png", "copy.jpg")}


def test_one_thing_in_another_colour_is_a_variant_but_a_filter_is_an_edit(shelf, pair):
    photo = scene(1, (640, 480))
    shirt = cv2.ellipse(np.zeros((480, 640), np.uint8), ((320, 260), (220, 300), 10), 1, -1)[..., None]
    light = photo.mean(2, keepdims=True)
    red, blue = (
        np.where(shirt, light * tint, photo).astype(np.uint8) for tint in ([1, 0.3, 0.3], [0.3, 0.4, 1])
    )
    write_photo(shelf / "red.jpg", red)
    write_photo(shelf / "blue.jpg", blue)
    write_photo(shelf / "warm.jpg", (255 * (red / 255) ** [0.7, 0.9, 1.3]).astype(np.uint8))
    shelf.scan()
    found = relations(shelf)
    assert found["red.jpg", "warm.jpg"] == "edited" and ("blue.jpg", "red.jpg") not in found
    assert pair("red.jpg", "blue.jpg")[1].differences[0].change is Change.COLOUR


@pytest.mark.parametrize(
    ("tag", "value", "copies"),
    [
        (Base.DateTimeOriginal, "2020:01:01 12:00:02", False),
        (Base.SubsecTimeOriginal, "58", False),
        (Base.ExposureTime, 1 / 125, False),
        (Base.DateTimeOriginal, "2020:01:01 14:00:00", True),  # A corrected time zone.
        (Base.SubsecTimeOriginal, "250", True),
        (Base.SubsecTimeOriginal, "", True),
    ],
)
def test_what_the_camera_recorded_tells_two_shots(shelf, tag, value, copies):
    usual = {
        Base.DateTimeOriginal: "2020:01:01 12:00:00",
        Base.SubsecTimeOriginal: "25",
        Base.ExposureTime: 0.004,
    }
    for name, tags in (("a.jpg", usual), ("b.jpg", usual | {tag: value})):
        exif = Image.Exif()
        exif[Base.Model] = "One"
        exif.get_ifd(IFD.Exif).update(tags)
        write_photo(shelf / name, scene(1), exif=exif)
    shelf.scan()
    (row,) = shelf.run("pairs", "--all").rows
    assert row["relation"] == ("same" if copies else "variant")


@pytest.mark.parametrize("degrees", [14, 130])
def test_a_copy_turned_by_any_angle_is_found(shelf, degrees):
    for work in (1, 2):
        photo = Image.fromarray(scene(work, (640, 480)))
        write_photo(shelf / f"{work}-turned.jpg", np.asarray(photo.rotate(degrees, expand=True)))
    write_photo(shelf / "1.jpg", scene(1, (640, 480)))
    shelf.scan()
    assert relations(shelf) == {("1-turned.jpg", "1.jpg"): "edited"}


@pytest.mark.parametrize(
    "seen", [[[60, 20], [590, 70], [600, 410], [40, 460]], [[50, 30], [590, 45], [590, 435], [50, 450]]]
)
def test_a_print_seen_from_the_side_is_found_with_its_perspective(shelf, pair, seen):
    corners = np.float32([[0, 0], [640, 0], [640, 480], [0, 480]])
    slant = cv2.getPerspectiveTransform(corners, np.float32(seen))
    write_photo(shelf / "a.jpg", scene(1, (640, 480)))
    write_photo(
        shelf / "b.jpg",
        cv2.warpPerspective(scene(1, (640, 480)), slant, (640, 480), borderValue=(120, 90, 60)),
    )
    shelf.scan()
    distance, alignment = pair("a.jpg", "b.jpg")
    assert distance <= 20
    found = [alignment.geometry.point(*corner) for corner in corners / (640, 480)]
    np.testing.assert_allclose(found, np.divide(seen, (640, 480)), atol=0.003)


def test_a_video_is_the_same_only_in_colour_and_throughout(shelf, pair):
    frames = film(1)
    captioned = [frame.copy() for frame in frames]
    for frame in captioned[44:52]:
        cv2.putText(frame, "look here", (100, 200), 0, 0.6, (255, 255, 255), 2)
    write_video(shelf / "a.mp4", frames)
    write_video(shelf / "small.mp4", [smaller(frame, 0.75) for frame in frames], crf=27)
    write_video(shelf / "grey.mp4", [np.dstack([cv2.cvtColor(f, cv2.COLOR_RGB2GRAY)] * 3) for f in frames])
    write_video(shelf / "words.mp4", captioned)
    shelf.scan()
    found = {other: relation for (one, other), relation in relations(shelf).items() if one == "a.mp4"}
    assert found == {"small.mp4": "same", "grey.mp4": "edited", "words.mp4": "edited"}
    assert any(44 / 12 <= each.b_time <= 52 / 12 for each in pair("a.mp4", "words.mp4")[1].differences)


def test_a_video_that_many_have_uploaded_is_no_template(shelf):
    story, size = film(1, seconds=14, size=(160, 120)), (160, 120)
    for n in range(5):
        card, ending = film(10 + n, 3, size=size), film(20 + n, 3, size=size)
        write_video(shelf / f"{n}.mp4", card + story[3 * n :] + ending)
    shelf.scan()
    assert len(shelf.pairs()) == 10


def test_the_sentence_leaves_out_no_outlined_place(tmp_path):
    photo = scene(2, (640, 480))
    changed = photo[:, 60:].copy()
    cv2.putText(changed, "2019", (480, 460), cv2.FONT_HERSHEY_SIMPLEX, 0.6, (255, 255, 255), 1)
    found = twinsight.compare(
        write_photo(tmp_path / "a.png", photo), write_photo(tmp_path / "b.png", changed)
    )
    assert found.sentence == "B is a copy of A, cropped to 91% of the picture. They also differ in 1 place."
