"""The copy that the other was made from is found from the pixels alone."""

import cv2
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import ExifTags, Image, ImageDraw, ImageFilter, ImageFont, ImageOps

from tests.media import film, scene, write_photo, write_video
from twinsight.core.grouping.lineage.tracing import trace
from twinsight.core.media.photo import NotAPhotoError, read_photo
from twinsight.core.media.video import open_video
from twinsight.core.model.alignment import Alignment, Geometry, Segment
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Content
from twinsight.core.model.lineage import UNDECIDED, Lineage, Sign

SIZE = 480, 360


def content(path):
    try:
        facts = read_photo(path).facts
    except NotAPhotoError:
        with open_video(path) as video:
            facts = video.facts
    return Content(0, path.name, None, path.stat().st_size, facts, path, (path,))


def shot(seed, size=SIZE):
    """A scene with edges and fine texture in it, as a lens would give."""
    rng = np.random.default_rng(seed)
    large = scene(seed, (2 * size[0], 2 * size[1])).astype(np.float32)
    for _ in range(60):
        centre, axes = (rng.random(2) * large.shape[1::-1]).astype(int), rng.integers(5, 90, 2)
        spot = cv2.ellipse(
            np.zeros(large.shape[:2], np.float32), centre, axes, rng.uniform(0, 180), 0, 360, 1, -1
        )
        large += (spot * rng.normal(rng.normal(0, 22), rng.uniform(0, 14), spot.shape))[..., None]
    return cv2.resize(large.clip(0, 255).astype(np.uint8), size, interpolation=cv2.INTER_AREA)


def grainy(photo):
    noise = np.random.default_rng(0).normal(0, 9, (photo.height, photo.width, 1))
    return Image.fromarray((np.asarray(photo) + noise).clip(0, 255).astype(np.uint8))


def captioned(photo):
    font = ImageFont.load_default(36)
    ImageDraw.Draw(photo).text(
        (60, 280), "Seen on the coast", "white", font, stroke_width=2, stroke_fill="black"
    )
    return photo


def blurred_out(photo):
    box = 150, 90, 310, 220
    photo.paste(photo.crop(box).filter(ImageFilter.GaussianBlur(9)), box)
    return photo


SAME = Geometry()
# The edit, its geometry, the file that it is saved as, and the sign that it must give.
EDITS = {
    "enlarged": (lambda p: ImageOps.scale(p, 2), SAME, "jpg", Sign.ENLARGED),
    "halved": (lambda p: p.reduce(2), SAME, "png", Sign.LESS_DETAIL),
    "saved at a higher quality": (lambda p: p, SAME, "jpg", Sign.SAVED_AGAIN),
    "saved without loss": (lambda p: p, SAME, "png", Sign.SAVED_AGAIN),
    "mirrored": (ImageOps.mirror, Geometry(xx=-1, x0=1), "jpg", Sign.SAVED_AGAIN),
    "grainy": (grainy, SAME, "jpg", Sign.GRAIN),
    "captioned": (captioned, SAME, "jpg", Sign.MARKED),
    "blurred out": (blurred_out, SAME, "jpg", Sign.BLURRED_IN_PART),
    "grey": (ImageOps.grayscale, SAME, "jpg", Sign.GREY),
    "cropped": (
        lambda p: p.crop((60, 45, 420, 315)),
        Geometry(4 / 3, 0, -1 / 6, 0, 4 / 3, -1 / 6),
        "png",
        Sign.CROPPED,
    ),
    "bordered": (
        lambda p: ImageOps.expand(p, (60, 45), "white"),
        Geometry(0.8, 0, 0.1, 0, 0.8, 0.1),
        "jpg",
        Sign.BORDERED,
    ),
}


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    return write_photo(tmp_path_factory.mktemp("lineage") / "original.jpg", shot(1), quality=86)


@pytest.mark.parametrize("name", EDITS)
def test_a_photo_is_the_source_of_its_edit_and_the_reason_is_true(original, tmp_path, name):
    edit, geometry, suffix, sign = EDITS[name]
    copy = write_photo(
        tmp_path / f"copy.{suffix}", edit(Image.fromarray(read_photo(original).pixels)), quality=95
    )
    # A pixel off, as the matcher may be.
    alignment = Alignment(geometry._replace(x0=geometry.x0 + 0.002))
    lineage = trace(content(original), content(copy), alignment)
    assert lineage.odds > UNDECIDED
    assert lineage.b[0] is sign
    # Interpolating also softens.
    assert set(lineage.b) <= {sign, Sign.SAVED_AGAIN, Sign.LESS_DETAIL if sign is Sign.ENLARGED else sign}
    assert not lineage.a
    assert trace(content(copy), content(original), alignment.swapped()) == lineage.swapped()


@pytest.mark.parametrize("suffix", ["avif", "webp"])
def test_a_modern_format_is_the_source_of_the_larger_jpeg_made_from_it(tmp_path, suffix):
    first = write_photo(tmp_path / f"first.{suffix}", shot(2), quality=70, speed=9)
    second = write_photo(tmp_path / "second.jpg", read_photo(first).pixels, quality=92)
    assert trace(content(first), content(second), None).odds > UNDECIDED


def test_a_png_is_the_source_of_a_jpeg_made_from_it(tmp_path):
    first, second = (
        write_photo(tmp_path / name, shot(3), quality=95) for name in ("first.png", "second.jpg")
    )
    assert trace(content(first), content(second), None).odds > UNDECIDED


@pytest.mark.parametrize("orientation", [2, 5, 6, 8])
def test_a_photo_that_its_camera_stored_on_its_side_is_the_source_of_an_upright_export(tmp_path, orientation):
    exif = Image.Exif()
    exif[ExifTags.Base.Orientation] = orientation
    first = write_photo(tmp_path / "first.jpg", shot(4, (323, 245)), quality=88, exif=exif)
    second = write_photo(tmp_path / "second.jpg", read_photo(first).pixels, quality=97)
    assert trace(content(first), content(second), None).odds > UNDECIDED


def test_nothing_tells_apart_two_files_with_the_same_pixels(original, tmp_path):
    (padded := tmp_path / "padded.jpg").write_bytes(original.read_bytes() + bytes(50_000))
    assert trace(content(original), content(padded), None) == Lineage()


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(
    st.lists(st.tuples(st.integers(1, 200), st.integers(1, 200)), min_size=2, max_size=2),
    st.booleans(),
    st.sampled_from(
        [SAME, Geometry(0, 1, 0, 1, 0, 0), Geometry(x0=3), Geometry(9, 0, -4, 0, 9, -4), Geometry(px=0.4)]
    ),
)
def test_any_two_pictures_get_an_answer_that_survives_swapping_and_storing(
    tmp_path_factory, sizes, blank, geometry
):
    folder = tmp_path_factory.mktemp("any")
    a, b = (
        content(write_photo(folder / f"{n}.jpg", scene(n, size) * (not blank)))
        for n, size in enumerate(sizes)
    )
    lineage = trace(a, b, Alignment(geometry))
    assert np.isfinite(lineage.odds)
    assert trace(b, a, Alignment(geometry).swapped()) == lineage.swapped()
    assert Lineage.from_json(lineage.to_json()) == lineage


def test_a_file_that_cannot_be_read_says_so(original, tmp_path):
    copy = content(write_photo(tmp_path / "copy.jpg", shot(1)))
    copy.path.write_bytes(b"no picture")
    with pytest.raises(UnreadableError):
        trace(content(original), copy, None)


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    wide = shot(5, (480, 240))
    pan = [cv2.warpAffine(wide, np.array([[1, 0, -2.3 * n], [0, 1, 0]]), (320, 240)) for n in range(60)]
    return write_video(tmp_path_factory.mktemp("lineage") / "original.mp4", pan, rate=24, crf=20)


@pytest.mark.parametrize(
    ("edit", "rate", "start", "sign"),
    [
        (
            lambda frames: [cv2.resize(f, (640, 480), interpolation=cv2.INTER_LANCZOS4) for f in frames],
            24,
            0,
            Sign.ENLARGED,
        ),
        (
            lambda frames: [cv2.resize(f, (160, 120), interpolation=cv2.INTER_AREA) for f in frames[24:]],
            24,
            1,
            Sign.LESS_DETAIL,
        ),
        (lambda frames: frames[::2], 12, 0, Sign.LOWER_FRAME_RATE),
        (lambda frames: [frame for frame in frames for _ in range(2)], 48, 0, Sign.REPEATED_FRAMES),
    ],
)
def test_a_video_is_the_source_of_its_edit(video, tmp_path, edit, rate, start, sign):
    with open_video(video) as source:
        frames = edit([frame.pixels for frame in source.frames()])
    copy = write_video(tmp_path / "copy.mp4", frames, rate=rate, crf=18)
    alignment = Alignment(segments=(Segment(start + 0.1, 2.5, 0, 2.4 - start),))
    lineage = trace(content(video), content(copy), alignment)
    assert lineage.odds > UNDECIDED
    assert sign in lineage.b
    assert trace(content(copy), content(video), alignment.swapped()) == lineage.swapped()


@pytest.mark.parametrize("blur", [1, 2])
def test_the_blocks_of_a_hastily_shrunk_video_do_not_pass_for_detail(tmp_path, blur):
    wide = cv2.GaussianBlur(shot(5, (640, 360)), (0, 0), blur)
    pan = [cv2.warpAffine(wide, np.array([[1, 0, -2.3 * n], [0, 1, 0]]), SIZE) for n in range(24)]
    soft = write_video(tmp_path / "soft.mp4", pan, rate=24)
    with open_video(soft) as source:
        small = [cv2.resize(f.pixels, (360, 270), interpolation=cv2.INTER_CUBIC) for f in source.frames()]
    sent = write_video(
        tmp_path / "sent.mp4", small, rate=24, crf=30, prepare=lambda s: s.options.update(preset="ultrafast")
    )
    assert trace(content(soft), content(sent), None).odds > UNDECIDED


@pytest.mark.parametrize("times", [[0], [0, 4, 9]])
def test_a_video_of_a_few_held_frames_is_the_source_of_its_enlargement(tmp_path, times):
    frames = [shot(seed, (320, 240)) for seed in times]
    first = write_video(tmp_path / "first.mp4", frames, times=times)
    with open_video(first) as source:
        larger = [cv2.resize(frame.pixels, (640, 480)) for frame in source.frames()]
    second = write_video(tmp_path / "second.mp4", larger, times=times)
    assert trace(content(first), content(second), None).odds > UNDECIDED


def test_a_frame_and_a_video_are_not_told_apart(original, tmp_path):
    clip = write_video(tmp_path / "clip.mp4", film(1, seconds=0.5))
    assert trace(content(original), content(clip), None) == Lineage()
