import csv

import pytest

from tests.gui.test_threshold import choose_file
from tests.rows import add_content, add_pair
from twinsight.core.library import labels
from twinsight.core.model.pairs import Verdict
from twinsight.core.review.verdicts import give
from twinsight.gui.commands import Command
from twinsight.gui.exchange.job_dialog import JobDialog


@pytest.fixture
def window(library, open_window, tmp_path):
    a, b, c = (add_content(library, tmp_path / f"{name}.jpg") for name in "abc")
    give(library, [add_pair(library, a, b)], Verdict.DUPLICATE)
    give(library, [add_pair(library, a, c)], Verdict.DISTINCT)
    add_pair(library, b, c)
    return open_window()


def test_export_previews_what_it_then_writes(window, settle, tmp_path):
    window.context.actions[Command.EXPORT].trigger()
    dialog = window.findChild(JobDialog)
    dialog.inferred.click()
    settle()
    assert dialog.counts.text().startswith("3 pairs: 1 duplicate, 2 distinct")
    dialog.go.click()
    choose_file(dialog, tmp_path / "nowhere" / "out.csv")
    settle()
    assert dialog.problem.text().startswith("Cannot write")
    shown = [dialog.grid.item(line, 2).text() for line in range(dialog.grid.rowCount())]
    dialog.go.click()
    choose_file(dialog, tmp_path / "out.csv")
    settle()
    with (tmp_path / "out.csv").open(encoding="utf-8-sig") as source:
        assert (
            [row["verdict"] for row in csv.DictReader(source)]
            == shown
            == ["duplicate", "distinct", "distinct"]
        )


def test_import_shows_disagreements_keeps_them_and_is_undone_at_once(window, library, settle, tmp_path):
    before = labels.every(library)
    (tmp_path / "in.csv").write_text(
        "path_a;path_b;verdict;reviewer\na.jpg;b.jpg;no;kim\nb.jpg;c.jpg;no;kim\n"
    )
    window.context.actions[Command.IMPORT_LABELS].trigger()
    choose_file(window, tmp_path / "in.csv")
    settle()
    dialog = window.findChild(JobDialog)
    assert (dialog.grid.item(0, 3).text(), labels.every(library)) == ("distinct (kim)", before)
    dialog.go.click()
    settle()
    *kept, new = labels.every(library)
    assert (kept, new.key, new.reviewer) == (before, (2, 3), "kim")
    window.context.actions[Command.UNDO].trigger()
    settle()
    assert labels.every(library) == before
