"""A scripted curator takes a generated archive to one clean tree, in the real window.

    python -m tests.benchmarks.curator FOLDER [--files 50000]

The archive is drawn and scanned in FOLDER once. A run ends by restoring and undoing everything, so the next
one starts at the summary. Only what the last look found is kept, unless you pass --examine-again.

An action is a key press or a click. Verdicts on `edited` pairs are counted apart. A stall is the longest time
for which the window's event loop did not turn. It is given by the clock, and in two ways that a busy machine
does not lengthen: the processor time of all the process's threads, which includes any that kept Python's lock
from the window, and that of the window's own thread.
"""

import argparse
import json
import os
import time
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from PySide6.QtCore import QEventLoop, Qt, QTimer
from PySide6.QtGui import QKeySequence
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication

import twinsight
from tests.archive import Archive, draw
from tests.benchmarks.on_screen import running_window
from twinsight.core.library import journal
from twinsight.core.media import identity
from twinsight.gui.commands import Tab


def clocks():
    return time.perf_counter(), time.process_time(), time.thread_time()


class Curator:
    def __init__(self, window, root, archive):
        self.window, self.context, self.groups = window, window.context, window.screens[Tab.GROUPS]
        self.shot_of = {root / path: n for n, paths in enumerate(archive.shots) for path in paths}
        self.actions = self.verdicts = 0
        self.stalls = [0.0] * 3

    def until(self, condition):
        loop, timer = QEventLoop(), QTimer(interval=2, timerType=Qt.TimerType.PreciseTimer)

        def beat():
            self._note_stall()
            if condition():
                loop.quit()

        timer.timeout.connect(beat)
        timer.start()
        loop.exec()
        timer.stop()

    def _note_stall(self):
        last, self._last = self._last, clocks()
        self.stalls = [
            max(stall, now - then) for stall, now, then in zip(self.stalls, self._last, last, strict=True)
        ]

    def rest(self):
        """Until nothing has been read for a moment."""
        busy = time.perf_counter()

        def rested():
            nonlocal busy
            busy = busy if self.context.library.idle else time.perf_counter()
            return time.perf_counter() - busy > 0.15

        self.until(rested)

    @contextmanager
    def step(self, name):
        self.stalls, self._last = [0.0] * 3, clocks()
        start, processor = time.perf_counter(), time.process_time()
        yield
        took, used = time.perf_counter() - start, time.process_time() - processor
        stalls = "".join(f"{1000 * stall:6.0f} ms" for stall in self.stalls)
        print(f"{name:34}{took:8.2f} s{used:8.2f} s{stalls}{self.actions:8}", flush=True)

    @property
    def dialog(self):
        return QApplication.activeModalWidget()

    def press(self, *keys, counted=True):
        for key in keys:
            top = self.dialog or self.window
            top.activateWindow()
            self.until(top.isActiveWindow)
            pressed = QKeySequence(key)[0]
            QTest.keyClick(top.focusWidget() or top, pressed.key(), pressed.keyboardModifiers())
            self.actions += counted

    def click(self, widget, at=None):
        self.until(widget.isEnabled)
        QTest.mouseClick(widget, Qt.MouseButton.LeftButton, pos=at or widget.rect().center())
        self.actions += 1

    def click_row(self, view, row):
        self.click(view.viewport(), view.visualRect(view.model().index(row)).center())

    def run_dialog(self):
        self.until(lambda: self.dialog.free and self.dialog.go.isEnabled())
        self.click(self.dialog.go)
        self.until(lambda: not self.dialog or self.dialog.over)
        assert not self.dialog, self.dialog.note.text()
        self.rest()

    def judge_edits(self):
        review, page = self.window.screens[Tab.REVIEW], self.groups.overview
        keys, judged = self.context.key_queue, set()
        self.click(page.review.button)
        self.rest()

        def on_show():
            card = review.comparison.card
            return card.pair if card and keys.pair_shown and card.pair.key not in judged else None

        # Some pairs follow from earlier verdicts, and are never shown.
        while review.model.queue.next_waiting() is not None:
            self.until(on_show)
            judged.add((pair := on_show()).key)
            self.press("A" if len({self.shot_of[path] for path in pair.paths}) == 1 else "X", counted=False)
            self.verdicts += 1
            self.until(lambda: keys.idle)
        self.press("Ctrl+3")

    def browse(self):
        """Not needed for the job, and so not counted: every page, its filters and orders, and its far end."""
        actions = self.actions
        for page in self.groups.unconfirmed, self.groups.confirmed, self.groups.folders, self.groups.history:
            with self.step(f"  browse {type(page).__name__}"):
                self.groups.show_page(page)
                self.rest()
                finder = page.finder or page.file_finder
                for choice in finder.order, finder.filter:
                    for index in reversed(range(choice.count())):
                        choice.setCurrentIndex(index)
                        self.rest()
                for text in "2019", "":
                    finder.text.setText(text)
                    QTest.keyClick(finder, Qt.Key.Key_Return)
                    self.rest()
                for key in "Right", "Ctrl+A", "End", "PgUp", "Home":
                    self.press(key)
                    self.rest()
        self.groups.show_page(self.groups.overview)
        self.actions = actions

    def work(self, browsing=True):
        page, folders = self.groups.overview, self.groups.folders
        with self.step("summary"):
            self.window.show_tab(Tab.GROUPS)  # The scan's end does this.
            self.until(lambda: page.survey)
        self.rest()
        print("   ", ", ".join(f"{found.files:,} {found.relation}" for found in page.survey.found))
        with self.step("confirm in bulk"):
            self.click(page.confirm.button)
            self.until(lambda: not page.survey.confirmable)
        if page.review.pending:
            with self.step("judge the edits"):
                self.judge_edits()
                self.rest()
        with self.step("rank the phone first"):
            self.click(page.prefer.button)
            self.until(lambda: self.dialog and self.dialog.list.at >= 0)
            self.press("Ctrl+Up")
            self.rest()
            self.press("Return")
            self.rest()
        if browsing:
            self.browse()
        self.rest()
        with self.step("the plan shows"):
            self.click(page.clean.button)
            self.until(lambda: self.dialog and self.dialog.shown)
        print(f"    {len(self.dialog.rows):,} spares")
        with self.step("checked on disk, and examined"):
            self.until(lambda: self.dialog.free and self.dialog.go.isEnabled())
        print(f"    {self.dialog.heading.text()}. {self.dialog.note.text()}")
        with self.step("clean up"):
            self.run_dialog()
        self.click(page.merge.button)
        for name in "OldBackup", "Takeout", "Chat":
            with self.step(f"merge {name}"):
                self.rest()
                self.click_row(folders.list, [entry.name for entry in folders.keys].index(name))
                self.press("M")
                self.until(lambda: self.dialog and self.dialog.free and self.dialog.shown)
                if self.dialog.moving < len(self.dialog.rows):  # Spares that hold something of their own.
                    self.click(
                        self.dialog.everything,
                        self.dialog.everything.rect()
                        .adjusted(0, 0, 20 - self.dialog.everything.width(), 0)
                        .center(),
                    )
                self.run_dialog()
        if browsing:
            self.browse()


def digests(root):
    return {
        path.relative_to(root).as_posix(): identity.digest(path) for path in root.rglob("*") if path.is_file()
    }


def check(root, archive, before):
    """Raises unless one tree has every original and every caption. Returns how many copies are left."""
    after = digests(root)
    assert [path.name for path in root.iterdir()] == ["Phone"]
    assert not [path for path in root.rglob("*") if path.is_dir() and not os.listdir(path)]
    kept = set(after.values())
    lost = [paths for paths in archive.shots if before[paths[0]] not in kept]
    assert not lost, f"{len(lost)} originals were lost, such as {lost[0]}"
    notes = "".join((root / name).read_text() for name in after if not name.endswith(".jpg"))
    assert all(caption in notes for caption in archive.captions)
    return sum(name.endswith(".jpg") for name in after) - len(archive.shots)


def prepare(folder, files):
    root, manifest = folder / "media", folder / "archive.json"
    if not manifest.exists():
        manifest.write_text(json.dumps(asdict(draw(root, files))))
    with twinsight.open(folder / "library.sqlite", create=True) as library:
        library.scan(root)
    return root, Archive(**json.loads(manifest.read_text()))


def put_back(folder):
    with twinsight.open(folder / "library.sqlite") as library:
        while any(each.away for each in journal.history(library.database)):
            assert all(row.action == "restored" for row in library.restore())
        while library.undo():
            pass
        library.prefer()


def main():
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--files", type=int, default=50_000)
    parser.add_argument("--examine-again", action="store_true")
    options = parser.parse_args()
    folder = options.folder.resolve()
    folder.mkdir(exist_ok=True)
    os.environ.setdefault("QT_QPA_PLATFORM", "offscreen")
    os.environ.update({f"XDG_{name}_HOME": str(folder / name.lower()) for name in ("DATA", "CACHE")})
    if (folder / "library.sqlite").exists():
        put_back(folder)  # After a run that was cut short.
    root, archive = prepare(folder, options.files)
    if options.examine_again:
        with twinsight.open(folder / "library.sqlite") as library:
            library.database.sql.execute("DELETE FROM findings")
    before = digests(root)
    print(f"{len(archive.shots):,} shots in {len(before):,} files, sidecars included")
    print(f"{'':34}{'clock':>10}{'processor':>10}{'stall':>9}{'threads':>9}{'own':>9} actions")
    with running_window(folder / "library.sqlite", folder) as window:
        curator = Curator(window, root, archive)
        with curator.step("open the window"):
            curator.rest()
        curator.work()
    surplus = check(root, archive, before)
    print(
        f"One tree, nothing lost, {surplus:,} copies left.",
        f"{curator.actions} actions and {curator.verdicts:,} verdicts.",
    )
    put_back(folder)
    assert digests(root) == before
    print("Restored byte for byte.")


if __name__ == "__main__":
    main()
