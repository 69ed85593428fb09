"""What a worker asks of the disk."""

import os

import pytest

from tests.media import film, scene, write_photo, write_video
from twinsight.core.indexing.reading_task import read
from twinsight.core.media import identity
from twinsight.core.model.files import Decoder
from twinsight.core.signature.signing import sign


@pytest.mark.skipif(os.name == "nt", reason="Files are opened by another call there.")
@pytest.mark.parametrize("name", ["a.jpg", "a.mp4"])
def test_a_photo_or_a_short_video_is_opened_once(tmp_path, monkeypatch, name):
    path = tmp_path / name
    write_photo(path, scene(1)) if name == "a.jpg" else write_video(path, film(1, seconds=1))
    opened, real = [], os.open
    monkeypatch.setattr(os, "open", lambda name, *more: opened.append(name) or real(name, *more))
    reading = read(path, path.stat().st_size, Decoder.AUTO)
    assert opened.count(path) == 1
    assert (reading.fingerprint, reading.digest) == (identity.fingerprint(path), identity.digest(path))
    assert reading.signed.signature.key("") == sign(path, "").signature.key("")
