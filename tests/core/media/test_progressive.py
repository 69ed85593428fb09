import io

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from tests.media import scene
from twinsight.core.media.photo import read_photo
from twinsight.core.media.progressive import without_fine_scans

PICTURE = Image.fromarray(scene(1, (803, 597)))


def jpeg(mode="RGB", **options):
    saved = io.BytesIO()
    PICTURE.convert(mode).save(saved, "JPEG", quality=90, **options)
    return saved.getvalue()


def read(tmp_path, data, longest):
    (tmp_path / "a.jpg").write_bytes(data)
    return read_photo(tmp_path / "a.jpg", longest)


@pytest.mark.parametrize("longest", [96, 150, None])
@pytest.mark.parametrize(
    "options",
    [
        {},
        {"subsampling": 0},
        {"subsampling": 1},
        {"mode": "L"},
        {"mode": "CMYK"},
        {"restart_marker_rows": 1},
        {"comment": b"\xff\xda\xff\xd9 are only text here"},
    ],
)
def test_a_progressive_jpeg_shows_what_a_plain_one_does(tmp_path, options, longest):
    plain, progressive = jpeg(**options), jpeg(progressive=True, **options)
    wanted, found = read(tmp_path, plain, longest), read(tmp_path, progressive + b"\xff\xda trailer", longest)
    assert found.facts == wanted.facts
    assert np.array_equal(found.pixels, wanted.pixels)
    assert len(without_fine_scans(progressive)) < 0.9 * len(progressive)


@pytest.mark.parametrize("share", [0.5, 0.8, 0.99])
def test_one_that_is_cut_short_is_still_called_damaged(tmp_path, share):
    whole = jpeg(progressive=True)
    assert read(tmp_path, whole[: int(share * len(whole))], 96).facts.damaged


@given(st.lists(st.sampled_from([0xFF, 0xFF, 0xDA, 0xD9, 0, 1, 8]), max_size=60).map(bytes))
def test_any_bytes_are_only_ever_shortened(data):
    left = iter(data)
    assert all(byte in left for byte in without_fine_scans(data))
