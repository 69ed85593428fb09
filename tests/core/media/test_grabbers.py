"""One contract for both libraries that grab frames."""

from fractions import Fraction

import numpy as np
import pytest

from tests.media import film, write_video
from tests.systems import WINDOWS
from twinsight.core.media.video import open_video
from twinsight.core.model.errors import UnreadableError
from twinsight.core.model.files import Decoder

pytestmark = pytest.mark.parametrize("decoder", [Decoder.OPENCV, Decoder.PYAV])
FRAMES = film(1, seconds=3, rate=25, size=(160, 120))


def which(pixels, frames=FRAMES):
    """The number of the frame that these pixels are, which they must be close to."""
    errors = [np.abs(pixels.astype(int) - frame).mean() for frame in frames]
    assert min(errors) < 6
    return int(np.argmin(errors))


@pytest.fixture(scope="module")
def video(tmp_path_factory):
    return write_video(tmp_path_factory.mktemp("grab") / "plain.mp4", FRAMES, 25, crf=18)


def test_facts_are_those_of_the_picture(video, decoder):
    with open_video(video, decoder) as opened:
        facts = opened.facts
    assert (facts.width, facts.height, facts.frame_rate, facts.format) == (160, 120, 25, "h264")
    assert facts.duration == pytest.approx(3)
    assert not facts.has_sound and not facts.damaged


def test_every_frame_comes_once_and_in_order(video, decoder):
    with open_video(video, decoder) as opened:
        frames = list(opened.frames(1.0))
    assert [frame.time for frame in frames] == pytest.approx(np.arange(25, 75) / 25)
    assert [which(frame.pixels) for frame in frames] == list(range(25, 75))


def test_a_seek_gives_the_very_frame_in_any_order(video, decoder):
    with open_video(video, decoder) as opened:
        for number in (61, 0, 74, 23, 24, 1, 47):
            assert which(opened.frame_at(number / 25).pixels) == number
        assert which(opened.frame_at(500).pixels) == 74
        assert opened.frame_at(1, longest=40).pixels.shape == (30, 40, 3)


def test_a_variable_rate_is_followed(tmp_path, decoder):
    times = [n / 25 for n in range(50)] + [2 + n / 5 for n in range(25)]
    with open_video(write_video(tmp_path / "uneven.mkv", FRAMES, 25, times=times, crf=18), decoder) as opened:
        assert [which(opened.frame_at(time).pixels) for time in (6.0, 1.0, 3.0)] == [70, 25, 55]


def test_a_slide_stays_until_the_next(tmp_path, decoder):
    slides = FRAMES[::25]
    with open_video(write_video(tmp_path / "slides.mkv", slides, times=[0, 4, 8]), decoder) as opened:
        assert [which(opened.frame_at(time).pixels, slides) for time in (3, 5)] == [0, 1]


@pytest.mark.parametrize(("degrees", "mirrored"), [(90, False), (180, False), (-90, False), (0, True)])
def test_frames_are_upright(tmp_path, decoder, degrees, mirrored):
    path = write_video(
        tmp_path / "a.mp4", FRAMES[:5], prepare=lambda s: s.set_display_rotation(degrees, hflip=mirrored)
    )
    shown = np.rot90(FRAMES[0], degrees // 90)[:, :: -1 if mirrored else 1]
    with open_video(path, decoder) as opened:
        assert (opened.facts.height, opened.facts.width) == shown.shape[:2]
        assert which(opened.frame_at(0).pixels, [shown]) == 0


def test_pixels_are_square(tmp_path, decoder):
    def widen(stream):
        stream.codec_context.sample_aspect_ratio = Fraction(3, 2)

    with open_video(write_video(tmp_path / "wide.mp4", FRAMES[:5], prepare=widen), decoder) as opened:
        assert opened.facts.width == 240
        assert opened.frame_at(0).pixels.shape == (120, 240, 3)


@pytest.mark.parametrize("name", ["100%d.mp4", *([] if WINDOWS else ["concat:a|b.mp4", "latin-\udce9.mp4"])])
def test_a_name_is_only_a_name(tmp_path, video, decoder, name):
    (tmp_path / name).write_bytes(video.read_bytes())
    with open_video(tmp_path / name, decoder) as opened:
        assert which(opened.frame_at(1).pixels) == 25


@pytest.mark.parametrize(
    ("content", "reason"),
    [
        (b"", "empty"),
        (b"<html>404</html>", "web page"),
        (b"\0\0\0\x18ftypmp42" + bytes(5000), "index is missing"),
        (b"ffconcat version 1.0\nfile real.mp4\n", "playlist"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:3\n#EXTINF:3,\nreal.mp4\n#EXT-X-ENDLIST\n", "playlist"),
    ],
)
def test_what_is_no_video_is_refused_with_its_reason(tmp_path, video, decoder, content, reason, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "real.mp4").write_bytes(video.read_bytes())
    (tmp_path / "broken.mp4").write_bytes(content)
    with pytest.raises(UnreadableError, match=reason), open_video(tmp_path / "broken.mp4", decoder):
        pass
