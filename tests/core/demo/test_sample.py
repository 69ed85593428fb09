import av
import pytest
from PIL import Image

from twinsight.core.demo import sample
from twinsight.core.library.database import default_path
from twinsight.core.model.errors import TwinsightError


def test_the_sample_is_drawn_once_apart_from_the_users_library():
    progress = []
    folder, library = sample.prepare(lambda done, total: progress.append(done / total))
    assert library != default_path()
    assert progress[-1] == 1
    photos = [path for path in folder.glob("*/*") if path.suffix != ".mp4"]
    for photo in photos:
        with Image.open(photo) as picture:
            assert picture.convert("L").entropy() > 3
    sounds = []
    for clip in folder.glob("*/*.mp4"):
        with av.open(clip) as container:
            assert container.duration >= 5 * av.time_base
            sounds.append(bool(container.streams.audio))
    assert len(photos) > 20
    assert set(sounds) == {True, False}
    assert sample.prepare(pytest.fail) == (folder, library)


def test_a_sample_that_could_not_be_finished_is_not_taken_for_whole(monkeypatch, home):
    def fill_the_disk(folder, progress):
        folder.mkdir()
        raise OSError(28, "No space left on device")

    monkeypatch.setattr(sample, "draw", fill_the_disk)
    with pytest.raises(TwinsightError, match="No space left"):
        sample.prepare()
    assert not list(home.rglob("sample/*"))
