"""Each form of a video is matched to its plain original, with the right facts."""

import struct

import av
import numpy as np
import pytest
from PIL import Image

from tests.media import film, high_range, scene, tune, write_video
from twinsight.core.media.video import open_video
from twinsight.core.model.files import Decoder

FRAMES = film(3, seconds=4, rate=25, size=(176, 144))


def setting(**values):
    def prepare(stream):
        for name, value in values.items():
            setattr(stream.codec_context, name, value)

    return prepare


def high_dynamic_range(path):
    write_video(path, high_range(FRAMES), 25, prepare=setting(pix_fmt="yuv420p10le", color_trc=16))


def animation(path):
    first, *rest = (Image.fromarray(frame) for frame in FRAMES[::5])
    first.save(path, save_all=True, append_images=rest, duration=200)


def absurd_duration(path):
    data = write_video(path, FRAMES, 25).read_bytes()
    at = data.index(b"\x44\x89\x88") + 3
    path.write_bytes(data[:at] + struct.pack(">d", 4e12) + data[at + 8 :])


def encoded(**options):
    return lambda path: write_video(path, FRAMES, 25, **options)


def intra_refresh(path):
    write_video(path, FRAMES, 25, prepare=setting(options={"x264-params": "intra-refresh=1:keyint=20"}))


RATE = {"bit_rate": 600_000}
FORMS = {
    "one-keyframe.mp4": encoded(keyframes=9999),
    "late-start.mts": encoded(times=[4000 + n / 25 for n in range(len(FRAMES))]),
    "long-sound.mkv": encoded(sound=tune(1, seconds=20)),
    "ten-bit.mkv": encoded(prepare=setting(pix_fmt="yuv420p10le")),
    "interlaced.mpg": encoded(codec="mpeg2video", prepare=setting(options={"flags": "+ildct+ilme"}, **RATE)),
    "no-container.m2v": encoded(codec="mpeg2video", prepare=setting(**RATE)),
    "old-phone.3g2": encoded(codec="h263", prepare=setting(**RATE)),
    "windows.wmv": encoded(codec="wmv2", prepare=setting(**RATE)),
    "camera.AVI": encoded(codec="mjpeg", prepare=setting(pix_fmt="yuvj420p", **RATE)),
    "av1.webm": encoded(codec="libsvtav1", prepare=setting(options={"preset": "12"})),
    "high-dynamic-range.mov": high_dynamic_range,
    "animation.gif": animation,
    "animation.webp": animation,
    "no-container.h264": encoded(),
    "intra-refresh.mp4": intra_refresh,
    "ycgco.mkv": encoded(prepare=setting(colorspace=8)),
    "constant-luminance.mkv": encoded(prepare=setting(colorspace=10)),
    "ictcp.mkv": encoded(prepare=setting(colorspace=14)),
    "absurd-duration.mkv": absurd_duration,
    "dark.mp4": lambda path: write_video(path, [frame // 7 for frame in FRAMES], 25, crf=16),
}


@pytest.mark.parametrize("name", FORMS)
def test_a_form_is_a_whole_copy_of_its_original(shelf, name):
    write_video(shelf / "original.mp4", FRAMES, 25)
    FORMS[name](shelf / name)
    shelf.scan()
    assert shelf.problems() == {}
    assert list(shelf.pairs()) == [tuple(sorted((name, "original.mp4")))]
    with open_video(shelf / name) as video:
        assert video.facts.duration == pytest.approx(4, abs=0.1)
        assert video.facts.damaged == name.startswith("absurd")
        brightness = video.frame_at(2).pixels.mean()
    assert name == "dark.mp4" or brightness == pytest.approx(FRAMES[50].mean(), abs=16)


@pytest.mark.parametrize("name", ["intra-refresh.mp4", "no-container.h264"])
def test_a_seek_lands_on_the_frame_that_was_asked_for(tmp_path, name):
    FORMS[name](tmp_path / name)
    with open_video(tmp_path / name) as video:
        for number in 85, 22, 0, 41, 99:
            frame = video.frame_at(number / 25)
            assert frame.time == pytest.approx(number / 25)
            assert np.argmin([np.abs(frame.pixels - each.astype(int)).mean() for each in FRAMES]) == number


@pytest.mark.parametrize("suffix", ["gif", "png", "webp"])
def test_a_transparent_animation_lies_on_white(tmp_path, suffix):
    frames = [Image.new("RGBA", (64, 48)) for _ in range(3)]
    for n, frame in enumerate(frames):
        frame.paste((200, 0, 0, 255), (20 + n, 20, 40, 40))
    frames[0].save(path := tmp_path / f"a.{suffix}", save_all=True, append_images=frames[1:], duration=100)
    with open_video(path) as video:
        assert [frame.pixels[2, 2].min() > 250 for frame in video.frames()] == [True] * 3


def test_an_unfinished_download_is_indexed_as_far_as_it_plays_and_marked(shelf):
    whole = write_video(shelf / "whole.mkv", film(4, seconds=10)).read_bytes()
    (shelf / "unfinished.mkv").write_bytes(whole[: len(whole) * 7 // 10])
    shelf.scan()
    assert list(shelf.pairs()) == [("unfinished.mkv", "whole.mkv")]
    with open_video(shelf / "unfinished.mkv") as video:
        assert video.facts.damaged and 5 < video.facts.duration < 8


@pytest.mark.parametrize("count", [1, 2, 9])
def test_a_very_short_clip_is_matched(shelf, count):
    for crf in (18, 30):
        write_video(shelf / f"{crf}.mp4", FRAMES[:count], 25, crf=crf)
    shelf.scan()
    assert list(shelf.pairs()) == [("18.mp4", "30.mp4")]


def test_a_song_with_cover_art_is_no_video(shelf):
    with av.open(shelf / "song.mp4", "w") as container:
        art = container.add_stream("png", width=320, height=240, pix_fmt="rgb24")
        art.disposition = av.stream.Disposition.attached_pic.value
        audio = container.add_stream("aac", rate=16000, layout="mono")
        samples = av.AudioFrame.from_ndarray(tune(1)[None], "fltp", "mono")
        samples.sample_rate, samples.pts = 16000, 0
        container.mux([*art.encode(av.VideoFrame.from_ndarray(scene(1), "rgb24")), *art.encode()])
        container.mux([*audio.encode(samples), *audio.encode()])
    shelf.photo("cover.jpg", 1)
    shelf.scan()
    assert shelf.files() == ["cover.jpg"]
    assert shelf.problems() == {"song.mp4": "It has sound, but no moving picture."}


def test_a_long_slide_show_is_matched_from_few_frames(shelf, home):
    for crf in (20, 30):
        write_video(shelf / f"{crf}.mkv", [scene(n) for n in range(4)], times=[0, 600, 1200, 1800], crf=crf)
    shelf.scan()
    assert list(shelf.pairs()) == [("20.mkv", "30.mkv")]
    assert sum(path.stat().st_size for path in home.glob("cache/*/frames/*/*")) < 100e6


@pytest.mark.parametrize("decoder", Decoder)
def test_a_short_hdr_clip_is_tone_mapped_once(tmp_path, decoder):
    path = write_video(
        tmp_path / "a.mkv", high_range(FRAMES[:20]), 25, prepare=setting(pix_fmt="yuv420p10le", color_trc=16)
    )
    with open_video(path, decoder) as video:
        assert np.median(video.frame_at(0).pixels) == pytest.approx(np.median(FRAMES[0]), abs=20)
