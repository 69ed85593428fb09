from PySide6.QtCore import Qt
from PySide6.QtGui import QAccessible
from PySide6.QtWidgets import QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit

from tests.gui.review.conftest import add_pairs, add_photo
from tests.media import scene
from tests.rows import add_pair
from twinsight.core.library import contents, labels
from twinsight.core.model.errors import LibraryError
from twinsight.core.model.filters import Show
from twinsight.core.model.pairs import Verdict
from twinsight.gui import key_queue
from twinsight.gui.review.welcome import Why

DUPLICATE, DISTINCT, UNSURE = Verdict


def test_an_empty_library_opens_on_the_welcome(sit_down):
    curator = sit_down()
    curator.press("A")
    assert curator.screen.welcome.isVisible()
    assert (curator.screen.welcome.why, curator.saved) == (Why.NEW, {})


def test_one_key_a_pair_closest_first_until_all_are_reviewed(library, sit_down):
    far, near, middle = add_pairs(library, 30, 1, 5)
    curator = sit_down()
    assert (curator.shown, curator.screen.bar.left.text()) == (near, "2 left")
    curator.press("A", "X")
    assert "within the threshold is left" in curator.window.toast.text()
    assert "resembles" in curator.screen.comparison.sentence.text()
    curator.press("S")
    assert curator.saved == {near: DUPLICATE, middle: DISTINCT, far: UNSURE}
    assert (curator.shown, curator.screen.welcome.why) == (None, Why.DONE)


def test_fast_keys_each_go_to_their_own_pair_once_it_was_painted(library, sit_down):
    keys = add_pairs(library, *range(1, 9))
    curator, painted = sit_down(), []
    curator.stage.painted.connect(lambda: painted.append((curator.shown, curator.shown in curator.saved)))
    curator.type("A", "X", "Down", "S", "A", "Ctrl+Z", "X", "A")
    curator.wait()
    assert list(map(curator.saved.get, keys)) == [
        DUPLICATE,
        DISTINCT,
        None,
        UNSURE,
        DISTINCT,
        DUPLICATE,
        None,
        None,
    ]
    assert {(keys[n], False) for n in (1, 3, 4, 5)} <= set(painted)


def test_a_key_that_waited_too_long_for_its_pair_is_reported_and_not_used(library, sit_down, monkeypatch):
    first, _ = add_pairs(library, 1, 2)
    monkeypatch.setattr(key_queue, "PATIENCE_MS", 1)
    curator = sit_down()
    curator.stage.hide()
    curator.type("A", "A")
    curator.until(lambda: curator.saved and "1 key press was not used" in curator.window.toast.text())
    assert curator.saved == {first: DUPLICATE}


def test_a_verdict_that_was_not_saved_is_not_shown_as_saved(library, sit_down, monkeypatch):
    first, _ = add_pairs(library, 1, 2)
    curator = sit_down()

    def full_disk(*_):
        raise LibraryError("The disk is full.")

    monkeypatch.setattr(labels, "record", full_disk)
    curator.screen.bar.buttons[DUPLICATE].click()
    curator.press("X")
    assert "not saved. The disk is full." in curator.window.toast.text()
    assert (curator.shown, curator.saved, curator.screen.bar.left.text()) == (first, {}, "2 left")
    assert not curator.screen.bar.buttons[DUPLICATE].isChecked()


def test_undo_and_redo_show_their_pair_and_work_across_restarts(library, sit_down):
    first, second, third = add_pairs(library, 1, 2, 3)
    sit_down().press("A", "X")
    curator = sit_down()
    assert (curator.shown, curator.queue) == (third, [third])
    curator.press("Ctrl+Z")
    assert (curator.shown, curator.saved) == (second, {first: DUPLICATE})
    curator = sit_down()
    curator.press("Down", "Ctrl+Shift+Z")
    assert (curator.shown, curator.saved) == (second, {first: DUPLICATE, second: DISTINCT})
    assert curator.screen.comparison.status.text().startswith("Distinct")


def test_the_app_reopens_at_the_same_pair(library, sit_down):
    keys = add_pairs(library, 1, 2, 3)
    sit_down().press("Down", "Down")
    assert sit_down().shown == keys[2]


def test_an_inferred_pair_is_marked_and_not_asked_until_its_reason_is_undone(library, sit_down):
    a, b, c = (add_photo(library, f"{name}.png", scene(1, (48, 36))) for name in "abc")
    ab, bc, ac = add_pair(library, a, b, 1), add_pair(library, b, c, 2), add_pair(library, a, c, 3)
    (other,) = add_pairs(library, 4)
    curator = sit_down()
    curator.press("A", "A")
    assert (curator.shown, set(curator.saved)) == (other, {ab, bc})
    curator.press("Up")
    assert curator.screen.comparison.status.text().startswith("Inferred duplicate")
    curator.press("Ctrl+Z", "S")
    assert (curator.shown, curator.screen.comparison.status.text()) == (ac, "")


def test_selected_pairs_are_labelled_as_one_undo_step(library, sit_down):
    keys = add_pairs(library, 1, 2, 3, 4)
    curator = sit_down()
    curator.press("Shift+Down", "Shift+Down", "X")
    assert (curator.saved, curator.shown) == (dict.fromkeys(keys[:3], DISTINCT), keys[3])
    curator.press("Ctrl+Z")
    assert curator.saved == {}


def test_select_all_leaves_the_verdicts_just_given_alone(library, sit_down):
    keys = add_pairs(library, 1, 2, 3, 40)
    curator = sit_down()
    curator.press("Down", "X", "Ctrl+A")
    assert (curator.screen.bar.left.text(), curator.screen.bar.beyond.text()) == ("3 selected", "1 beyond")
    curator.press("A")
    assert list(map(curator.saved.get, keys)) == [DUPLICATE, DISTINCT, DUPLICATE, None]  # The last is unseen.


def test_a_verdict_goes_to_the_pair_on_show_when_only_another_is_selected(qtbot, library, sit_down):
    _, second = add_pairs(library, 1, 2)
    curator = sit_down()
    rows = curator.screen.rows
    for _ in "on", "off":
        at = rows.visualRect(rows.model().index(1)).center()
        qtbot.mouseClick(rows.viewport(), Qt.MouseButton.LeftButton, Qt.KeyboardModifier.ControlModifier, at)
    curator.press("A")
    assert curator.saved == {second: DUPLICATE}


def test_identical_copies_are_confirmed_at_once(library, sit_down, tmp_path):
    twins = [add_photo(library, f"{n}.png", scene(n, (48, 36))) for n in range(2)]
    for twin in twins:
        contents.add_file(library, twin, tmp_path / f"copy of {twin}.png", 1, 0)
    keys = [add_pair(library, twin, twin, 0) for twin in twins]
    (other,) = add_pairs(library, 4)
    curator = sit_down()
    curator.press("Ctrl+Shift+A")
    assert (curator.saved, curator.shown) == (dict.fromkeys(keys, DUPLICATE), other)


def test_a_note_goes_with_its_verdict_which_can_be_revisited_and_changed(qtbot, library, sit_down):
    first, second = add_pairs(library, 1, 2)
    curator = sit_down()
    curator.press("N")
    qtbot.keyClicks(curator.window.focusWidget(), "a sax <b>")
    curator.press("Return", "A", "A")
    assert [label.note for label in labels.every(library)] == ["a sax <b>", ""]
    curator.screen.filters.verdict.choose(Show.DUPLICATE)
    curator.wait()
    curator.press("X")
    assert (labels.load(library, [first])[first].note, curator.shown) == ("a sax <b>", second)
    curator.press("U")
    assert curator.saved == {first: DISTINCT}


def test_every_control_and_row_has_an_accessible_name(library, sit_down):
    add_pairs(library, 1)
    screen = sit_down().screen
    controls = [
        c
        for kind in (QAbstractButton, QAbstractSpinBox, QComboBox, QLineEdit)
        for c in screen.findChildren(kind)
    ]
    own = [c for c in controls if c.isVisible() and not isinstance(c.parent(), QLineEdit)]
    assert len(own) > 15
    assert [c for c in own if not QAccessible.queryAccessibleInterface(c).text(QAccessible.Text.Name)] == []
    row = screen.model.index(0).data(Qt.ItemDataRole.AccessibleTextRole)
    assert row == "photo 1a.png and photo 1b.png, distance 1.0, waiting"
