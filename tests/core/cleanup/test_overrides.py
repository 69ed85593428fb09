import pytest

from tests.core.cleanup.cases import CAPTION, Folder, append, camera
from twinsight.core.model.pairs import Verdict


@pytest.fixture
def copies(shelf):
    folder = Folder(shelf.folder, 1)
    folder.photo("large.jpg")
    folder.small("plain.jpg")
    append(folder.small("holder.jpg", exif=camera(CAPTION)), b"PK" * 99)
    shelf.scan()
    for name in folder.names[1:]:
        shelf.label("large.jpg", name, Verdict.DUPLICATE)


def test_a_curator_keeps_a_second_copy_and_lets_a_held_one_go(shelf, copies, tmp_path):
    def plan(*options):
        return {
            shelf.name(row["path"]): (row["action"], row["reason"])
            for row in shelf.run("cleanup", *options).rows
        }

    assert plan()["holder.jpg"] == ("stay", "Holds what the keeper lacks: appended data")
    now = plan("--keep", shelf / "plain.jpg", "--let-go", shelf / "holder.jpg")
    assert now["plain.jpg"] == ("stay", "You chose to keep it too")
    assert now["holder.jpg"][1].startswith("Let go by you. Holds what the keeper lacks: appended data")
    assert "is not a spare" in shelf.run("cleanup", "--let-go", shelf / "large.jpg", status=1).err

    (shelf / "plain.jpg").rename(shelf / "renamed.jpg")
    shelf.scan()
    plan("--run", "--to", tmp_path)
    assert sorted(shelf.files()) == ["large.jpg", "renamed.jpg"]
    assert CAPTION in (shelf / "large.jpg.xmp").read_text()

    # Once a photo manager has written to the sidecar, it holds more than what was added.
    append(shelf / "large.jpg.xmp", b"<!-- edited -->")
    assert [row["action"] for row in shelf.run("restore", 1).rows] == ["restored"]
    assert (shelf / "large.jpg.xmp").read_bytes().endswith(b"<!-- edited -->")
    assert "no clean-up" in shelf.run("restore", status=1).err


def test_a_loss_that_was_not_shown_holds_a_spare_again(shelf, copies):
    shelf.run("cleanup", "--let-go", shelf / "holder.jpg")
    (shelf / "holder.txt").write_text("A note")
    (row,) = (row for row in shelf.run("cleanup").rows if row["path"].endswith("holder.jpg"))
    assert (row["action"], "holder.txt" in row["reason"]) == ("stay", True)
