from itertools import combinations
from os import sep

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QComboBox, QLineEdit, QPushButton

from tests.rows import add_content, add_pair
from tests.systems import MARKUP, not_on_wine
from twinsight.core.cleanup.planning import Plan
from twinsight.core.library import findings, folders, keepers, labels
from twinsight.core.library.findings import Question, Step
from twinsight.core.model.alignment import Alignment, Change, Difference, Geometry, Rect
from twinsight.core.model.inventory import Inventory
from twinsight.core.model.metadata import Field, Tag
from twinsight.core.model.pairs import Verdict
from twinsight.gui.groups.preview import Preview
from twinsight.gui.groups.rules import FolderRules
from twinsight.gui.groups.views import CardGrid, CardList


@pytest.fixture
def group(disk):
    ids = (
        disk.add("best.jpg", b"the best"),
        disk.add(f"old/{MARKUP}small.jpg", b"small", width=320, height=240),
    )
    disk.judge(*ids)
    return ids


def test_a_group_shows_its_keeper_the_reason_and_the_gain_and_k_changes_the_keeper(
    group, show, press, spoken
):
    page = show().confirmed
    assert spoken(page.list) == ["best.jpg. 2 copies · 5 bytes to gain. An earlier generation, more pixels"]
    assert spoken(page.grid)[1].endswith("Spare. A later generation, fewer pixels")
    press(Qt.Key.Key_Right, Qt.Key.Key_K)
    page = show().confirmed
    assert page.reason.text() == f"Keep {MARKUP}small.jpg: your choice."
    assert spoken(page.grid)[1].endswith("Stays. Holds what the keeper lacks: more pixels")


@not_on_wine("it has no symbolic links")
def test_a_group_says_that_a_link_holds_its_spare(disk, group, show, spoken):
    (disk.root / "shortcut").symlink_to(disk.root / f"old/{MARKUP}small.jpg")
    folders.add(disk.library, disk.root)
    page = show().confirmed
    assert spoken(page.list) == ["best.jpg. 2 copies · nothing to remove. A spare has to stay"]
    assert f"Stays. The link {disk.root / 'shortcut'} points to" in spoken(page.grid)[1]


def test_a_keepers_card_gains_and_loses_the_place_that_a_clean_up_carries_over(disk, show, spoken):
    disk.add("a.jpg", b"same"), disk.add("takeout/a.jpg", b"same"), disk.add("backup/a.jpg", b"same")
    disk.write("takeout/a.jpg.json", b'{"title": "a.jpg", "geoData": {"latitude": 48.1, "longitude": 11.5}}')
    page = show().confirmed
    said, plan = ["48.1" in spoken(page.grid)[0]], disk.plan()
    for step in lambda: disk.clean(Plan(tuple(unit for unit in plan.units if unit.sidecars))), disk.restore:
        step()
        page.context.library.files_changed.emit()
        said.append("48.1" in spoken(page.grid)[0])
    assert said == [False, True, False]


def test_identical_names_are_told_apart_by_their_folder(disk, show):
    for folder in "OldBackup/2019", "Phone/2019":
        disk.add(f"{folder}/a.jpg", b"same")
    assert (
        show().confirmed.reason.text()
        == f"Keep Phone{sep}2019{sep}a.jpg: byte-identical, not in a backup, export or download."
    )


def test_a_second_copy_is_kept_too_and_what_differs_is_marked(disk, group, show, press):
    tags = (Tag(Field.CAPTION, "<i>Harbour"), Tag(Field.MODEL, "Box 1"))
    for content_id, metadata in zip(group, (tags[1:], tags), strict=True):
        findings.save(
            disk.library, Question(Step.INVENTORY, content_id, content_id), Inventory(metadata=metadata)
        )
    page = show().confirmed
    press(Qt.Key.Key_Right)
    cells = [[page.table.item(row, column) for column in range(3)] for row in range(page.table.rowCount())]
    assert [[cell.text() for cell in row] for row in cells] == [
        ["Caption", "—", "<i>Harbour"],
        ["Camera", "Box 1", "Box 1"],
    ]
    assert [row[2].font().bold() for row in cells] == [True, False]
    assert "best.jpg.xmp gets its caption" in page.verdict.text()
    press(Qt.Key.Key_K, shift=True)
    assert (page.verdict.text(), disk.plan().going) == ("Stays. You chose to keep it too.", [])
    press(Qt.Key.Key_K, shift=True)
    assert len(disk.plan().going) == 1


@not_on_wine("it has no Recycle Bin")
def test_a_clean_up_is_previewed_carried_out_and_restored_from_the_keyboard(
    disk, group, show, press, home, spoken
):
    before, screen = disk.files(), show()
    press(Qt.Key.Key_C, shift=True)
    ((spare, keeper),) = (row.splitlines() for row in spoken(screen.window().findChild(Preview).list))
    assert (spare.split(". ")[0], keeper.split(". ")[0]) == (f"{MARKUP}small.jpg", "best.jpg")
    assert disk.files() == before
    press(Qt.Key.Key_Return)
    assert (list(disk.files()), screen.confirmed.keys) == (["best.jpg"], [])
    screen.window().activateWindow()
    press(Qt.Key.Key_G, Qt.Key.Key_G, Qt.Key.Key_R)
    assert disk.files() == before
    assert "All restored" in spoken(screen.history.list)[0]


def test_a_spare_can_be_left_out_and_the_rest_moved_to_a_folder(disk, group, show, press):
    disk.add("twin.jpg", b"the best")
    screen = show()
    press(Qt.Key.Key_C)
    screen.window().findChild(Preview).set_folder(disk.elsewhere)
    press(Qt.Key.Key_End, Qt.Key.Key_Space, Qt.Key.Key_Return)
    assert set(disk.files()) == {"best.jpg", "twin.jpg"}
    assert list(disk.files(disk.elsewhere).values()) == [b"small"]


def test_a_spare_that_fails_the_last_check_is_shown_with_the_reason(disk, group, show, press, spoken):
    screen = show()
    press(Qt.Key.Key_C)
    disk.write("best.jpg", b"edited")
    press(Qt.Key.Key_Return)
    assert "The keeper has changed" in spoken(screen.window().findChild(Preview).list)[0]
    assert len(disk.files()) == 2


@not_on_wine("it has no Recycle Bin")
def test_the_preview_says_what_a_spare_holds_and_lets_the_curator_accept_that(disk, group, show, press):
    disk.look(*reversed(group), "sound from 0:26 to 0:30")
    screen = show()
    press(Qt.Key.Key_C)
    preview = screen.window().findChild(Preview)
    assert preview.why.text() == "Stays. Holds what the keeper lacks: sound from 0:26 to 0:30."
    assert not preview.go.isEnabled()
    press(Qt.Key.Key_L)
    assert preview.why.text().startswith("Goes. Let go by you. Holds what the keeper lacks")
    press(Qt.Key.Key_Return)
    assert list(disk.files()) == ["best.jpg"]


def test_the_preview_outlines_what_a_spare_shows_and_its_keeper_does_not(disk, group, show, press):
    own, kept = Rect(0.1, 0.1, 0.2, 0.2), Rect(0.5, 0.5, 0.6, 0.6)
    marks = Difference(own, own, Change.ONLY_B), Difference(kept, kept, Change.ONLY_A)
    disk.judge(*group, alignment=Alignment(Geometry(yy=0.75), differences=marks))
    screen = show()
    press(Qt.Key.Key_C)
    spare, _ = screen.window().findChild(Preview).list.model().cards_at(0)
    assert spare.outlines.boxes == (own, Rect(top=0.75))


def test_a_protected_folder_keeps_its_spares(disk, group, show, press, spoken):
    screen = show()
    press(Qt.Key.Key_P)
    dialog = screen.window().findChild(FolderRules)
    dialog.add(disk.root / "old")
    press(Qt.Key.Key_Home, Qt.Key.Key_P, Qt.Key.Key_Return)
    screen.window().activateWindow()
    assert spoken(screen.confirmed.grid)[1].endswith("Stays. In a protected folder")
    press(Qt.Key.Key_P, Qt.Key.Key_P)
    assert keepers.protected(disk.library) == []


def test_a_contradiction_comes_first_and_can_be_settled(disk, group, show, press):
    disk.add("big 1.jpg", b"large" * 99)
    disk.add("big 2.jpg", b"large" * 99)
    third = disk.add("third.jpg", b"3rd")
    disk.judge(group[1], third)
    disk.judge(group[0], third, Verdict.DISTINCT)
    page = show().confirmed
    assert page.dispute.text().startswith("best.jpg and third.jpg are labelled distinct")
    page.settle_button.click()
    press(Qt.Key.Key_Left)
    assert "3 copies" in page.heading.text()
    assert not page.dispute.isVisible()


def test_a_cluster_is_confirmed_at_once_without_the_odd_one_and_undone_at_once(library, show, press, spoken):
    ids = [add_content(library, f"/{n}.jpg", size=100 - n) for n in range(4)]
    for a, b in combinations(ids, 2):
        add_pair(library, a, b)
    screen = show("unconfirmed")
    press(Qt.Key.Key_Left, Qt.Key.Key_Space)
    assert spoken(screen.unconfirmed.grid)[3].endswith("Ticked out: distinct")
    press(Qt.Key.Key_A)
    assert {label.key.b: label.verdict for label in labels.every(library)} == {
        2: "duplicate",
        3: "duplicate",
        4: "distinct",
    }
    assert screen.unconfirmed.empty.isVisible()
    press(Qt.Key.Key_Z, control=True)
    assert (labels.every(library), len(screen.unconfirmed.keys)) == ([], 1)


def test_every_control_has_a_name_for_screen_readers(group, show):
    screen = show()
    controls = [
        c
        for kind in (QPushButton, QLineEdit, QComboBox, CardList, CardGrid)
        for c in screen.findChildren(kind)
    ]
    assert all(control.accessibleName() for control in controls if not control.isHidden())


def test_a_cluster_too_large_for_the_window_is_shown_to_its_end_before_it_is_confirmed(library, show, press):
    with library.transaction():
        first, *others = (add_content(library, f"/{n}.jpg") for n in range(40))
        for other in others:
            add_pair(library, first, other)
    page = show("unconfirmed").unconfirmed
    assert page.confirm_button.accessibleName().startswith("Show the other")
    for _ in others:
        if page.confirm_button.accessibleName().startswith("Show"):
            press(Qt.Key.Key_A)
    assert (page.grid.in_sight, labels.every(library)) == (40, [])
    press(Qt.Key.Key_A)
    assert len(labels.every(library)) == 39


@not_on_wine("it has no Recycle Bin")
def test_a_spare_becomes_the_keeper_from_the_preview_and_the_rest_of_the_plan_stays(disk, group, show, press):
    disk.add("a.jpg", b"twin"), disk.add("b.jpg", b"twin")
    show()
    press(Qt.Key.Key_C, shift=True)
    press(Qt.Key.Key_End, Qt.Key.Key_K, Qt.Key.Key_Return)
    assert set(disk.files()) == {"best.jpg", "b.jpg"}
