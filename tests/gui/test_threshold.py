import pytest
from PySide6.QtCore import QPoint, Qt
from PySide6.QtWidgets import QFileDialog

from tests.benchmarks.scale import clustered_hashes
from tests.core.tuning.test_false_matches import add_hashes
from tests.core.tuning.test_tuning import add_hashed, label
from tests.gui.conftest import PATIENCE_MS
from tests.rows import add_pair
from tests.spread import add_spread
from twinsight.core.library import labels, settings
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Measure, Threshold, Verdict
from twinsight.core.model.tuning import Aim
from twinsight.gui.commands import Command, Tab

LEFT = Qt.MouseButton.LeftButton


def choose_file(parent, path):
    """Answer the file dialog that is open."""
    (dialog,) = (dialog for dialog in parent.findChildren(QFileDialog) if dialog.isVisible())
    dialog.fileSelected.emit(str(path))
    dialog.close()


def drag(qtbot, histogram, start, end):
    start, end = (QPoint(round(histogram.axis.x(value)), 40) for value in (start, end))
    qtbot.mousePress(histogram, LEFT, pos=start)
    qtbot.mouseMove(histogram, end)
    qtbot.mouseRelease(histogram, LEFT, pos=end)


@pytest.fixture
def truth(library):
    return add_spread(library, 40, 60)


@pytest.fixture
def show(open_window):
    return lambda: open_window(Tab.THRESHOLD).screens[Tab.THRESHOLD]


def test_counts_and_pictures_follow_a_drag_which_is_saved_and_changes_no_label(
    qtbot, truth, show, library, settle
):
    screen = show()
    drag(qtbot, screen.histogram, screen.threshold, 35)
    settle()
    value = screen.threshold
    inside = [key for key, (distance, _) in truth.items() if distance <= value]
    assert value == pytest.approx(35, abs=0.15)
    assert screen.figures.values["Pairs within"].text() == str(len(inside))
    assert [row.pair.key for row in screen.nearby.inside + screen.nearby.outside] == list(truth)[
        len(inside) - 3 :
    ][:6]
    assert (settings.threshold(library, Kind.PHOTO).value, labels.every(library)) == (value, [])
    assert screen.figures.values["Precision"].text() == "—"


def test_a_threshold_can_be_typed_and_stepped(qtbot, truth, show, library, settle):
    screen = show()
    screen.typed.selectAll()
    qtbot.keyClicks(screen.typed, "12")
    qtbot.keyClick(screen.typed, Qt.Key.Key_Return)
    qtbot.keyClick(screen.histogram, Qt.Key.Key_Right)
    qtbot.keyClick(screen.histogram, Qt.Key.Key_Left, Qt.KeyboardModifier.ShiftModifier)
    settle()
    assert settings.threshold(library, Kind.PHOTO).value == screen.typed.value() == 12.9


def test_a_pair_beside_the_threshold_is_labelled_in_place(truth, show, library, settle):
    screen = show()
    row = screen.nearby.inside[-1]
    row.buttons[Verdict.DISTINCT].click()
    settle()
    assert [(label.key, label.verdict) for label in labels.every(library)] == [
        (row.pair.key, Verdict.DISTINCT)
    ]
    assert row.buttons[Verdict.DISTINCT].isChecked()
    with_it = []
    screen.window().context.review_requested.connect(with_it.append)
    screen.figures.misjudged.click()
    settle()
    assert with_it[0].keys == (row.pair.key,)


def test_a_selected_range_goes_to_review_and_leaves_the_threshold(qtbot, truth, show):
    screen = show()
    before = screen.threshold
    drag(qtbot, screen.histogram, 45, 32)
    with qtbot.waitSignal(screen.window().context.review_requested) as asked:
        screen.review_range.click()
    assert (asked.args[0].low, asked.args[0].high) == pytest.approx((32, 45), abs=0.25)
    assert (screen.threshold, screen.window().tab) == (before, Tab.REVIEW)


def test_a_suggestion_is_applied_with_one_click_and_saved_in_a_report(truth, show, library, settle, tmp_path):
    label(library, truth, truth)
    screen = show()
    screen.figures.suggestions[Aim.BEST_F1].click()
    screen.window().context.actions[Command.SAVE_REPORT].trigger()
    choose_file(screen, tmp_path / "report.html")
    settle()
    assert settings.threshold(library, Kind.PHOTO).value == screen.study.best
    assert screen.figures.values["Precision"].text() in (tmp_path / "report.html").read_text(encoding="utf-8")


def test_looking_at_dhash_changes_nothing_and_moving_past_the_search_extends_it(
    qtbot, truth, show, library, settle
):
    for bits in (0, 9):
        add_hashed(library, bits)
    screen = show()
    screen.measures[Measure.DHASH].click()
    settle()
    before = screen.study.distribution.within(64)
    assert (settings.threshold(library, Kind.PHOTO).measure, screen.study.survey.complete_to) == (
        Measure.DISTANCE,
        5,
    )
    screen.typed.setValue(10)
    qtbot.waitUntil(lambda: screen.study.survey.complete_to == 10, timeout=PATIENCE_MS)
    assert settings.threshold(library, Kind.PHOTO) == Threshold(Measure.DHASH, 10)
    assert screen.study.distribution.within(64) == before + 1


def test_a_production_size_shows_its_cost_and_suggests_a_stricter_threshold(show, library, settle):
    add_pair(library, *add_hashes(library, clustered_hashes(50_000, 1)[1:3000:10, 0])[:2])
    screen = show()
    screen.measures[Measure.DHASH].click()
    settle()
    chosen = []
    for files in (1000, 1_000_000):
        screen.production.files.setValue(files)
        settle()
        screen.production.suggestion.click()
        settle()
        chosen.append(settings.threshold(library, Kind.PHOTO).value)
        assert float(screen.figures.values["New files wrongly matched"].text().strip("<%")) <= 1
    assert chosen[0] > chosen[1] + 2
    assert "extrapolated" in screen.figures.details["New files wrongly matched"].text()
