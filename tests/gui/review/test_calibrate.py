import pytest

from tests.gui.review.test_compare import clip  # noqa: F401
from tests.spread import add_spread
from twinsight.core.library import settings
from twinsight.core.model.files import Kind
from twinsight.core.model.pairs import Verdict
from twinsight.gui.commands import Tab
from twinsight.gui.review import speaker


def calibrating(curator):
    curator.wait = lambda: curator.until(lambda: context.library.idle and context.key_queue.idle)
    context = curator.window.context
    curator.press("Ctrl+4", "C")
    return curator.window.screens[Tab.THRESHOLD].calibrate


def test_calibrate_asks_until_it_says_to_stop_and_undo_brings_even_the_last_pair_back(library, sit_down):
    truth = add_spread(library, 40, 60)
    calibrate, asked = calibrating(curator := sit_down()), []
    while pair := calibrate.pair:
        asked.append(pair.key)
        curator.press("A" if truth[pair.key][1] else "X")
    assert "You can stop" in calibrate.result.heading.text()
    assert 20 <= len(curator.saved) <= 40
    curator.press("Ctrl+Z")
    assert curator.shown == calibrate.pair.key == asked[-1]
    curator.press("Ctrl+Y")
    calibrate.use.click()
    curator.wait()
    assert 17 < settings.threshold(library, Kind.PHOTO).value < 29


def test_a_key_typed_straight_after_undo_corrects_the_same_pair(library, sit_down):
    add_spread(library, 40, 60)
    calibrate = calibrating(curator := sit_down())
    first = calibrate.pair.key
    curator.press("Space")
    assert curator.saved == {}
    curator.type("A", "Ctrl+Z", "X")
    curator.wait()
    assert curator.saved == {first: Verdict.DISTINCT}
    assert calibrate.pair.key != first


@pytest.mark.parametrize("leave", [["Esc", "Ctrl+2"], ["Ctrl+2"]])
def test_space_plays_as_in_review_which_then_gets_its_comparison_back(clip, monkeypatch, leave):  # noqa: F811
    monkeypatch.setattr(speaker, "open_sink", lambda _: None)
    calibrate, comparison = calibrating(clip), clip.screen.comparison
    assert calibrate.isAncestorOf(comparison) and not comparison.distance.isVisible()
    clip.press("Space")
    clip.until(lambda: clip.times)
    assert clip.saved == {}
    clip.press(*leave)
    assert clip.screen.isAncestorOf(comparison) and comparison.distance.isVisible()
    clip.press("A")
    assert list(clip.saved.values()) == [Verdict.DUPLICATE]
