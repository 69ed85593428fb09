import csv
from pathlib import Path

from tests.gui.test_threshold import choose_file
from tests.media import film, scene, write_photo, write_video
from twinsight.gui.commands import Command, Tab
from twinsight.gui.exchange.job_dialog import JobDialog
from twinsight.gui.review.welcome import Why

ANSWERS = {"clip": ("A", "duplicate"), "lake": ("X", "distinct"), "hill": ("S", "unsure")}


def test_from_an_empty_library_to_an_exported_file_with_the_right_labels(sit_down, tmp_path):
    media, frames = tmp_path / "media", film(1, seconds=3)
    for copy, quality in enumerate((90, 50)):
        write_video(media / f"clip {copy}.mp4", frames, crf=20 + 8 * copy)
        for seed, name in enumerate(("lake", "hill"), 2):
            write_photo(media / f"{name} {copy}.jpg", scene(seed), quality=quality)
    write_photo(media / "alone.jpg", scene(9))

    curator = sit_down()
    assert curator.screen.welcome.why is Why.NEW
    assert curator.window.focusWidget().accessibleName() == "Add a folder…"
    curator.window.context.actions[Command.ADD_FOLDER].trigger()
    choose_file(curator.window, media)
    curator.window.activateWindow()
    curator.until(lambda: curator.window.tab is Tab.GROUPS and curator.window.isActiveWindow())
    curator.type("Ctrl+2")
    for _ in ANSWERS:
        curator.until(lambda: curator.shown and curator.window.isActiveWindow())
        curator.wait()
        curator.press(ANSWERS[curator.screen.comparison.facts[0].name.text()[:4]][0])

    curator.press("Ctrl+E")
    dialog = curator.window.findChild(JobDialog)
    dialog.go.click()
    choose_file(dialog, tmp_path / "labels.csv")
    curator.wait()
    with (tmp_path / "labels.csv").open(encoding="utf-8-sig", newline="") as source:
        rows = [
            ({Path(row[side]).stem for side in ("path_a", "path_b")}, row["verdict"])
            for row in csv.DictReader(source)
        ]
    expected = [({f"{name} 0", f"{name} 1"}, verdict) for name, (_, verdict) in ANSWERS.items()]
    assert len(rows) == len(expected)
    assert all(row in rows for row in expected)
