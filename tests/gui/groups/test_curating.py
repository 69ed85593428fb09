from itertools import combinations
from os import sep

import pytest
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QApplication

from tests.media import film, write_video
from tests.rows import add_content, add_pair
from tests.shelf import Shelf
from twinsight.core.grouping import groups
from twinsight.core.library import findings, folders, keepers, labels
from twinsight.core.library.findings import Question, Step
from twinsight.core.model.inventory import Inventory
from twinsight.core.model.metadata import Field, Tag
from twinsight.core.model.pairs import Relation
from twinsight.gui.commands import Command, Tab
from twinsight.gui.groups.merge import MergePreview
from twinsight.gui.groups.preview import Preview
from twinsight.gui.groups.viewer import Viewer

Key = Qt.Key


@pytest.fixture
def archive(disk):
    """A phone and its backup, with a pair of each relation."""
    for n in range(3):
        for folder in "Phone/2019", "Backup/trip":
            disk.add(f"{folder}/{n}.jpg", b"photo %d" % n)
    disk.add("Backup/trip/own.jpg", b"its own"), disk.add("Phone/2019/new.jpg", b"newer")
    for n, relation in enumerate((Relation.SAME, Relation.EDITED, Relation.VARIANT), 1):
        add_pair(disk.library, n, disk.add(f"Phone/{relation}.jpg", relation[:3].encode()), relation=relation)
    folders.add(disk.library, disk.root)


def type_in(qtbot, press, text):
    press(Key.Key_F, control=True)
    qtbot.keyClicks(QApplication.focusWidget(), text)
    press(Key.Key_Return)


def names(rows):
    return [row.split(". ")[0] for row in rows]


def test_the_summary_counts_confirms_in_one_undo_step_and_leads_to_the_edits(archive, library, show, press):
    screen = show("overview")
    page = screen.overview
    assert page.title.text() == "5 copies among 11 files"
    assert [(kind.count.text(), len(kind.samples.pairs)) for kind in page.kinds.values()] == [
        ("3", 3),
        *[("1", 1)] * 3,
    ]
    page.confirm.button.click()
    press(Key.Key_Home)
    assert [label.in_bulk for label in labels.every(library)] == [True] * 4
    assert (page.confirm.button.isEnabled(), page.review.button.property("role")) == (False, "primary")
    press(Key.Key_Z, control=True)
    assert (labels.every(library), page.confirm.button.isEnabled()) == ([], True)
    page.review.button.click()
    press(Key.Key_Home)
    assert screen.window().screens[Tab.REVIEW].comparison.card.pair.relation is Relation.EDITED


@pytest.mark.parametrize("at_work", [False, True])
def test_the_summary_follows_a_scan_unless_the_curator_is_at_work(
    qtbot, library, tmp_path, open_window, at_work
):
    shelf = Shelf(library, tmp_path / "media")
    shelf.photo("a.jpg", 1), shelf.photo("b.jpg", 1)
    window = open_window(folders=[shelf.folder])
    if at_work:
        window.context.actions[Command.NEXT].trigger()
        qtbot.waitUntil(lambda: "summary" in window.toast.text(), timeout=60_000)
        assert window.tab is Tab.REVIEW
    else:
        page = window.screens[Tab.GROUPS].overview
        qtbot.waitUntil(
            lambda: page.isVisible() and page.title.text() == "1 copy among 2 files", timeout=60_000
        )


def test_selecting_all_confirms_only_what_was_seen_or_needs_no_look(
    archive, qtbot, library, open_window, press
):
    window = open_window(Tab.REVIEW)
    qtbot.waitUntil(lambda: window.context.key_queue.pair_shown, timeout=60_000)
    press(Key.Key_A, control=True)
    press(Key.Key_A)
    assert [label.in_bulk for label in labels.every(library)] == [False, True, True, True]
    assert "2 not: only identical and same pairs" in window.toast.text()


def test_a_pair_of_folders_shows_both_sides_and_one_is_merged_and_restored(
    archive, disk, qtbot, show, press, spoken
):
    before, screen = disk.files(), show("folders")
    page = screen.folders
    type_in(qtbot, press, "2019")
    assert page.heading.text() == f"Backup: 3 of 4 files are also in Phone{sep}2019"
    assert [spoken(side.grid)[0].split(". ")[::3] for side in page.sides] == [
        ["own.jpg", "Only here"],
        ["new.jpg", "Only here"],
    ]
    press(Key.Key_M)
    dialog = screen.window().findChild(MergePreview)
    assert dialog.heading.text() == f"1 file (7 bytes) to move from Backup into Phone{sep}2019"
    assert names(spoken(dialog.list)) == ["own.jpg", "0.jpg", "1.jpg", "2.jpg"]
    assert disk.files() == before
    press(Key.Key_Return)
    assert disk.files().keys() - before.keys() == {"Phone/2019/trip/own.jpg"}
    screen.window().activateWindow()
    press(Key.Key_G)
    assert spoken(screen.history.list)[0].startswith("Merge of Backup")
    press(Key.Key_R, shift=True)
    assert disk.files() == before


def test_ranking_a_folder_changes_the_keeper(archive, disk, show, press):
    screen = show()
    assert screen.confirmed.reason.text().startswith(f"Keep 2019{sep}0.jpg")
    press(Key.Key_P, Key.Key_Down)
    press(Key.Key_Up, control=True)
    press(Key.Key_Return)
    screen.window().activateWindow()
    press(Key.Key_Home)
    assert keepers.preferred(disk.library) == [disk.root / "Backup"]
    assert (
        screen.confirmed.reason.text() == f"Keep trip{sep}0.jpg: byte-identical, in a folder that you prefer."
    )


def test_groups_are_searched_sorted_filtered_and_cleaned_several_at_once(
    archive, disk, qtbot, show, press, spoken
):
    ids = disk.add("Phone/long.jpg", b"a long original"), disk.add("Backup/loud.jpg", b"has more")
    disk.judge(*ids), disk.look(*reversed(ids), "sound")
    screen = show()
    page = screen.confirmed
    assert names(spoken(page.list)) == ["long.jpg", "0.jpg", "1.jpg", "2.jpg"]
    page.finder.filter.choose("Needs a look")
    assert names(spoken(page.list)) == ["long.jpg"]
    page.finder.clear()
    page.finder.order.choose("By path")
    assert names(spoken(page.list))[-1] == "long.jpg"
    type_in(qtbot, press, "TRIP")
    assert names(spoken(page.list)) == ["0.jpg", "1.jpg", "2.jpg"]
    press(Key.Key_Down, shift=True)
    press(Key.Key_C, Key.Key_Return)
    assert set(disk.files(disk.root / "Backup")) == {"loud.jpg", "trip/2.jpg", "trip/own.jpg"}


def test_the_preview_has_totals_and_exceptions_first_and_history_restores_a_selection(
    archive, disk, qtbot, show, press, spoken
):
    ids = disk.add("Phone/long.jpg", b"a long original"), disk.add("Chat/loud.jpg", b"more")
    disk.judge(*ids), disk.look(*reversed(ids), "sound"), disk.add("Chat/0.jpg", b"photo 0")
    screen = show("overview")
    press(Key.Key_C, shift=True)
    preview = screen.window().findChild(Preview)
    lines = [preview.totals.topLevelItem(n) for n in range(preview.totals.topLevelItemCount())]
    assert [(line.text(0), line.text(1)) for line in lines if line.text(1)] == [
        ("Everything", "5"),
        ("Backup", "3"),
        ("Chat", "1"),
        ("Byte-identical", "4"),
        ("Holds what the keeper lacks", "1"),
    ]
    assert names(spoken(preview.list))[0] == "loud.jpg"
    preview.totals.setCurrentItem(next(line for line in lines if line.text(0) == "Chat"))
    press(Key.Key_A, control=True)
    press(Key.Key_Space)
    assert preview.heading.text().startswith("3 spare copies to move")
    press(Key.Key_Return)
    assert list(disk.files(disk.root / "Backup")) == ["trip/own.jpg"]
    screen.window().activateWindow()
    press(Key.Key_G, shift=True)
    type_in(qtbot, press, "backup")
    press(Key.Key_Down, shift=True)
    press(Key.Key_R)
    assert len(disk.files(disk.root / "Backup")) == 3
    screen.history.file_finder.filter.choose("Not restored")
    assert names(spoken(screen.history.files)) == ["2.jpg"]


def test_cards_fill_the_page_and_say_when_where_and_how_related(disk, show, spoken):
    ids = disk.add("a.jpg", b"original", taken="2019-03-12T14:02:05"), disk.add("b.jpg", b"copy")
    disk.judge(*ids), add_pair(disk.library, *ids, relation=Relation.SAME)
    findings.save(
        disk.library, Question(Step.INVENTORY, 1, 1), Inventory(metadata=(Tag(Field.PLACE, "48.5 -2.25"),))
    )
    grid = show().confirmed.grid
    keeper, spare = spoken(grid)
    assert "12 Mar 2019, 14:02:05 · 48.5000° N, 2.2500° W" in keeper
    assert spare.startswith("b.jpg. same.")
    tile = grid.gridSize()
    assert 2 * tile.width() * tile.height() > 0.8 * grid.width() * grid.height()


@pytest.fixture
def cluster(library):
    ids = [add_content(library, f"/{n}.jpg") for n in range(4)]
    for a, b in combinations(ids, 2):
        add_pair(library, a, b)


def test_a_cluster_can_be_all_different(cluster, library, show, press):
    page = show("unconfirmed").unconfirmed
    press(Key.Key_D)
    assert ([label.verdict for label in labels.every(library)], page.keys) == (["distinct"] * 6, [])


def test_a_cluster_can_be_split_in_two(cluster, library, show, press):
    page = show("unconfirmed").unconfirmed
    press(Key.Key_Right, shift=True)
    press(Key.Key_S)
    assert page.confirm_button.accessibleName() == "Confirm 2 sets of duplicates"
    press(Key.Key_A)
    assert (groups.load(library).members, page.keys) == ({1: (1, 2), 3: (3, 4)}, [])


def test_the_shots_of_a_burst_start_as_different(library, show, press, spoken):
    shots = [
        add_content(library, f"/{n}.jpg", camera="Box", taken=f"2020-01-01T12:00:0{n}") for n in range(3)
    ]
    for a, b in combinations(shots, 2):
        add_pair(library, a, b)
    page = show("unconfirmed").unconfirmed
    assert [row.endswith("Ticked out: distinct") for row in spoken(page.grid)] == [True] * 3
    press(Key.Key_A)
    assert {label.verdict for label in labels.every(library)} == {"distinct"}


def test_any_two_files_open_in_the_compare_views_and_videos_play(qtbot, library, tmp_path, show, press):
    shelf = Shelf(library, tmp_path / "media")
    for seed in 1, 2:
        write_video(shelf / f"{seed}.mp4", film(seed, seconds=3))
    shelf.scan()
    screen = show("folders")
    press(Key.Key_Right, shift=True)
    press(Key.Key_V)
    comparison = screen.window().context.comparison
    qtbot.waitUntil(lambda: comparison.card.pair.relation is Relation.UNRELATED, timeout=60_000)
    assert isinstance(comparison.window(), Viewer)
    start = comparison.transport.player.position
    press(Key.Key_3, Key.Key_Space)
    qtbot.waitUntil(lambda: comparison.transport.player.position != start, timeout=60_000)
    press(Key.Key_Escape)
    screen.window().show_tab(Tab.REVIEW)
    assert (comparison.window(), comparison.card, shelf.pairs()) == (screen.window(), None, {})
