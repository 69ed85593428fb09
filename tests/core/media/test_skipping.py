"""Whatever is skipped on the way to a frame, the frame itself is the one that plain decoding gives."""

import random

import av
import cv2
import numpy as np
import pytest

from tests.media import film, scene, write_video
from twinsight.core.media.footage import stretch
from twinsight.core.media.video import open_video
from twinsight.core.model.files import Decoder

FRAMES = film(3, seconds=4, rate=30, size=(160, 120))
UNEVEN = np.cumsum([0, *random.Random(1).choices([1 / 30, 1 / 30, 1 / 30, 0.1], k=len(FRAMES) - 1)]).tolist()
ENCODINGS = {
    "one reference.mp4": ("x264", "ref=1", None),
    "three references.mp4": ("x264", "ref=3", None),
    "no B-frames.mp4": ("x264", "bframes=0", None),
    "B-frames now and then.mp4": ("x264", "ref=1:b-bias=-60", None),
    "long runs of B-frames.mp4": ("x264", "ref=1:bframes=16:b-adapt=0", None),
    "open groups.mkv": ("x264", "ref=3:open-gop=1", None),
    "uneven rate.mkv": ("x264", "ref=1", UNEVEN),
    "interlaced.ts": ("x264", "ref=3:tff=1", None),
    "HEVC that states one reference.ts": ("x265", "ref=1:open-gop=0:log-level=none", None),
}


def encode(path, encoder, settings, times=None, frames=FRAMES):
    def prepare(stream):
        stream.options = {**stream.options, f"{encoder}-params": settings}

    return write_video(path, frames, 30, codec=f"lib{encoder}", keyframes=50, times=times, prepare=prepare)


def join(path):
    """A second of one encoding and the rest of another, as a cutter that encodes only the ends leaves it."""
    times = [0.2 + number / 30 for number in range(len(FRAMES))]
    opening = encode(path.with_stem("a"), "x264", "ref=1", times[:30], FRAMES[:30])
    rest = encode(path.with_stem("b"), "x264", "ref=3", times[30:], FRAMES[30:])
    with av.open(path, "w") as joined:
        for part in opening, rest:
            with av.open(part) as source:
                stream = (
                    joined.streams[0]
                    if joined.streams
                    else joined.add_stream_from_template(source.streams[0])
                )
                for packet in source.demux():
                    if packet.size:
                        packet.stream = stream
                        joined.mux(packet)
    return path


@pytest.fixture(params=[*ENCODINGS, "joined.ts"])
def video(request, tmp_path):
    path = tmp_path / request.param
    path = encode(path, *ENCODINGS[path.name]) if path.name in ENCODINGS else join(path)
    with open_video(path, Decoder.PYAV, draft=True) as opened:
        yield opened


def plainly(video):
    return {round(grab.time, 3): grab.pixels(None, True) for grab in video.grabber.run(0)}


def test_each_frame_is_reached_unharmed(video):
    for time, pixels in plainly(video).items():
        moment = time - 0.01
        *_, reached = stretch(video, moment, moment, [moment], hurried=True)
        assert round(reached.time, 3) == time
        assert np.array_equal(reached.pixels, pixels)


def test_each_frame_met_on_the_way_is_the_one_shown_then(video):
    plain = plainly(video)
    for frame in stretch(video, 0, 3.5, hurried=True):
        assert np.array_equal(frame.pixels, plain[round(frame.time, 3)])


def test_a_stretch_has_the_same_frames_wherever_it_ends(video):
    whole = [frame.time for frame in stretch(video, 0, 3.5, hurried=True)]
    for end in np.arange(0.5, 3, 0.1).tolist():
        times = [frame.time for frame in stretch(video, 0, end, hurried=True)]
        assert [time for time in times if time < end - 0.01] == [time for time in whole if time < end - 0.01]


def test_in_an_avi_whose_times_are_only_an_order_the_frame_is_at_most_one_off(tmp_path):
    with open_video(encode(tmp_path / "a.avi", "x264", "ref=1"), Decoder.PYAV, draft=True) as video:
        plain = [(grab.time, grab.pixels(None, True)) for grab in video.grabber.run(0)]
        for number in range(5, len(plain) - 5):
            moment = plain[number][0]
            *_, reached = stretch(video, moment, moment, [moment], hurried=True)
            assert any(np.array_equal(reached.pixels, pixels) for _, pixels in plain[number - 1 : number + 2])


def test_a_stretch_starts_from_a_keyframe_that_is_its_first_frame(tmp_path):
    with open_video(encode(tmp_path / "a.mp4", "x264", "scenecut=0"), Decoder.PYAV, draft=True) as video:
        assert next(stretch(video, 50 / 30 - 0.01, 2)).time == pytest.approx(50 / 30)
        assert next(stretch(video, 49 / 30, 2)).time == 0


@pytest.mark.parametrize("size", [(1280, 720), (1000, 562)])
def test_a_small_grey_frame_is_the_large_one_shrunk(tmp_path, size):
    with open_video(write_video(tmp_path / "a.mp4", [scene(1, size)] * 2), Decoder.PYAV) as video:
        grab = next(video.grabber.run(0))
        small, large = grab.pixels(192, True), grab.pixels(None, True)
    assert np.abs(small - cv2.resize(large, (192, 108), interpolation=cv2.INTER_AREA).astype(int)).mean() < 1
