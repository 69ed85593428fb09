from PySide6.QtCore import Qt

from tests.gui.conftest import PATIENCE_MS
from tests.gui.test_threshold import choose_file
from tests.media import scene, write_photo
from twinsight.core.library import labels, listings
from twinsight.core.model.pairs import Verdict
from twinsight.gui.commands import Command, Tab
from twinsight.gui.exchange.job_dialog import JobDialog

TABLE = """Source;ID;Image;Mileage;Year;Fuel type;Price
one;a;a.jpg;120 000;2015;Diesel;9500
two;b;b.jpg;120000;2015;DIESEL;8900
one;c;;30000;2020;petrol;15000
two;<b>d;;30000;2020;petrol;15000
"""


def test_listings_are_imported_reviewed_and_undone_in_the_window(
    qtbot, open_window, library, settle, tmp_path
):
    for name, quality in (("a.jpg", 90), ("b.jpg", 60)):
        write_photo(tmp_path / name, scene(1), quality=quality)
    (tmp_path / "cars.csv").write_text(TABLE)
    window = open_window()
    window.context.actions[Command.IMPORT_LISTINGS].trigger()
    choose_file(window, tmp_path / "cars.csv")
    settle()
    dialog = window.findChild(JobDialog)
    dialog.go.click()
    settle()
    assert "1 by photo, 1 by fields" in dialog.status.text()
    dialog.go.click()
    window.activateWindow()
    qtbot.waitUntil(window.isActiveWindow, timeout=PATIENCE_MS)

    review, seen = window.screens[Tab.REVIEW], {}
    shown, panel = review.comparison, review.comparison.listings
    for count in (1, 2):
        qtbot.waitUntil(lambda: panel.isVisible() and panel.names[1].text() not in seen, timeout=PATIENCE_MS)
        marked = [text for n in range(4) if "≠" in (text := panel.fields.item(n, 0).text())]
        seen[panel.names[1].text()] = (
            marked,
            [path.name for path in shown.card.pair.paths if shown.stage.isVisible()],
        )
        qtbot.waitUntil(lambda: window.context.key_queue.pair_shown, timeout=PATIENCE_MS)
        qtbot.keyClick(review.rows, Qt.Key.Key_X)
        qtbot.waitUntil(lambda count=count: len(labels.every(library)) == count, timeout=PATIENCE_MS)
    assert seen == {"two · b": (["Price ≠"], ["a.jpg", "b.jpg"]), "two · <b>d": ([], [])}
    review.filters.clear()
    settle()
    assert not review.model.queue, "The listings' photos are not asked about a second time."
    a, b, c, d = listings.load(library)
    assert {x.key: x.verdict for x in labels.every(library)} == dict.fromkeys(
        [(a, b), (c, d)], Verdict.DISTINCT
    )
    window.context.actions[Command.UNDO].trigger()
    qtbot.waitUntil(lambda: len(labels.every(library)) == 1, timeout=PATIENCE_MS)
