"""Whatever is skipped on the way to a frame, the frame itself is the one that plain decoding gives."""

import random

import numpy as np
import pytest

from tests.media import film, write_video
from twinsight.core.media.footage import stretch
from twinsight.core.media.video import open_video
from twinsight.core.model.files import Decoder

FRAMES = film(3, seconds=4, rate=30, size=(160, 120))
UNEVEN = np.cumsum([0, *random.Random(1).choices([1 / 30, 1 / 30, 1 / 30, 0.1], k=len(FRAMES) - 1)]).tolist()
ENCODINGS = {
    "one reference.mp4": ("ref=1", None),
    "three references.mp4": ("ref=3", None),
    "no B-frames.mp4": ("bframes=0", None),
    "B-frames now and then.mp4": ("ref=1:b-bias=-60", None),
    "open groups.mkv": ("ref=3:open-gop=1", None),
    "uneven rate.mkv": ("ref=1", UNEVEN),
    "interlaced.ts": ("ref=3:tff=1", None),
}


@pytest.fixture(params=ENCODINGS)
def video(request, tmp_path):
    settings, times = ENCODINGS[request.param]

    def prepare(stream):
        stream.options = {**stream.options, "x264-params": settings}

    path = write_video(tmp_path / request.param, FRAMES, 30, keyframes=50, times=times, prepare=prepare)
    with open_video(path, Decoder.PYAV, draft=True) as opened:
        yield opened


def test_each_frame_is_reached_unharmed(video):
    plain = [(grab.time, grab.pixels(None, True)) for grab in video.grabber.run(0)]
    for time, pixels in plain:
        moment = time - 0.01
        *_, reached = stretch(video, moment, moment, [moment], hurried=True)
        assert reached.time == time
        assert np.array_equal(reached.pixels, pixels)


def test_a_stretch_has_the_same_frames_wherever_it_ends(video):
    whole = [frame.time for frame in stretch(video, 0, 3.5, hurried=True)]
    for end in np.arange(0.5, 3, 0.1).tolist():
        times = [frame.time for frame in stretch(video, 0, end, hurried=True)]
        assert [time for time in times if time < end - 0.01] == [time for time in whole if time < end - 0.01]
