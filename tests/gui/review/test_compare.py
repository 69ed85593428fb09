import os

import numpy as np
import pytest
from PySide6.QtCore import QBuffer, QPoint, QRectF, Qt
from PySide6.QtGui import QGuiApplication, QImage
from PySide6.QtWidgets import QDialog

from tests.core.cleanup.cases import packet
from tests.gui.review.conftest import add_file, add_pairs, add_photo
from tests.media import film, scene, tune, write_photo, write_video
from tests.rows import VIDEO, add_pair
from tests.systems import not_on_windows
from twinsight.core.model.alignment import (
    Alignment,
    Change,
    Difference,
    Extent,
    Geometry,
    Moment,
    Rect,
    Segment,
    Side,
)
from twinsight.core.model.files import Kind
from twinsight.gui.review import speaker
from twinsight.gui.widgets.holdings import HoldingsTable

LEFT = Qt.MouseButton.LeftButton


def seen(curator, side=0):
    """The pixels in the middle of a pane."""
    curator.wait_for_pictures()
    middle = QRectF(0, 0, 160, 120)
    middle.moveCenter(curator.stage.lens.panes(QRectF(curator.stage.rect()))[side].center())
    image = curator.stage.grab(middle.toRect()).toImage().convertToFormat(QImage.Format.Format_RGB888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(120, 160, 3).astype(float)


def apart(one, other):
    return np.abs(one - other).mean()


@pytest.fixture
def edited(library, sit_down):
    """B is the right three quarters of A, mirrored and turned clockwise."""
    pixels = scene(3, (1600, 1200))
    a, b = add_photo(library, "a.bmp", pixels), add_photo(library, "b.bmp", np.rot90(pixels[:, :399:-1], -1))
    sides = Side(Rect(), Rect(0.25, 0, 1, 1)), Side(Rect(), Rect())
    add_pair(library, a, b, alignment=Alignment(Geometry(0, -1, 1, -4 / 3, 0, 4 / 3), *sides))
    return sit_down()


@pytest.fixture
def opposites(library, sit_down):
    a, b = (add_photo(library, f"{level}.png", np.full((60, 80, 3), level, np.uint8)) for level in (40, 100))
    add_pair(library, a, b)
    return sit_down()


def test_b_lies_over_a_until_one_key_shows_it_as_it_is(edited):
    said = "B is a copy of A, mirrored, turned 90° clockwise and cropped to 75% of the picture."
    assert edited.screen.comparison.sentence.text() == said
    assert apart(seen(edited, 0), seen(edited, 1)) < 2
    edited.press("O")
    assert apart(seen(edited, 0), seen(edited, 1)) > 15


def test_zoom_and_pan_are_linked_down_to_real_pixels(edited):
    edited.press("Z")
    middle = scene(3, (1600, 1200))[540:660, 720:880]
    assert apart(seen(edited, 0), middle) < 1.5
    edited.press("Alt+Right", "Alt+Down")
    assert apart(seen(edited, 0), middle) > 5
    assert apart(seen(edited, 0), seen(edited, 1)) < 1.5


def test_the_difference_is_black_where_the_two_agree(edited):
    edited.press("4")
    assert seen(edited).mean() < 4


def whole_pane(curator, side):
    curator.wait_for_pictures()
    pane = curator.stage.lens.panes(QRectF(curator.stage.rect()))[side]
    image = curator.stage.grab(pane.toRect()).toImage().convertToFormat(QImage.Format.Format_RGBX8888)
    return np.frombuffer(image.constBits(), np.uint8).reshape(image.height(), -1, 4)[..., :3].astype(int)


def share_of(pixels, colour, within=12):
    return (np.abs(pixels - colour).max(-1) <= within).mean()


@pytest.mark.parametrize("view", "14")
def test_what_only_one_file_shows_is_dimmed_and_never_cut_off(library, sit_down, view):
    pixels = np.full((300, 400, 3), 128, np.uint8)
    a, b = pixels.copy(), pixels.copy()
    a[:, :100], b[:, 300:] = (255, 0, 0), (0, 0, 255)
    sides = Side(Rect(0.25, 0, 1, 1), Rect(0.25, 0, 1, 1)), Side(Rect(0, 0, 0.75, 1), Rect(0, 0, 0.75, 1))
    ids = add_photo(library, "a.png", a), add_photo(library, "b.png", b)
    add_pair(library, *ids, alignment=Alignment(Geometry(x0=-0.25), *sides))
    curator = sit_down()
    curator.press(view)
    assert share_of(whole_pane(curator, 0), (135, 0, 0)) > 0.08
    assert share_of(whole_pane(curator, 1), (0, 0, 135)) > 0.08


def test_differences_are_outlined_and_one_key_steps_through_them_zoomed_on_both_sides(library, sit_down):
    a, b = (np.full((600, 800, 3), 128, np.uint8) for _ in range(2))
    places = Rect(0.3, 0.3, 0.35, 0.35), Rect(0.6, 0.6, 0.65, 0.65)
    for pixels, colours in (a, [(255, 0, 0), (0, 255, 0)]), (b, [(0, 0, 255), (0, 0, 0)]):
        pixels[180:210, 240:280], pixels[360:390, 480:520] = colours
    differences = tuple(Difference(place, place, Change.TEXT) for place in places)
    ids = add_photo(library, "a.png", a), add_photo(library, "b.png", b)
    add_pair(library, *ids, alignment=Alignment(differences=differences))
    curator = sit_down()
    assert all(share_of(whole_pane(curator, side), (255, 194, 51), 60) for side in (0, 1))
    curator.press("H")
    assert not share_of(whole_pane(curator, 0), (255, 194, 51), 60)
    for caption, colours in ("1 of 2", [(255, 0, 0), (0, 0, 255)]), ("2 of 2", [(0, 255, 0), (0, 0, 0)]):
        curator.press("D")
        assert curator.stage.caption == f"{caption}: different text"
        assert all(share_of(seen(curator, side), colours[side]) > 0.4 for side in (0, 1))
    curator.press("D")
    assert (curator.stage.lens.zoom, curator.stage.caption) == (1, "D steps through 2 differences")


def test_in_videos_that_key_steps_through_the_moments(library, sit_down, tmp_path):
    paths = (write_video(tmp_path / f"{seconds}.mp4", film(1, seconds)) for seconds in (4, 2))
    a, b = (add_file(library, path, VIDEO, duration=float(path.stem), frame_rate=12.0) for path in paths)
    mark = Difference(Rect(0, 0, 0.2, 0.2), Rect(0, 0, 0.2, 0.2), Change.ONLY_B, 1.5, 1.5)
    alignment = Alignment(extent=Extent.B_IN_A, segments=(Segment(0, 2, 0, 2),), differences=(mark,))
    add_pair(library, a, b, kind=Kind.VIDEO, alignment=alignment)
    curator = sit_down()
    player, stage = curator.screen.comparison.transport.player, curator.stage
    curator.press("D")
    assert (player.position, stage.caption, stage.layers[1].outlines) == (1.5, "1 of 2: only in B", [mark.b])
    curator.press("D")
    assert (player.position, stage.caption, stage.layers[1].outlines) == (
        3,
        "2 of 2: only in A, 0:02 to 0:04",
        [],
    )


def test_flicker_wipe_and_difference_show_both_files_in_one_place(opposites, sit_down):
    opposites.press("2")
    for level in 100, 40:
        opposites.until(lambda level=level: seen(opposites).mean() == level)
    opposites.press("4")
    assert seen(opposites).mean() >= 60
    opposites.press("3")
    assert (seen(opposites)[0, 0, 0], seen(opposites)[0, -1, 0]) == (40, 100)
    opposites.qtbot.mouseClick(opposites.stage, LEFT, pos=QPoint(10, 100))
    assert seen(opposites).mean() == 100
    assert sit_down().stage.lens.view == "wipe"


@not_on_windows("its names are Unicode, and hold no angle brackets")
def test_differing_facts_and_the_better_copy_are_marked_and_names_stay_text(library, sit_down, qtbot):
    name = os.fsdecode(b"<b>caf\xe9.png")
    add_pair(library, add_photo(library, name, scene(1, (80, 60))), add_photo(library, "big.png", scene(1)))
    (library.path.parent / f"{name}.xmp").write_bytes(packet('xmp:Rating="4"'))
    curator = sit_down()
    a, b = curator.screen.comparison.facts
    assert {("80 × 60", True), ("JPEG", False)} <= set(a.chips.facts)
    qtbot.waitUntil(lambda: b.better.text().startswith("★ Better: "), timeout=60_000)
    assert (a.name.text(), a.better.text()) == ("<b>caf�.png", "")
    assert ("rating", True) in a.chips.facts
    assert "&lt;b&gt;" in a.name.toolTip()
    curator.press("Shift+C")
    assert QGuiApplication.clipboard().text() == str(library.path.parent / "big.png")
    curator.press("I")
    table = curator.screen.window().findChild(QDialog).findChild(HoldingsTable)
    assert [table.item(0, column).text() for column in range(3)] == ["Rating", "4 of 5", "—"]


def test_a_missing_or_edited_file_says_so_instead_of_showing_something_else(library, sit_down, tmp_path):
    add_pairs(library, 77)
    (tmp_path / "photo 77a.png").unlink()
    write_photo(tmp_path / "photo 77b.png", scene(2))
    curator = sit_down()
    curator.wait_for_pictures()
    assert "moved or deleted" in curator.stage.layers[0].notice
    assert "has changed" in curator.stage.layers[1].notice


@pytest.fixture
def clip(library, sit_down, tmp_path):
    """B is A from 2 s to 4 s, at twice the speed."""
    frames = film(5, seconds=5, size=(160, 120))
    facts = {"facts": VIDEO, "width": 160, "height": 120, "frame_rate": 12.0}
    whole = write_video(tmp_path / "a.mp4", frames, sound=tune(1, 5), crf=15)
    a = add_file(library, whole, duration=5.0, has_sound=True, **facts)
    b = add_file(library, write_video(tmp_path / "b.mp4", frames[24:48:2], crf=15), duration=1.0, **facts)
    moments = tuple(Moment(2 + n / 2, n / 4, n) for n in range(4))
    alignment = Alignment(extent=Extent.B_IN_A, segments=(Segment(2, 4, 0, 1),), moments=moments)
    add_pair(library, a, b, kind=Kind.VIDEO, alignment=alignment)
    curator = sit_down()
    curator.times = []
    curator.player.frames.connect(lambda shown: curator.times.append((shown[0].time, shown[1].time)))
    return curator


def arrives_at(curator, a, b):
    curator.until(lambda: curator.times and curator.times[-1] == pytest.approx((a, b), abs=0.01))


def test_videos_play_in_step_at_the_matched_offset_and_speed(clip, monkeypatch):
    monkeypatch.setattr(speaker, "open_sink", lambda _: None)
    assert apart(seen(clip, 0), seen(clip, 1)) < 3
    clip.press("Space")
    clip.until(lambda: clip.stage.layers[1].notice == "Has ended")
    clip.press("Space")
    shared = [(a, b) for a, b in clip.times if a < 3.9]
    assert shared
    assert all(abs((a - 2) / 2 - b) <= 1 / 23 for a, b in shared)


def test_stepping_nudging_scrubbing_and_the_film_strip_move_both_videos(qtbot, clip):
    transport = clip.screen.comparison.transport
    qtbot.mouseClick(transport.strip, LEFT, pos=transport.strip.column(2).center().toPoint())
    arrives_at(clip, 3, 0.5)
    clip.press("Right", "Right", "Right", "Left")
    arrives_at(clip, 3 + 2 / 12, 0.5 + 1 / 12)
    assert apart(seen(clip, 0), seen(clip, 1)) < 3
    clip.press("]")
    arrives_at(clip, 3 + 2 / 12, 0.5 + 2 / 12)
    clip.press("[")
    qtbot.mouseClick(transport.timeline, LEFT, pos=transport.timeline.track(1).bottomLeft().toPoint())
    arrives_at(clip, 2, 0)


def test_the_sound_of_the_chosen_side_reaches_the_device(clip, monkeypatch):
    class Device(QBuffer):
        def start(self):
            self.open(QBuffer.OpenModeFlag.Append)
            return self

        def bytesFree(self):
            return 9600

        def deleteLater(self):
            pass

    device = Device()
    monkeypatch.setattr(speaker, "open_sink", lambda _: device)
    monkeypatch.setattr(device, "reset", device.close)
    clip.press("Space")
    clip.until(lambda: device.size() and np.frombuffer(device.data().data(), np.int16).max() > 5000)
    clip.press("M")
    assert not device.isOpen()
