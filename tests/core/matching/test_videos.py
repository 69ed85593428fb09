import cv2
import numpy as np
import pytest

from tests.media import film, scene, tune, write_photo, write_video
from tests.training.measuring import subject_of
from twinsight.core.matching.align.hypotheses import Hypothesis
from twinsight.core.matching.align.temporal import Track
from twinsight.core.matching.videos import compare_videos
from twinsight.core.model.alignment import Extent, Geometry, Sound

RATE = 12
FILM = film(1, seconds=10)


def each(change):
    return lambda frames: [change(frame.copy(), number) for number, frame in enumerate(frames)]


def paced(speed):
    return lambda frames: [frames[int(at)] for at in np.arange(0, len(frames), speed)]


def ticker(frame, number):
    frame[200:228] = 20, 20, 90
    cv2.circle(frame, (285, 30), 20, (220, 30, 30), -1)
    return cv2.putText(frame, "all the news, all day long", (200 - 4 * number, 221), 0, 0.6, (255, 255, 255))


def set_on(ground, frame):
    ground = ground.copy()
    ground[30:180, 90:290] = cv2.resize(frame, (200, 150), interpolation=cv2.INTER_AREA)
    return ground


BACKDROP = scene(77)
INTRO = film(50, seconds=6)
EDITS = {
    "squeezed grey": each(lambda f, _: np.dstack([cv2.resize(f, (200, 240))[..., 1]] * 3)),
    "ticker and logo": each(ticker),
    "border": each(lambda f, _: np.pad(f, ((40, 40), (20, 20), (0, 0)), constant_values=200)),
    "blurred fill": each(lambda f, _: set_on(cv2.blur(f, (41, 41)), f)),
    "backdrop": each(lambda f, _: set_on(BACKDROP, f)),
    "mirrored crop": each(lambda f, _: f[:170, 94:][:, ::-1]),
    "quarter turn": each(lambda f, _: np.rot90(f)),
    "intro and outro": lambda frames: INTRO + frames + INTRO[::-1][:36],
    "slower": paced(0.75),
    "faster": paced(1.5),
}


@pytest.mark.parametrize("edit", EDITS)
def test_an_edited_copy_is_found_and_its_edit_alone_makes_no_pair(shelf, edit):
    for work, frames in ((1, FILM[:72]), (2, film(2))):
        write_video(shelf / f"{work}-copy.mp4", EDITS[edit](frames), crf=28)
    write_video(shelf / "1.mp4", FILM[:72])
    shelf.scan()
    assert set(shelf.pairs()) == {("1-copy.mp4", "1.mp4")}


@pytest.mark.parametrize("sought", [False, True])
def test_a_faster_clip_in_a_compilation_is_placed(shelf, pair, sought, monkeypatch):
    if sought:  # As long videos are: only keyframes and signature frames are known beforehand.
        monkeypatch.setattr("twinsight.core.media.footage._READ_THROUGH_SECONDS", 0)
    write_video(shelf / "film.mp4", FILM, keyframes=36)
    write_video(shelf / "mix.mp4", film(3) + paced(1.25)(FILM[24:108]) + film(4), keyframes=36)
    shelf.scan()
    distance, alignment = pair("film.mp4", "mix.mp4")
    assert distance <= 20 and alignment.extent is Extent.OVERLAP
    (segment,) = alignment.segments
    assert segment == pytest.approx((2, 9, 6, 11.6), abs=0.3)
    assert all(
        moment.b_time == pytest.approx(segment.b_time(moment.a_time), abs=0.25)
        for moment in alignment.moments
    )


def test_whole_copies_and_parts_are_told_apart(shelf, pair):
    write_video(shelf / "film.mp4", FILM)
    write_video(shelf / "again.mp4", FILM, crf=32)
    write_video(shelf / "clip.mp4", FILM[36:96])
    write_video(shelf / "cut.mp4", FILM[:48] + FILM[72:])
    shelf.scan()
    extents = [pair("film.mp4", f"{name}.mp4")[1].extent for name in ("again", "clip", "cut")]
    assert extents == [Extent.WHOLE, Extent.B_IN_A, Extent.B_IN_A]
    np.testing.assert_allclose(
        pair("film.mp4", "cut.mp4")[1].segments, [(0, 4, 0, 4), (6, 10, 4, 8)], atol=0.3
    )


def take(seed):
    phase, figure = np.random.default_rng(seed).uniform(0, 6, 2), scene(20 + seed, (50, 90))
    for time in np.arange(72) / RATE:
        x, y = (np.array([130, 75]) + np.array([90, 40]) * np.sin(phase + time)).astype(int)
        frame = BACKDROP.copy()
        frame[y : y + 90, x : x + 50] = figure
        yield frame


def test_other_takes_from_a_fixed_camera_are_no_copies(shelf, pair):
    for seed in (1, 2, 3):
        write_video(shelf / f"{seed}.mp4", list(take(seed)), sound=tune(1))
    write_video(shelf / "1-copy.mp4", list(take(1))[6:], crf=30)
    shelf.scan()
    assert set(shelf.pairs()) == {("1-copy.mp4", "1.mp4")}
    assert pair("1.mp4", "2.mp4")[0] < 100


def test_a_black_opening_or_a_song_in_common_makes_no_pair(shelf):
    for work in (1, 2):
        write_video(shelf / f"{work}.mp4", [FILM[0] * 0] * 96 + film(work, seconds=3), sound=tune(1, 11))
    write_video(shelf / "1-copy.mp4", [FILM[0] * 0] * 96 + film(1, seconds=3), sound=tune(1, 11), crf=30)
    shelf.scan()
    assert set(shelf.pairs()) == {("1-copy.mp4", "1.mp4")}


def test_a_sequence_that_many_videos_have_counts_for_little(shelf):
    def episode(work, name="", **options):
        frames = film(work, seconds=3) + INTRO + film(work + 10, seconds=3)
        write_video(shelf / f"{work}{name}.mp4", frames, **options)

    episode(1), episode(2)
    shelf.scan()
    assert set(shelf.pairs()) == {("1.mp4", "2.mp4")}
    episode(3), episode(4), episode(1, "-copy", crf=30)
    shelf.scan()
    assert set(shelf.pairs()) == {("1-copy.mp4", "1.mp4")}


def test_an_excerpt_of_a_video_with_many_uploads_is_a_copy_of_each(shelf):
    story = film(1, seconds=40)
    for n in range(4):
        write_video(shelf / f"{n}.mp4", film(20 + n, seconds=1.5) + story + film(30 + n, seconds=1.5))
    write_video(shelf / "excerpt.mp4", story[120:300] + film(9, seconds=1.5))
    shelf.scan()
    assert {one for one, other in shelf.pairs() if other == "excerpt.mp4"} == {f"{n}.mp4" for n in range(4)}


def test_a_clip_is_placed_by_its_frames_where_views_point_to_another_take(tmp_path, monkeypatch):
    monkeypatch.setattr("twinsight.core.media.footage._READ_THROUGH_SECONDS", 8)
    write_video(tmp_path / "long.mp4", [*take(2), *film(3, seconds=40), *take(1), *film(4)], keyframes=72)
    write_video(tmp_path / "clip.mp4", list(take(1)))
    clip, long = (subject_of(tmp_path / f"{name}.mp4") for name in ("clip", "long"))
    found = compare_videos(clip, long, Hypothesis(Geometry(), 1, np.array([[3.0, 3.0, 1]])))
    assert found.distance <= 20
    assert found.alignment.segments[0] == pytest.approx((0, 6, 46, 52), abs=0.2)


def test_an_intro_that_zooms_is_no_clip_of_itself(shelf):
    def zoomed(number):
        zoom = cv2.getRotationMatrix2D((159.5, 119.5), 0, 1.012**number)
        return cv2.warpAffine(BACKDROP, zoom, (320, 240), flags=cv2.INTER_CUBIC)

    for work in (1, 2):
        write_video(shelf / f"{work}.mp4", frames := [*map(zoomed, range(84)), *film(work, seconds=7 + work)])
    write_video(shelf / "2-copy.mp4", frames, crf=30)
    shelf.scan()
    assert set(shelf.pairs()) == {("2-copy.mp4", "2.mp4")}


def test_a_shared_intro_does_not_vouch_for_a_shared_backdrop(shelf):
    for work in (1, 2):
        inset = np.array([BACKDROP] * 60)
        inset[:, 80:170, 100:220] = film(work + 4, seconds=5, size=(120, 90))
        frames = [*INTRO, *film(work, seconds=3), *inset, *film(work + 2, seconds=3)]
        write_video(shelf / f"{work}.mp4", frames)
    write_video(shelf / "2-copy.mp4", frames, crf=30)
    shelf.scan()
    assert set(shelf.pairs()) == {("2-copy.mp4", "2.mp4")}


def test_over_one_still_picture_the_sound_decides(shelf, pair):
    cover = [scene(9)] * 48
    write_video(shelf / "one.mp4", cover, 6, tune(1, 8))
    write_video(shelf / "one-again.mp4", cover[:42], 6, tune(1, 8)[16000:] / 3, crf=30)
    write_video(shelf / "two.mp4", cover, 6, tune(2, 8))
    shelf.scan()
    assert set(shelf.pairs()) == {("one-again.mp4", "one.mp4")}
    assert pair("one.mp4", "two.mp4")[1].sound is Sound.DIFFERENT


def test_a_moving_copy_is_one_whatever_its_sound_which_is_told(shelf, pair):
    sounds = {"a": tune(1), "same": tune(1) / 2, "dubbed": tune(2), "silent": tune(1) * 0, "mute": None}
    for name, sound in sounds.items():
        write_video(shelf / f"{name}.mp4", FILM[:72], sound=sound)
    shelf.scan()
    assert len(shelf.pairs()) == 10
    heard = [pair("a.mp4", f"{name}.mp4")[1].sound for name in list(sounds)[1:]]
    assert heard == [Sound.SAME, Sound.DIFFERENT, Sound.ONLY_A, Sound.ONLY_A]


def test_a_photo_is_found_as_a_frame_of_its_video(shelf, pair):
    write_video(shelf / "film.mp4", FILM)
    write_photo(shelf / "grab.jpg", FILM[77][:, ::-1])
    shelf.scan()
    distance, alignment = pair("grab.jpg", "film.mp4")
    assert distance <= 20 and alignment.extent is Extent.A_IN_B and alignment.geometry.mirrored
    assert alignment.segments[0].b_start == pytest.approx(77 / RATE, abs=0.01)


def test_opencv_finds_the_same_copies(shelf):
    write_video(shelf / "a.mp4", FILM[:72])
    write_video(shelf / "b.mp4", FILM[:72], crf=33)
    write_video(shelf / "other.mp4", film(2))
    shelf.run("scan", shelf.folder, "--decoder", "opencv")
    assert set(shelf.pairs()) == {("a.mp4", "b.mp4")}


def test_a_sparse_sample_counts_once_with_the_frame_that_it_shows():
    track = Track(np.arange(6), np.array([0, 0, 0, 1, 2, 2]), np.array([0.2, 1, 0.1, 0.9, np.nan, 0.8]))
    assert track.distinct().rows.tolist() == [1, 3, 5]
