import imagehash
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.media import film, scene, write_photo, write_video
from twinsight.core.media.video import open_video
from twinsight.core.model.files import Decoder
from twinsight.core.signature.hashes import dhash, dhash_distance, phash
from twinsight.core.signature.signing import sign

PICTURES = st.builds(scene, st.integers(0, 10**6), st.tuples(st.integers(1, 200), st.integers(1, 200)))


def by_definition(pixels):
    grid = Image.fromarray(pixels).convert("L").resize((9, 8), Image.Resampling.LANCZOS)
    return int(
        "".join(
            str(int(grid.getpixel((x, y)) > grid.getpixel((x + 1, y)))) for y in range(8) for x in range(8)
        ),
        2,
    )


@given(PICTURES)
def test_hashes_are_bit_exact(pixels):
    grey = np.asarray(Image.fromarray(pixels).convert("L"))
    assert dhash(grey) == by_definition(pixels)
    assert f"{phash(grey):016x}" == str(imagehash.phash(Image.fromarray(pixels)))


@pytest.mark.parametrize("seed", range(8))
def test_a_small_photos_stored_hashes_are_the_plain_ones(tmp_path, seed):
    signature = sign(write_photo(tmp_path / "a.png", scene(seed)), "").signature
    assert signature.dhashes == (by_definition(scene(seed)),)
    assert f"{signature.phash:016x}" == str(imagehash.phash(Image.fromarray(scene(seed))))


@pytest.mark.parametrize("decoder", Decoder)
@pytest.mark.parametrize("seeking", [False, True])
def test_a_videos_hashes_are_near_the_plain_ones(tmp_path, decoder, seeking, monkeypatch):
    if seeking:  # As in a large video.
        monkeypatch.setattr("twinsight.core.media.footage._READ_THROUGH_PIXELS", 0)
    path = write_video(tmp_path / "a.mp4", film(2, seconds=4, rate=30), 30, keyframes=45)
    with open_video(path, Decoder.PYAV) as video:
        frames = [frame.pixels for frame in video.frames()]
    plain = [by_definition(frames[int(np.ceil(share * 120 - 1e-6))]) for share in np.linspace(0.05, 0.95, 8)]
    assert dhash_distance(sign(path, "", decoder).signature.dhashes, plain) <= 12


@pytest.mark.parametrize("colour", [0, 90, 255])
def test_borders_are_cut_first(tmp_path, colour):
    framed = np.pad(scene(1), ((40, 40), (10, 30), (0, 0)), constant_values=colour)
    assert sign(write_photo(tmp_path / "a.png", framed), "").signature.dhashes == (by_definition(scene(1)),)


def test_blank_slots_are_left_out_and_the_rest_scaled():
    full, blank = 0xFFFF_0000_FFFF_0000, 0b111
    assert dhash_distance([full] * 4 + [blank] * 4, [full ^ 0b11] * 8) == 16
    assert dhash_distance([blank] * 8, [full] * 8) is None
    assert dhash_distance([full], [full] * 8) is None
