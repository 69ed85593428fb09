from PySide6.QtCore import QPoint, Qt

from tests.gui.review.conftest import add_pairs
from twinsight.core.library import contents, settings
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Verdict
from twinsight.core.review import queue, verdicts
from twinsight.core.review.queue import Order, Selection
from twinsight.gui.commands import Tab
from twinsight.gui.review import model
from twinsight.gui.review.welcome import Why


def test_pairs_found_by_a_scan_join_the_queue_without_moving_what_is_next(library, sit_down, monkeypatch):
    monkeypatch.setattr(queue, "STEADY_ROWS", 1)
    first, second, third, fourth = add_pairs(library, 5, 6, 7, 8)
    curator = sit_down()
    curator.press("A")
    (closer,) = add_pairs(library, 1)
    curator.window.context.library.pairs_changed.emit()
    curator.until(lambda: closer in curator.queue)
    assert (curator.shown, curator.queue) == (second, [first, second, third, closer, fourth])


def test_a_selection_survives_pairs_that_a_scan_was_already_handing_over(library, sit_down):
    keys = add_pairs(library, 5, 6, 7)
    curator = sit_down()
    (closer,) = add_pairs(library, 1)
    curator.window.context.library.pairs_changed.emit()
    curator.screen.rows.extend(1)
    curator.wait()
    curator.press("S")
    assert set(curator.saved) == set(keys[:2])
    curator.until(lambda: closer in curator.queue)


def test_a_pair_whose_file_has_left_the_library_gives_way_to_the_next(library, sit_down, tmp_path):
    _, second = add_pairs(library, 1, 2)
    curator = sit_down()
    contents.remove_file(library, tmp_path / "photo 1a.png")
    curator.window.context.library.files_changed.emit()
    curator.until(lambda: curator.shown == second)
    assert curator.queue == [second]


def test_a_long_queue_arrives_whole_behind_its_first_rows(library, sit_down, monkeypatch):
    monkeypatch.setattr(model, "FIRST_ROWS", 2)
    keys = add_pairs(library, 1, 2, 3, 4, 5)
    curator = sit_down()
    curator.press("End")
    assert (curator.queue, curator.shown) == (keys, keys[-1])


def test_dragging_the_threshold_changes_counts_and_order_but_no_label(qtbot, library, sit_down):
    near, middle, far = add_pairs(library, 1, 15, 50)
    curator = sit_down()
    curator.screen.filters.order.choose(Order.LEAST_CERTAIN)
    curator.wait()
    assert (curator.queue, curator.screen.bar.left.text()) == ([middle, near, far], "2 left")
    histogram = curator.screen.bar.threshold.histogram
    qtbot.mouseClick(histogram, Qt.MouseButton.LeftButton, pos=QPoint(round(histogram.axis.x(60)), 10))
    curator.wait()
    assert (curator.queue, curator.screen.bar.left.text()) == ([far, middle, near], "3 left")
    assert (curator.shown, curator.saved) == (middle, {})
    assert 58 < settings.threshold(library, Kind.PHOTO).value < 62
    assert settings.threshold(library, Kind.VIDEO).value == 20


def test_typing_a_search_gives_no_verdicts_and_escape_ends_it(qtbot, library, sit_down):
    other, wanted = add_pairs(library, 1) + add_pairs(library, 2, name="Saxony")
    curator = sit_down()
    curator.press("/")
    qtbot.keyClicks(curator.window.focusWidget(), "sax")
    curator.press("Return")
    assert (curator.queue, curator.saved) == ([wanted], {})
    curator.press("A")
    assert curator.screen.welcome.why is Why.NO_MATCH
    curator.press("Esc")
    assert curator.shown == other


def test_another_screen_can_ask_for_given_pairs_or_a_range(library, sit_down):
    keys = add_pairs(library, 1, 2, 30, 40)
    verdicts.give(library, [keys[1]], verdicts.Verdict.DISTINCT)
    curator = sit_down()
    curator.window.show_tab(Tab.THRESHOLD)
    curator.window.context.review(Selection("Two pairs", keys=(keys[3], keys[0])))
    curator.wait()
    assert (curator.window.tab, curator.queue, curator.shown) == (Tab.REVIEW, [keys[3], keys[0]], keys[3])
    curator.window.context.review(Selection("A range", kind=Kind.PHOTO, low=2, high=30))
    curator.wait()
    assert (curator.queue, curator.shown) == (keys[1:3], keys[2])


def test_review_goes_on_past_pairs_that_another_screen_has_labelled(library, sit_down):
    add_pairs(library, 1, 2, 3)
    curator = sit_down()
    first, second, third = curator.queue
    curator.press("Ctrl+3")
    curator.window.context.library.give([first, second], Verdict.DUPLICATE)
    curator.wait()
    curator.press("Ctrl+2", "X")
    assert curator.saved == {first: Verdict.DUPLICATE, second: Verdict.DUPLICATE, third: Verdict.DISTINCT}
