import numpy as np
import pytest

from tests.core.cleanup.cases import repacked, sound_file
from tests.media import film, write_video
from twinsight.core.media.playback import sound
from twinsight.core.media.requests import SOUND_RATE


@pytest.mark.parametrize(("start", "speed"), [(0, 1), (2.5, 1), (-1, 1), (2, 1.25), (2, 0.75)])
def test_a_beep_is_heard_when_its_frame_is_shown_and_at_its_own_pitch(tmp_path, start, speed):
    seconds = np.arange(4 * 16000) / 16000
    beep = (0.5 * np.sin(2 * np.pi * 440 * seconds) * (seconds >= 3)).astype(np.float32)
    path = write_video(tmp_path / "beep.mp4", film(1, 4, size=(64, 48)), sound=beep)
    left = np.frombuffer(b"".join(sound(path, start, speed)), np.int16)[::2].astype(float)
    onset = int(np.argmax(np.abs(left) > 3000))
    assert onset / SOUND_RATE == pytest.approx((3 - start) / speed, abs=0.04)
    assert np.abs(np.fft.rfft(left[onset:], SOUND_RATE)).argmax() == pytest.approx(440, abs=5)


def test_the_default_sound_track_is_heard_and_not_the_first(tmp_path):
    tones = (
        np.sin(2 * np.pi * pitch * np.arange(16000) / 16000).astype(np.float32) / 2 for pitch in (300, 900)
    )
    sources = [sound_file(tmp_path / f"{n}.mka", tone) for n, tone in enumerate(tones)]
    picture = write_video(tmp_path / "picture.mkv", film(1, 1, size=(64, 48)))
    repacked(tmp_path / "film.mkv", [picture, *sources], default_sound=1)
    left = np.frombuffer(b"".join(sound(tmp_path / "film.mkv", 0, 1)), np.int16)[::2].astype(float)
    assert np.abs(np.fft.rfft(left, SOUND_RATE)).argmax() == pytest.approx(900, abs=5)
