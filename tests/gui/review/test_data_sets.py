"""What a data engineer does in the window: a leak check, hard negatives, and settling two reviewers."""

from tests.commands import twinsight
from tests.core.exchange.test_export import read
from tests.core.review.test_leaks import root  # noqa: F401
from tests.core.review.test_negatives import ids  # noqa: F401
from tests.gui.review.conftest import add_pairs
from tests.gui.test_threshold import choose_file
from twinsight.core.library import labels
from twinsight.core.model.pairs import Relation, Verdict
from twinsight.core.review.verdicts import give
from twinsight.gui.commands import Command
from twinsight.gui.exchange.import_dialog import ImportDialog
from twinsight.gui.exchange.reviewers_dialog import ReviewersDialog


def test_two_folders_narrow_the_queue_and_a_rejection_clears_a_test_file(root, sit_down):  # noqa: F811
    curator = sit_down()
    filters = curator.screen.filters
    curator.press("Ctrl+Shift+F")
    filters.folder.choose(root / "train")
    filters.other_folder.choose(root / "test")
    curator.until(lambda: "4 have a copy" in filters.leaks.text.text())
    curator.wait()
    assert len(curator.queue) == 4
    curator.screen.setFocus()
    curator.press("Down", "X")
    curator.until(lambda: "3 have a copy" in filters.leaks.text.text())
    filters.leaks.save.click()
    choose_file(filters, root / "clean.csv")
    filters.relation.choose(Relation.VARIANT)
    curator.wait()
    assert (len(read(root / "clean.csv")), len(curator.queue)) == (5, 1)


def test_hard_negatives_are_labelled_like_any_other_pairs(ids, sit_down):  # noqa: F811
    curator = sit_down()
    curator.window.context.actions[Command.HARD_NEGATIVES].trigger()
    curator.until(lambda: len(curator.queue) > 41)
    curator.press("X", "X")
    assert curator.saved == dict.fromkeys(curator.queue[:2], Verdict.DISTINCT)


def test_a_disagreement_is_settled_by_name_with_both_notes_in_view(library, sit_down, tmp_path):
    keys = add_pairs(library, 3, 4)
    library.reviewer = "Ann"
    give(library, keys, Verdict.DUPLICATE, "same <b>logo")
    (tmp_path / "bo.csv").write_text(
        "path_a,path_b,verdict,note\nphoto 3a.png,photo 3b.png,yes,\nphoto 4a.png,photo 4b.png,no,other day\n"
    )
    curator = sit_down()
    importing = ImportDialog(curator.window.context, tmp_path / "bo.csv")
    curator.qtbot.keyClicks(importing.reviewer, "Bo")
    curator.wait()
    importing.go.click()
    curator.wait()
    curator.window.context.actions[Command.REVIEWERS].trigger()
    curator.wait()
    dialog = curator.window.findChild(ReviewersDialog)
    assert [dialog.grid.item(0, n).text() for n in range(6)] == ["Ann", "Bo", "2", "1", "0.0", "1"]
    dialog.name.setText("Cy")
    dialog.settle.click()
    curator.window.activateWindow()
    curator.until(lambda: curator.shown == keys[1] and curator.window.isActiveWindow())
    assert (
        curator.screen.comparison.opinions.text.text()
        == "Ann: duplicate (same <b>logo)\nBo: distinct (other day)"
    )
    curator.until(lambda: curator.screen.bar.left.text() == "1 to settle")
    curator.press("X")
    curator.until(lambda: curator.screen.bar.left.text() == "1 judged")
    settled = labels.every(library)[-1]
    assert (settled.reviewer, settled.verdict, settled.note) == ("Cy", Verdict.DISTINCT, "")
    assert twinsight("disagreements", "--library", library.path).rows == []
    assert "Cy" in sit_down().window.windowTitle()
